// Package authenticator is a passkey in software, which does on the passkey page
// what the owner's browser would.
package authenticator

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/descope/virtualwebauthn"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An Authenticator holds one passkey. Its fields make it misbehave.
type Authenticator struct {
	Unverified bool   // it does not check that its user is the owner
	Origin     string // what it signs in place of the page's origin
	Counter    uint32 // its signature counter, which 0 turns off

	credential virtualwebauthn.Credential
}

// New returns an authenticator with a fresh key.
func New() *Authenticator {
	return &Authenticator{credential: virtualwebauthn.NewCredential(virtualwebauthn.KeyTypeEC2)}
}

// Enrol types the code into an enrolment page, and registers the passkey there.
func (a *Authenticator) Enrol(page Page, code string) error {
	text, err := page.Step("begin", fmt.Sprintf(`{"code":%q}`, code))
	if err != nil {
		return err
	}
	options, err := virtualwebauthn.ParseAttestationOptions(text)
	if err != nil {
		return err
	}
	party, device, credential := a.at(page, options.RelyingPartyID)
	_, err = page.Step("finish", virtualwebauthn.CreateAttestationResponse(party, device, credential, *options))
	return err
}

// Sign takes a challenge from a confirmation page, and returns the answer without sending it.
func (a *Authenticator) Sign(page Page) (answer string, err error) {
	text, err := page.Step("begin", "{}")
	if err != nil {
		return "", err
	}
	options, err := virtualwebauthn.ParseAssertionOptions(text)
	if err != nil {
		return "", err
	}
	party, device, credential := a.at(page, options.RelyingPartyID)
	return virtualwebauthn.CreateAssertionResponse(party, device, credential, *options), nil
}

// Confirm signs what a confirmation page asks for.
func (a *Authenticator) Confirm(page Page) error {
	answer, err := a.Sign(page)
	if err == nil {
		_, err = page.Step("finish", answer)
	}
	return err
}

func (a *Authenticator) at(page Page, id string) (virtualwebauthn.RelyingParty, virtualwebauthn.Authenticator, virtualwebauthn.Credential) {
	party := virtualwebauthn.RelyingParty{ID: id, Origin: page.Origin()}
	if a.Origin != "" {
		party.Origin = a.Origin
	}
	credential := a.credential
	credential.Counter = a.Counter
	return party, virtualwebauthn.NewAuthenticatorWithOptions(virtualwebauthn.AuthenticatorOptions{UserNotVerified: a.Unverified}), credential
}

// A Page is the address of a passkey page.
type Page string

// Origin returns the page's scheme, host and port.
func (p Page) Origin() string {
	address, err := url.Parse(string(p))
	if err != nil {
		return ""
	}
	return address.Scheme + "://" + address.Host
}

var transport = &http.Transport{DisableKeepAlives: true}

// Step posts one step (state, begin, finish or cancel) as the page's script does, and returns its result as JSON.
func (p Page) Step(name, body string) (string, error) {
	request, err := http.NewRequest(http.MethodPost, string(p)+name, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Origin", p.Origin())
	response, err := transport.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var reply struct {
		Result jsontext.Value `json:"result"`
		Error  *Refusal       `json:"error"`
	}
	if err := json.UnmarshalRead(response.Body, &reply); err != nil {
		return "", fmt.Errorf("the page answered %s: %w", response.Status, err)
	}
	if reply.Error != nil {
		return "", reply.Error
	}
	return string(reply.Result), nil
}

// A Refusal is the page's own no, as against a failure to reach it.
type Refusal struct {
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }
