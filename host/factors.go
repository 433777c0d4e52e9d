package host

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"wicket/host/confirm"
	"wicket/store"
)

// Factors says what the owner has set up beside the passphrase.
type Factors struct {
	PIN      confirm.PINState `json:"pin"`
	TOTP     bool             `json:"totp"`
	Passkeys []Passkey        `json:"passkeys"`
}

// A Passkey is an enrolled passkey.
type Passkey struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Created time.Time `json:"created"`
}

// Factors lists the factors.
func (o Owner) Factors() Factors {
	factors := Factors{PIN: o.pin.State(), TOTP: o.totp.Enrolled()}
	for _, credential := range o.passkeys.All() {
		factors.Passkeys = append(factors.Passkeys, Passkey{credential.ID, credential.Name, credential.Created})
	}
	return factors
}

// A NewPIN is the PIN to set.
type NewPIN struct {
	PIN string `json:"pin"`
}

// SetPIN sets or replaces the PIN.
func (o Owner) SetPIN(in NewPIN) error {
	if err := confirm.CheckNewPIN(in.PIN); err != nil {
		return err
	}
	return o.changeFactor("pin set", "Set the PIN", o.pin.Set(in.PIN))
}

// RemovePIN removes the PIN.
func (o Owner) RemovePIN(struct{}) error {
	if o.pin.State() == confirm.PINUnset {
		return errors.New("no PIN is set, so there is nothing to remove")
	}
	return o.changeFactor("pin remove", "Remove the PIN", o.pin.Remove())
}

// OfferTOTP returns a seed for an authenticator app. Nothing changes until [Owner.SetTOTP].
func (o Owner) OfferTOTP(struct{}) (confirm.TOTPOffer, error) { return confirm.NewTOTPOffer() }

// A NewTOTP is an offered seed, and a code that shows that the app has it.
type NewTOTP struct {
	Secret string `json:"secret"`
	Code   string `json:"code"`
}

// SetTOTP enrols an authenticator app, in place of any other.
func (o Owner) SetTOTP(in NewTOTP) error {
	write, err := o.totp.Set(in.Secret, in.Code)
	if err != nil {
		return err
	}
	return o.changeFactor("totp set", "Set the authenticator app", write)
}

// RemoveTOTP removes the authenticator app.
func (o Owner) RemoveTOTP(struct{}) error {
	if !o.totp.Enrolled() {
		return errors.New("no authenticator app is enrolled, so there is nothing to remove")
	}
	return o.changeFactor("totp remove", "Remove the authenticator app", o.totp.Remove())
}

func (o Owner) changeFactor(name, title string, write store.Change) error {
	return o.apply(func() (change, error) {
		return change{name: name, summary: titled(title), factors: confirm.StrongFactors, writes: one(write)}, nil
	})
}

// AddPasskey enrols a passkey, on a page in the browser. That approves nothing.
func (o Owner) AddPasskey(in Named) error {
	name := strings.TrimSpace(in.Name)
	if name == "" || len(name) > 100 {
		return errors.New("give the passkey a short name, such as Laptop")
	}
	summary := titled("Add a passkey", "Name", name)
	proved, err := o.proveFor(summary, confirm.StrongFactors)
	if err != nil {
		return err
	}
	credential, err := o.passkeys.Enrol(o.ctx, name, o.proof.Locale, o.showPage)
	if err != nil {
		return FactorRefused{err}
	}
	return o.apply(func() (change, error) {
		return change{name: "passkey add", summary: summary, proved: proved, writes: one(o.passkeys.Put(credential.ID, credential))}, nil
	})
}

// RemovePasskey removes a passkey.
func (o Owner) RemovePasskey(in Identified) error {
	credential, err := find(o.passkeys.Table, "passkey", in.ID)
	if err != nil {
		return err
	}
	return o.changeFactor("passkey remove", "Remove passkey "+credential.Name, o.passkeys.Delete(in.ID))
}

// A NewPassphrase is the passphrase to set.
type NewPassphrase struct {
	Passphrase string `json:"passphrase"`
}

// SetPassphrase replaces the passphrase. That takes the old one: no other factor opens the vault.
func (o Owner) SetPassphrase(in NewPassphrase) error {
	if err := confirm.CheckNewPassphrase(in.Passphrase); err != nil {
		return err
	}
	summary := titled("Change the passphrase")
	proved, err := o.proveFor(summary, []confirm.Factor{confirm.Passphrase})
	if err != nil {
		return err
	}
	write := store.PutSlot(store.NewSlot(store.Passphrase, in.Passphrase, o.vault.Key()))
	err = o.apply(func() (change, error) {
		return change{name: "passphrase", summary: summary, proved: proved, writes: one(write)}, nil
	})
	if err != nil {
		return err
	}
	if err := o.host.republish(); err != nil {
		return fmt.Errorf("the passphrase is changed, but commands take the old one until Wicket restarts: %w", err)
	}
	return nil
}
