package chat

import (
	"fmt"
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/agent"
	"wicket/tests/harness"
)

func TestBounds(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tools(lookTool, harness.Tool{Name: "dump", Meta: harness.Read, Result: harness.Text("${padding}"), Padding: 100_000}))
	const tokens = 4096
	s.model = s.AddModel("small", func(m *agent.Model) { m.Context = tokens })

	s.run("on steps", func(_ *testing.T, s scene) {
		s.Do("chat.settings.set", host.ChatSettings{MaxSteps: 3}, nil)
		look := calls("s__look", `{}`)
		c := s.chat("").send("Go", look, look, look, look)
		c.wantNotice("3 steps", "send a message")
		s.server.WantCalls(3)
		c.send("Go on", look, says("Done")).end()
		s.server.WantCalls(4)
	})
	s.run("drop the oldest turns", func(t *testing.T, s scene) {
		c := s.chat("")
		for i := range 8 {
			c.send(fmt.Sprint("turn", i, strings.Repeat(" word", 400)), says("Yes")).end()
		}
		harness.WantIn(t, s.model.Latest().Raw, "turn6", "turn7")
		harness.WantNotIn(t, s.model.Latest().Raw, "turn0")
		wantSame(t, "messages kept", len(c.end()), 16)
	})
	s.run("cut a result for the model alone", func(t *testing.T, s scene) {
		wantSame(t, "the result is whole", len(s.chat("").send("Go", calls("s__dump", `{}`), says("Long")).lastCall().Result) > 100_000, true)
		harness.WantIn(t, s.model.Latest().Last().Content, "cut off")
	})
	s.run("never cut what the owner wrote", func(_ *testing.T, s scene) {
		c := s.chat("").send(strings.Repeat("word ", tokens))
		c.wantNotice("too long for the model's context")
		c.send("Short", says("Yes")).awaitText("assistant: Yes")
	})
	s.run("give a big catalogue as a search", func(t *testing.T, s scene) {
		var tools []harness.Tool
		for i := range 200 {
			tools = append(tools, harness.Tool{Name: fmt.Sprint("tool", i), Meta: harness.Read})
		}
		big := s.Route("big", harness.Tools(tools...))
		c := s.chat("").send("Go", calls("search_tools", `{"query":"tool137"}`), calls("call_tool", `{"name":"big__tool137","arguments":{"n":1}}`), says("Done"))
		c.want("user: Go", "assistant: [search_tools]", "assistant: [call_tool]", "assistant: Done")
		s.wantOffered("search_tools", "call_tool")
		harness.WantIn(t, c.end()[1].Calls[0].Result, "big__tool137")
		wantSame(t, "the tool as it is shown", c.lastCall().Tool, "tool137")
		harness.WantIn(t, big.WantCalls(1)[0], `"tool137"`, `{"n":1}`)
	})
	for _, prompt := range s.model.Prompts() {
		if len(prompt.Raw) > 3*tokens {
			t.Errorf("a model with %d tokens was sent %d bytes", tokens, len(prompt.Raw))
		}
	}
}
