//go:build desktop

// Command window is an empty Wails window, in the colour of Wicket's buttons.
package main

import (
	"log"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
)

func main() {
	page := fstest.MapFS{"index.html": {Data: []byte(`<html><head></head><body style="background: #0d7267"></body></html>`)}}
	log.Fatal(wails.Run(&options.App{Width: 1100, Height: 760, AssetServer: &assetserver.Options{Assets: page}}))
}
