//go:build desktop && !linux

package desktop

// confine has nothing to call here: Wails keeps these systems' webviews to itself.
// The page's CSP and its views' sandbox are what keep frames off Wails' origin.
func confine(string) (loading bool) { return false }
