package mcplet

import (
	"strings"
	"testing"
)

const (
	both     = `"visibility":["model","app"]`
	strict   = `"auth":{"required":"passkey","enforcement":"strict"}`
	hostOnly = `"auth":{"required":"passkey","enforcement":"host-only"}`
)

// verdict returns the suggested policy of a tool, or why it is not admitted.
func verdict(t *testing.T, definition, yaml string) string {
	t.Helper()
	defaults, err := ParseDefaults(yaml)
	if err != nil {
		t.Fatal(err)
	}
	claim, err := ReadClaim([]byte(definition))
	if err != nil {
		return err.Error()
	}
	given, _ := defaults.For("tool")
	policy := claim.Suggest(given)
	if err := policy.Admit(); err != nil {
		return err.Error()
	}
	if policy.Loosens(claim.Declared()) {
		t.Errorf("%s: the suggestion %v loosens what is declared", definition, policy)
	}
	return policy.String()
}

func TestAdmission(t *testing.T) {
	for _, c := range []struct{ meta, yaml, want string }{
		{`"mcpletType":"read",` + both, "", "read, model and app"},
		{`"mcpletType":"action","visibility":["app"]`, "", "action, app"},
		{`"mcpletType":"action",` + both + `,` + hostOnly, "", "action, model and app, host-only"},
		{`"mcpletType":"action",` + both, "", "an action that the model can see needs auth"},
		{`"mcpletType":"action","visibility":["model"],` + strict, "", "an action may not be visible to the model alone"},
		{`"mcpletType":"write",` + both, "", `mcpletType "write" is not read, prepare or action`},
		{`"mcpletType":7`, "", "its definition has the wrong kind of value at /_meta/mcpletType"},
		{`"mcpletType":"read"`, "", "it has no visibility"},
		{`"mcpletType":"read","visibility":[]`, "tools: {tool: {visibility: [app]}}", "it has no visibility"},
		{`"mcpletType":"read","visibility":["model","admin"]`, "", `visibility "admin" is not model or app`},
		{`"mcpletType":"read",` + both + `,"auth":{"required":"sms","enforcement":"strict"}`, "", `auth.required "sms" is not passkey`},
		{`"mcpletType":"read",` + both + `,"auth":{"required":"passkey"}`, "", "its auth needs both required and enforcement"},
		{`"mcpletType":"read",` + both + `,"ui":{"visibility":["app"]}`, "", "read, app"},

		{``, "", "action, model and app, host-only"},
		{`"MCPLETTYPE":"read"`, "", "action, model and app, host-only"},
		{`"ui":{"visibility":["app"]}`, "", "action, app, host-only"},
		{``, `tools: {"*": {mcpletType: read}}`, "read, model and app"},
		{``, `tools: {"*": {mcpletType: read}, tool: {pool: files}}`, "action, model and app, host-only, pool files"},
		{``, `tools: {tool: {mcpletType: action}}`, "an action that the model can see needs auth"},

		// Code wins, key by key.
		{
			`"mcpletType":"action",` + both + `,` + strict,
			"tools: {tool: {mcpletType: read, pool: bank, auth: {required: passkey, enforcement: host-only}}}",
			"action, model and app, strict, pool bank",
		},
	} {
		if got := verdict(t, `{"_meta":{`+c.meta+`}}`, c.yaml); got != c.want {
			t.Errorf("{%s} with %q:\ngot  %s\nwant %s", c.meta, c.yaml, got, c.want)
		}
	}
	if got := verdict(t, `{"annotations":{"readOnlyHint":true}}`, ""); got != "read, model and app" {
		t.Errorf("a read-only plain tool is suggested as %s", got)
	}
}

func TestLoosensSeesEachKey(t *testing.T) {
	tight := Policy{Prepare, []Audience{App}, "bank", StrictAuth("")}
	for _, loose := range []Policy{
		{Read, []Audience{App}, "bank", StrictAuth("")},
		{Prepare, []Audience{App, Model}, "bank", StrictAuth("")},
		{Prepare, []Audience{App}, "", StrictAuth("")},
		{Prepare, []Audience{App}, "bank", HostOnlyAuth("")},
		{Prepare, []Audience{App}, "bank", nil},
	} {
		if !loose.Loosens(tight) || tight.Loosens(loose) || loose.Tighten(tight).String() != tight.String() {
			t.Errorf("%v is not looser than %v, or does not tighten to it", loose, tight)
		}
	}
}

func TestASlipInDefaultsIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"tools:\n  a:\n    type: read\n":        "line 3: field type is not mcpletType",
		"a: {mcpletType: read}":                 "starts with `tools:`",
		"tools:\n  a: {mcpletType: reed}":       `tool "a": mcpletType "reed"`,
		"tools:\n  a: {visibility: model}":      "a list such as",
		"tools:\n  a: {}\n  a: {}":              "line 3",
		"```yaml\ntools: {}\n```":               "Markdown fence on line 1",
		"tools:\n\ta: {}":                       "indent line 2 with spaces",
		"tools:\n  a:\u00A0{pool: b}":           "no-break space on line 2",
		"tools: {}\n---\ntools: {a: {pool: b}}": "more than one document",
	} {
		if _, err := ParseDefaults(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
