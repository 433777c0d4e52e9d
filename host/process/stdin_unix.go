//go:build unix

package process

import (
	"os"
	"runtime"
	"syscall"
)

// RelayStdin returns stdin for a program that only passes messages on. Waking a second thread takes longer than
// a message's whole work, so it keeps to one, which needs a stdin that does not block. A terminal is shared with the shell, and is left alone.
func RelayStdin() (_ *os.File, restore func()) {
	info, err := os.Stdin.Stat()
	if err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 || sameFile(info, os.Stdout) || syscall.SetNonblock(syscall.Stdin, true) != nil {
		return os.Stdin, func() {}
	}
	runtime.GOMAXPROCS(1)
	return os.NewFile(uintptr(syscall.Stdin), "stdin"), func() { _ = syscall.SetNonblock(syscall.Stdin, false) }
}

func sameFile(info os.FileInfo, file *os.File) bool {
	other, err := file.Stat()
	return err != nil || os.SameFile(info, other)
}
