package oauth

import (
	"maps"
	"slices"

	"wicket/host/redact"
)

// maxGiven is how many of a server's past and present tokens are redacted.
const maxGiven = 64

// given is a server's tokens and client secrets, with those that have been replaced since the vault was unlocked.
type given struct {
	secrets []redact.Secret // oldest first
	matcher *redact.Matcher
}

func (a *Accounts) remember(stored account) {
	a.mu.Lock()
	defer a.mu.Unlock()
	secrets := slices.Clone(a.given[stored.Server].secrets)
	for _, value := range []string{stored.ClientSecret, stored.Refresh, stored.Access} {
		if value != "" {
			secrets = slices.DeleteFunc(secrets, func(s redact.Secret) bool { return s.Value == value })
			secrets = append(secrets, redact.Secret{Entry: stored.Server + ".oauth", Value: value})
		}
	}
	secrets = secrets[max(0, len(secrets)-maxGiven):]
	a.given[stored.Server] = given{secrets, redact.NewMatcher(secrets)}
}

// Given matches the server's tokens, past and present.
func (c *Client) Given() *redact.Matcher {
	c.accounts.mu.Lock()
	defer c.accounts.mu.Unlock()
	return c.accounts.given[c.name()].matcher
}

// Secrets returns the tokens of all servers, past and present. A server chooses its
// tokens, so one that could be a word is left out: it would blank that word in the records.
func (a *Accounts) Secrets() (secrets []redact.Secret) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, server := range slices.Sorted(maps.Keys(a.given)) {
		secrets = append(secrets, a.given[server].secrets...)
	}
	return slices.DeleteFunc(secrets, func(s redact.Secret) bool { return !redact.Unguessable(s.Value) })
}
