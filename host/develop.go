package host

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/singleflight"

	"wicket/host/catalog"
	"wicket/host/mcplet"
	"wicket/store"
)

// reloadWait is how long servers in development may hold up a session's first list. A slower one joins later.
const reloadWait = 3 * time.Second

// reload looks again at a new session's servers that are in development, whose code may have changed.
func (h *Host) reload(ctx context.Context, view catalog.View) {
	s := h.spell.Load()
	if s == nil {
		return
	}
	var surveys []<-chan singleflight.Result
	directory := s.catalog.Directory()
	for _, name := range directory.Servers(view) {
		if server, _ := s.catalog.Servers.Get(name); server.Develop && directory.Reaches(view.Client, name) {
			// A failure is in the server's log, and the session's first call will meet it too.
			surveys = append(surveys, s.reloads.DoChan(name, func() (any, error) { return nil, Owner{spell: s, ctx: s.life}.survey(server) }))
		}
	}
	ctx, cancel := context.WithTimeout(ctx, reloadWait)
	defer cancel()
	for _, done := range surveys {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

// develop accepts what is admissible of a server that the owner is developing. The caller holds s.changing.
func (s *spell) develop(name string) error {
	if server, _ := s.catalog.Servers.Get(name); !server.Develop {
		return nil
	}
	policies := map[string]mcplet.Policy{}
	for _, tool := range s.catalog.Tools(name, mcplet.Defaults{}) {
		if tool.Unreviewed() {
			policies[tool.Name] = tool.Policy
		}
	}
	if len(policies) == 0 {
		return nil
	}
	write, pins, err := s.catalog.Accept(name, policies)
	if err != nil {
		return err
	}
	detail := fmt.Sprintf("Accepted %d without review, as the server is in development", len(policies))
	defer s.gate.Servers.RestartOutdated(name, pins)
	return s.commit(&store.Record{Caller: hostName, Server: name, Tool: "server review", Outcome: store.Changed, Detail: detail}, write)
}
