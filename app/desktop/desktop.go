// Package desktop shows Wicket's page in a native window.
//
// The window is only a shell. Wails accepts IPC messages (quit, set the title,
// open a URL, read the clipboard) whenever the top page is its own wails://
// page, and no option turns them off. So that page is blank, nothing is bound,
// and the window at once moves on to the host's page on localhost, from which
// Wails accepts nothing.
//
// The window is built with the tags desktop and production, plus webkit2_41 on
// Linux. Without the desktop tag this package needs neither Wails nor cgo, and
// [Available] reports false.
package desktop

// Options says what [Run] shows.
type Options struct {
	// URL is the process's own page: http://localhost:PORT/ and perhaps a #fragment.
	URL string
	// Hidden starts with the window hidden.
	Hidden bool
	// Ready, if set, is called once, on its own goroutine, when the window can be used.
	Ready func(Window)
}

// A Window's methods may be called from any goroutine. They do nothing once
// [Run] has returned.
type Window interface {
	// Show brings the window back and to the front.
	Show()
	// Notify posts a system notification of plain text, which shows the window
	// when clicked. It never blocks or takes the keyboard, and drops what cannot
	// be delivered.
	Notify(title, body string)
}
