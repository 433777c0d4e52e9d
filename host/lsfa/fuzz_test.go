package lsfa

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// Whatever a request holds, its result is well formed. One that parses says the same when it is written out again.
func FuzzParse(f *testing.F) {
	for _, op := range new(Registry).builtins() {
		text, _ := json.Marshal(op.Template())
		f.Add(text)
	}
	f.Add([]byte(`{"operation":"a","purpose":"b","expires_in_seconds":1e2,"validation":{"preflight":"c"},"request_id":"d",
		"fields":[{"name":"to","type":"email_list","sensitivity":"public","default":["ana@example.com"]}],
		"presentation":{"mode":"form","locale":"es","layout":{"sections":[{"id":"e","title":"F","fields":["to"]}]}}}`))
	f.Add([]byte(`{"operation":"<b>","operation":null,"risk":7,"presentation":"manual"`))
	f.Fuzz(func(t *testing.T, text []byte) {
		heading := Heading(text)
		if !lowerName.MatchString(heading.Operation) || heading.RequestID != "" && !requestID.MatchString(heading.RequestID) {
			t.Fatalf("the result would be %+v", heading)
		}
		request, fault := parse(text)
		if fault != nil {
			if !lowerName.MatchString(fault.code) || fault.hint == "" {
				t.Fatalf("the fault is %+v", *fault)
			}
			return
		}
		if heading.Operation != request.Operation || slices.ContainsFunc(request.Fields, func(f Field) bool { return f.Default != nil && f.Sensitivity != public }) {
			t.Fatalf("it was taken as %+v", request)
		}
		first, _ := json.Marshal(request)
		again, fault := parse(first)
		if second, _ := json.Marshal(again); fault != nil || string(first) != string(second) {
			t.Fatalf("%s became %s (%v)", first, second, fault)
		}
	})
}

// A value that is accepted is in its usual spelling, so the one that the owner confirms is the one that is used.
func FuzzField(f *testing.F) {
	for _, seed := range []string{" +07", "Ana@example.com; b@c", "BÜCHER.example.", "a..", "a /", "0\x9c0", "::FFFF:1.2.3.4", "a//b/./c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name, kind := range types {
			value, ok := kind.read(text)
			if again, still := kind.read(value); ok && (!still || again != value || strings.Contains(value, "\x00")) {
				t.Fatalf("the %s %q became %q, and then %q", name, text, value, again)
			}
		}
	})
}
