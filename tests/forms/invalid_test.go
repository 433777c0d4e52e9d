//go:build unix

package forms

import (
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/lsfa"
	"wicket/tests/harness"
)

func TestAnInvalidRequestIsNeverShown(t *testing.T) {
	s := newScene(t)
	a, form := s.open(restore.with("request_id", `"used"`))
	s.ask(restore.with("request_id", `"used"`)).want(lsfa.Invalid, "request_id_reused")
	s.cancel(form)
	a.want(lsfa.Cancelled, "")

	planted := newSecret()
	shown := func(presentation string) request { return storeSecret.with("presentation", presentation) }
	cases := []struct {
		request    request
		code, hint string
	}{
		{shown(layout("form", `"name"`)), "invalid_layout", "value is missing"},
		{shown(layout("form", `"name","value"`, `"pin"`)), "invalid_layout", "not a field"},
		{shown(layout("form", `"name","value"`, `"name"`)), "invalid_layout", "twice"},
		{shown(`{"mode":"form","profile":"nobody"}`), "unknown_profile", "nobody"},
		{shown(`{"mode":"form","profile":"account_v1"}`), "invalid_layout", "not a field"},
		{shown(`{"mode":"form","layout":{"profile":"account_v1"}}`), "unknown_key", "/presentation/layout/profile"},
		{shown(`{"profile":"account_v1",` + layout("form", `"name","value"`)[1:]), "invalid_layout", "not both"},
		{shown(`{"mode":"form","html":"<b>"}`), "unknown_key", "/presentation/html"},
		{shown(`{"locale":"es"}`), "malformed_request", "mode"},
		{shown(`"popup"`), "malformed_request", "mode"},
		{storeSecret.with("callback", `"`+planted+`"`), "unknown_key", "/callback"},
		{storeSecret.edit(`"required"`, `"label":"Bank PIN","required"`), "unknown_key", "/fields/0/label"},
		{storeSecret.edit(`"secret","sensitivity":"secret"`, `"text","sensitivity":"public"`), "field_mismatch", "value has type secret"},
		{storeSecret.edit(`"required":true`, `"required":false`), "field_mismatch", "required true"},
		{storeSecret.edit(`[`, `[`+field("pin", "secret", "secret")+`,`), "field_mismatch", "no field pin"},
		{storeSecret.with("fields", `[`+field("name", "text", "public")+`]`), "field_mismatch", "missing"},
		{storeSecret.edit(`"type":"secret"`, `"default":"`+planted+`","type":"secret"`), "default_not_allowed", "value"},
		{restore.edit(`"type"`, `"default":"key","type"`), "default_not_allowed", "resource_ref"},
		{storeSecret.with("request_id", `"used"`), "request_id_reused", "new one"},
		{storeSecret.with("operation", `"launch"`), "unknown_operation", "--list"},
		{storeSecret.with("validation", `{"preflight":"none"}`), "unknown_preflight", "name_is_free"},
		{storeSecret.with("expires_in_seconds", `86401`), "malformed_request", "86400"},
		{storeSecret.with("risk", `null`), "malformed_request", "null"},
		{storeSecret.with("purpose", `"a", "purpose": "b"`), "malformed_request", "twice"},
		{storeSecret.with("purpose", planted), "malformed_request", "not JSON"},
		{storeSecret.with("purpose", `"`+strings.Repeat("x", lsfa.MaxRequest)+`"`), "request_too_large", "1 MiB"},
		{purge.with("risk", `"irreversible"`, "confirmation", confirmation("pin")), "confirmation_too_weak", "pin_and_totp"},
		{sendEmail.with("risk", `"high"`), "confirmation_too_weak", "pin"},
	}
	for _, c := range cases {
		a := s.ask(c.request)
		a.want(lsfa.Invalid, c.code)
		harness.WantIn(t, a.Stderr(), c.hint)
		harness.WantNotIn(t, a.Stderr(), planted)
	}
	wantSame(t, "the operation", s.ask(storeSecret.with("operation", `"<b>"`)).want(lsfa.Invalid, "malformed_request").Operation, "unknown")
	wantSame(t, "forms that ever opened", len(s.forms())+len(harness.Ask[[]lsfa.Ending](s.Owner, "form.ended", nil)), 1)
	wantSame(t, "the records", len(s.Records()), len(cases)+3)
	harness.WantNotIn(t, s.CLI("audit", "export").Stdout, planted)
}

func TestARiskCanBeRaisedAndNotLowered(t *testing.T) {
	s := newScene(t)
	s.trash("key")
	withNoFactor := func(step host.FormStep) error { return s.API.Call(t.Context(), "form.confirm", step, nil) }
	ref := lsfa.Values{"resource_ref": "key"}

	a, form := s.open(purge.with("risk", `"low"`, "confirmation", confirmation("user_accept")))
	step, review := s.review(form, ref)
	wantSame(t, "the warning", review.Summary.Notes, []string{"This is permanent."})
	wantError(t, s.Try("form.confirm", step, nil), "none is enrolled")
	s.cancel(form)
	wantSame(t, "the risk", a.want(lsfa.Cancelled, "").Risk, lsfa.Irreversible)

	a, form = s.open(restore.with("risk", `"high"`, "confirmation", confirmation("pin")))
	step, _ = s.review(form, ref)
	wantError(t, withNoFactor(step), "needs your pin")
	s.Do("form.confirm", step, nil)
	wantSame(t, "the risk", a.want(lsfa.Accepted, "").Risk, lsfa.High)

	a, form = s.open(softDelete)
	step, _ = s.review(form, ref)
	must(t, withNoFactor(step))
	a.want(lsfa.Accepted, "")
}
