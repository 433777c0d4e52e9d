package api_test

import (
	"time"

	"github.com/pquerna/otp/totp"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/lsfa"
)

const definition = `operations:
  - {name: rotate, risk: high, preflight: {name: none}, replace: token, fields: [{name: value, type: secret, sensitivity: secret, required: true}]}`

// tryForms says who may use the operations of forms, and those of the authenticator app that a form can ask for.
func (w *wicket) tryForms(try func(least standing, name string, input any)) {
	start := func(operation string) host.Identified {
		return get[host.Identified](w, noFactor, "form.start", host.OperationName{Name: operation})
	}
	filled := func(operation string, values lsfa.Values) host.FormStep {
		step := host.FormStep{ID: start(operation).ID, Values: values}
		try(session, "form.review", step)
		return host.FormStep{ID: step.ID, Ticket: get[lsfa.Review](w, noFactor, "form.review", step).Ticket}
	}
	for _, name := range []string{"form.list", "form.ended", "form.policy", "totp.offer"} {
		try(session, name, nil)
	}
	try(session, "form.start", `{"name":"restore"}`)
	try(session, "form.decline", start("restore"))
	try(session, "form.cancel", start("restore"))

	medium := filled("store_secret", lsfa.Values{"name": "token", "value": "hunter2"})
	try(session, "form.check", medium)
	try(session, "form.confirm", medium)
	try(withPIN, "form.install", host.File{Text: definition})
	try(withPIN, "form.confirm", filled("rotate", lsfa.Values{"value": "hunter3"}))
	try(session, "form.uninstall", `{"name":"rotate"}`)

	// However low the risk, confirming ahead takes a factor.
	ref := lsfa.Values{"resource_ref": "token"}
	try(session, "form.confirm", filled("soft_delete", ref))
	ahead := lsfa.Authorization{Caller: "editor", Operation: "restore", Values: ref, Expires: time.Now().Add(time.Hour)}
	try(withPIN, "form.authorize", ahead)
	try(session, "form.revoke", host.Identified{ID: get[host.FormPolicy](w, noFactor, "form.policy", nil).Authorizations[0].ID})

	// enrol returns a code that has not been used.
	enrol := func() string {
		seed := get[confirm.TOTPOffer](w, noFactor, "totp.offer", nil).Secret
		now, _ := totp.GenerateCode(seed, time.Now())
		try(withPasskey, "totp.set", host.NewTOTP{Secret: seed, Code: now})
		next, _ := totp.GenerateCode(seed, time.Now().Add(30*time.Second))
		return next
	}
	ahead.Operation = "purge"
	irreversible, code := filled("purge", ref), enrol()
	w.expect(invalid, w.session, byPIN, "form.authorize", ahead)
	try(withPIN, "form.authorize", host.NewAuthorization{Authorization: ahead, TOTP: code})
	w.expect(invalid, w.session, byPIN, "form.confirm", irreversible)
	irreversible.TOTP = enrol()
	try(withPIN, "form.confirm", irreversible)
	try(withPasskey, "totp.remove", nil)
}
