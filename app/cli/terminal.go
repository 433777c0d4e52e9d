package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"wicket/host/passkey"
)

// A style is a terminal's code for how text looks.
type style string

const bold, red, green style = "1", "31", "32"

// on styles text that is bound for out, if that is a terminal which shows colour and the user wants it.
func (s style) on(out *os.File, text string) string {
	if kind := os.Getenv("TERM"); kind == "" || kind == "dumb" || os.Getenv("NO_COLOR") != "" || !term.IsTerminal(int(out.Fd())) {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// progress shows what is under way and for how long, on a line of stderr that stop erases.
// It shows nothing unless that is a terminal. stop may be called again.
func progress(doing string) (stop func()) {
	width, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil {
		return func() {}
	}
	doing = oneLine(doing)
	began, done := time.Now(), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for frame := 0; ; frame++ {
			line := []rune(fmt.Sprintf("%c %s… %ds", `|/-\`[frame%4], doing, time.Since(began)/time.Second))
			if width > 0 { // a line that wrapped could not be drawn over
				line = line[:min(len(line), width-1)]
			}
			fmt.Fprint(os.Stderr, "\r", string(line))
			select {
			case <-time.After(125 * time.Millisecond):
			case <-done:
				fmt.Fprint(os.Stderr, "\r", strings.Repeat(" ", len(line)), "\r")
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		drawing.Wait()
	})
}

// await is call for an operation that may be slow. Its progress gives way to a page that the owner must open.
func (o owner) await(doing, name string, input, result any) error {
	stop := progress(doing)
	defer stop()
	client, show := *o.client, o.client.OnPage
	client.OnPage = func(page passkey.Page) {
		stop()
		show(page)
	}
	o.client = &client
	return o.call(name, input, result)
}
