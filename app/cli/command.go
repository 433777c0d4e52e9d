package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/gate"
	"wicket/store"
)

// An exitCode is that of a command which has spoken for itself.
type exitCode int

func (e exitCode) Error() string { return fmt.Sprint("exit code ", int(e)) }

func (c *cli) runCommand() *cobra.Command {
	var secrets []string
	cmd := &cobra.Command{
		Use:   "run --secret VARIABLE=ENTRY -- COMMAND [ARG…]",
		Short: "Run a command with secrets, and redact its output",
		Long: "Runs a command with entries in its environment, and redacts them from what it prints.\n" +
			"With WICKET_TOKEN it waits for the owner to confirm. The host then starts it, with no stdin and none of your variables.",
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if len(args) == 0 || len(secrets) == 0 {
				return usagef("give at least one --secret, and then a command")
			}
			command := gate.Command{Program: args[0], Arguments: args[1:]}
			if command.Secrets, err = pairs("--secret", "VARIABLE=ENTRY", secrets); err != nil {
				return err
			}
			if command.Folder, err = os.Getwd(); err != nil {
				return err
			}
			if token := strings.TrimSpace(os.Getenv(tokenVariable)); token != "" {
				return c.runAsClient(command, token)
			}
			return c.runAsOwner(command)
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringArrayVar(&secrets, "secret", nil, "set a variable from the vault, as `VARIABLE=ENTRY` or VARIABLE=ENTRY:FIELD")
	return cmd
}

// runAsClient has the host hold the command and start it. Ending this request ends either.
func (c *cli) runAsClient(command gate.Command, token string) error {
	body, err := json.Marshal(command)
	if err != nil {
		return errors.New("the command is not UTF-8 text, so the owner cannot be shown it")
	}
	if !c.home.Used() {
		return store.ErrNoVault
	}
	origin, err := c.ensureHost(c.ctx)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(c.ctx, http.MethodPost, origin+host.RunPath, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := new(http.Transport).RoundTrip(request)
	if err != nil {
		return fmt.Errorf("cannot reach the running Wicket: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		said, _ := io.ReadAll(io.LimitReader(response.Body, 1000))
		return errors.New(string(said))
	}
	return relayRun(jsontext.NewDecoder(response.Body))
}

func relayRun(events *jsontext.Decoder) error {
	for {
		var event host.RunEvent
		err := json.UnmarshalDecode(events, &event)
		switch {
		case err != nil:
			return fmt.Errorf("%s: the connection to Wicket was lost (%w); the command may have run, so check before repeating it", gate.CodeUnknown, err)
		case event.Error != nil:
			return fmt.Errorf("%s: %s", event.Error.Code, event.Error.Message)
		case event.Exit != nil:
			return exitCode(*event.Exit)
		case event.Held != "":
			fmt.Fprintf(os.Stderr, "wicket: waiting for the owner to confirm this command (%s)\n", event.Held)
		case event.Stdout != nil:
			_, err = os.Stdout.Write(event.Stdout)
		default:
			_, err = os.Stderr.Write(event.Stderr)
		}
		if err != nil {
			return err
		}
	}
}
