package cli

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/user"
	"runtime"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"wicket/host/confirm"
	"wicket/host/passkey"
)

// printPage tells the owner where to go with their browser, which may be on another machine.
func printPage(w io.Writer, page passkey.Page) {
	verb, port := "Sign in", strconv.Itoa(page.Port)
	if address, err := url.Parse(page.URL); err == nil && page.Port == 0 {
		verb, port = "Use your passkey", address.Port()
	}
	fmt.Fprintf(w, "%s at %s\n", verb, confirm.Visible(page.URL)) // a server chooses its sign-in page
	if destination := sshDestination(); destination != "" {
		// The port must be the same at both ends, since it is part of the page's origin.
		fmt.Fprintf(w, "From your own machine, first run: ssh -N -L %[1]s:localhost:%[1]s %s\n", port, destination)
	}
	if page.Code != "" {
		fmt.Fprintf(w, "Type this code there: %s\n", page.Code)
	}
}

// sshDestination returns ssh's arguments for this machine, or "" where the owner seems to sit at it.
func sshDestination() string {
	var words []string
	machine, _ := os.Hostname()
	// The client's address and port, then this end's. An old tmux, sudo and mosh lose it.
	if ends := strings.Fields(os.Getenv("SSH_CONNECTION")); len(ends) == 4 {
		if machine = ends[2]; ends[3] != "22" {
			words = []string{"-p", ends[3]}
		}
	} else if headless := runtime.GOOS == "linux" && cmp.Or(os.Getenv("DISPLAY"), os.Getenv("WAYLAND_DISPLAY")) == ""; len(ends) == 0 && !headless {
		return ""
	}
	if owner, err := user.Current(); err == nil {
		machine = owner.Username + "@" + machine
	}
	return confirm.Visible(shellquote.Join(append(words, machine)...))
}
