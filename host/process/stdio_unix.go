//go:build unix

package process

import (
	"errors"
	"io"
	"os"
	"syscall"
)

// Stdin and stdout are sockets because any process of the owner's can reopen a pipe through
// /proc, and so call the server behind the gate's back. Stderr stays a pipe: it carries no calls,
// and scripts that write to /dev/stderr need to reopen it.

func pipeTo() (ours, theirs *os.File, err error)   { return socketPair("stdin") }
func pipeFrom() (ours, theirs *os.File, err error) { return socketPair("stdout") }

func socketPair(name string) (ours, theirs *os.File, err error) {
	// macOS has no SOCK_CLOEXEC; the lock keeps a concurrent fork from inheriting the pair.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	for _, fd := range fds {
		syscall.CloseOnExec(fd)
		_ = syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_SNDBUF, 256<<10) // macOS starts at 8 KiB
	}
	// Only our end is non-blocking, which is what lets Close interrupt Read and Write.
	if err := syscall.SetNonblock(fds[0], true); err != nil {
		return nil, nil, errors.Join(err, syscall.Close(fds[0]), syscall.Close(fds[1]))
	}
	return os.NewFile(uintptr(fds[0]), name), os.NewFile(uintptr(fds[1]), name), nil
}

// drain reads what has already arrived on f, without waiting and whatever its deadline.
func drain(f *os.File, b []byte) (n int, err error) {
	if raw, err := f.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), b) })
	}
	if n <= 0 {
		return 0, io.EOF
	}
	return n, nil
}
