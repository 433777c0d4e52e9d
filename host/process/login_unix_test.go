//go:build unix

package process

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// withProfile gives the test a home with that profile, and a real login shell to read it.
func withProfile(t *testing.T, profile string) (home string) {
	t.Helper()
	home = t.TempDir()
	writeScript(t, filepath.Join(home, ".profile"), profile)
	t.Setenv("HOME", home)
	t.Setenv("SHELL", "/bin/sh")
	saved := login
	login = sync.OnceValues(readLogin)
	t.Cleanup(func() { login = saved })
	return home
}

func writeScript(t *testing.T, path, body string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestNoPathFromTheDesktop(t *testing.T) {
	const addPath = `export PATH="$HOME/node bin:$PATH"` + "\n"
	for name, profile := range map[string]string{
		"noisy":            "echo PATH=/wrong; printf 'no newline'; trap 'echo bye; exit 1' EXIT\n" + addPath,
		"interactive only": "case $- in *i*) ;; *) return;; esac\n" + addPath,
		"swaps its shell":  addPath + "case $- in *i*) exec true;; esac",
		"asks a question":  "read answer\n" + addPath,
		"starts a daemon":  "sleep 2 &\n" + addPath,
	} {
		for _, shell := range []string{"/bin/sh", "/bin/bash"} {
			t.Run(name+shell, func(t *testing.T) {
				home := withProfile(t, profile)
				writeScript(t, filepath.Join(home, "node bin", "wicket-npx"), "echo found")
				t.Setenv("SHELL", shell)
				t.Setenv("PATH", "/usr/bin:/bin")
				if got := output(t, Spec{Command: "wicket-npx"}); got != "found\n" {
					t.Errorf("got %q", got)
				}
			})
		}
	}
}

func TestChildEnvironment(t *testing.T) {
	home := withProfile(t, "export LC_TIME=C TZ=UTC ASKED='a\nb' AWS_KEY=k NODE_OPTIONS=-x PATH=.:bin:$PATH")
	writeScript(t, filepath.Join(home, "shell"), "exit 1")
	for name, value := range map[string]string{
		"SHELL": filepath.Join(home, "shell"), "PATH": "/steered", "HTTPS_PROXY": "steered",
		"WICKET_TOKEN": "t", "SSH_AUTH_SOCK": "/agent", "DBUS_SESSION_BUS_ADDRESS": "bus",
	} {
		t.Setenv(name, value)
	}
	env := parseEnvironment(strings.Split(output(t, Spec{
		Command: "env", Args: []string{"-0"}, Path: "/first:relative",
		PassEnv: []string{"ASKED", "HTTPS_PROXY", "DBUS_SESSION_BUS_ADDRESS"},
		Env:     map[string]string{"TZ": "Asia/Tokyo"},
	}), "\x00"))

	for name, want := range map[string]string{
		"HOME": home, "SHELL": "/bin/sh", "LC_TIME": "C", "TZ": "Asia/Tokyo", "ASKED": "a\nb", "DBUS_SESSION_BUS_ADDRESS": "bus",
		"AWS_KEY": "", "NODE_OPTIONS": "", "HTTPS_PROXY": "", "WICKET_TOKEN": "", "SSH_AUTH_SOCK": "",
	} {
		if env[name] != want {
			t.Errorf("%s = %q, want %q", name, env[name], want)
		}
	}
	path := env["PATH"]
	if !strings.HasPrefix(path, "/first:") || strings.Contains(path, "steered") || strings.Count(path, ":") != strings.Count(path, ":/") {
		t.Errorf("PATH = %s", path)
	}
}

func TestBrokenProfile(t *testing.T) {
	defer func(saved time.Duration) { loginTimeout = saved }(loginTimeout)
	for profile, timeout := range map[string]time.Duration{"exit 1": loginTimeout, "sleep 30": 200 * time.Millisecond} {
		loginTimeout = timeout
		home := withProfile(t, profile)
		writeScript(t, filepath.Join(home, "tool"), "echo ran | cat")
		for _, spec := range []Spec{{Command: "tool", Path: home}, {Command: home + "/tool"}, {Command: "./tool"}} {
			if got := output(t, spec); got != "ran\n" {
				t.Errorf("%s, %s: got %q", profile, spec.Command, got)
			}
		}
		if _, err := Find(Spec{Command: "tool"}); err == nil || !strings.Contains(err.Error(), "your profile") {
			t.Errorf("%s: the error does not blame the profile: %v", profile, err)
		}
	}
}

func TestFindErrors(t *testing.T) {
	home := withProfile(t, "export PATH=/from/profile:.:$PATH")
	writeScript(t, filepath.Join(home, "planted"), "")
	t.Chdir(home)
	for want, spec := range map[string]Spec{
		"own PATH, /mine, /from/profile, ": {Command: "planted", Path: "/mine:."},
		"not a folder":                     {Command: "sh", Dir: filepath.Join(home, "planted")},
		home + "/absent":                   {Command: "./absent"},
		"no command":                       {},
	} {
		spec.Args, spec.Env = []string{"hunter2"}, map[string]string{"PATH": "/hunter2"}
		if _, err := Find(spec); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q and no secret", err, want)
		}
	}
}
