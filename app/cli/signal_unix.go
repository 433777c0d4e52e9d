//go:build unix

package cli

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

var passedSignals = []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2}

// passSignal sends a signal on, unless the terminal has: many programs take a second Ctrl+C as "stop at once".
func passSignal(child *os.Process, received os.Signal) error {
	if (received == syscall.SIGINT || received == syscall.SIGQUIT) && inForeground() {
		received = syscall.Signal(0)
	}
	return child.Signal(received)
}

func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}
