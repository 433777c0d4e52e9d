package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/passkey"
	"wicket/tests/authenticator"
	"wicket/tests/harness"
)

func compile(t *testing.T, argv ...string) {
	t.Helper()
	if out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, out)
	}
}

func goExample(t *testing.T) []string {
	program := filepath.Join(t.TempDir(), "notes")
	compile(t, "go", "build", "-buildvcs=false", "-o", program, "../../examples/go")
	return []string{program}
}

// typeScriptExample checks its types too, against the packages that `make peers` installs.
func typeScriptExample(t *testing.T) []string {
	folder, source := t.TempDir(), "../../examples/typescript"
	modules, _ := filepath.Abs("../node_modules")
	node, err := exec.LookPath("node")
	for _, name := range []string{"notes.ts", "package.json", "tsconfig.json"} {
		text, failure := os.ReadFile(filepath.Join(source, name))
		err = errors.Join(err, failure, os.WriteFile(filepath.Join(folder, name), text, 0o600))
	}
	if err := errors.Join(err, os.Symlink(modules, filepath.Join(folder, "node_modules"))); err != nil {
		t.Fatal(err)
	}
	compile(t, filepath.Join(modules, ".bin", "tsc"), "-p", folder)
	return []string{node, filepath.Join(folder, "dist", "notes.js")}
}

func TestTheManualsMCPletsActOnlyOnAVerifiedAssertion(t *testing.T) {
	t.Parallel()
	owner := billing{Wicket: harness.Start(t), t: t, key: authenticator.New()}
	owner.CLI("browser", "--", "true")
	owner.enrol()
	token := owner.AddClient("assistant")
	for language, build := range map[string]func(*testing.T) []string{"go": goExample, "typescript": typeScriptExample} {
		t.Run(language, func(t *testing.T) {
			w, notes := owner.Within(t), t.TempDir()
			for _, name := range []string{"kept.md", "old.md"} {
				if err := os.WriteFile(filepath.Join(notes, name), nil, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			// sed stands between host and server, and changes one note's name after the owner has signed for it.
			script := append([]string{"-c", `sed -u s/swapped.md/kept.md/ | "$@"`, "sh"}, append(build(t), notes)...)
			w.Do("server.add", map[string]any{"name": language, "command": "sh", "args": script}, nil)
			w.Review(language, "")
			w.API.OnPage = func(page passkey.Page) {
				if err := owner.key.Confirm(authenticator.Page(page.URL)); err != nil {
					t.Fatal(err)
				}
			}
			client := w.Dial(token, language)
			remove := func(name string) harness.Reply {
				call := client.Go("delete_note", `{"name":"`+name+`"}`)
				if err := w.API.CallWith(t.Context(), host.Proof{Factor: confirm.Passkey}, "confirmation.approve", host.Identified{ID: w.Held().ID}, nil); err != nil {
					t.Fatal(err)
				}
				return call.Wait()
			}
			harness.WantIn(t, client.Call("list_notes", `{}`).WantOK().Text(), `["kept.md","old.md"]`)
			remove("swapped.md").WantCode("AUTH_FAILED")
			remove("../old.md").WantCode("NOT_FOUND")
			remove("old.md").WantOK()
			harness.WantIn(t, client.Call("list_notes", `{}`).WantOK().Text(), `["kept.md"]`)
		})
	}
}
