package process

import (
	"io"
	"os"
)

func pipeTo() (ours, theirs *os.File, err error) {
	theirs, ours, err = os.Pipe()
	return ours, theirs, err
}

func pipeFrom() (ours, theirs *os.File, err error) { return os.Pipe() }

// drain has nothing to do, since a read from a Windows pipe never meets a deadline.
func drain(*os.File, []byte) (int, error) { return 0, io.EOF }
