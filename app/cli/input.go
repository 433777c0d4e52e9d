package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wicket/host/mcplet"
)

// readText reads UTF-8, or UTF-16 with a byte order mark as Windows writes it.
func readText(r io.Reader, name string) (string, error) {
	const limit = mcplet.MaxDefaults
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read %s: %w", name, err)
	case len(data) > limit:
		return "", fmt.Errorf("%s is larger than %d MiB", name, limit>>20)
	case !utf8.Valid(data) || strings.ContainsRune(string(data), 0):
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	}
	return string(data), nil
}

func readFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readText(file, path)
}

// readValue reads a secret from stdin, or asks for it where that is a terminal.
// A single line loses its line ending; several, such as a PEM key, are kept as they are.
func (c *cli) readValue(prompt string) (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return c.askHidden(prompt)
	}
	value, err := readText(os.Stdin, "the input")
	if line := strings.Trim(value, "\r\n"); !strings.Contains(line, "\n") {
		value = line
	}
	return value, err
}

// readNew is readValue for a secret that is being chosen, which a terminal asks for twice.
func (c *cli) readNew(what string) (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return c.askTwice(what)
	}
	return c.readValue("")
}

func (c *cli) askTwice(what string) (string, error) {
	first, err := c.askHidden("New " + what)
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
	if text = strings.TrimSpace(text); strings.ContainsAny(text, "\r\n") {
		return "", fmt.Errorf("%s has more than one line; keep only the passphrase in it", c.passphraseFile)
	}
	return text, nil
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
		return "", errors.Join(errors.New("interrupted"), term.Restore(int(terminal.Fd()), before))
	}
}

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
	answer, err := c.ask(question+" [y/N] ", func(terminal *os.File) (string, error) { return bufio.NewReader(terminal).ReadString('\n') })
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", err
}
