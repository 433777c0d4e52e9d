package chat

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"wicket/host/agent"
	"wicket/tests/harness"
)

func TestModelCommands(t *testing.T) {
	t.Parallel()
	w, model := harness.Start(t), harness.NewModel(t, "local")
	address, _ := url.Parse(model.URL)
	fails := func(phrase string, args ...string) {
		t.Helper()
		w.Command(args...).AsOwner().Run().WantFailure(phrase)
	}
	fails("wicket model add", "chat", "Hello")
	fails("give --url", "model", "add", "local")
	fails(`no entry "key"`, "model", "add", "local", "--url", model.URL, "--key", "key")
	harness.WantIn(t, w.CLI("model", "detect", "--port", address.Port()).Stdout, model.URL, harness.ModelID)

	w.SetSecret("key", "a key")
	w.CLI("model", "add", "local", "--url", "http://"+address.Host, "--id", "big", "--key", "key", "--context", "8000", "--patience", "9")
	var models []agent.Model
	w.CLI("model", "list", "--json").Decode(&models)
	wantSame(t, "the models", fmt.Sprint(models), "[{local "+model.URL+" big key 8000 9}]")
	harness.WantIn(t, w.CLI("model", "check", "local").Stdout, harness.ModelID)
	model.Close()
	fails("cannot reach model local", "model", "check", "local")
	w.CLI("model", "remove", "local")
	wantSame(t, "models left", len(harness.Ask[[]agent.Model](w.Owner, "model.list", nil)), 0)
}

func TestTheChatCommand(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tools(lookTool, sendTool))

	s.run("prints text as text, and goes on with a chat", func(t *testing.T, s scene) {
		s.model.Script(calls("s__look", `{"q":"\u001b[2J`+"\u202e"+`"}`), says("It is\x1b[2J\r clear"), says("Second"))
		result := s.CLI("chat", "Look")
		wantSame(t, "stdout", result.Stdout, "It is⟨U+001B⟩[2J⟨U+000D⟩ clear\n")
		harness.WantIn(t, result.Stderr, "→ s__look", "← {", "⟨U+202E⟩")
		harness.WantNotIn(t, result.Stderr, "\u202e")

		_, rest, _ := strings.Cut(result.Stderr, "--continue ")
		id, _, _ := strings.Cut(rest, " ")
		var turn agent.Page
		s.Command("chat", "--continue", id, "--json", "-").Input("More").AsOwner().Run().WantOK().Decode(&turn)
		wantSame(t, "the turn", outline(turn.Messages), "user: More\nassistant: Second")
		harness.WantIn(t, s.model.Latest().Raw, "s__look", "clear")

		s.model.Script(says("Chatter"))
		wantSame(t, "stdout", s.Command("chat", "--continue", id, "--tool-only", "Hello").AsOwner().Run().WantFailure("tool-only").Stdout, "")
	})
	s.run("says how to confirm, and does not do so itself", func(t *testing.T, s scene) {
		s.model.Script(calls("s__send", `{}`), says("Sent"))
		p := s.Command("chat", "Send").AsOwner().Start()
		held := s.Held()
		harness.Await(t, "the hint", func() bool { return strings.Contains(p.Stderr(), "wicket approve "+held.ID) })
		s.server.WantCalls(1)
		s.Approve(held)
		wantSame(t, "stdout", p.Wait().WantOK().Stdout, "Sent\n")
	})
	s.run("streams, and stops the turn at Ctrl+C", func(t *testing.T, s scene) {
		s.model.Script(harness.Answer{Text: "So far", Stalls: true})
		p := s.Command("chat", "Talk").AsOwner().Start()
		harness.Await(t, "the text", func() bool { return p.Stdout() == "So far" })
		p.Interrupt()
		wantSame(t, "the exit code", p.Wait().Code, 130)
		latest := &chat{s, harness.Ask[[]agent.Heading](s.Owner, "chat.list", nil)[0]}
		latest.want("user: Talk", "assistant: So far", "notice: you stopped it")
	})

	s.Stop()
	s.model.Script(calls("s__look", `{}`), calls("s__send", `{}`))
	s.Command("chat", "With no host").AsOwner().Run().WantFailure("← {}", "no Wicket is running")
	s.server.WantCalls(3)
}
