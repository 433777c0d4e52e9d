// Package browser opens a page in the owner's browser.
//
// The page may ask for a passkey, so whoever started the host must not get to choose the program:
// $BROWSER and the inherited PATH count for nothing, and it runs in the login environment.
package browser

import (
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"wicket/host/process"
)

// patience is how long Open waits for a failure. Some openers run for as long as the browser does.
const patience = 500 * time.Millisecond

// desktop names what an opener needs, beyond the ordinary variables, to reach the owner's desktop.
var desktop = []string{
	"DBUS_SESSION_BUS_ADDRESS", "DESKTOP_SESSION", "KDE_SESSION_VERSION", "WSL_DISTRO_NAME", "WSL_INTEROP",
}

// Open runs command with the http or https address appended, or the system's opener if command is
// empty. It reports a failure that comes at once, and otherwise leaves the browser running.
func Open(command []string, address string) error {
	// An opener would as gladly run a file, or read an option. Addresses can come from servers.
	if u, err := url.Parse(address); err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("cannot open the browser: only http and https addresses are opened")
	}
	if err := launch(command, address); err != nil {
		return fmt.Errorf("cannot open the browser: %w; open the address yourself, or set a browser command in Settings", err)
	}
	return nil
}

func launch(command []string, address string) error {
	if len(command) == 0 {
		command = systemOpener()
	}
	cmd, err := process.Command(process.Spec{
		Command: command[0],
		Args:    slices.Concat(command[1:], []string{address}),
		PassEnv: desktop,
	})
	if err != nil {
		return err
	}
	if command[0] == xdgOpen && !hasDesktop(cmd) {
		return errors.New("there is no display") // xdg-open would start a text browser that nobody sees
	}
	process.Detach(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		if err != nil {
			return fmt.Errorf("%s: %w", command[0], err)
		}
	case <-time.After(patience):
	}
	return nil
}

const xdgOpen = "xdg-open"

func systemOpener() []string {
	switch runtime.GOOS {
	case "darwin":
		return []string{"/usr/bin/open"}
	case "windows":
		return []string{"rundll32.exe", "url.dll,FileProtocolHandler"}
	}
	return []string{xdgOpen}
}

func hasDesktop(cmd *exec.Cmd) bool {
	return slices.ContainsFunc(cmd.Env, func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return value != "" && (name == "DISPLAY" || name == "WAYLAND_DISPLAY" || name == "WSL_DISTRO_NAME")
	})
}
