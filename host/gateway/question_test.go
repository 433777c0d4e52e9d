package gateway

import (
	"testing"

	"wicket/host/upstream"
	"wicket/host/wire"
)

func elicitation(params string) upstream.Question {
	return upstream.Question{Method: "elicitation/create", Params: []byte(params), Sending: func() error { return nil }}
}

func TestAnElicitationGoesOnlyToAClientThatDeclaredItsMode(t *testing.T) {
	const form, link = `{"message":"Who?"}`, `{"mode":"url","url":"https://a.test"}`
	for _, c := range []struct {
		declared, params string
		admitted         bool
	}{
		{`{}`, form, true}, {`{}`, link, false}, {`{"form":{}}`, link, false},
		{`{"url":{}}`, link, true}, {`{"url":{}}`, form, false}, {`{"form":{},"url":{}}`, form, true},
	} {
		if err := admitQuestions([]byte(`{"elicitation":`+c.declared+`}`), []upstream.Question{elicitation(c.params)}); (err == nil) != c.admitted {
			t.Errorf("%s for a client with %s: %v", c.params, c.declared, err)
		}
	}
}

func TestALegacyClientGetsALinkWithAnID(t *testing.T) {
	id := func(params string) string {
		sent, _ := wire.Parse(legacyRequest([]byte("1"), elicitation(params)))
		return sent.Params.Members.Text("elicitationId")
	}
	if made, kept, none := id(`{"mode":"url"}`), id(`{"mode":"url","elicitationId":"own"}`), id(`{"mode":"form"}`); made == "" || kept != "own" || none != "" {
		t.Errorf("the ids are %q, %q and %q", made, kept, none)
	}
}
