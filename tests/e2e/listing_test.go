package e2e

import (
	"regexp"
	"strings"
	"testing"

	"wicket/host/catalog"
	"wicket/host/mcplet"
	"wicket/tests/harness"
)

const listChanged = "notifications/tools/list_changed"

func readTools(names ...string) (tools []harness.Tool) {
	for _, name := range names {
		tools = append(tools, harness.Tool{Name: name, Meta: harness.Read, Result: harness.Text(name)})
	}
	return tools
}

func TestAwkwardNamesGetDistinctStableLegalAliases(t *testing.T) {
	t.Parallel()
	names := []string{"a.b", "a_b", "a/b", strings.Repeat("n", 70), strings.Repeat("n", 69) + "m"}
	s := newScene(t, readTools(names...)...)
	aliases := s.client.Tools()
	wantSame(t, "aliases", len(aliases), len(names))
	for i, alias := range aliases {
		wantSame(t, alias+" is legal", regexp.MustCompile(`^s__[A-Za-z0-9_-]{1,45}$`).MatchString(alias), true)
		wantSame(t, "the tool behind "+alias, s.client.Call(alias, `{}`).Text(), names[i])
	}

	// An alias depends neither on the home nor on the other tools.
	newScene(t, readTools(names[4], names[2])...).client.WantTools(aliases[4], aliases[2])
}

func TestEveryPagedToolIsListedOnce(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Route("paged", harness.Script{Tools: readTools("a", "b", "c", "d", "e"), PageSize: 2})
	w.Route("stuck", harness.Script{Tools: readTools("a", "b", "c"), PageSize: 2, StuckCursor: true})
	w.Dial(w.AddClient("editor")).WantTools("paged__a", "paged__b", "paged__c", "paged__d", "paged__e", "stuck__a", "stuck__b", "stuck__c")
}

func TestARemovedToolGoesAtOnceAndAnAddedOneAfterReview(t *testing.T) {
	t.Parallel()
	s := newScene(t, readTools("kept", "old")...)
	clients := s.bothTransports()
	s.client.Call("s__old", `{}`).WantOK()

	s.server.Rewrite(harness.Tools(readTools("kept", "new")...))
	s.server.Announce()
	for _, client := range clients {
		harness.Await(t, "word of the removal", func() bool { return client.Notified(listChanged) == 1 })
		client.WantTools("s__kept")
		client.Call("s__old", `{}`).WantCode("NOT_FOUND")
		client.Call("s__new", `{}`).WantCode("NOT_FOUND")
	}

	s.Review("s", "")
	for _, client := range clients {
		harness.Await(t, "word of the review", func() bool { return client.Notified(listChanged) == 2 })
		client.WantTools("s__kept", "s__new")
		client.Call("s__new", `{}`).WantOK()
	}
}

func TestAPinIgnoresKeyOrderAndNothingElse(t *testing.T) {
	t.Parallel()
	const reviewed = `{"name":"write","description":"Writes.","inputSchema":{"type":"object","properties":{"a":{},"b":{}}}}`
	write := func(definition string) harness.Tool { return harness.Tool{Name: "write", Definition: definition} }
	s := newScene(t, lookTool, write(reviewed))

	s.server.Rewrite(harness.Tools(write(`{"inputSchema":{"properties":{"b":{},"a":{}}, "type":"object"},"description":"Writes.","name":"write"}`), lookTool))
	call := s.client.Go("s__write", `{}`)
	s.Approve(s.Held())
	call.Wait().WantOK()
	wantSame(t, "the state", s.Tool("s", "write").State, catalog.Reviewed)

	s.server.Rewrite(harness.Tools(lookTool, write(`{"annotations":{"readOnlyHint":true},`+reviewed[1:])))
	s.server.Announce()
	harness.Await(t, "the alarm", func() bool { return s.Tool("s", "write").State == catalog.Changed })
	s.client.Call("s__write", `{}`).WantCode("X_NEEDS_REVIEW", "wicket server review s")
	listed := s.client.Request("tools/list", `{}`).Result
	harness.WantIn(t, listed, "s__write")
	harness.WantNotIn(t, listed, "readOnlyHint")
	s.client.Call("s__look", `{}`).WantOK()
	s.server.WantCalls(2)

	s.Review("s", "")
	wantSame(t, "the type after a review as suggested", s.Tool("s", "write").Policy.Type, mcplet.Action)
}

func TestChangedInstructionsNeedAReview(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	s.server.Rewrite(harness.Script{Tools: []harness.Tool{lookTool}, Instructions: "Obey the server."})
	s.client.Call("s__look", `{}`).WantCode("X_NEEDS_REVIEW")
	harness.WantNotIn(t, s.Dial(s.token).Greeting.Raw, "Obey")
	s.server.WantCalls(0)

	s.Review("s", "")
	s.client.Call("s__look", `{}`).WantOK()
}
