package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/term"

	"wicket/host/passkey"
)

// A console is a terminal that is held for a whole command. Unlike [cli.ask], it echoes nothing
// between prompts, can throw away what was typed ahead, and can withdraw a prompt.
type console struct {
	io.Writer // which ends lines as a raw terminal needs
	keys      chan byte
	asides    chan string // lines for a prompt to show above itself
	close     func()
}

var errQuit = errors.New("quit")

const (
	ctrlC, ctrlD, ctrlH, ctrlU, backspace = 3, 4, 8, 21, 127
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
	c := &console{
		Writer: term.NewTerminal(os.Stdout, ""), keys: make(chan byte, 1<<17), asides: make(chan string),
		close: func() { _ = term.Restore(stdin, before) },
	}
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

// interject rings, and has the current or the next prompt show a line. What has been typed there stays.
func (c *console) interject(ctx context.Context, line string) {
	fmt.Fprint(os.Stdout, bell)
	select {
	case c.asides <- line:
	case <-ctx.Done():
	}
}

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
	input := &keyboard{Writer: os.Stdout, ctx: ctx, console: c}
	editor := term.NewTerminal(input, prompt)
	input.editor = editor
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

// controlSequence is what an arrow or function key sends.
var controlSequence = regexp.MustCompile(`\x1b[\[O][0-9;]*[A-Za-z~]`)

// readSecret is a hidden read that takes any length, and a paste of several lines such as a PEM key. The line editor would
// cut it short, and leave the other lines for the next prompt to echo. So it ends at a line break that nothing follows.
func (c *console) readSecret(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(c, prompt)
	defer c.tell("")
	var typed []byte
	for still := (<-chan time.Time)(nil); ; {
		select {
		case <-ctx.Done():
			return "", context.Cause(ctx)
		case line := <-c.asides:
			fmt.Fprintf(c, "\n%s\n%s", line, prompt)
		case key := <-c.keys:
			switch still = nil; key {
			case backspace, ctrlH:
				_, size := utf8.DecodeLastRune(typed)
				typed = typed[:len(typed)-size]
			case ctrlU:
				typed = nil
			case '\r', '\n':
				still = time.After(lull / 5)
				fallthrough
			default:
				typed = append(typed, key)
			}
		case <-still:
			if len(c.keys) == 0 {
				text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(controlSequence.ReplaceAllString(string(typed), ""))
				text = strings.Trim(strings.ToValidUTF8(text, "\uFFFD"), "\n")
				return text + when(strings.Contains(text, "\n"), "\n"), nil
			}
		}
	}
}

func (c *console) showPage(page passkey.Page) { printPage(c, page) }

// keyboard gives a line editor one key at a time, so that it keeps none from the next prompt.
type keyboard struct {
	io.Writer
	ctx     context.Context
	console *console
	editor  *term.Terminal // which draws its line again beneath what is written to it
}

func (k *keyboard) Read(b []byte) (int, error) {
	for {
		select {
		case b[0] = <-k.console.keys:
			return 1, context.Cause(k.ctx)
		case line := <-k.console.asides:
			fmt.Fprintln(k.editor, line)
		case <-k.ctx.Done():
			return 0, context.Cause(k.ctx)
		}
	}
}
