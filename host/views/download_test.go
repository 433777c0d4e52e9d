package views

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFileNamesArePlain(t *testing.T) {
	for name, want := range map[string]string{
		"Résumé (2).pdf":                    "Résumé (2).pdf",
		"file:///tmp/my%20list.csv":         "my list.csv",
		"../../.bashrc":                     "bashrc",
		`..\..\run.bat`:                     "run.bat",
		"..%2F..%2Fup":                      "_.._up",
		"photo\u202egnp.exe":                "photo_gnp.exe",
		"a\x00b\n:$c*.txt":                  "a_b___c_.txt",
		"-rf":                               "rf",
		"note.txt. ":                        "note.txt",
		"..":                                "download",
		"folder/":                           "download",
		strings.Repeat("𝒜", 300) + ".txt":   strings.Repeat("𝒜", 48) + ".txt",
		"a" + strings.Repeat(" ", 99) + "b": "a",
	} {
		// The owner agrees to the first result, and Save cleans that again.
		if got := FileName(name); got != want || FileName(got) != got {
			t.Errorf("FileName(%q) = %q and then %q, want %q", name, got, FileName(got), want)
		}
	}
}

func TestSaveReplacesNothing(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	names := []string{"list.txt", "list (2).txt", "list (3).txt"}
	for _, want := range names {
		if path, err := Save("../list.txt", []byte(want)); err != nil || path != filepath.Join(home, "Downloads", want) {
			t.Fatalf("saved at %q, %v; want %q", path, err, want)
		}
	}
	for _, name := range names {
		if data, err := os.ReadFile(filepath.Join(home, "Downloads", name)); string(data) != name {
			t.Errorf("%s holds %q, %v", name, data, err)
		}
	}
}
