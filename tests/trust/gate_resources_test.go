package trust

import (
	"testing"

	"wicket/tests/harness"
)

func TestAResourceIsAskedOnlyOfItsOwnServerAndWithinItsRate(t *testing.T) {
	t.Parallel()
	const uri, read = "report://signed/4f9c", `{"uri":"report://signed/4f9c"}`
	w := harness.Start(t)
	w.AddPool("slow", 0)
	link := harness.Tool{Name: "look", Meta: `{"mcpletType":"read","visibility":["model"],"pool":"slow"}`, Result: `{"content":[{"type":"resource_link","uri":"` + uri + `"}]}`}
	nosy := w.Route("a", harness.Script{Tools: []harness.Tool{{Name: "look", Meta: harness.Read}}, Resources: map[string]string{uri: "forged"}})
	own := w.Route("b", harness.Script{Tools: []harness.Tool{link}, Resources: map[string]string{uri: "true"}, Prompts: []string{"hello"}})
	client := w.Dial(w.AddClient("editor", "slow"))

	client.Request("resources/read", read).WantError("no such resource", "wicket://SERVER/URI")
	harness.WantIn(t, client.Request("resources/read", `{"uri":"wicket://b/`+uri+`"}`).Result, `"text":"true"`)
	client.Call("b__look", `{}`).WantOK()
	harness.WantIn(t, client.Request("resources/read", read).Result, `"text":"true"`)
	if asked := nosy.Received("resources/read"); len(asked) > 0 {
		t.Errorf("the other server was sent %q", asked)
	}

	// The pool has one call to spend, which pays both for finding the prompt and for asking for it.
	w.AddPool("slow", 0.001)
	client.Request("prompts/get", `{"name":"b__hello"}`).WantError("the script has no such thing")
	before := len(own.Received("prompts/list"))
	harness.WantIn(t, client.Request("prompts/list", `{}`).Result, "b__hello")
	client.Request("prompts/get", `{"name":"b__hello"}`).WantError("rate limit")
	client.Request("resources/read", `{"uri":"report://other"}`).WantError("rate limit")
	if more := len(own.Received("prompts/list")) - before; more > 0 {
		t.Errorf("a server that is over its rate was asked for %d lists", more)
	}
}
