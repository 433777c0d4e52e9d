package host

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/redact"
	"wicket/host/upstream"
	"wicket/store"
)

// newSupervisor connects the servers' comings and goings to the rest of the host.
func (s *spell) newSupervisor() *upstream.Supervisor {
	return upstream.NewSupervisor(upstream.Options{
		Version: s.host.options.Version, Entries: s.entries, Server: s.catalog.Servers.Get,
		Dial: s.dial, Extra: s.verifyAt, Withheld: s.withhold,
		Modern: func(server string) bool { return s.catalog.Offer(server).Modern },
		Offered: func(server string, offer upstream.Offer, removed []string) {
			// If this fails, the gate still compares each call's pin with the connection's own.
			_ = s.offered(server, catalog.Listing{Offer: offer, Removed: removed})
		},
		Asked: func(ctx context.Context, server, caller string, question upstream.Question) (func() error, func(error) error) {
			return s.gate.Asked(ctx, server, caller, question)
		},
		Changed: func() {
			s.host.gateway.Refresh()
			s.host.events.send(Policy)
		},
	})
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

// offered notes what a server lists.
func (s *spell) offered(server string, listing catalog.Listing) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	if listing.Survey {
		s.gate.Servers.Surveyed(server, listing.Offer)
	}
	listing.Live = func(tool, pin string) bool { return s.gate.Servers.Defines(server, tool, pin) }
	changes, ofTools := s.catalog.Merge(server, listing)
	if changes != nil {
		var record *store.Record
		if ofTools && s.catalog.IsReviewed(server) {
			record = &store.Record{Caller: hostName, Server: server, Tool: "tool list", Outcome: store.Changed, Detail: "The server changed its tools"}
		}
		if err := s.commit(record, changes...); err != nil {
			return err
		}
	}
	return s.develop(server)
}

// withheld is the folders that sessions were in, and that servers with secrets were kept from.
type withheld struct {
	mu      sync.Mutex
	folders map[string][]string // by server
}

const maxWithheld = 20

func (s *spell) withhold(server, folder string) {
	if home, _ := os.UserHomeDir(); folder == home || filepath.Dir(folder) == folder {
		return // where a desktop app starts, which is no project
	}
	w := &s.withheld
	w.mu.Lock()
	defer w.mu.Unlock()
	if slices.Contains(w.folders[server], folder) || len(w.folders[server]) == maxWithheld {
		return
	}
	if w.folders == nil {
		w.folders = map[string][]string{}
	}
	w.folders[server] = append(w.folders[server], folder)
	s.host.options.Notify("Allow a folder?", fmt.Sprintf(
		"Server %s holds secrets, so it runs in your home folder until you allow %s.", server, confirm.Visible(folder)))
}

// of returns the folders that a server is still kept from.
func (w *withheld) of(server upstream.Server) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.folders[server.Name]), func(folder string) bool {
		_, withheld := server.Folder(folder)
		return !withheld
	})
}
