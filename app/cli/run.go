package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"wicket/app/api"
	"wicket/app/demo"
	"wicket/app/desktop"
	"wicket/app/serve"
	"wicket/host/browser"
	"wicket/host/home"
	"wicket/host/loopback"
	"wicket/store"
)

const defaultPort = 7717

func (c *cli) openCommand() *cobra.Command {
	var background bool
	cmd := &cobra.Command{
		Use:   "wicket",
		Short: "A personal MCP host",
		Long: "Wicket is a personal MCP host. AI clients use your tools through it without being handed a secret,\n" +
			"an action runs only once you have confirmed that exact call, and every call leaves a record.\n\n" +
			"With no command, it opens the window, or the same screens in your browser.",
		RunE: func(*cobra.Command, []string) error { return c.open(background) },
	}
	cmd.Flags().BoolVar(&background, "background", false, "start with the window hidden, and open no browser")
	return cmd
}

// open starts the host with its window, or brings back the window of the one that is running.
func (c *cli) open(background bool) error {
	own, address, err := c.reach()
	if err != nil || own == nil && background {
		return err
	}
	if own == nil {
		c.noteVersion(address)
		var shown api.Shown
		if err := local(address).Call(c.ctx, "show", nil, &shown); err != nil || shown.Window {
			return err
		}
		openPage(shown.Page)
		return nil
	}
	port, err := loopback.Listen(defaultPort)
	if errors.Is(err, loopback.ErrInUse) { // `wicket connect` finds the host on any port
		fmt.Fprintf(os.Stderr, "Taking another port, as %v.\n", err)
		port, err = loopback.Listen(0)
	}
	if err != nil {
		return errors.Join(err, own.Close())
	}
	return c.host(own, port, func(ctx context.Context) { display(ctx, own, background) })
}

// host serves until it is interrupted or the owner quits. It unlocks first if it has a passphrase file.
func (c *cli) host(own *serve.Server, port *loopback.Port, wait func(context.Context)) (err error) {
	defer func() { err = errors.Join(err, own.Close()) }()
	if c.passphraseFile != "" {
		passphrase, err := c.passphrase()
		if err != nil {
			return err
		}
		if err := own.Host.UnlockWith(passphrase); err != nil {
			return err
		}
	}
	ctx, quit := context.WithCancel(c.ctx)
	defer quit()
	if c.passphraseFile == "" {
		tryKeychain(ctx, own.Host)
	}
	if err := own.Serve(port, quit); err != nil {
		return err
	}
	wait(ctx)
	return nil
}

// display shows the owner's page until ctx ends: in the window where there can be one, and otherwise in the browser.
func display(ctx context.Context, own *serve.Server, background bool) {
	if desktop.Available() {
		err := desktop.Run(ctx, desktop.Options{URL: own.Page(), Hidden: background, Ready: own.SetWindow})
		if err == nil {
			return
		}
		fmt.Fprintf(os.Stderr, "The window did not open: %v\n", err)
	}
	if !background {
		openPage(own.Page())
		fmt.Fprintln(os.Stderr, "Press Ctrl+C to stop it.")
	}
	<-ctx.Done()
}

func openPage(page string) {
	fmt.Fprintf(os.Stderr, "Wicket is at %s\n", page)
	if err := browser.Open(nil, page); err != nil {
		fmt.Fprintln(os.Stderr, "No browser opened; go to that address yourself.")
	}
}

func (c *cli) serveCommand() *cobra.Command {
	var listen string
	cmd := command("serve", "Run with no window", 0, func([]string) error { return c.serve(listen) })
	cmd.Long = "Runs the host with no window. It starts locked unless it is given a passphrase file, or the keychain is on."
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:"+strconv.Itoa(defaultPort), "the loopback `address`; port 0 picks a free one")
	return cmd
}

func (c *cli) serve(listen string) error {
	name, number, _ := net.SplitHostPort(listen)
	n, err := strconv.ParseUint(number, 10, 16)
	if err != nil || name != "127.0.0.1" && name != "localhost" && name != "::1" {
		return usagef("--listen takes 127.0.0.1:PORT, not %q: Wicket listens only on loopback", listen)
	}
	already := func(address home.Address) error {
		return fmt.Errorf("this home is already served at %s; stop that first with `wicket stop`", address.URL)
	}
	if address, running := c.home.Running(); running {
		return already(address)
	}
	if c.passphraseFile != "" && !c.home.Used() {
		return store.ErrNoVault
	}
	port, err := loopback.Listen(int(n))
	if err != nil {
		return fmt.Errorf("%w; choose another with --listen 127.0.0.1:PORT, where 0 picks a free one", err)
	}
	defer port.Close()
	own, address, err := c.reach()
	if err != nil {
		return err
	} else if own == nil {
		return already(address)
	}
	return c.host(own, port, func(ctx context.Context) {
		fmt.Fprintf(os.Stderr, "Clients connect to %s/mcp\nYour page is %s\n", port.URL(), own.Page())
		if status := own.Host.Status(); status.Initialized && status.Locked {
			fmt.Fprintln(os.Stderr, "Wicket is locked. Unlock it there, or with `wicket unlock`.")
		}
		<-ctx.Done()
	})
}

func (c *cli) demoCommand() *cobra.Command {
	cmd := command("demo", "Try Wicket on a throwaway home", 0, func([]string) error { return c.demo() })
	server := command("server NAME FOLDER", "Run a sample server on stdio: billing or mail", 2, func(args []string) error {
		return demo.RunServer(c.ctx, args[0], args[1])
	})
	cmd.AddCommand(server)
	return cmd
}

func (c *cli) demo() error {
	folder, err := os.MkdirTemp("", "wicket-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	port, err := loopback.Listen(0)
	if err != nil {
		return err
	}
	own, err := serve.Open(home.Home(folder), c.version, os.Stderr)
	if err != nil {
		return err
	}
	own.API.Demo, c.passphraseFile = &demo.Demo{Host: own.Host, Out: os.Stderr}, ""
	return c.host(own, port, func(ctx context.Context) { display(ctx, own, false) })
}
