//go:build desktop

package desktop

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	wailsruntime "github.com/wailsapp/wails/v2/pkg/runtime"
)

//go:embed icon.png
var icon []byte

//go:embed blank
var blank embed.FS

// Available reports whether the session names a display to show the window on.
// If that display turns out to be gone, [Run] fails.
func Available() bool {
	if runtime.GOOS == "linux" {
		return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
	}
	return os.Getenv("SSH_CONNECTION") == ""
}

// Run shows the window until ctx ends, the owner quits, or the process gets
// SIGINT or SIGTERM. Closing the window only hides it. Call Run at most once, on
// the main goroutine.
//
// Run removes from the process's environment whatever could steer the webview.
func Run(ctx context.Context, o Options) (err error) {
	if u, err := url.Parse(o.URL); err != nil || u.Scheme != "http" || u.Hostname() != "localhost" {
		return fmt.Errorf("the window shows only pages on http://localhost, not %q", o.URL)
	}
	if !Available() {
		return errors.New("there is no display for the window; use `wicket serve` instead")
	}
	if err := cleanEnvironment(); err != nil {
		return fmt.Errorf("preparing the window's environment: %w", err)
	}

	// Wails panics when GTK cannot open the display.
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("cannot open the window (%v); check the display, or use `wicket serve`", p)
		}
	}()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w := &window{notices: make(chan notice, 16), started: make(chan struct{})}
	defer w.quitting.Store(true)

	var first sync.Once
	return wails.Run(&options.App{
		Title:             "Wicket",
		Width:             1100,
		Height:            760,
		MinWidth:          720,
		MinHeight:         520,
		MaxWidth:          16384, // unset, Linux holds it to the first monitor's size
		MaxHeight:         16384,
		StartHidden:       o.Hidden,
		HideWindowOnClose: true,
		AssetServer:       &assetserver.Options{Assets: blank},
		// A dropped file or link would replace the page.
		DragAndDrop: &options.DragAndDrop{DisableWebViewDrop: true},
		// With no Menu, Wails gives macOS its App, Edit and Window menus, which
		// copy and paste need there, and the other systems no menu bar.
		Mac: &mac.Options{About: &mac.AboutInfo{Title: "Wicket", Message: "A personal MCP host", Icon: icon}},
		// Acceleration leaves the window blank with some drivers.
		Linux: &linux.Options{ProgramName: "wicket", Icon: icon, WebviewGpuPolicy: linux.WebviewGpuPolicyNever},

		OnStartup: func(app context.Context) {
			w.loading.Store(confine(o.URL))
			context.AfterFunc(ctx, func() { wailsruntime.Quit(app) })
		},
		OnDomReady: func(app context.Context) {
			first.Do(func() { w.start(ctx, app, o) })
		},
		OnBeforeClose: func(context.Context) (veto bool) { return !w.beginQuit() },
	})
}

type window struct {
	app      context.Context // Wails' handle on the window; set before started is closed
	notices  chan notice
	started  chan struct{} // closed once the event loop is known to run
	loading  atomic.Bool   // the host's page is on its way already
	quitting atomic.Bool
}

// start leaves the blank page for the host's. Wails does not follow a redirect.
func (w *window) start(ctx, app context.Context, o Options) {
	w.app = app
	close(w.started)
	if !w.loading.Load() {
		target, _ := json.Marshal(o.URL) // a string always encodes
		wailsruntime.WindowExecJS(app, "location.replace("+string(target)+")")
	}
	go w.deliverNotices(ctx)
	if o.Ready != nil {
		go o.Ready(w)
	}
}

// beginQuit reports whether this request to quit is the one to act on. A signal
// brings two, one from Wails and one from the context, and GTK loses any that
// comes before its event loop runs.
func (w *window) beginQuit() bool {
	if w.quitting.Swap(true) {
		return false
	}
	select {
	case <-w.started:
	case <-time.After(10 * time.Second): // the webview is broken, but the loop runs by now
	}
	return true
}

func (w *window) Show() {
	if w.quitting.Load() {
		return
	}
	wailsruntime.Show(w.app) // on macOS, closing hides the whole application
	wailsruntime.WindowShow(w.app)
	// On Linux this is what raises the window. On Windows it would also undo maximising.
	if runtime.GOOS == "linux" || wailsruntime.WindowIsMinimised(w.app) {
		wailsruntime.WindowUnminimise(w.app)
	}
}
