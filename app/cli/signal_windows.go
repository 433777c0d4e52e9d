package cli

import "os"

var passedSignals = []os.Signal{os.Interrupt}

// passSignal has nothing to do, since the console sends Ctrl+C to the child too.
func passSignal(*os.Process, os.Signal) error { return nil }
