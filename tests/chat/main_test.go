// Package chat tests chat, and the views that clients are given, on the real binary and a scripted model.
package chat

import (
	"fmt"
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/agent"
	"wicket/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// Tools that answer with their arguments.
var (
	lookTool     = harness.Tool{Name: "look", Meta: harness.Read}
	sendTool     = harness.Tool{Name: "send", Meta: harness.Action}
	redrawTool   = harness.Tool{Name: "redraw", Meta: `{"mcpletType":"read","visibility":["app"]}`}
	slowSendTool = harness.Tool{Name: "send", Meta: harness.Action, Blocks: true}
)

var says, calls = harness.Says, harness.Calls

// A scene is a host, a reviewed server named s, and a model named m.
type scene struct {
	*harness.Wicket
	t      *testing.T
	server *harness.Server
	model  *harness.Model
}

func newScene(t *testing.T, script harness.Script) scene {
	t.Helper()
	w := harness.Start(t)
	return scene{w, t, w.Route("s", script), w.AddModel("m")}
}

// run is t.Run on the same host.
func (s scene) run(name string, test func(*testing.T, scene)) {
	s.t.Run(name, func(t *testing.T) { test(t, scene{s.Within(t), t, s.server, s.model}) })
}

// A chat is begun by its first message.
type chat struct {
	scene
	agent.Heading
}

func (s scene) chat(mode string) *chat {
	return &chat{s, agent.Heading{Model: s.model.Name, Mode: mode}}
}

// send starts a turn, in which the model gives these answers.
func (c *chat) send(text string, answers ...harness.Answer) *chat {
	c.t.Helper()
	c.model.Script(answers...)
	c.ID = harness.Ask[host.Identified](c.Owner, "chat.send", host.ChatMessage{Heading: c.Heading, Text: text}).ID
	return c
}

func (c *chat) retry(answers ...harness.Answer) *chat {
	c.t.Helper()
	c.model.Script(answers...)
	c.Do("chat.retry", host.Identified{ID: c.ID}, nil)
	return c
}

func (c *chat) stop() *chat {
	c.t.Helper()
	c.Do("chat.stop", host.Identified{ID: c.ID}, nil)
	return c
}

func (c *chat) page() agent.Page {
	c.t.Helper()
	return harness.Ask[agent.Page](c.Owner, "chat.show", host.ChatPlace{ID: c.ID})
}

// end waits for the turn to end, and returns the whole chat.
func (c *chat) end() []agent.Message {
	c.t.Helper()
	harness.Await(c.t, "the turn to end", func() bool { return !c.page().Running })
	return c.page().Messages
}

// lastCall waits for the turn to end, and returns the chat's latest tool call.
func (c *chat) lastCall() (call agent.Call) {
	c.t.Helper()
	for _, m := range c.end() {
		if m.Calls != nil {
			call = m.Calls[len(m.Calls)-1]
		}
	}
	return call
}

// outline gives each message as its role, its text and its calls, with a ! after one that failed.
func outline(messages []agent.Message) string {
	var lines []string
	for _, m := range messages {
		line := strings.TrimSpace(string(m.Role) + ": " + m.Text)
		for _, call := range m.Calls {
			line += " [" + call.Name + map[bool]string{true: "!"}[call.Failed] + "]"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// want requires that the chat ends up with exactly this outline.
func (c *chat) want(lines ...string) {
	c.t.Helper()
	wantSame(c.t, "the chat", outline(c.end()), strings.Join(lines, "\n"))
}

// wantNotice requires that the turn ends in a notice with each of these phrases.
func (c *chat) wantNotice(phrases ...string) {
	c.t.Helper()
	messages := c.end()
	last := messages[len(messages)-1]
	wantSame(c.t, "the role of "+last.Text, last.Role, agent.Notice)
	harness.WantIn(c.t, last.Text, phrases...)
}

func (c *chat) awaitText(phrase string) {
	c.t.Helper()
	harness.Await(c.t, phrase, func() bool { return strings.Contains(outline(c.page().Messages), phrase) })
}

// restart starts the host again, after it has been stopped or killed.
func (s scene) restart() {
	s.t.Helper()
	s.Serve()
	s.Unlock()
}

func (s scene) wantOffered(tools ...string) {
	s.t.Helper()
	wantSame(s.t, "the tools offered", fmt.Sprint(s.model.Latest().ToolNames()), fmt.Sprint(tools))
}

func wantSame[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %.1000s\nwant %.1000s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}
