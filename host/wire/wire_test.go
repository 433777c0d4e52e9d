package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func TestParseKeepsValuesAsWritten(t *testing.T) {
	m, err := Parse([]byte("{\"params\" : {\"z\":9007199254740993,\r\n\"a\": {\"b\":1.0,\"\\u0061\":\"\\ud83d\"}},\"id\":\"x\",\"method\":\"m\",\"jsonrpc\":\"2.0\"}"))
	if err != nil {
		t.Fatal(err)
	}
	got := string(Request(m.ID, m.Method, m.Params.Members))
	if want := `{"jsonrpc":"2.0","id":"x","method":"m","params":{"z":9007199254740993,"a":{"b":1.0,"\u0061":"\ud83d"}}}`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if bytes.ContainsAny(m.Params.Value, "\r\n") {
		t.Errorf("%q cannot be framed as a line", m.Params.Value)
	}
}

func TestANullErrorBesideAResultIsNoError(t *testing.T) {
	if m, err := Parse([]byte(`{"jsonrpc":"2.0","id":1,"result":{},"error":null}`)); err != nil || m.Error != nil || string(m.Result.Value) != "{}" {
		t.Errorf("got the result %s, the error %s and %v", m.Result.Value, m.Error, err)
	}
}

func TestParseRefusesAndStillFindsTheID(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	if _, err := Parse([]byte(`{"jsonrpc":"2.0","result":` + nested(MaxDepth-1) + `}`)); err != nil {
		t.Errorf("nesting at the limit: %v", err)
	}
	for message, want := range map[string]string{
		`{"jsonrpc":"2.0","id":7,"result":{"a":[{"b":1,"\u0062":2}]}}`: "duplicate",
		`{"result":{"a":1,"a":2},"jsonrpc":"2.0","id":7}`:              "duplicate",
		`{"jsonrpc":"2.0","id":7,"result":` + nested(MaxDepth) + `}`:   "nested",
		`{"jsonrpc":"2.0","id":7,"result":{}} {}`:                      "more after",
		`{"jsonrpc":"2.0","id":7,"result":{"a":`:                       "EOF",
		`{"JSONRPC":"2.0","id":7,"result":{}}`:                         "jsonrpc",
	} {
		m, err := Parse([]byte(message))
		if err == nil || !strings.Contains(err.Error(), want) || string(m.ID) != "7" {
			t.Errorf("%.60s: got id %s and %v, want id 7 and %q", message, m.ID, err, want)
		}
	}
}

func TestAnOversizeLineFailsAlone(t *testing.T) {
	filler := strings.Repeat("x", MaxSize)
	lines := bufio.NewReader(strings.NewReader(
		`{"jsonrpc":"2.0","id":1,"result":"` + filler + "\"}\n" + `{"result":"` + filler + `","jsonrpc":"2.0","id":2}` + "\r\n" + filler + "\nlast"))
	for _, id := range []string{"1", "2"} {
		line, err := ReadLine(lines)
		if m, unreadable := Parse(line); !errors.Is(err, ErrTooLarge) || unreadable == nil || string(m.ID) != id {
			t.Errorf("got id %s and %v, want id %s and too large", m.ID, err, id)
		}
	}
	for _, want := range []string{filler, "last"} {
		if line, err := ReadLine(lines); err != nil || string(line) != want {
			t.Errorf("got %.20q and %v, want %.20q", line, err, want)
		}
	}
}

func TestCanonicalIgnoresOnlyOrderAndSpelling(t *testing.T) {
	canonical := func(text string) string {
		value, err := Canonical([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return string(value)
	}
	if a, b := canonical(`{"a": {"y":1,"x":"\u00e9\/"}, "b":[2,1]}`), canonical(`{"b":[2,1],"a":{"x":"é/","y":1}}`); a != b {
		t.Errorf("%s and %s differ", a, b)
	}
	if canonical(`{"n":9007199254740993}`) == canonical(`{"n":9007199254740992}`) {
		t.Error("two big integers are taken for one")
	}
}

// What Split accepts is valid JSON, and its members put together again mean the same.
func FuzzSplit(f *testing.F) {
	f.Add([]byte(`{"a" : [1,{"b":null}], "\n":{"c":"\""} }`))
	f.Fuzz(func(t *testing.T, data []byte) {
		object, err := Split(data, 2)
		if err != nil {
			return
		}
		if !json.Valid(data) {
			t.Fatal("it accepted invalid JSON")
		}
		if want, err := Canonical(data); err == nil {
			if got, _ := Canonical(object.AppendTo(nil)); !bytes.Equal(got, want) {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	})
}

func TestTheMembersOfAReplyFollowItsResult(t *testing.T) {
	message, err := Parse([]byte(`{"jsonrpc":"2.0","id":1,"result":{"text":"secret"}}`))
	if err != nil {
		t.Fatal(err)
	}
	hide := func(result []byte) []byte { return bytes.Replace(result, []byte("secret"), []byte("hidden"), 1) }
	kept := message.Pass(func(result []byte) []byte { return result })
	replaced := kept
	replaced.Result = []byte(`{"text":"latter"}`)
	for want, reply := range map[string]Reply{"secret": kept, "hidden": message.Pass(hide), "latter": replaced} {
		if members, err := reply.Members(); err != nil || members.Text("text") != want {
			t.Errorf("got %s (%v), want %s", members.AppendTo(nil), err, want)
		}
	}
}
