package e2e

import (
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/catalog"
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
