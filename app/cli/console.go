package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

// A console is a terminal that is held for a whole command. Unlike [cli.ask], it echoes nothing
// between prompts, can throw away what was typed ahead, and can withdraw a prompt.
type console struct {
	io.Writer // which ends lines as a raw terminal needs
	keys      chan byte
	close     func()
}

var errQuit = errors.New("quit")

const (
	ctrlC, ctrlD = 3, 4
	// lull is how long the keyboard must be still before a prompt listens. Keys that were meant
	// for something else may still be on their way, over SSH above all.
	lull = 500 * time.Millisecond
)

// openConsole takes over the terminal. Ctrl+C, Ctrl+D and a hang-up call quit with errQuit.
func openConsole(quit context.CancelCauseFunc) (*console, error) {
	stdin := int(os.Stdin.Fd())
	if !term.IsTerminal(stdin) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return nil, errors.New("this needs a terminal; over SSH, use `ssh -t`; in a script, use `wicket pending --json`")
	}
	before, err := term.MakeRaw(stdin)
	if err != nil {
		return nil, err
	}
	c := &console{Writer: term.NewTerminal(os.Stdout, ""), keys: make(chan byte, 8192), close: func() { _ = term.Restore(stdin, before) }}
	go func() {
		defer quit(errQuit)
		for key := make([]byte, 1); ; {
			if _, err := io.ReadFull(os.Stdin, key); err != nil || key[0] == ctrlC || key[0] == ctrlD {
				return
			}
			select {
			case c.keys <- key[0]:
			default: // nobody is listening, and Ctrl+C must still get through
			}
		}
	}()
	return c, nil
}

func (c *console) tell(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

// settle throws keys away until there is a lull.
func (c *console) settle(ctx context.Context) {
	for {
		select {
		case <-c.keys:
		case <-time.After(lull):
			return
		case <-ctx.Done():
			return
		}
	}
}

// read asks for a line. Once ctx ends it gives the cause, and forgets what was typed so far.
func (c *console) read(ctx context.Context, prompt string, hidden bool) (line string, err error) {
	editor := term.NewTerminal(keyboard{os.Stdout, ctx, c.keys}, prompt)
	if hidden {
		line, err = editor.ReadPassword(prompt)
	} else {
		line, err = editor.ReadLine()
	}
	if err != nil {
		c.tell("")
	}
	return line, err
}

// keyboard gives a line editor one key at a time, so that it keeps none from the next prompt.
type keyboard struct {
	io.Writer
	ctx  context.Context
	keys <-chan byte
}

func (k keyboard) Read(b []byte) (int, error) {
	select {
	case b[0] = <-k.keys:
		return 1, context.Cause(k.ctx)
	case <-k.ctx.Done():
		return 0, context.Cause(k.ctx)
	}
}
