//go:build unix

package process

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const systemPath = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"

// ordinary names what every child gets, along with LC_*. None of it is a credential or loads code.
var ordinary = []string{
	"HOME", "USER", "LOGNAME", "SHELL", "PATH", "LANG", "LANGUAGE", "TZ", "TMPDIR",
	"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR",
	"XDG_CONFIG_DIRS", "XDG_DATA_DIRS", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE",
	"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY",
}

// session names what the desktop sets and no profile does. The login shell inherits these, or
// [Spec.PassEnv] could never supply them; a child gets them only by name.
var session = []string{
	"SSH_AUTH_SOCK", "DBUS_SESSION_BUS_ADDRESS", "DESKTOP_SESSION", "KDE_SESSION_VERSION",
	"WSL_DISTRO_NAME", "WSL_INTEROP",
}

var loginTimeout = 10 * time.Second

// readLogin asks the owner's shell for the environment of a new terminal. The shell starts from
// almost nothing, so that the PATH, proxies and preloads of whoever started the host are not in it.
func readLogin() (environment, error) {
	seed := parseEnvironment(os.Environ()).only(session)
	seed["HOME"], seed["SHELL"], seed["PATH"] = home(), loginShell(), systemPath

	ctx, cancel := context.WithTimeout(context.Background(), loginTimeout)
	defer cancel()
	// Version managers such as nvm set PATH only in an interactive shell. But some profiles swap
	// that shell for tmux or fish, and then a plain login is the best to be had.
	for _, flags := range [][]string{{"-i", "-c"}, {"-c"}} {
		if env, ok := askShell(ctx, seed, flags); ok {
			env["PATH"] += ":" + systemPath
			return env, nil
		}
	}
	if ctx.Err() != nil {
		return seed, fmt.Errorf("%s took over %v to run your profile", seed["SHELL"], loginTimeout)
	}
	return seed, fmt.Errorf("%s exited while running your profile", seed["SHELL"])
}

func askShell(ctx context.Context, seed environment, flags []string) (environment, bool) {
	fence := rand.Text() // sets the answer apart from whatever the profile prints
	script := fmt.Sprintf("echo %s; /usr/bin/env -0; echo %[1]s", fence)
	cmd := exec.CommandContext(ctx, seed["SHELL"], append(flags, script)...)
	cmd.Args[0] = "-" + filepath.Base(cmd.Path) // how login(1) asks; tcsh refuses -l beside -c
	cmd.Dir, cmd.Env = seed["HOME"], seed.list()
	Detach(cmd)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 250 * time.Millisecond // a daemon started by the profile may hold stdout

	out, _ := cmd.Output() // only the answer counts: a logout script may well fail
	parts := bytes.Split(out, []byte(fence+"\n"))
	if len(parts) < 3 {
		return nil, false
	}
	env := parseEnvironment(strings.Split(string(parts[1]), "\x00"))
	return env, len(env) > 0
}

// loginShell is $SHELL if the system lists it as one, so that it cannot name just any program.
func loginShell() string {
	shell := os.Getenv("SHELL")
	listed, _ := os.ReadFile("/etc/shells")
	if filepath.IsAbs(shell) && slices.Contains(strings.Split(string(listed), "\n"), shell) {
		return shell
	}
	return "/bin/sh"
}
