package chat

import (
	"fmt"
	"testing"

	"wicket/host"
	"wicket/tests/harness"
)

func TestOnlyAClientThatRendersViewsHasTheirTools(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tools(lookTool, redrawTool))
	var token host.Token
	s.CLI("client", "add", "desktop", "--apps", "--json").Decode(&token)
	apps, plain := s.Dial(token.Token), s.Dial(s.AddClient("terminal"))

	plain.WantTools("s__look")
	apps.WantTools("s__look", "s__redraw")
	harness.WantIn(t, apps.Request("tools/list", `{}`).Result, `"ui":{"visibility":["app"]}`)
	for _, name := range []string{"s__redraw", "redraw"} { // a view knows only its server's own name
		plain.Call(name, `{}`).WantCode("NOT_FOUND")
		apps.Call(name, `{}`).WantOK()
	}
	s.Dial(token.Token, "s").Call("redraw", `{}`).WantOK()

	twin := s.Route("twin", harness.Tools(redrawTool))
	apps.Call("redraw", `{}`).WantCode("NOT_FOUND")
	s.Do("client.set", host.ClientSettings{Name: "desktop", Compact: new(true)}, nil)
	apps.Call("call_tool", `{"name":"s__redraw"}`).WantCode("NOT_FOUND") // which only a model calls

	gain := host.ClientSettings{Name: "terminal", Apps: new(true)}
	wantSame(t, "gained with no factor", s.API.Call(t.Context(), "client.set", gain, nil) == nil, false)
	s.server.WantCalls(3)
	twin.WantCalls(0)
}

func TestViewsBehindTheGateway(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	ui := func(domain string) string {
		return `{"csp":{"connectDomains":["https://` + domain + `.example"]},"prefersBorder":true,"x":9007199254740993}`
	}
	script := func(name, domain string) harness.Script {
		return viewScript(harness.View{HTML: "<p>" + name, UI: ui(domain)}, withView("show", "inline"))
	}
	a := w.Route("a", script("a", "a"))
	w.Route("b", script("b", "b"))
	token := harness.Ask[host.Token](w.Owner, "client.add", host.Client{Name: "desktop", Apps: true}).Token
	client := w.Dial(token)
	uriOf := func(server string) string { return `"ui://wicket.` + server + `/app/view.html"` }
	read := func(server string) harness.Reply {
		return client.Request("resources/read", `{"uri":`+uriOf(server)+`}`)
	}

	for _, name := range []string{"a", "b"} {
		harness.WantIn(t, client.Request("tools/list", `{}`).Result, `"resourceUri":`+uriOf(name))
		rest := `,"mimeType":"text/html;profile=mcp-app","text":"<p>` + name + `","_meta":{"ui":` + ui(name) + `}}]}`
		wantSame(t, "the view at /mcp", read(name).WantOK().Result, `{"contents":[{"uri":`+uriOf(name)+rest)
		wantSame(t, "the view at its server's endpoint",
			w.Dial(token, name).Request("resources/read", `{"uri":"`+viewURI+`"}`).WantOK().Result, `{"contents":[{"uri":"`+viewURI+`"`+rest)
	}

	// Its HTML may change, but not where it can reach, whether or not the server says so.
	a.Rewrite(script("new", "a"))
	harness.WantIn(t, read("a").WantOK().Result, "<p>new")
	a.Rewrite(script("a", "elsewhere"))
	read("a").WantError("have not been reviewed")
	client.Request("resources/read", `{"uri":"wicket://a/`+viewURI+`"}`).WantError("have not been reviewed")
	w.Dial(token).Call("a__show", `{}`).WantCode("X_NEEDS_REVIEW")
	harness.WantIn(t, fmt.Sprint(w.Try("view.open", host.ViewSource{Server: "a", Tool: "show", Page: w.URL}, nil)), "review")

	shown := w.Review("a", "").Tools[0]
	harness.WantIn(t, shown.Previous, "https://a.example")
	harness.WantIn(t, shown.Definition, "https://elsewhere.example")
	client = w.Dial(token)
	client.Call("a__show", `{}`).WantOK()
	read("a").WantOK()
}

func TestTheTerminalsReviewSaysWhatAViewCanReach(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	view := harness.View{HTML: "<p>", UI: `{"csp":{"connectDomains":["https://api.example"],"frameDomains":["https://frame.example"]}}`}
	w.Add(harness.NewServer(t, "s", viewScript(view, withView("show", "inline"))))
	harness.WantIn(t, w.CLI("server", "review", "s").Stdout, "https://api.example", "https://frame.example", "any host")
}
