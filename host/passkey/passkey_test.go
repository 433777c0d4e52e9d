package passkey_test

import (
	"context"
	"encoding/base64"
	"errors"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"wicket/host/confirm"
	"wicket/host/passkey"
	"wicket/host/wire"
	"wicket/store"
	"wicket/tests/authenticator"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, why string) {
	t.Helper()
	if _, ok := errors.AsType[*authenticator.Refusal](err); !ok || !strings.Contains(err.Error(), why) {
		t.Fatalf("got %v, want a refusal that says %q", err, why)
	}
}

// A visit is a ceremony under way.
type visit struct {
	authenticator.Page
	code   string
	cancel context.CancelFunc
	ended  chan error
}

func start(t *testing.T, ceremony func(context.Context, func(passkey.Page)) error) visit {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	shown, ended := make(chan passkey.Page), make(chan error, 1)
	go func() { ended <- ceremony(ctx, func(page passkey.Page) { shown <- page }) }()
	select {
	case page := <-shown:
		return visit{authenticator.Page(page.URL), page.Code, cancel, ended}
	case err := <-ended:
		cancel()
		t.Fatalf("no page was shown: %v", err)
		return visit{}
	}
}

// end waits for the ceremony's outcome, and checks that its port has closed.
func (v visit) end(t *testing.T) error {
	t.Helper()
	err := <-v.ended
	if conn, err := net.Dial("tcp", strings.TrimPrefix(v.Origin(), "http://")); err == nil {
		conn.Close()
		t.Error("the page's port is still open")
	}
	return err
}

// An owner has a vault with one passkey.
type owner struct {
	vault   *store.Vault
	keyring *passkey.Keyring
	key     *authenticator.Authenticator
}

func newOwner(t *testing.T) owner {
	db, err := store.Open(filepath.Join(t.TempDir(), "wicket.db"))
	must(t, err)
	t.Cleanup(func() { db.Close() })
	key, _, err := db.Create("correct horse battery", store.Record{})
	must(t, err)
	o := owner{key: authenticator.New()}
	o.vault, err = db.Unlock(key)
	must(t, err)
	t.Cleanup(o.vault.Close)
	o.keyring, err = passkey.Load(o.vault, fstest.MapFS{"passkey.html": {Data: []byte("<!doctype html>")}})
	must(t, err)
	v := o.enrolling(t)
	must(t, o.key.Enrol(v.Page, v.code[:3]+" "+v.code[3:]))
	must(t, v.end(t))
	return o
}

func (o owner) enrolling(t *testing.T) visit {
	return start(t, func(ctx context.Context, show func(passkey.Page)) error {
		credential, err := o.keyring.Enrol(ctx, "Laptop", "", show)
		if err != nil {
			return err
		}
		return o.vault.Commit(nil, o.keyring.Put(credential.ID, credential))
	})
}

// confirming always asks for the same call. The approval is set once the visit has ended.
func (o owner) confirming(t *testing.T) (visit, *confirm.Approval) {
	approval := new(confirm.Approval)
	request := confirm.Request{Digest: [32]byte{1}, Summary: confirm.Summary{Title: "Pay INV-1"}}
	return start(t, func(ctx context.Context, show func(passkey.Page)) (err error) {
		var used passkey.Credential
		if *approval, used, err = o.keyring.Confirm(ctx, request, show); err != nil {
			return err
		}
		return o.vault.Commit(nil, o.keyring.Put(used.ID, used))
	}), approval
}

func TestEnrolment(t *testing.T) {
	o := newOwner(t)

	t.Run("ends after three wrong codes", func(t *testing.T) {
		v, intruder := o.enrolling(t), authenticator.New()
		refused(t, intruder.Enrol(v.Page, ""), "not the code")
		refused(t, intruder.Enrol(v.Page, v.code+"0"), "not the code")
		refused(t, intruder.Enrol(v.Page, v.code[1:]), "too many wrong codes")
		if v.end(t) == nil {
			t.Error("the enrolment succeeded")
		}
	})
	t.Run("cannot skip the code, or read it from the page", func(t *testing.T) {
		v := o.enrolling(t)
		_, err := v.Step("finish", "{}")
		refused(t, err, "no challenge is open")
		state, err := v.Step("state", "{}")
		must(t, err)
		if strings.Contains(state+string(v.Page), v.code) {
			t.Errorf("the page gives the code away: %s %s", v.Page, state)
		}
	})
	t.Run("needs user verification and the page's origin", func(t *testing.T) {
		v, key := o.enrolling(t), authenticator.New()
		key.Unverified = true
		refused(t, key.Enrol(v.Page, v.code), "verif")
		key.Unverified, key.Origin = false, "http://localhost:1"
		refused(t, key.Enrol(v.Page, v.code), "origin")
	})
	if n := len(o.keyring.All()); n != 1 {
		t.Errorf("%d passkeys are enrolled, want only the owner's", n)
	}
}

func TestConfirmation(t *testing.T) {
	o := newOwner(t)

	t.Run("shows the summary, and signs a new challenge each time", func(t *testing.T) {
		seen := map[string]bool{}
		for range 2 {
			v, approval := o.confirming(t)
			if state, err := v.Step("state", "{}"); !strings.Contains(state, "Pay INV-1") {
				t.Errorf("the page shows %s, %v", state, err)
			}
			must(t, o.key.Confirm(v.Page))
			must(t, v.end(t))
			challenge := approval.Assertion.Challenge
			signed, err := base64.RawURLEncoding.DecodeString(approval.Assertion.ClientDataJSON)
			must(t, err)
			if seen[challenge] || len(challenge) != 43 || !strings.Contains(string(signed), challenge) {
				t.Errorf("the challenge %q is not fresh, or is not what was signed: %s", challenge, signed)
			}
			seen[challenge] = true
		}
	})
	t.Run("takes an answer with an extension that was not asked for, as Safari's has", func(t *testing.T) {
		v, _ := o.confirming(t)
		answer, err := o.key.Sign(v.Page)
		must(t, err)
		members, err := wire.Split([]byte(answer), 1)
		must(t, err)
		_, err = v.Step("finish", string(members.With("clientExtensionResults", []byte(`{"appid":false}`)).AppendTo(nil)))
		must(t, err)
		must(t, v.end(t))
	})
	t.Run("gives a challenge one answer", func(t *testing.T) {
		v, _ := o.confirming(t)
		answer, err := o.key.Sign(v.Page)
		must(t, err)
		_, err = v.Step("finish", "{}")
		refused(t, err, "refused")
		_, err = v.Step("finish", answer)
		refused(t, err, "no challenge is open")
		_, err = v.Step("begin", "{}")
		must(t, err)
		_, err = v.Step("finish", answer)
		refused(t, err, "challenge")
	})
	t.Run("refuses an answer made for another ceremony", func(t *testing.T) {
		this, _ := o.confirming(t)
		other, _ := o.confirming(t)
		relayed := *o.key
		relayed.Origin = this.Origin() // so that only the challenge is wrong
		answer, err := relayed.Sign(other.Page)
		must(t, err)
		_, err = this.Step("begin", "{}")
		must(t, err)
		_, err = this.Step("finish", answer)
		refused(t, err, "challenge")
	})
	t.Run("refuses a bad answer, and lets the owner try again", func(t *testing.T) {
		v, _ := o.confirming(t)
		elsewhere, unverified := *o.key, *o.key
		elsewhere.Origin, unverified.Unverified = "http://localhost:1", true
		refused(t, elsewhere.Confirm(v.Page), "origin")
		refused(t, unverified.Confirm(v.Page), "verif")
		refused(t, authenticator.New().Confirm(v.Page), "credential")
		must(t, o.key.Confirm(v.Page))
		must(t, v.end(t))
	})
	t.Run("closes when the page is cancelled", func(t *testing.T) {
		v, approval := o.confirming(t)
		_, err := v.Step("cancel", "{}")
		must(t, err)
		if v.end(t) == nil || approval.Assertion != nil {
			t.Error("cancelling approved the call")
		}
	})
	t.Run("closes when the request is given up", func(t *testing.T) {
		v, _ := o.confirming(t)
		if v.cancel(); v.end(t) == nil {
			t.Error("giving up approved the call")
		}
	})
	t.Run("refuses a passkey whose counter goes back", func(t *testing.T) {
		v, _ := o.confirming(t)
		o.key.Counter = 7
		must(t, o.key.Confirm(v.Page))
		must(t, v.end(t))
		v, _ = o.confirming(t)
		refused(t, o.key.Confirm(v.Page), "may have been copied")
	})
}

func TestThePageKeepsOtherSitesOut(t *testing.T) {
	o := newOwner(t)
	v, _ := o.confirming(t)
	ask := func(method, address, host, origin string) (int, http.Header) {
		request, err := http.NewRequest(method, address, nil)
		must(t, err)
		request.Host, request.Close = host, true
		request.Header.Set("Origin", origin)
		response, err := new(http.Transport).RoundTrip(request)
		must(t, err)
		response.Body.Close()
		return response.StatusCode, response.Header
	}

	status, header := ask(http.MethodGet, string(v.Page), "", "")
	policy := header.Get("Content-Security-Policy")
	if status != http.StatusOK || !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") ||
		strings.Contains(policy, "unsafe") || strings.Contains(policy, "http") || strings.Contains(policy, "*") {
		t.Errorf("the page came with status %d and the policy %q", status, policy)
	}
	for _, from := range []struct{ host, origin string }{
		{"", "https://site.example"}, {"", "http://localhost:1"}, {"", "null"}, {"site.example", "http://site.example"}, {"site.example", ""},
	} {
		if status, _ := ask(http.MethodPost, string(v.Page)+"cancel", from.host, from.origin); status != http.StatusForbidden {
			t.Errorf("a request with %+v got status %d", from, status)
		}
	}
	for _, path := range []string{"/", "/state", "/guess/state", "/mcp", "/api/status"} {
		if status, _ := ask(http.MethodPost, v.Origin()+path, "", ""); status != http.StatusNotFound {
			t.Errorf("%s got status %d", path, status)
		}
	}
	must(t, o.key.Confirm(v.Page))
	must(t, v.end(t))
}
