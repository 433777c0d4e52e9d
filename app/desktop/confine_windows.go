//go:build desktop

package desktop

// confine has nothing to call here: Wails keeps WebView2 to itself.
// The page's CSP and its views' sandbox are what keep frames off Wails' origin.
func confine(string) (loading bool) { return false }
