package host

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/singleflight"

	"wicket/host/agent"
	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/host/gate"
	"wicket/host/grant"
	"wicket/host/importer"
	"wicket/host/lsfa"
	"wicket/host/oauth"
	"wicket/host/passkey"
	"wicket/host/upstream"
	"wicket/host/views"
	"wicket/store"
)

// A spell is everything that exists between an unlock and the next lock.
type spell struct {
	host *Host
	life context.Context
	end  context.CancelCauseFunc

	vault    *store.Vault
	entries  *entries.Entries
	catalog  *catalog.Catalog
	pin      *confirm.PINPad
	totp     *confirm.TOTP
	passkeys *passkey.Keyring
	settings *store.Table[Settings]
	keychain *store.Table[store.Slot]
	accounts *oauth.Accounts
	grants   *grant.Book
	forms    *lsfa.Broker
	gate     *gate.Gate

	models   *store.Table[agent.Model]
	chatting *store.Table[ChatSettings]
	chats    *agent.Chats
	fleet    *agent.Fleet
	views    *views.Views

	withheld withheld
	reloads  singleflight.Group // by server
	console  upstream.Lingering // the owner's own session with the servers
	network  network

	origins       *store.Table[importer.Origin]
	installations *store.Table[installation] // by app

	changing sync.Mutex // held from a change's last check until it has taken effect
}

func (h *Host) begin(key store.Key) (*spell, error) {
	vault, err := h.db.Unlock(key)
	if err != nil {
		return nil, err
	}
	s := &spell{host: h, vault: vault}
	var errs [11]error
	s.entries, errs[0] = entries.Load(vault)
	s.catalog, errs[1] = catalog.Load(vault)
	s.pin, errs[2] = confirm.LoadPIN(vault)
	s.passkeys, errs[3] = passkey.Load(vault, h.options.Pages)
	s.settings, errs[4] = store.Load[Settings](vault, "settings")
	s.origins, errs[5] = store.Load[importer.Origin](vault, "origin")
	s.installations, errs[6] = store.Load[installation](vault, "installation")
	s.totp, errs[7] = confirm.LoadTOTP(vault)
	s.models, errs[8] = store.Load[agent.Model](vault, "model")
	s.chatting, errs[9] = store.Load[ChatSettings](vault, "chat settings")
	s.keychain, errs[10] = store.Load[store.Slot](vault, keychainItem)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	if err := errors.Join(s.loadAccounts(), s.loadForms()); err != nil {
		return nil, err
	}
	if s.grants, err = grant.Load(vault, s.catalog, &s.changing); err != nil {
		return nil, err
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	s.gate = gate.New(gate.Parts{
		Vault: vault, Entries: s.entries, Catalog: s.catalog, Grants: s.grants, Forms: s.forms, Verifier: passkey.NewVerifier(),
		Servers:  s.newSupervisor(),
		Desk:     confirm.NewDesk(func() { h.events.send(Confirmations) }),
		Recorded: func() { h.events.send(Records) },
		Spent:    func() { h.events.send(Policy) },
		Held:     func(summary confirm.Summary) { h.options.Notify("Confirm in Wicket", summary.Title) },
	})
	s.chats = s.newChats()
	s.views, err = views.Load(s.life, vault, views.Options{Gate: s.gate, Changing: &s.changing, News: func() { h.events.send(Views) }})
	return s, errors.Join(err, s.loadFleet())
}

// commit makes changes and lets them take effect. The caller holds s.changing.
func (s *spell) commit(record *store.Record, changes ...store.Change) error {
	if err := s.vault.Commit(record, slices.Concat(s.vault.Clock.Save(), s.grants.Sweep(), s.forms.Sweep(), changes)...); err != nil {
		return err
	}
	s.entries.Refresh()
	s.catalog.Refresh()
	s.forms.Refresh()
	s.fleet.Refresh()
	s.announce()
	return nil
}

// noteTime stores the clock's reading, by which the next unlock can tell that it has jumped.
func (s *spell) noteTime() {
	s.changing.Lock()
	defer s.changing.Unlock()
	if changes := s.vault.Clock.Save(); changes != nil {
		_ = s.vault.Commit(nil, changes...) // or else an older reading serves
	}
}

// announce tells the cache, clients and screens of the current policy. The caller holds s.changing.
func (s *spell) announce() {
	if rows, err := s.catalog.Directory().Cache(); err == nil {
		_ = s.host.db.SetCache(rows) // a stale cache authorizes nothing
	}
	s.host.gateway.Refresh()
	s.host.events.send(Policy)
	s.host.events.send(Records)
}
