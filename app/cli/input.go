package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/term"

	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/textfile"
)

func readText(r io.Reader, name string) (string, error) {
	return textfile.Read(r, name, mcplet.MaxDefaults)
}

func readFile(path string) (string, error) {
	file, err := os.Open(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("cannot read %s: %w; check the path", path, failure.Err)
	}
	defer file.Close()
	text, err := readText(file, path)
	if err == nil && strings.TrimSpace(text) == "" {
		return "", fmt.Errorf("%s is empty; check that it is the right file", path)
	}
	return text, err
}

// readValue reads a secret from stdin, or asks for it where that is a terminal.
// A single line loses its ending and any blank lines around it; several, such as a PEM key, are kept as they are.
func (c *cli) readValue(prompt string) (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return c.askHidden(prompt)
	}
	value, err := readText(os.Stdin, "the input")
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(value)), func(line string) bool { return strings.TrimSpace(line) == "" })
	if len(lines) == 1 {
		value = strings.TrimRight(lines[0], "\r\n")
	}
	return value, err
}

// readNew is readValue for a secret that is being chosen, which a terminal asks for twice.
func (c *cli) readNew(kind newSecret) (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return c.askTwice(kind)
	}
	text, err := c.readValue("")
	if err != nil {
		return "", err
	}
	return singleLine(text, "the input", kind.name)
}

// singleLine refuses a secret of several lines, which nobody could type at a prompt.
func singleLine(text, source, what string) (string, error) {
	if text = strings.TrimSpace(text); strings.ContainsAny(text, "\r\n") {
		return "", fmt.Errorf("%s has more than one line; keep only the %s in it", source, what)
	}
	return text, nil
}

// A newSecret is a kind of secret that the owner chooses.
type newSecret struct {
	name, rule string
	check      func(string) error
}

var (
	aPassphrase = newSecret{"passphrase", "12 characters or more", confirm.CheckNewPassphrase}
	aPIN        = newSecret{"PIN", "6 characters or more", confirm.CheckNewPIN}
)

func (c *cli) askTwice(kind newSecret) (string, error) {
	first, err := c.askHidden(fmt.Sprintf("New %s (%s)", kind.name, kind.rule))
	if err == nil {
		err = kind.check(first)
	}
	if err != nil {
		return "", err
	}
	second, err := c.askHidden("The same again")
	if err == nil && first != second {
		err = errors.New("the two do not match; try again")
	}
	return first, err
}

// passphrase returns the owner's passphrase from the file that holds it, or else asks.
func (c *cli) passphrase() (string, error) {
	if c.passphraseFile == "" {
		return c.askHidden("Passphrase")
	}
	text, err := readFile(c.passphraseFile)
	if err != nil {
		return "", fmt.Errorf("the passphrase file: %w", err)
	}
	return singleLine(text, c.passphraseFile, "passphrase")
}

var errNoTerminal = errors.New("only the owner can do this, and there is no terminal to ask for the passphrase on; " +
	"run it in one, or set WICKET_PASSPHRASE_FILE")

// ask prompts on the terminal itself, since stdin and stdout may be carrying data.
func (c *cli) ask(prompt string, read func(terminal *os.File) (string, error)) (string, error) {
	path := "/dev/tty"
	if runtime.GOOS == "windows" {
		path = "CONIN$"
	}
	terminal, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return "", errNoTerminal
	}
	defer terminal.Close()
	before, err := term.GetState(int(terminal.Fd()))
	if err != nil {
		return "", errNoTerminal
	}
	fmt.Fprint(os.Stderr, prompt)
	var answer string
	answered := make(chan error, 1)
	go func() {
		var err error
		answer, err = read(terminal)
		answered <- err
	}()
	select {
	case err := <-answered:
		return answer, err
	case <-c.ctx.Done():
		fmt.Fprintln(os.Stderr)
		return "", errors.Join(context.Cause(c.ctx), term.Restore(int(terminal.Fd()), before))
	}
}

func readLine(terminal *os.File) (string, error) { return bufio.NewReader(terminal).ReadString('\n') }

func (c *cli) askHidden(prompt string) (string, error) {
	return c.ask(prompt+": ", func(terminal *os.File) (string, error) {
		defer fmt.Fprintln(os.Stderr)
		answer, err := term.ReadPassword(int(terminal.Fd()))
		return string(answer), err
	})
}

// attended reports whether a person is there to answer questions.
func (c *cli) attended() bool { return c.passphraseFile == "" && !c.json }

func (c *cli) askYes(question string) (bool, error) {
	answer, err := c.ask(question+" [y/N] ", readLine)
	if errors.Is(err, io.EOF) { // Ctrl+D
		fmt.Fprintln(os.Stderr)
		return false, nil
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", err
}

// agree asks, and makes an error of a no.
func (c *cli) agree(question string) error {
	yes, err := c.askYes(question)
	if err == nil && !yes {
		return errors.New("stopped at your word")
	}
	return err
}
