//go:build unix

package forms

import (
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/lsfa"
	"wicket/tests/harness"
)

func TestACodeWorksOnceAndNeverAlone(t *testing.T) {
	s := newScene(t)
	s.trash("first", "second")
	tm := s.Command("totp", "set").AsOwner().OnTerminal()
	tm.Expect("█▀▀▀▀▀█", "Key for the app: ") // the top of a QR code's finder
	seed := strings.TrimSpace(tm.Expect("\n"))
	enrolling := code(seed, 0)
	tm.Answer("authenticator app: ", enrolling)
	tm.Wait().WantOK()

	purging := func(name string) (asking, func(code string) error) {
		a, form := s.open(purge)
		step, _ := s.review(form, lsfa.Values{"resource_ref": name})
		step.TOTP = code(seed, 1)
		wantError(t, s.API.Call(t.Context(), "form.confirm", step, nil), "needs your pin")
		return a, func(code string) error {
			step.TOTP = code
			return s.Try("form.confirm", step, nil)
		}
	}
	a, give := purging("first")
	next := code(seed, 1)
	wantError(t, give(""), "also needs a code")
	wantError(t, give("12345x"), "wrong code")
	wantError(t, give(enrolling), "has been used")
	must(t, give(next))
	a.want(lsfa.Accepted, "")

	s.Lock()
	s.Unlock()
	_, give = purging("second")
	wantError(t, give(next), "has been used")
	for range confirm.MaxMisses {
		wantError(t, give("12345x"), "wrong code")
	}
	wantError(t, give(code(seed, 1)), "too many wrong codes")
	wantSame(t, "the vault", s.entries(), "second(trash)")
}

func TestThePINChangesNoFactor(t *testing.T) {
	s := newScene(t)
	s.Command("totp", "set").AsOwner().Input("12345x").Run().WantFailure("wrong code")
	s.freshCode()
	seed := harness.Ask[confirm.TOTPOffer](s.Owner, "totp.offer", nil).Secret
	for operation, input := range map[string]any{
		"totp.set": host.NewTOTP{Secret: seed, Code: code(seed, 0)}, "totp.remove": nil, "pin.set": host.NewPIN{PIN: "271828"}, "pin.remove": nil,
	} {
		wantError(t, s.Try(operation, input, nil), "needs your passphrase")
	}
	s.CLI("totp", "remove")
	wantSame(t, "an app is enrolled", harness.Ask[host.Factors](s.Owner, "factor.list", nil).TOTP, false)
}
