//go:build unix

package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wicket/tests/harness"
)

// whereTool answers with its process's id and $NOTE.
var whereTool = harness.Tool{Name: "where", Meta: harness.Read, Result: harness.Text("${pid} ${NOTE}")}

// behind starts a server through a shell script, in which "$@" is the server.
func behind(script string) func(*harness.Server) {
	return func(s *harness.Server) {
		s.Command, s.Args = "/bin/sh", append([]string{"-c", script, "sh"}, s.Argv()...)
	}
}

// readsNote has a server read $NOTE from a relative path.
var readsNote = behind(`NOTE=$(cat note) exec "$@"`)

func plant(t *testing.T, path, text string) string {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

// noted returns a folder that has a note.
func noted(t *testing.T, note string) string {
	t.Helper()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	plant(t, filepath.Join(folder, "note"), note)
	return folder
}

func connectFrom(w *harness.Wicket, folder, token string) *harness.StdioClient {
	command := w.Command("connect").AsClient(token)
	command.Dir = folder
	client := command.Speak()
	client.Greet()
	return client
}

func whereIs(client *harness.Client, server string) (pid, note string) {
	pid, note, _ = strings.Cut(client.Call(server+"__where", `{}`).WantOK().Text(), " ")
	return pid, note
}
