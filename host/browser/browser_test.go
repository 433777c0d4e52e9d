//go:build linux

package browser

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const page = "http://localhost:1/?a=1&b=2"

// TestMain plays the host when given "open": the login environment is read once in a process, so
// each case needs its own.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "open" {
		if err := Open(os.Args[3:], os.Args[2]); err != nil {
			_, _ = os.Stdout.WriteString(err.Error())
		}
		return
	}
	m.Run()
}

func TestOpen(t *testing.T) {
	for name, c := range map[string]struct {
		args            []string
		display         string
		opened, failure string
	}{
		"system opener":      {args: []string{page}, display: ":9", opened: page + " BROWSER= DISPLAY=:9"},
		"configured command": {args: []string{page, "mine", "--new"}, opened: "--new " + page + " BROWSER= DISPLAY="},
		"stays open":         {args: []string{page, "sh", "-c", "sleep 3; exit 1"}},
		"no display":         {args: []string{page}, failure: "no display"},
		"missing":            {args: []string{page, "absent"}, failure: `cannot find "absent"`},
		"fails at once":      {args: []string{page, "false"}, failure: "exit status 1"},
		"a file":             {args: []string{"file://localhost/etc/passwd", "mine"}, failure: "only http"},
		"an option":          {args: []string{"--help", "mine"}, failure: "only http"},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			const record = `echo "$* BROWSER=$BROWSER DISPLAY=$DISPLAY" >"$HOME/opened"`
			for path, body := range map[string]string{
				".profile": `export PATH="$HOME/bin:$PATH"`, "bin/xdg-open": record, "bin/mine": record,
				"steered/xdg-open": "exit 9", "steered/absent": record,
			} {
				path = filepath.Join(home, path)
				if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700)); err != nil {
					t.Fatal(err)
				}
			}
			host := exec.Command(os.Args[0], append([]string{"open"}, c.args...)...)
			host.Env = []string{"HOME=" + home, "PATH=" + home + "/steered", "BROWSER=steered", "DISPLAY=" + c.display, "GORACE=atexit_sleep_ms=0"}
			failure, err := host.Output()
			if err != nil || (len(failure) == 0) != (c.failure == "") || !strings.Contains(string(failure), c.failure) {
				t.Errorf("got %q, %v; want %q", failure, err, c.failure)
			}
			if opened, _ := os.ReadFile(filepath.Join(home, "opened")); strings.TrimSpace(string(opened)) != c.opened {
				t.Errorf("opened %q, want %q", opened, c.opened)
			}
		})
	}
}
