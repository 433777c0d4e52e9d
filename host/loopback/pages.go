package loopback

import (
	"io/fs"
	"net/http"
	"strings"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// FramesPath starts the path of whatever a page may frame.
const FramesPath = "/views/"

// Pages serves one page of the built screens at path, and their assets. The page can load nothing from
// elsewhere, and nobody can frame it. With frames, it may frame what is under [FramesPath].
func Pages(mux *http.ServeMux, files fs.FS, path, page string, frames bool) {
	serve := func(w http.ResponseWriter, r *http.Request, name string) {
		if w.Header().Set("Content-Security-Policy", policy); frames {
			w.Header().Set("Content-Security-Policy", policy+"; frame-src http://"+r.Host+FramesPath)
		}
		// This costs a second web process. Nothing can have opened the window, and no site can give a browser its name.
		if !strings.Contains(r.UserAgent(), "wails.io") {
			w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		}
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		http.ServeFileFS(w, r, files, name)
	}
	mux.HandleFunc("GET "+path+"{$}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, page) })
	mux.HandleFunc("GET /assets/{name}", func(w http.ResponseWriter, r *http.Request) {
		serve(w, r, strings.TrimPrefix(r.URL.Path, "/"))
	})
}
