package chat

import (
	"net/http"
	"slices"
	"testing"

	"wicket/host/agent"
	"wicket/tests/harness"
)

func TestAModelThatFailsIsExplainedAndTheChatGoesOn(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tools(lookTool))
	elsewhere := harness.NewModel(t, "elsewhere")
	for _, each := range []struct {
		says   string
		answer harness.Answer
	}{
		{"refused the key (Bad key)", harness.Answer{Status: http.StatusUnauthorized, Body: `{"error":{"message":"Bad key"}}`}},
		{"HTTP 503: Loading⟨U+001B⟩[2J", harness.Answer{Status: http.StatusServiceUnavailable, Body: "Loading\x1b[2J"}},
		{"follows no redirect", harness.Answer{Status: http.StatusTemporaryRedirect, Location: elsewhere.URL + "/chat/completions"}},
		{"broke off", harness.Answer{Text: "Half an", BreaksOff: true}},
		{"broke off", harness.Answer{Calls: []harness.ModelCall{{Name: "s__look"}}, BreaksOff: true}},
		{"Out of memory", harness.Answer{Events: []string{`{"error":{"message":"Out of memory"}}`}}},
		{"model m failed", harness.Answer{Events: []string{`{"choices":`}}},
		{"empty answer", harness.Answer{}},
		{"more than 32 tool calls", harness.Answer{Calls: slices.Repeat([]harness.ModelCall{{Name: "s__look"}}, 33)}},
	} {
		s.run(each.says, func(_ *testing.T, s scene) {
			c := s.chat("").send("Hello", each.answer)
			c.wantNotice(each.says)
			c.retry(says("Hi")).want("user: Hello", "assistant: Hi")
		})
	}
	wantSame(t, "requests that were redirected", len(elsewhere.Prompts()), 0)

	s.run("malformed arguments", func(t *testing.T, s scene) {
		for _, arguments := range []string{`{"n":`, `[1]`, `{"n":1,"n":2}`, `{} {}`} {
			s.chat("").send("Go", calls("s__look", arguments), says("Sorry")).want("user: Go", "assistant: [s__look!]", "assistant: Sorry")
			prompt := s.model.Latest()
			harness.WantIn(t, prompt.Last().Content, "Not run", "Correct them")
			wantSame(t, "the arguments as the endpoint gets them back", prompt.Messages[2].Calls[0].Function.Arguments, "{}")
		}
	})
	s.server.WantCalls(0)

	s.run("slow", func(_ *testing.T, s scene) {
		s.model = s.AddModel("slow", func(m *agent.Model) { m.Patience = 1 })
		s.chat("").send("Hello", harness.Answer{Stalls: true}).wantNotice("said nothing for 1s")
	})
	s.run("down", func(t *testing.T, s scene) {
		c := s.chat("")
		c.Model = "down"
		s.AddModel("down").Close()
		c.send("First").wantNotice("cannot reach model down", "check that its server is running")

		c.Do("chat.set", agent.Heading{ID: c.ID, Model: "m"}, nil)
		c.send("Second", says("Hi")).end()
		wantSame(t, "one message for both, and no notice", s.model.Latest().Messages[1].Content, "First\n\nSecond")
	})
}

func TestAChatOutlivesItsHost(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tools(lookTool))
	const cutShort = "notice: the turn was cut short when Wicket locked or stopped; try again"

	c := s.chat("").send("One", harness.Answer{Text: "Half", Stalls: true})
	c.awaitText("Half")
	s.Stop()
	s.restart()
	c.want("user: One", "assistant: Half", cutShort)

	c.retry(calls("s__look", `{}`), says("Whole")).end()
	c.send("Two", harness.Answer{Text: "Lost", Stalls: true}).awaitText("Lost")
	s.Host.Kill()
	s.restart()
	kept := []string{"user: One", "assistant: [s__look]", "assistant: Whole", "user: Two", cutShort}
	c.want(kept...)

	c.send("Three", says("Hi")).end()
	s.Lock()
	s.Unlock()
	c.want(append(kept, "user: Three", "assistant: Hi")...)
}
