// Package passkey runs WebAuthn ceremonies, and tells MCPlet backends whether an assertion is good.
//
// A ceremony takes place on a page in the system browser, since no desktop webview can
// use a passkey on localhost. The page has a fresh loopback port, which is part of the
// origin that the authenticator signs, and which closes when the ceremony ends.
package passkey

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io/fs"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/store"
)

// A Credential is an enrolled passkey. It has its own fields, and not the library's, as it is stored.
type Credential struct {
	ID             string    `json:"id"` // base64url
	Name           string    `json:"name"`
	Created        time.Time `json:"created"`
	PublicKey      []byte    `json:"public_key"` // COSE
	Transports     []string  `json:"transports"`
	BackupEligible bool      `json:"backup_eligible"`
	SignCount      uint32    `json:"sign_count"`
}

// A Keyring is the owner's passkeys.
type Keyring struct {
	*store.Table[Credential]
	handle []byte
	pages  fs.FS
}

// Load reads the passkeys of a vault. pages holds passkey.html and its assets.
func Load(vault *store.Vault, pages fs.FS) (*Keyring, error) {
	table, err := store.Load[Credential](vault, "passkey")
	return &Keyring{table, vault.Key().Derive("passkey user"), pages}, err
}

var encode = base64.RawURLEncoding.EncodeToString

// owner is the keyring as go-webauthn wants it.
type owner struct{ *Keyring }

func (o owner) WebAuthnID() []byte          { return o.handle }
func (o owner) WebAuthnName() string        { return "Wicket " + encode(o.handle[:3]) } // tells homes apart
func (o owner) WebAuthnDisplayName() string { return "Wicket" }

func (o owner) WebAuthnCredentials() (credentials []webauthn.Credential) {
	for _, c := range o.All() {
		id, _ := base64.RawURLEncoding.DecodeString(c.ID)
		credential := webauthn.Credential{
			ID: id, PublicKey: c.PublicKey,
			Flags:         webauthn.CredentialFlags{UserVerified: true, BackupEligible: c.BackupEligible},
			Authenticator: webauthn.Authenticator{SignCount: c.SignCount},
		}
		for _, transport := range c.Transports {
			credential.Transport = append(credential.Transport, protocol.AuthenticatorTransport(transport))
		}
		credentials = append(credentials, credential)
	}
	return credentials
}

// Enrol has the owner make a passkey, and returns it for the caller to store. The page
// takes nothing until it is given the code that show receives: any program can learn
// the page's address, and could otherwise enrol a key of its own.
func (k *Keyring) Enrol(ctx context.Context, name, locale string, show func(Page)) (Credential, error) {
	enrolled := Credential{Name: name}
	c := &ceremony{kind: "enrol", code: newCode(), summary: confirm.Summary{
		Title: "Add a passkey to Wicket", Locale: locale,
		Rows:  []confirm.Row{confirm.Text("Name", name)},
		Notes: []string{"Adding a passkey confirms nothing by itself."},
	}}
	c.begin = func(party *webauthn.WebAuthn) (any, *webauthn.SessionData, error) {
		known := webauthn.Credentials(owner{k}.WebAuthnCredentials()).CredentialDescriptors()
		creation, session, err := party.BeginRegistration(owner{k}, webauthn.WithExclusions(known))
		if err != nil {
			return nil, nil, err
		}
		return creation.Response, session, nil
	}
	c.finish = func(party *webauthn.WebAuthn, session webauthn.SessionData, body []byte) error {
		parsed, err := protocol.ParseCredentialCreationResponseBytes(body)
		if err != nil {
			return err
		}
		made, err := party.CreateCredential(owner{k}, session, parsed)
		if err != nil {
			return err
		}
		enrolled.ID, enrolled.Created, enrolled.PublicKey = encode(made.ID), time.Now().UTC(), made.PublicKey
		enrolled.BackupEligible, enrolled.SignCount = made.Flags.BackupEligible, made.Authenticator.SignCount
		for _, transport := range made.Transport {
			enrolled.Transports = append(enrolled.Transports, string(transport))
		}
		return nil
	}
	if err := c.run(ctx, k.pages, show); err != nil {
		return Credential{}, err
	}
	return enrolled, nil
}

// Confirm has the owner sign a request. It also returns the passkey that did, whose counter may have moved.
func (k *Keyring) Confirm(ctx context.Context, request confirm.Request, show func(Page)) (confirm.Approval, Credential, error) {
	approval := confirm.Approval{Factor: confirm.Passkey}
	var used Credential
	c := &ceremony{kind: "confirm", summary: request.Summary}
	c.begin = func(party *webauthn.WebAuthn) (any, *webauthn.SessionData, error) {
		nonce := make([]byte, 32)
		rand.Read(nonce)
		challenge := sha256.Sum256(append(nonce, request.Digest[:]...))
		approval.Asked = time.Now()
		options, session, err := party.BeginLogin(owner{k}, webauthn.WithChallenge(challenge[:]))
		if err != nil {
			return nil, nil, err
		}
		return options.Response, session, nil
	}
	c.finish = func(party *webauthn.WebAuthn, session webauthn.SessionData, body []byte) error {
		if confirm.Age(approval.Asked) >= confirm.StrictLifetime {
			return errors.New("that took too long; try again")
		}
		parsed, err := protocol.ParseCredentialRequestResponseBytes(body)
		if err != nil {
			return err
		}
		signer, err := party.ValidateLogin(owner{k}, session, parsed)
		if err != nil {
			return err
		}
		if signer.Authenticator.CloneWarning {
			return errors.New("the passkey's counter went backwards, so it may have been copied; remove it and add it again")
		}
		used, _ = k.Get(encode(signer.ID))
		used.SignCount = signer.Authenticator.SignCount
		signed := parsed.Raw.AssertionResponse
		approval.Assertion = &mcplet.Assertion{
			Type: "passkey_assertion", Challenge: session.Challenge, ClientDataJSON: encode(signed.ClientDataJSON),
			AuthenticatorData: encode(signed.AuthenticatorData), Signature: encode(signed.Signature), UserHandle: encode(k.handle),
		}
		return nil
	}
	if err := c.run(ctx, k.pages, show); err != nil {
		return confirm.Approval{}, Credential{}, err
	}
	return approval, used, nil
}
