//go:build bindings

package desktop

import "os"

// `wails build` compiles the program with the bindings tag and runs it, expecting
// it to write JavaScript bindings and exit. Wicket has none, and must not start a
// host on the builder's own data.
func init() { os.Exit(0) }
