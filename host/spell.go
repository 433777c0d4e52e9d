package host

import (
	"context"
	"errors"
	"sync"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/entries"
	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/passkey"
	"wicket/host/redact"
	"wicket/host/upstream"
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
	passkeys *passkey.Keyring
	settings *store.Table[Settings]
	gate     *gate.Gate

	changing sync.Mutex // held from a change's last check until it has taken effect
}

func (h *Host) begin(key store.Key) (*spell, error) {
	vault, err := h.db.Unlock(key)
	if err != nil {
		return nil, err
	}
	s := &spell{host: h, vault: vault}
	var errs [5]error
	s.entries, errs[0] = entries.Load(vault)
	s.catalog, errs[1] = catalog.Load(vault)
	s.pin, errs[2] = confirm.LoadPIN(vault)
	s.passkeys, errs[3] = passkey.Load(vault, h.options.Pages)
	s.settings, errs[4] = store.Load[Settings](vault, "settings")
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	s.gate = gate.New(gate.Parts{
		Vault: vault, Entries: s.entries, Catalog: s.catalog, Verifier: passkey.NewVerifier(),
		Servers: upstream.NewSupervisor(upstream.Options{
			Version: h.options.Version, Entries: s.entries, Extra: s.verifyAt, Offered: s.offered,
			Counted: func() { h.events.send(Policy) },
		}),
		Desk:     confirm.NewDesk(func() { h.events.send(Confirmations) }),
		Recorded: func() { h.events.send(Records) },
		Held:     func(summary confirm.Summary) { h.options.Notify("Confirm in Wicket", summary.Title) },
	})
	return s, nil
}

// verifyAt tells a server where to have assertions verified.
func (s *spell) verifyAt(server string) (map[string]string, []redact.Secret) {
	url := s.host.URL()
	if url == "" {
		return nil, nil // an owner command is only listing its tools
	}
	token := s.gate.Verifier.Token(server)
	return map[string]string{mcplet.VerifyURLVariable: url + verifyPath, mcplet.VerifyTokenVariable: token},
		[]redact.Secret{{Entry: mcplet.VerifyTokenVariable, Value: token}}
}

// offered notes what a server lists. If that fails, the gate still compares each call's pin with the process's own.
func (s *spell) offered(server string, offer upstream.Offer) {
	s.changing.Lock()
	defer s.changing.Unlock()
	change, news := s.catalog.Offered(server, offer)
	if !news {
		return
	}
	var record *store.Record
	if _, _, reviewed := s.catalog.Instructions(server); reviewed {
		record = &store.Record{Caller: hostName, Server: server, Tool: "tool list", Outcome: store.Changed, Detail: "The server changed its tools"}
	}
	_ = s.commit(record, change)
}

// commit makes changes and lets them take effect. The caller holds s.changing.
func (s *spell) commit(record *store.Record, changes ...store.Change) error {
	if err := s.vault.Commit(record, changes...); err != nil {
		return err
	}
	s.entries.Refresh()
	s.catalog.Refresh()
	s.announce()
	return nil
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
