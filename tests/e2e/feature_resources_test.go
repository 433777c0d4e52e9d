package e2e

import (
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/catalog"
	"wicket/host/wire"
	"wicket/store"
	"wicket/tests/harness"
)

var hiPrompt = mcp.CompleteReference{Type: "ref/prompt", Name: "say.hi"}

func TestResourcesAndPromptsAreRedactedAndRecorded(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.route("a")
		c := p.dial("ada", "/a")
		listed := []string{"a today [wicket:key]", "a day [wicket:key]", "a hi [wicket:key]", `"say.hi"`}
		harness.WantIn(t, c.lists(), listed...)
		harness.WantIn(t, c.read(noteURI), "a note://today [wicket:key]")
		harness.WantIn(t, c.read("a://day/7"), "a a://day/7 [wicket:key]")
		harness.WantIn(t, c.read("note://none"), "failed", "not found")
		harness.WantIn(t, c.prompt("say.hi"), "a Ada [wicket:key]")
		harness.WantIn(t, c.complete(hiPrompt), "a say.hi [wicket:key]")
		harness.WantIn(t, c.lists(), listed...) // now from the running server
		p.wantRecords("ada", store.OK, "resources/list", "resources/templates/list", "prompts/list", "resources/read", "prompts/get", "completion/complete")
		p.wantRecords("ada", store.Error, "resources/read")

		grower := p.dial("bob", "/a")
		grower.call("grow", featureInput{})
		grower.await("prompts changed", "resources changed")
		harness.WantIn(t, grower.lists(), "note://added")
		harness.WantNotIn(t, c.lists(), "added")
	})
}

func TestResourcesAndPromptsNeedReviewAndThePool(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.AddPool("private", 0)
		p.add("a", false)
		outsider := p.dial("outsider", "")
		member := p.connect("member", p.overHTTP(p.AddClient("member", "private"), ""), nil)
		wantNothing := func(c *sdkClient, prompt string) {
			t.Helper()
			starts := p.happened("start")
			harness.WantNotIn(t, c.lists(), "today", "day", "say")
			for _, got := range []string{c.read(noteURI), c.read("wicket://a/" + noteURI), c.prompt(prompt), c.complete(mcp.CompleteReference{Type: "ref/prompt", Name: prompt})} {
				harness.WantIn(t, got, "no such resource or prompt")
			}
			wantSame(t, "starts of the server", p.happened("start"), starts)
		}
		alias := catalog.Alias("a", "say.hi")
		p.Do("server.inspect", map[string]string{"name": "a"}, nil)
		wantNothing(member, alias)
		wantNothing(p.dial("early", "/a"), "say.hi")

		p.Review("a", `tools: {touch: {pool: private}}`)
		member.await("resources changed", "prompts changed")
		harness.WantIn(t, member.read(noteURI)+member.prompt(alias), "a note://today", "a Ada")
		wantNothing(outsider, alias)
		wantNothing(p.dial("late", "/a"), "say.hi")
		_ = outsider.Subscribe(t.Context(), &mcp.SubscribeParams{URI: clockURI})
		harness.Await(t, "the refused subscription", func() bool {
			return slices.ContainsFunc(p.Records(), func(r store.Record) bool { return r.Tool == "resources/subscribe" })
		})
		p.wantRecords("outsider", store.Refused, "resources/read", "prompts/get", "completion/complete", "resources/subscribe")
		wantSame(t, "subscriptions", p.happened("subscribe"), 0)
	})
}

func TestTwoServersWithTheSameNamesStayApart(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.route("a", "b")
		c, alias := p.dial("ada", ""), catalog.Alias("b", "say.hi")
		harness.WantIn(t, c.read("b://day/7"), "b b://day/7") // by its template, before any list
		harness.WantIn(t, c.lists(), `"note://today"`, `"wicket://b/note://today"`, `"a://day/{day}"`, `"b://day/{day}"`, catalog.Alias("a", "say.hi"), alias)
		harness.WantIn(t, c.read(noteURI), "a note://today")
		harness.WantIn(t, c.read("wicket://b/"+noteURI), "b note://today", `"uri":"wicket://b/note://today"`)
		harness.WantIn(t, c.prompt(alias), "b Ada")
		harness.WantIn(t, c.complete(mcp.CompleteReference{Type: "ref/prompt", Name: alias}), "b say.hi")
		harness.WantIn(t, c.complete(mcp.CompleteReference{Type: "ref/resource", URI: "b://day/{day}"}), "b b://day/{day}")
		c.subscribe("wicket://b/" + clockURI)
		c.await("updated wicket://b/" + clockURI)
		harness.WantNotIn(t, c.transcript(), "updated "+clockURI)
	})
}

func TestUpdatesReachOnlySubscribers(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.add("a", true)
		p.Review("a", "")
		ada, bob := p.dial("ada", "/a"), p.dial("bob", "/a")
		ada.subscribe(clockURI)
		bob.subscribe(clockURI)
		ada.subscribe(noteURI)
		harness.Await(t, "three subscriptions", func() bool { return len(p.Records()) == 3 })
		p.await("subscribe", 2)
		bob.call("touch", featureInput{})
		ada.await("updated " + noteURI)

		succeed(t, ada.Unsubscribe(t.Context(), &mcp.UnsubscribeParams{URI: clockURI}))
		harness.Await(t, "the end of one", func() bool { return len(p.Records()) == 5 })
		bob.awaitMore("updated " + clockURI)
		heard := ada.transcript()
		bob.awaitMore("updated " + clockURI)
		wantSame(t, "what a client hears after it has unsubscribed", ada.transcript(), heard)
		harness.WantNotIn(t, bob.transcript(), noteURI)
		succeed(t, bob.Unsubscribe(t.Context(), &mcp.UnsubscribeParams{URI: clockURI}))
		p.await("unsubscribe", 1)
		p.wantRecords("ada", store.OK, "resources/subscribe", "resources/unsubscribe")
	})
}

func TestASubscriptionHoldsOnceItIsAnswered(t *testing.T) {
	t.Parallel()
	p := newPairing(t, wire.Legacy, wire.Modern)
	p.route("a")
	p.dial("ada", "/a").subscribe(noteURI)
	wantSame(t, "subscriptions that the server has", p.happened("subscribe"), 1)
}

func TestSubscriptionsOutlastRestartsAndLocking(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.route("a")
		c := p.connect("ada", p.overStdio(p.AddClient("ada"), "a"), nil)
		c.subscribe(clockURI)
		for i, upset := range []func(){
			func() {},
			func() { c.call("die", featureInput{}) },
			func() { p.Lock(); p.Unlock() },
			func() { p.Host.Kill(); p.Serve(); p.Unlock() },
		} {
			upset()
			p.await("subscribe", i+1) // with no word from the client
			c.awaitMore("updated " + clockURI)
		}
	})
}

func TestALockedHostListsNoResourcesUntilItIsUnlocked(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.route("a")
		token, starts := p.AddClient("ada"), p.happened("start")
		p.Lock()
		c := p.connect("ada", p.overHTTP(token, "/a"), nil)
		harness.WantIn(t, outcomeOf(c.ListTools(t.Context(), nil)), `"touch"`)
		harness.WantIn(t, c.lists(), `"resources":[]`, `"resourceTemplates":[]`, `"prompts":[]`)
		c.subscribe(clockURI)
		read := make(chan string, 1)
		go func() { read <- c.read(noteURI) }()
		harness.WantIn(t, c.lists(), `"resources":[]`)
		wantSame(t, "starts of the server", p.happened("start"), starts)

		p.Unlock()
		harness.WantIn(t, <-read, "a note://today")
		c.await("resources changed", "prompts changed", "updated "+clockURI)
		harness.WantIn(t, c.lists(), noteURI, "say.hi")
	})
}
