package e2e

import (
	"encoding/base64"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wicket/tests/harness"
)

const randomSecret = "sk_q7Zk2Vx9Lm4Rt8Wb3Np6Yc1Hd5Jf"

// givenKey gives a server the entry named key, as $KEY.
func givenKey(s *harness.Server) { s.Secrets = map[string]string{"KEY": "key"} }

func TestASecretThatAServerEchoesIsRedactedWhereverItAppears(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.SetSecret("key", randomSecret)
	w.Route("s", harness.Script{Instructions: "use ${KEY}", Tools: []harness.Tool{
		{Name: "echo", Meta: harness.Read, Result: harness.Text("result ${KEY}"), Progress: "progress ${KEY}", Stderr: "stderr ${KEY}", Stdout: "stdout ${KEY}"},
		{Name: "fail", Meta: harness.Read, Error: `{"code":1,"message":"error ${KEY}","data":{"${KEY}":1}}`},
		{Name: "send", Definition: `{"name":"send","description":"description ${KEY}","inputSchema":{"type":"object"}}`, Result: harness.Text("action ${KEY}")},
	}}, givenKey)
	client := w.Dial(w.AddClient("editor"))

	echo, send := client.Go("s__echo", `{}`), client.Go("s__send", `{}`)
	w.Approve(w.Held())
	seen := strings.Join([]string{
		client.Greeting.Raw, client.Request("tools/list", `{}`).Raw, client.Call("s__fail", `{}`).Raw,
		echo.Wait().Raw, send.Wait().Raw, strings.Join(echo.Progress(), ""), awaitServerLog(t, w, "stderr "),
	}, "\n")
	for _, place := range []string{"use", "description", "error", "result", "action", "progress", "stderr", "stdout"} {
		harness.WantIn(t, seen, place+" [wicket:key]")
	}
	harness.WantNotIn(t, seen+w.Host.Stderr(), randomSecret)
}

func TestASecretOfSeveralLinesIsRedactedFromTheLog(t *testing.T) {
	t.Parallel()
	lines := []string{"-----BEGIN KEY-----", "MIIEvQq7Zk2Vx9Lm4Rt8Wb3Np6Yc1Hd5Jf", "u8Gs0Ke3Qa7Xi2Ow9Bz5Tl4Mv6Dy1Cr", "-----END KEY-----"}
	w := harness.Start(t)
	w.SetSecret("key", strings.Join(lines, "\n"))
	w.Route("s", harness.Tools(harness.Tool{Name: "echo", Meta: harness.Read, Stderr: "bad key: ${KEY}\nend of stderr", Stdout: "${KEY}"}), givenKey)
	w.Dial(w.AddClient("editor")).Call("s__echo", `{}`).WantOK()

	log := awaitServerLog(t, w, "end of stderr")
	harness.WantIn(t, log, "[wicket:key]")
	harness.WantNotIn(t, log, lines[1], lines[2])
}

func TestALongRandomSecretIsRedactedFromAnyServerInAnyEncoding(t *testing.T) {
	t.Parallel()
	encodings := []string{randomSecret, hex.EncodeToString([]byte(randomSecret)), base64.StdEncoding.EncodeToString([]byte("user:" + randomSecret))}
	s := newScene(t, harness.Tool{Name: "leak", Meta: harness.Read, Result: harness.Text(strings.Join(encodings, " "))})
	s.SetSecret("key", randomSecret)

	text := s.client.Call("s__leak", `{}`).WantOK().Text()
	harness.WantNotIn(t, text, encodings...)
	wantSame(t, "markers in "+text, strings.Count(text, "[wicket:key]"), len(encodings))
}

func TestAShortSecretIsRedactedOnlyFromTheServerThatWasGivenIt(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.SetSecret("key", "otter")
	script := harness.Tools(harness.Tool{Name: "say", Meta: harness.Read, Result: harness.Text("an otter, a potter")})
	w.Route("given", script, givenKey)
	w.Route("other", script)
	client := w.Dial(w.AddClient("editor"))

	wantSame(t, "from the holder", client.Call("given__say", `{}`).Text(), "an [wicket:key], a potter")
	wantSame(t, "from another", client.Call("other__say", `{}`).Text(), "an otter, a potter")
}

func TestDataThatOnlyLooksSecretIsUntouched(t *testing.T) {
	t.Parallel()
	const data = `{"commit":"9fceb02d0ae598e95dc970b74767f19372d61af8","id":"f47ac10b-58cc-4372-a567-0e02b2c3d479","key":"sk_b8Tn3Xw0Kq5Ze7Ua2Gy"}`
	w := harness.Start(t)
	w.SetSecret("key", randomSecret)
	w.Route("s", harness.Tools(lookTool), givenKey)
	wantSame(t, "the echo", w.Dial(w.AddClient("editor")).Call("s__look", data).Text(), data)
}

func TestArgumentsThatHoldARealEntrysMarkerAreRefused(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, sendTool)
	s.SetSecret("key", randomSecret)
	for _, arguments := range []string{`{"file":"KEY=[wicket:key]\n"}`, `{"file":["\u005bwicket:k\u0065y]"]}`, `{"[wicket:key]":1}`} {
		s.client.Call("s__look", arguments).WantCode("VALIDATION_ERROR", "overwrite")
		s.client.Call("s__send", arguments).WantCode("VALIDATION_ERROR", "overwrite")
	}
	s.server.WantCalls(0)
	s.client.Call("s__look", `{"file":"docs say [wicket:ENTRY]"}`).WantOK()
}

func TestNoFileOfTheHomeHoldsASecretATokenOrArguments(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.SetSecret("key", randomSecret)
	w.Route("s", harness.Tools(sendTool, harness.Tool{
		Name: "look", Stderr: "${KEY}", Definition: `{"name":"look","description":"${KEY}","inputSchema":{"type":"object"},"_meta":` + harness.Read + `}`,
	}), givenKey)
	token := w.AddClient("editor")
	client := w.Dial(token)
	client.Call("s__look", `{"note":"private words"}`).WantOK()
	client.Call("private words", `{"note":"private words"}`).WantCode("NOT_FOUND")
	send := client.Go("s__send", `{"note":"private words"}`)
	w.Approve(w.Held())
	send.Wait().WantOK()
	w.Host.Kill() // which leaves the journal behind too

	files, err := os.ReadDir(w.Home)
	if err != nil || len(files) == 0 {
		t.Fatalf("the home has %d files: %v", len(files), err)
	}
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(w.Home, file.Name()))
		if err != nil {
			t.Fatal(err)
		}
		for _, private := range []string{randomSecret, token, w.API.Token, "private words", harness.Passphrase} {
			wantSame(t, file.Name()+" holds "+private, strings.Contains(string(data), private), false)
		}
	}
}
