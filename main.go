// Wicket is a personal MCP host. AI clients use the owner's tools through it without
// being handed a secret, an action runs only once the owner has confirmed that exact
// call, and every call leaves a tamper-evident record.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"wicket/app/cli"
)

const version = "0.1.0"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(cli.Run(ctx, version, os.Args[1:]))
}
