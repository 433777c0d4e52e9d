package cli

import "os"

func bridgeInput() (_ *os.File, restore func()) { return os.Stdin, func() {} }
