//go:build desktop

package desktop

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

// steering holds the prefixes of variables that open a debugger on the page, load
// code into the webview's processes, or log what they do. Whole families go, since
// each release of these libraries brings new switches.
var steering = []string{
	"WEBKIT_", "JSC_", "WEBVIEW2_", "COREWEBVIEW2_", "__XPC_",
	"GTK_", "GTK3_", "GDK_", "GIO_", "GST_", "SOUP_", "G_DEBUG", "G_MESSAGES_",
	"LD_PRELOAD", "LD_AUDIT", "DYLD_", "GCONV_PATH", "SSLKEYLOGFILE",
}

// harmless holds the members of those families that people need for their screen,
// input method or graphics driver.
var harmless = []string{
	"GDK_SCALE", "GDK_DPI_SCALE", "GTK_THEME", "GTK_CSD", "GTK_IM_MODULE",
	"WEBKIT_DISABLE_COMPOSITING_MODE", "WEBKIT_DISABLE_DMABUF_RENDERER",
}

// cleanEnvironment keeps whoever started the host from steering the webview, where
// the owner types the passphrase. It has to change this process's own environment:
// the webview reads it, and starts its helper processes with it.
func cleanEnvironment() error {
	backend := os.Getenv("GDK_BACKEND")
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if !steers(name) {
			continue
		}
		if err := os.Unsetenv(name); err != nil {
			return err
		}
	}
	if runtime.GOOS != "linux" {
		return nil
	}

	// GTK's other backend, Broadway, serves the window over HTTP.
	if backend != "x11" && backend != "wayland" {
		backend = "x11"
		if os.Getenv("WAYLAND_DISPLAY") != "" {
			backend = "wayland,x11"
		}
	}
	if err := os.Setenv("GDK_BACKEND", backend); err != nil {
		return err
	}
	// WebKitGTK sends even localhost traffic to a proxy named by a variable or by
	// the desktop's settings. GIO's built-in dummy resolver consults neither.
	return os.Setenv("GIO_USE_PROXY_RESOLVER", "dummy")
}

func steers(name string) bool {
	name = strings.ToUpper(name) // Windows ignores case
	return !slices.Contains(harmless, name) &&
		slices.ContainsFunc(steering, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
