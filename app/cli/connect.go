package cli

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wicket/app/bridge"
	"wicket/host/process"
	"wicket/host/program"
	"wicket/store"
)

const tokenVariable = "WICKET_TOKEN"

func (c *cli) connectCommand() *cobra.Command {
	var tokenFile string
	cmd := &cobra.Command{
		Use:   "connect [SERVER]",
		Short: "Bridge a stdio client to the host",
		Long: "The command that an AI client runs. It needs the client's token in WICKET_TOKEN, and starts the host if none is running.\n" +
			"With SERVER it offers that server's tools under their own names; without, all tools as SERVER__TOOL.",
		Args: takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			token := os.Getenv(tokenVariable)
			if tokenFile != "" {
				var err error
				if token, err = readFile(tokenFile); err != nil {
					return fmt.Errorf("%w; run `wicket client install` again", err)
				}
			}
			if token = strings.TrimSpace(token); token == "" {
				return errNoToken
			}
			if !c.home.Used() {
				return fmt.Errorf("%s: %w", c.home, store.ErrNoVault)
			}
			path := "/mcp"
			if len(args) > 0 {
				path += "/" + url.PathEscape(args[0])
			}
			endpoint := func(ctx context.Context) (string, error) {
				origin, err := c.ensureHost(ctx)
				return origin + path, err
			}
			running := func() bool {
				_, running := c.home.Running()
				return running
			}
			folder, _ := os.Getwd() // one that is gone is no folder
			input, restore := process.RelayStdin()
			defer restore()
			return bridge.Run(c.ctx, input, os.Stdout, bridge.Options{
				Token: token, Folder: folder, Endpoint: endpoint, Running: running, NoServer: func() { warnNoServer(args[0]) },
			})
		},
	}
	cmd.Flags().StringVar(&tokenFile, "token-file", "", "read the token from a `file`, for a config that must not hold it")
	return cmd
}

func warnNoServer(name string) {
	fmt.Fprintf(os.Stderr, "wicket: there is no server %.80q for this client, so it gets no tools. "+
		"The owner can check the name and its review with `wicket server list`, and the client's pools with `wicket client list`.\n", name)
}

// ensureHost returns the running host's URL, starting one that outlives this command if need be.
func (c *cli) ensureHost(ctx context.Context) (string, error) {
	if address, running := c.home.Running(); running {
		return address.URL, nil
	}
	log, err := c.home.Log()
	if err != nil {
		return "", err
	}
	defer log.Close()
	cmd, err := c.hostCommand()
	if err != nil {
		return "", err
	}
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return "", err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	ctx, cancel := context.WithTimeout(ctx, lockWait+5*time.Second)
	defer cancel()
	for {
		if address, running := c.home.Running(); running {
			return address.URL, nil
		}
		select {
		case <-time.After(5 * time.Millisecond):
		case err := <-exited:
			if err != nil { // it exits cleanly where another host got there first
				said, _ := os.ReadFile(log.Name())
				return "", fmt.Errorf("the host did not start: %s", strings.TrimSpace(string(said)))
			}
		case <-ctx.Done():
			return "", fmt.Errorf("the host did not start; see %s", log.Name())
		}
	}
}

func (c *cli) hostCommand() (*exec.Cmd, error) {
	path, err := program.Path()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, "--background", "--home", string(c.home))
	if c.passphraseFile != "" {
		file, err := filepath.Abs(c.passphraseFile)
		if err != nil {
			return nil, err
		}
		cmd.Args = append(cmd.Args, "--passphrase-file", file)
	}
	cmd.Dir = string(c.home)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "WICKET_") })
	process.Detach(cmd)
	return cmd, nil
}
