package process

import "os"

// RelayStdin returns stdin as it is, since reading a pipe always blocks here.
func RelayStdin() (_ *os.File, restore func()) { return os.Stdin, func() {} }
