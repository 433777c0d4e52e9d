//go:build desktop

package desktop

/*
#cgo !webkit2_41 pkg-config: webkit2gtk-4.0
#cgo webkit2_41 pkg-config: webkit2gtk-4.1

#include <webkit2/webkit2.h>

static gboolean confine(gpointer unused) {
	WebKitWebContext *context = webkit_web_context_get_default();
	webkit_security_manager_register_uri_scheme_as_display_isolated(
		webkit_web_context_get_security_manager(context), "wails");
	webkit_web_context_set_cache_model(context, WEBKIT_CACHE_MODEL_DOCUMENT_VIEWER);
	return G_SOURCE_REMOVE;
}

static void confineSoon(void) { g_idle_add(confine, NULL); }
*/
import "C"

// confine closes the way back to Wails' origin. Left alone, WebKitGTK lets any
// frame load wails://, and a page that takes the window there regains IPC.
// It also turns off the disk cache, so the page is always the one the host serves.
//
// The work is queued for the GTK thread, ahead of any later Wails call.
func confine() { C.confineSoon() }
