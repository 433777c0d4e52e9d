package cli

import (
	"fmt"
	"os"
	"strings"

	"wicket/host/agent"
	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/wire"
)

// A turnPrinter prints what is new in a turn, each time that it is given the whole of it.
type turnPrinter struct {
	quiet  bool // say only what waits for the owner
	served bool // there is a host in which to answer that

	at      int    // the message that it has reached
	printed string // of that message's text
	midLine bool
	told    map[string]bool
}

// print reports whether a call waits for the owner.
func (p *turnPrinter) print(messages []agent.Message) (held bool) {
	for i := p.at; i < len(messages); i++ {
		if i > p.at {
			p.endLine()
			p.at, p.printed = i, ""
		}
		m := messages[i]
		if m.Role == agent.Assistant && !p.quiet {
			p.text(confirm.Visible(m.Text))
		}
		for j, call := range m.Calls {
			held = held || call.Held != ""
			p.call(j, call)
		}
		if m.Cut && !p.quiet {
			p.once(-1, "The answer was cut short.")
		}
	}
	return held
}

func (p *turnPrinter) text(text string) {
	rest, grown := strings.CutPrefix(text, p.printed)
	if !grown { // a secret's marker has replaced its start
		p.endLine()
	}
	if p.printed = text; rest != "" {
		fmt.Print(rest)
		p.midLine = !strings.HasSuffix(rest, "\n")
	}
}

func (p *turnPrinter) call(place int, call agent.Call) {
	if call.State != agent.Streaming && !p.quiet {
		p.once(place, "→ "+clipped(call.Name+" "+call.Arguments))
	}
	if call.Held != "" && p.served {
		p.once(place, fmt.Sprintf("  It waits for you. Answer in the window or in `wicket watch`; for a confirmation, `wicket approve %[1]s` "+
			"or `wicket decline %[1]s` also works.", call.Held))
	}
	if call.State == agent.Done && !p.quiet {
		text, _ := wire.Reply{Result: []byte(call.Result)}.Text()
		if call.Failed {
			text = "failed: " + mcplet.ReadError(text).Message
		}
		p.once(place, "← "+clipped(text))
	}
}

func clipped(text string) string {
	start := fmt.Sprintf("%.200s", text)
	return oneLine(start) + when(start != text, "…")
}

// once prints a line about a place in the current message, unless it has already.
func (p *turnPrinter) once(place int, line string) {
	if key := fmt.Sprint(p.at, place, line); !p.told[key] {
		p.told[key] = true
		p.endLine()
		fmt.Fprintln(os.Stderr, line)
	}
}

func (p *turnPrinter) endLine() {
	if p.midLine {
		fmt.Println()
	}
	p.midLine = false
}
