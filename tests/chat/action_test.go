package chat

import (
	"testing"

	"wicket/store"
	"wicket/tests/harness"
)

func TestAnActionWaitsForTheOwner(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tools(sendTool))
	send := calls("s__send", `{"to":"ann"}`)

	c := s.chat("").send("Send", send, says("Sent"))
	held := s.Held()
	wantSame(t, "the caller", held.Caller, "chat")
	wantSame(t, "what the call waits for", c.page().Messages[1].Calls[0].Held, held.ID)
	s.server.WantCalls(0)
	s.Approve(held)
	c.want("user: Send", "assistant: [s__send]", "assistant: Sent")

	c.send("Again", send, says("As you wish"))
	s.Decline(s.Held())
	c.end()
	harness.WantIn(t, s.model.Latest().Last().Content, "X_DECLINED")

	c.send("Once more", send)
	s.Held()
	c.stop().wantNotice("you stopped it")
	wantSame(t, "confirmations left", len(s.Confirmations()), 0)
	harness.WantIn(t, c.lastCall().Result, "Not run")

	s.server.WantCalls(1)
	s.WantOutcomes(store.OK, store.Declined, store.Cancelled)
}

func TestAnActionThatIsCutOffIsUnknownAndNeverRepeated(t *testing.T) {
	t.Parallel()
	for name, cut := range map[string]func(*chat){
		"by a stop": func(c *chat) { c.stop() },
		"by a lock": func(c *chat) { c.Lock(); c.Unlock() },
		"by a kill": func(c *chat) { c.Host.Kill(); c.restart() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, harness.Tools(slowSendTool))
			c := s.chat("").send("Send", harness.Answer{Calls: []harness.ModelCall{{Name: "s__send", Arguments: `{"to":"ann"}`}, {Name: "s__send"}}})
			s.Approve(s.Held())
			s.server.AwaitCalls(1)
			cut(c)
			made := c.end()[1].Calls
			harness.WantIn(t, made[0].Result, "X_OUTCOME_UNKNOWN")
			harness.WantIn(t, made[1].Result, "Not run")

			c.retry(says("I cannot tell")).want("user: Send", "assistant: [s__send!] [s__send!]", "assistant: I cannot tell")
			harness.WantIn(t, s.model.Latest().Raw, "may or may not")
			s.server.WantCalls(1)
			s.WantOutcomes(store.Unknown)
		})
	}
}

func TestAReadThatIsStoppedIsNotSaidToHaveNotRun(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tools(harness.Tool{Name: "look", Meta: harness.Read, Blocks: true}))
	c := s.chat("").send("Look", calls("s__look", `{}`))
	s.server.AwaitCalls(1)
	harness.WantIn(t, c.stop().lastCall().Result, "No result")
	wantSame(t, "the notice is of a stop", c.end()[2].Stopped, true)
	wantSame(t, "a failure's notice is of a stop", c.retry().end()[2].Stopped, false)
	s.WantOutcomes(store.Unknown)
}
