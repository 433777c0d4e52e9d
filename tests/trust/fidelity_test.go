package trust

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"wicket/host/wire"
	"wicket/tests/harness"
)

// A jsonSpeller writes random JSON, in the spellings that a decoder and an encoder would change.
type jsonSpeller struct {
	*rand.Rand
	halves bool // it may cut a string between surrogates, as JavaScript does
}

func (s jsonSpeller) oneOf(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s jsonSpeller) space() string { return s.oneOf("", "", "", " ", "\t", "  ") }

func (s jsonSpeller) text() (text string) {
	for range s.IntN(6) {
		text += s.oneOf("a", "Z", " ", "é", `\u00e9`, `\u00E9`, "😀", `\ud83d\ude00`, `\/`, "/", `\\`, `\"`, `\n`, `\u000a`, `\u0000`, "<&>", "\u2028", "%41", "data: ", "\x7f")
	}
	if s.halves && s.IntN(8) == 0 {
		text += `\ud83d`
	}
	return text
}

func (s jsonSpeller) value(depth int) string {
	switch kind := s.IntN(5); {
	case kind == 0 && depth > 0:
		return s.object(depth - 1)
	case kind == 1 && depth > 0:
		items := make([]string, s.IntN(4))
		for i := range items {
			items[i] = s.space() + s.value(depth-1) + s.space()
		}
		return "[" + strings.Join(items, ",") + "]"
	case kind == 2:
		return `"` + s.text() + `"`
	}
	return s.oneOf("null", "true", "false", "0", "-0", "1.0", "1.10", "1E+2", "1e400", "9007199254740993", "-0.000000000000000000001", fmt.Sprint(s.Uint64(), "000"))
}

func (s jsonSpeller) object(depth int) string {
	var members []string
	for _, i := range s.Perm(s.IntN(6)) { // the digit keeps the keys apart
		members = append(members, fmt.Sprintf(`%s"%d%s"%s:%s%s`, s.space(), i, s.text(), s.space(), s.space(), s.value(depth)))
	}
	return "{" + strings.Join(members, ",") + s.space() + "}"
}

func TestRandomJSONIsCarriedByteForByteBothWays(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*walkSeed, 1))
	loose, strict := jsonSpeller{random, true}, jsonSpeller{random, false}
	w := harness.Start(t)
	w.SetSecret("unrelated", "kq7Zx0Vb3nT9wLr2Yc8Hd5Fm") // so that redaction has something to look for
	look, send := harness.Tool{Name: "look", Meta: harness.Read}, harness.Tool{Name: "send", Meta: harness.Action}
	server, token := w.Route("s", harness.Tools(look, send)), w.AddClient("editor")
	modern := w.Undialled(token)
	modern.Header.Set(wire.VersionHeader, wire.Modern)
	modern.Header.Set(wire.MethodHeader, "tools/call")
	const modernMeta = `"io.modelcontextprotocol/protocolVersion":"` + wire.Modern + `","io.modelcontextprotocol/clientCapabilities":{},`
	clients := []*harness.Client{&w.Dial(token).Client, &w.Connect(token).Client, &modern.Client}

	for round := range *walkSteps / 2 {
		client, tool, speller, meta := clients[round%len(clients)], "look", loose, ""
		if round%4 == 0 { // the owner is shown only valid Unicode
			tool, speller = "send", strict
		}
		answer := `"structuredContent":` + loose.object(4) + `,"x-later":` + loose.value(2) + `,"content":[` + loose.object(1) + `],"_meta":` + loose.object(2)
		if look.Result, look.Error = "{"+answer+"}", ""; round%5 == 0 {
			answer = `"data":` + loose.value(4) + `,"message":"` + loose.text() + `","code":-32042`
			look.Error = "{" + answer + "}"
		}
		send.Result, send.Error = look.Result, look.Error
		server.Rewrite(harness.Tools(look, send))
		if client == &modern.Client {
			meta = modernMeta
			modern.Header.Set(wire.NameHeader, "s__"+tool)
		}

		sent, trace := `"x-later":`+speller.value(2)+`,"arguments":`+speller.object(4), `"x/trace":`+speller.value(2)
		call := client.Send(harness.Message("tools/call", `{`+sent+`,"name":"s__`+tool+`","_meta":{`+meta+trace+`}}`))
		if tool == "send" {
			w.Approve(w.Held())
		}
		reply := call.Wait()
		harness.WantIn(t, reply.Result+reply.Error, "{"+answer)
		harness.WantIn(t, server.WantCalls(round + 1)[round], `"params":{`+sent+`,"name":"`+tool+`","_meta":{`+trace+`}}`)
		if t.Failed() {
			t.Fatalf("-walk-seed %d, round %d", *walkSeed, round)
		}
	}
}
