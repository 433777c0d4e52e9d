package process

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestWindowsShim(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "with space")
	shim := fmt.Sprintf("@\"%s\" args %%*\r\n", self().Command)
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "npx.cmd"), []byte(shim), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{"a b", "x&y", "", "%PATH%", `{"a":"b c"}`, `C:\my dir\`}
	if got, want := output(t, Spec{Command: "npx", Path: dir, Args: args}), fmt.Sprintf("%q", args); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
