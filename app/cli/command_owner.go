package cli

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"time"

	"wicket/host/gate"
	"wicket/host/process"
	"wicket/host/redact"
)

// runAsOwner starts the command here, in the owner's terminal and environment. The home is free again by then.
func (c *cli) runAsOwner(command gate.Command) (err error) {
	if command.Program, err = exec.LookPath(command.Program); err != nil {
		return err
	}
	given, err := fetch[gate.Given](c, "run.open", command)
	if err != nil {
		return err
	}
	cmd, err := process.Plain(command.Program, command.Arguments)
	if err != nil {
		return err
	}
	// The passphrase file would give it the whole vault.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "WICKET_PASSPHRASE_FILE=") })
	for name, value := range given.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	matcher := redact.NewMatcher(given.Secrets)
	stdout, stderr := redact.NewStream(os.Stdout, matcher), redact.NewStream(os.Stderr, matcher)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, stdout, stderr

	signals := make(chan os.Signal, 8)
	signal.Notify(signals, passedSignals...)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }() // as in a pipeline, that is when its children have closed the output too
	var patience <-chan time.Time
	for {
		select {
		case received := <-signals:
			if errors.Is(passSignal(cmd.Process, received), os.ErrProcessDone) {
				patience = time.After(time.Second)
			}
		case <-patience:
			return exitCode(exitInterrupted)
		case err := <-ended:
			if _, ownFailure := errors.AsType[*exec.ExitError](err); ownFailure {
				err = nil
			}
			if err := errors.Join(err, stdout.Close(), stderr.Close()); err != nil {
				return err
			}
			return exitCode(process.ExitCode(cmd.ProcessState))
		}
	}
}
