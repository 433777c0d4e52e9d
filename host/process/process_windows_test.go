package process

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// Node is behind the shim, as it is behind npx.cmd.
func TestWindowsShim(t *testing.T) {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "with space")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"npx.cmd": fmt.Sprintf(`@"%s" "%%~dp0args.js" %%*`, node),
		"args.js": `require("fs").writeSync(1, JSON.stringify(process.argv.slice(2)))`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text+"\r\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{"a b", "x&y", "", "%PATH%", `{"a":"b c"}`, `"&echo`, `C:\my dir\`}
	var got []string
	out := output(t, Spec{Command: "npx", Path: dir, Args: want})
	if err := json.Unmarshal([]byte(out), &got); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %s, want %q", out, want)
	}
}
