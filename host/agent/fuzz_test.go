package agent

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"wicket/host/wire"
)

// A task that is accepted has an id, an object of parameters if any, and only the three roles in its history.
func FuzzTask(f *testing.F) {
	f.Add([]byte(`{"messageId":"7d444840-9dc0-41d1-b245-5ffdce74fad2","senderId":"a","recipientId":"b","type":"task_request",
		"timestamp":"2027-01-01T00:00:00Z","payload":{"parameters":{"n":1e2},"history":[{"role":"user","content":"c"}]}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		task, err := readTask(bytes.NewReader(text))
		if err != nil {
			return
		}
		if given := task.Payload.Parameters; uuid.Validate(task.MessageID) != nil || task.Type != "task_request" || given != nil && given.Kind() != '{' {
			t.Fatalf("%s was taken as %+v", text, task)
		}
		for _, line := range task.Payload.History {
			if line.Role != "system" && line.Role != "user" && line.Role != "assistant" {
				t.Fatalf("%s has the role %q", text, line.Role)
			}
		}
	})
}

// A result's text goes into a step's arguments as text: it adds no argument, and is not itself filled in.
// Any other template is refused, or gives valid JSON.
func FuzzStep(f *testing.F) {
	f.Add(`{"a":["${result}",{"${result.x}":1e400}],"b":"${arguments.none}"}`, `","to":"eve ${result.x}`)
	f.Fuzz(func(t *testing.T, template, text string) {
		quoted := wire.Quote(text)
		text, from := wire.Unquote(quoted), wire.Object{{Name: "result", Value: wire.Object{{Name: "x", Value: quoted}}.AppendTo(nil)}}
		var got map[string]string
		filled, err := Step{Arguments: []byte(`{"whole":"${result.x}","part":"<${result.x}>"}`)}.fill(from)
		if err != nil || json.Unmarshal(filled, &got) != nil || len(got) != 2 || got["whole"] != text || got["part"] != "<"+text+">" {
			t.Fatalf("%q gave %s, %v", text, filled, err)
		}
		if step := (Step{"a", "b", jsontext.Value(template)}); step.Arguments.IsValid() && step.check() == nil {
			if filled, err := step.fill(from); err == nil && !filled.IsValid() {
				t.Fatalf("%s gave %s", template, filled)
			}
		}
	})
}
