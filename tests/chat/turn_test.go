package chat

import (
	"fmt"
	"testing"
	"time"

	"wicket/host"
	"wicket/host/agent"
	"wicket/store"
	"wicket/tests/harness"
)

func TestATurn(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tools(lookTool))

	s.run("keeps its text when stopped, and can be retried", func(t *testing.T, s scene) {
		c := s.chat("").send("Hello", harness.Answer{Text: "Good day", Stalls: true})
		c.awaitText("Good day")
		harness.WantIn(t, fmt.Sprint(c.Try("chat.send", host.ChatMessage{Heading: c.Heading, Text: "More"}, nil)), "still answering")
		c.stop().want("user: Hello", "assistant: Good day", "notice: you stopped it")
		wantSame(t, "marked as cut", c.end()[1].Cut, true)

		c.retry(says("Hi")).want("user: Hello", "assistant: Hi")
		wantSame(t, "the last message sent", s.model.Latest().Last().Content, "Hello")
	})
	s.run("streams", func(t *testing.T, s scene) {
		c := s.chat("").send("Hello", harness.Answer{Text: "One two", Stalls: true, Events: []string{harness.Delta(`{"content":" three"}`)}})
		c.awaitText("One two")
		wantSame(t, "running", c.page().Running, true)
		s.model.Release()
		c.want("user: Hello", "assistant: One two three")
		wantSame(t, "the model's id", s.model.Latest().Model, harness.ModelID)
	})
	s.run("makes its calls in order, and a retry makes none again", func(t *testing.T, s scene) {
		c := s.chat("").send("Look", harness.Answer{Calls: []harness.ModelCall{
			{Name: "s__look", Arguments: "{\n\"n\": 9007199254740993}"}, {Name: "s__look"},
		}}, says("Seen"))
		c.want("user: Look", "assistant: [s__look] [s__look]", "assistant: Seen")
		harness.WantIn(t, s.server.WantCalls(2)[0], "9007199254740993")
		sent := s.model.Latest().Messages
		harness.WantIn(t, sent[3].Content, "9007199254740993")
		wantSame(t, "the results' ids", sent[3].CallID+sent[4].CallID, sent[2].Calls[0].ID+sent[2].Calls[1].ID)
		r := s.Records()[0]
		wantSame(t, "the record", fmt.Sprintln(r.Profile, r.Caller, r.Server, r.Tool), "webui chat s look\n")

		c.retry(says("Seen twice")).want("user: Look", "assistant: [s__look] [s__look]", "assistant: Seen twice")
		s.WantOutcomes(store.OK, store.OK)
	})
	s.run("tells calls apart that share an index, or have no id", func(t *testing.T, s scene) {
		part := func(text string) string { return harness.Delta(`{"tool_calls":[` + text + `]}`) }
		c := s.chat("").send("Look", harness.Answer{Events: []string{
			part(`{"index":0,"id":"a","function":{"name":"s__look","arguments":"{\"n\""}}`), part(`{"index":0,"function":{"arguments":":1}"}}`),
			part(`{"index":0,"id":"b","function":{"name":"s__look","arguments":"{\"n\":2}"}}`),
			part(`{"index":1,"function":{"name":"s__look","arguments":"{\"n\":3}"}}`),
		}}, says("Seen"))
		c.want("user: Look", "assistant: [s__look] [s__look] [s__look]", "assistant: Seen")
		for i, result := range s.model.Latest().Messages[3:] {
			wantSame(t, "a result", result.Content, fmt.Sprintf(`{"n":%d}`, i+1))
			wantSame(t, "it has an id", result.CallID != "", true)
		}
	})
}

func TestAModelHasOnlyItsOwnToolsAndChatsPools(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tools(lookTool, redrawTool, harness.Tool{Name: "pooled", Meta: `{"mcpletType":"read","visibility":["model"],"pool":"files"}`}))
	s.AddPool("files", 0)
	for _, refused := range []harness.Answer{
		calls("s__redraw", `{}`), calls("redraw", `{}`), calls("s__pooled", `{}`), calls("call_tool", `{"name":"s__redraw"}`),
	} {
		harness.WantIn(t, s.chat("").send("Go", refused, says("No")).lastCall().Result, "NOT_FOUND")
		s.wantOffered("wicket__ask", "s__look")
	}
	s.server.WantCalls(0)
	harness.WantIn(t, fmt.Sprint(s.Try("client.set", host.ClientSettings{Name: "chat", Apps: new(true)}, nil)), "not a program that renders views")

	s.Do("client.set", host.ClientSettings{Name: "chat", Pools: []string{"files"}}, nil)
	s.chat("").send("Go", calls("s__pooled", `{}`), says("Yes")).want("user: Go", "assistant: [s__pooled]", "assistant: Yes")
	s.wantOffered("wicket__ask", "s__look", "s__pooled")
	s.WantOutcomes(store.Refused, store.Refused, store.Refused, store.Refused, store.OK)
}

func TestToolOnlyMode(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tools(lookTool, redrawTool))

	s.run("never shows mere text, until the mode is changed", func(t *testing.T, s scene) {
		c := s.chat(agent.ToolOnly).send("Hello", harness.Answer{Text: "Chatter", Stalls: true})
		harness.Await(t, "the prompt", func() bool { return len(s.model.Prompts()) > 0 })
		time.Sleep(200 * time.Millisecond) // for the text to arrive, of which there must be no sign
		wantSame(t, "the chat meanwhile", outline(c.page().Messages), "user: Hello")
		s.model.Release()
		c.wantNotice("tool-only", "switch to normal mode")
		harness.WantNotIn(t, outline(c.end()), "Chatter")
		c.Do("chat.set", agent.Heading{ID: c.ID, Mode: agent.Normal}, nil)
		c.retry(says("Chatter")).want("user: Hello", "assistant: Chatter")
	})
	s.run("runs nothing of a reply that has a disallowed call", func(_ *testing.T, s scene) {
		s.chat(agent.ToolOnly).send("Go", harness.Answer{Calls: []harness.ModelCall{{Name: "s__look"}, {Name: "s__redraw"}}}).wantNotice("nothing ran", "ask in another way")
		s.server.WantCalls(0)
	})
	s.run("ends with its calls", func(_ *testing.T, s scene) {
		for _, afterwards := range []string{"Chatter", ""} {
			s.chat(agent.ToolOnly).send("Go", calls("s__look", `{}`), says(afterwards)).want("user: Go", "assistant: [s__look]")
		}
	})
	s.run("is the only other mode", func(t *testing.T, s scene) {
		harness.WantIn(t, fmt.Sprint(s.Try("chat.send", host.ChatMessage{Heading: agent.Heading{Mode: "wild"}, Text: "Go"}, nil)), "normal or tool-only")
	})
}
