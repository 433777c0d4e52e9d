//go:build desktop

package desktop

/*
#cgo !webkit2_41 pkg-config: webkit2gtk-4.0
#cgo webkit2_41 pkg-config: webkit2gtk-4.1

#include <webkit2/webkit2.h>

static void dropUngoverned(WebKitSettings *settings) {
	webkit_settings_set_enable_webrtc(settings, FALSE);
	g_autoptr(WebKitFeatureList) features = webkit_settings_get_all_features();
	for (gsize i = 0; i < webkit_feature_list_get_length(features); i++) {
		WebKitFeature *feature = webkit_feature_list_get(features, i);
		const char *name = webkit_feature_get_identifier(feature);
		if (g_str_has_prefix(name, "LinkPreconnect") || g_str_has_prefix(name, "LinkDNSPrefetch")) {
			webkit_settings_set_feature_enabled(settings, feature, FALSE);
		}
	}
}

static void load(GtkWidget *widget, gpointer page) {
	if (WEBKIT_IS_WEB_VIEW(widget)) {
		dropUngoverned(webkit_web_view_get_settings(WEBKIT_WEB_VIEW(widget)));
		webkit_web_view_load_uri(WEBKIT_WEB_VIEW(widget), page);
	} else if (GTK_IS_CONTAINER(widget)) {
		gtk_container_foreach(GTK_CONTAINER(widget), load, page);
	}
}

static gboolean confine(gpointer page) {
	WebKitWebContext *context = webkit_web_context_get_default();
	webkit_security_manager_register_uri_scheme_as_display_isolated(
		webkit_web_context_get_security_manager(context), "wails");
	webkit_web_context_set_cache_model(context, WEBKIT_CACHE_MODEL_DOCUMENT_VIEWER);
	GList *windows = gtk_window_list_toplevels();
	g_list_foreach(windows, (GFunc)load, page);
	g_list_free(windows);
	return G_SOURCE_REMOVE;
}

static void confineSoon(char *page) { g_idle_add_full(G_PRIORITY_HIGH, confine, page, free); }
*/
import "C"

// confine closes the way back to Wails' origin. Left alone, WebKitGTK lets any
// frame load wails://, and a page that takes the window there regains IPC.
// It also turns off the disk cache, so the page is always the one the host serves,
// and the ways to connect that no CSP governs: WebRTC, preconnects and DNS prefetches.
//
// It then loads the host's page in place of the blank one, before that has arrived: leaving a page
// that has would start a second web process, which takes 100 ms. The work is queued for the GTK thread.
func confine(page string) (loading bool) {
	C.confineSoon(C.CString(page))
	return true
}
