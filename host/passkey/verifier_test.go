package passkey_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/passkey"
)

const (
	assertion = `"type":"passkey_assertion","challenge":"c","clientDataJSON":"j","authenticatorData":"a","signature":"s","userHandle":"u"`
	yes, no   = `{"verified":true}`, `{"verified":false}`
)

// expecting returns a Verifier for a call to billing, whose challenge was issued ten seconds before.
func expecting() *passkey.Verifier {
	v := passkey.NewVerifier()
	v.Expect(confirm.Approval{Asked: time.Now().Add(-10 * time.Second), Assertion: &mcplet.Assertion{
		Type: "passkey_assertion", Challenge: "c", ClientDataJSON: "j", AuthenticatorData: "a", Signature: "s", UserHandle: "u",
	}}, "billing", "pay", []byte(`{"to":"Ana","cents":9007199254740993}`))
	return v
}

// verify returns the verdict, or the name of a status other than 200.
func verify(v *passkey.Verifier, token, members string) string {
	request, reply := httptest.NewRequest(http.MethodPost, "/", strings.NewReader("{"+members+"}")), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+token)
	if v.ServeHTTP(reply, request); reply.Code != http.StatusOK {
		return http.StatusText(reply.Code)
	}
	return reply.Body.String()
}

func TestAnAssertionVerifiesOnceAndOnlyForItsOwnCall(t *testing.T) {
	for name, c := range map[string]struct{ server, members, want string }{
		"alone":                   {"billing", assertion, yes},
		"with its call rewritten": {"billing", assertion + `,"tool":"pay","arguments":{"cents": 9007199254740993, "to": "\u0041na"}`, yes},
		"another server":          {"mail", assertion, no},
		"another tool":            {"billing", assertion + `,"tool":"refund"`, no},
		"an empty tool":           {"billing", assertion + `,"tool":""`, no},
		"other arguments":         {"billing", assertion + `,"arguments":{"to":"Bo","cents":9007199254740993}`, no},
		"a rounded integer":       {"billing", assertion + `,"arguments":{"to":"Ana","cents":9007199254740992}`, no},
		"null arguments":          {"billing", assertion + `,"arguments":null`, no},
		"another signature":       {"billing", strings.Replace(assertion, `"s"`, `"t"`, 1), no},
		"nothing":                 {"billing", "", no},
		"a key twice":             {"billing", assertion + `,"tool":"refund","tool":"pay"`, "Bad Request"},
	} {
		t.Run(name, func(t *testing.T) {
			v := expecting()
			if got := verify(v, v.Token(c.server), c.members); got != c.want {
				t.Fatalf("got %s, want %s", got, c.want)
			}
			// Only a yes spends it, so another server cannot spoil the call.
			if again := verify(v, v.Token("billing"), assertion); (again == yes) == (c.want == yes) {
				t.Errorf("after that, the right question got %s", again)
			}
		})
	}
}

func TestTheVerifierAnswersOnlyServers(t *testing.T) {
	v := expecting()
	for _, token := range []string{"", "billing", passkey.NewVerifier().Token("billing")} {
		if got := verify(v, token, assertion); got != "Unauthorized" {
			t.Errorf("the token %q got %s", token, got)
		}
	}
}

func TestAnAssertionExpiresWithinAMinuteOfItsChallenge(t *testing.T) {
	for age, want := range map[time.Duration]string{58 * time.Second: yes, time.Minute: no} {
		synctest.Test(t, func(t *testing.T) {
			v := expecting()
			time.Sleep(age - 10*time.Second)
			if got := verify(v, v.Token("billing"), assertion); got != want {
				t.Errorf("at %v: got %s, want %s", age, got, want)
			}
		})
	}
}
