// Package frontend holds the built screens: index.html is the owner's page, passkey.html is the
// passkey page, and both load their scripts and styles from /assets/.
//
// The dist folder is committed so that building Wicket needs no Node. After changing anything
// under src, run "npm run build" in this folder.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed dist
var dist embed.FS

// Files returns the contents of the dist folder.
func Files() fs.FS {
	files, err := fs.Sub(dist, "dist")
	if err != nil {
		panic(err) // Sub fails only for a malformed name.
	}
	return files
}
