package host

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"wicket/host/confirm"
	"wicket/host/lsfa"
)

// FormPolicy is what requests can ask for, and what the owner has confirmed ahead.
type FormPolicy struct {
	Operations     []lsfa.Operation     `json:"operations"`
	Profiles       []lsfa.Profile       `json:"profiles"`
	Installed      []string             `json:"installed_profiles"`
	Authorizations []lsfa.Authorization `json:"authorizations"`
}

// FormPolicy returns it.
func (o Owner) FormPolicy() FormPolicy {
	live := slices.DeleteFunc(o.forms.Authorizations.All(), func(a lsfa.Authorization) bool { return !o.forms.Live(a) })
	for i, a := range live {
		live[i].Expires, live[i].Lost = o.vault.Clock.Adjust(a.Expires, a.Lost), 0
	}
	return FormPolicy{o.forms.Blanks(), o.forms.Profiles(), o.forms.InstalledProfiles(), live}
}

// A File is the text of a file that the owner chose.
type File struct {
	Text string `json:"text"`
}

// InstallForms installs a file's operations and profiles.
func (o Owner) InstallForms(in File) error {
	return o.apply(func() (change, error) {
		rows, writes, err := o.forms.Install(in.Text)
		return change{name: "form install", summary: confirm.Summary{Title: "Install forms", Rows: rows}, factors: confirm.AnyFactor, writes: writes}, err
	})
}

// UninstallForms removes the owner's operations and profile of one name.
func (o Owner) UninstallForms(in Named) error {
	return o.apply(func() (change, error) {
		writes, err := o.forms.Uninstall(in.Name)
		return change{name: "form uninstall", summary: titled("Uninstall form " + in.Name), writes: writes}, err
	})
}

// A NewAuthorization is an authorization to make, with the code that an irreversible one needs.
type NewAuthorization struct {
	lsfa.Authorization
	TOTP string `json:"totp,omitzero"`
}

// AuthorizeForm lets a client have one form carried out, with these values, while nobody is there.
func (o Owner) AuthorizeForm(in NewAuthorization) (Identified, error) {
	a, summary, err := o.forms.Authorize(in.Authorization)
	if err == nil {
		_, err = find(o.catalog.Clients, "client", a.Caller)
	}
	if err != nil {
		return Identified{}, err
	}
	factor, err := o.proveMethod(requestFor(summary), a.Method, in.TOTP)
	if err != nil {
		return Identified{}, err
	}
	a.ID = strings.ToLower(rand.Text()[:10])
	return Identified{a.ID}, o.apply(func() (change, error) {
		_, err := find(o.catalog.Clients, "client", a.Caller)
		return change{name: "form authorize", summary: summary, proved: confirm.Factor(factor), writes: one(o.forms.Authorizations.Put(a.ID, a))}, err
	})
}

// RevokeAuthorization takes one back.
func (o Owner) RevokeAuthorization(in Identified) error {
	return o.apply(func() (change, error) {
		a, ok := o.forms.Authorizations.Get(in.ID)
		if !ok {
			return change{}, fmt.Errorf("there is no authorization %.40q; see `wicket form authorizations`", in.ID)
		}
		summary := titled("Revoke an authorization", "Client", a.Caller, "Operation", a.Operation)
		return change{name: "form revoke", summary: summary, writes: one(o.forms.Authorizations.Delete(a.ID))}, nil
	})
}
