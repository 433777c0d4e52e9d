// Wicket is a personal MCP host. AI clients use the owner's tools through it without
// being handed a secret, an action runs only once the owner has confirmed that exact
// call, and every call leaves a tamper-evident record.
package main

import (
	"context"
	_ "embed"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-json-experiment/json"

	"wicket/app/cli"
)

// project holds the version, for the program and its packages alike.
//
//go:embed wails.json
var project []byte

func version() string {
	var parsed struct {
		Info struct {
			Version string `json:"productVersion"`
		} `json:"info"`
	}
	if err := json.Unmarshal(project, &parsed); err != nil {
		panic(err)
	}
	return parsed.Info.Version
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(cli.Run(ctx, version(), os.Args[1:]))
}
