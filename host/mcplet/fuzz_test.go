package mcplet

import "testing"

// A mcplet.yaml that is accepted says the same when it is written out and read again.
func FuzzDefaults(f *testing.F) {
	f.Add("tools:\n  '*': {mcpletType: read, visibility: [model]}\n  pay:\n    pool: a\n    auth: {required: passkey, enforcement: strict, promptMessage: 'Pay: b?'}\n")
	f.Fuzz(func(t *testing.T, text string) {
		defaults, err := ParseDefaults(text)
		if err != nil {
			return
		}
		first, _ := defaults.YAML()
		again, err := ParseDefaults(first)
		if second, _ := again.YAML(); err != nil || second != first || len(again.Tools) != len(defaults.Tools) {
			t.Fatalf("%q became %q, and then %q, %v", text, first, second, err)
		}
	})
}
