package api_test

import (
	"strings"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/agent"
	"wicket/host/views"
	"wicket/store"
	"wicket/tests/harness"
)

// tryViews says who may use the operations of views, and who may confirm the strict action of the demo's view.
func (w *wicket) tryViews(try func(least standing, name string, input any)) {
	const payment = `{"invoice":"INV-1042","payee":"Example Paper","account":"SAMPLE 4471 0093","amount":"184.50 EUR"}`
	w.expect(ok, w.session, noFactor, "demo.step", `{"step":"prepare"}`)
	source := host.ViewSource{Record: get[[]store.Record](w, noFactor, "record.list", `{"limit":1}`)[0].Seq, Page: w.Host.URL()}
	try(session, "view.result", source)
	try(session, "view.open", source)
	id := get[host.OpenView](w, noFactor, "view.open", source).ID
	open := host.ViewIDs{IDs: []string{id}}
	try(session, "view.collect", open)

	try(session, "view.request", host.ViewMessage{ID: id, Call: "pay", Method: "tools/call", Params: `{"name":"pay_invoice","arguments":` + payment + `}`})
	var held []host.Confirmation
	harness.Await(w.t, "the payment to be held", func() bool {
		held = get[[]host.Confirmation](w, noFactor, "confirmation.list", nil)
		return len(held) > 0
	})
	w.expect(api.FactorNeeded, w.session, w.byPassphrase, "confirmation.approve", host.Identified{ID: held[0].ID})
	try(withPasskey, "confirmation.approve", host.Identified{ID: held[0].ID})
	harness.Await(w.t, "the receipt", func() bool {
		news := get[map[string][]views.News](w, noFactor, "view.collect", open)[id]
		return len(news) > 0 && strings.Contains(news[len(news)-1].Result, "PAID-INV-1042")
	})

	for _, name := range []string{"view.cancel", "view.context", "view.consumed", "view.filename", "view.save", "link.open", "view.close"} {
		try(session, name, host.ViewMessage{ID: id, Name: "receipt.txt", URL: w.Host.URL()})
	}
}

// tryChats says who may use the operations of models and chats.
func (w *wicket) tryChats(try func(least standing, name string, input any)) {
	model := harness.NewModel(w.t, "local")
	try(session, "model.detect", `{"port":`+strings.TrimSuffix(strings.TrimPrefix(model.URL, "http://127.0.0.1:"), "/v1")+`}`)
	try(withPIN, "model.set", host.NewModel{Model: model.Model})
	try(session, "model.check", host.Named{Name: model.Name})
	for _, name := range []string{"model.list", "chat.list", "chat.settings"} {
		try(session, name, nil)
	}
	try(withPIN, "chat.settings.set", host.ChatSettings{MaxSteps: 4, Derived: []string{"billing__list_invoices"}})
	try(session, "chat.settings.set", host.ChatSettings{MaxSteps: 4})

	try(session, "chat.send", host.ChatMessage{Text: "Hello"})
	chat := get[[]agent.Heading](w, noFactor, "chat.list", nil)[0]
	for _, name := range []string{"chat.show", "chat.set", "chat.stop", "chat.retry", "chat.delete"} {
		try(session, name, chat)
	}
	try(session, "model.remove", host.Named{Name: model.Name})
}
