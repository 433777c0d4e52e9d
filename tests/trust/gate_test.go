package trust

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"wicket/app/api"
	"wicket/app/control"
	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/grant"
	"wicket/host/home"
	"wicket/host/mcplet"
	"wicket/store"
	"wicket/tests/harness"
)

var (
	walkSeed  = flag.Uint64("walk-seed", 1, "the seed of the walk through the gate, and of the JSON that is carried")
	walkSteps = flag.Int("walk-steps", 120, "the steps of the walk through the gate; half as many calls carry JSON")
)

// A gateWalk is two clients and an owner who act at random.
type gateWalk struct {
	*harness.Wicket
	*rand.Rand
	t       *testing.T
	server  *harness.Server
	clients map[string]*harness.HTTPClient
	unlock  func()
	waiting []*harness.Call
	ledger  gateLedger
}

func TestNoActionRunsWithoutItsOwnConfirmationOrAGrant(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.AddPool("inner", 0)
	g := &gateWalk{
		Wicket: w, Rand: rand.New(rand.NewPCG(*walkSeed, 0)), t: t,
		server:  w.Route("s", harness.Tools(harness.Tool{Name: "send", Meta: harness.Action}, harness.Tool{Name: "pay", Meta: harness.Action})),
		clients: map[string]*harness.HTTPClient{"ada": w.Dial(w.AddClient("ada", "inner")), "bob": w.Dial(w.AddClient("bob"))},
		ledger:  gateLedger{asked: map[*harness.Call]gateAction{}, approved: map[string]gateAction{}, grants: map[string]*gateGrant{}, barred: map[string][]string{}},
	}
	// The owner holds the key, so that unlocking again costs no run of Argon2.
	address, key, keyHolder := holdKey(t, w)
	*w.API = *keyHolder
	local := api.Client{URL: address.URL, Token: address.Token, Transport: keyHolder.Transport}
	g.unlock = func() {
		if err := local.Call(t.Context(), "unlock.key", key, nil); err != nil {
			t.Fatal(err)
		}
	}
	moves := slices.Concat(
		slices.Repeat([]func(){g.call, g.approve}, 8), slices.Repeat([]func(){g.cancel, g.decline, g.grant, g.setPolicy}, 3), []func(){g.revoke, g.lock},
	)
	for step := range *walkSteps {
		moves[g.IntN(len(moves))]()
		g.settle()
		if err := g.ledger.account(g.server.Calls(), g.Confirmations()); err != nil {
			t.Fatalf("-walk-seed %d, step %d: %v", *walkSeed, step, err)
		}
	}
	recorded := harness.Ask[[]store.Record](w.Owner, "record.list", store.Filter{Outcome: store.OK, Limit: store.MaxRecords})
	if l := g.ledger; l.byApproval == 0 || l.byGrant == 0 || len(recorded) != min(l.byApproval+l.byGrant, store.MaxRecords) {
		t.Errorf("%d actions ran by approval and %d by grant, and %d are recorded", l.byApproval, l.byGrant, len(recorded))
	}
	t.Logf("%d actions ran by approval and %d by grant", g.ledger.byApproval, g.ledger.byGrant)
}

// holdKey returns the running host's address, its vault key, and a client that proves that key as an owner command does.
func holdKey(t *testing.T, w *harness.Wicket) (home.Address, store.Key, *api.Client) {
	t.Helper()
	address, _ := home.Home(w.Home).Running()
	key, err := address.Slot.Open(harness.Passphrase)
	if err != nil {
		t.Fatal(err)
	}
	transport, err := control.Transport(key)
	if err != nil {
		t.Fatal(err)
	}
	return address, key, &api.Client{URL: "https://" + address.Control, Transport: transport}
}

func (g *gateWalk) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

// settle waits until every call is answered or held, so that whatever a move set off has happened.
func (g *gateWalk) settle() {
	harness.Await(g.t, "the calls to be answered or held", func() bool {
		g.waiting = slices.DeleteFunc(g.waiting, (*harness.Call).Answered)
		live := g.Confirmations()
		return !slices.ContainsFunc(g.waiting, func(c *harness.Call) bool { return !g.ledger.isHeld(c, live) })
	})
}

// call makes some calls at once. There are few actions to choose from, so many are repeats.
func (g *gateWalk) call() {
	for range 1 + g.IntN(3) {
		a := gateAction{g.oneOf("ada", "bob"), g.oneOf("send", "pay"), g.oneOf("x", "y")}
		for range 1 + g.IntN(2) {
			arguments := fmt.Sprintf(g.oneOf(`{"to":%q,"n":1}`, `{"n":1,"to":%q}`), a.to)
			call := g.clients[a.client].Send(harness.Message("tools/call",
				fmt.Sprintf(`{"name":"s__%s","arguments":%s,"_meta":{"progressToken":"p$ID","x/from":%q}}`, a.tool, arguments, a.client)))
			g.waiting = append(g.waiting, call)
			g.ledger.asked[call] = a
		}
	}
}

func (g *gateWalk) cancel() {
	if len(g.waiting) > 0 {
		call := g.waiting[g.IntN(len(g.waiting))]
		call.Cancel()
		harness.Await(g.t, "the cancelled call to end", call.Answered)
	}
}

func (g *gateWalk) approve() {
	if all := g.Confirmations(); len(all) > 0 {
		c := all[g.IntN(len(all))]
		if err := g.Try("confirmation.approve", host.Identified{ID: c.ID}, nil); err == nil {
			g.ledger.approved[c.ID] = actionOf(c)
		} else if c.State == confirm.Open && !c.Strict {
			g.t.Fatal(err)
		}
	}
}

func (g *gateWalk) decline() {
	if all := g.Confirmations(); len(all) > 0 {
		c := all[g.IntN(len(all))]
		g.Decline(c)
		delete(g.ledger.approved, c.ID)
	}
}

// grant gives a client its only grant, so that the ledger knows which one a call spent.
func (g *gateWalk) grant() {
	given := &gateGrant{gateAction: gateAction{g.oneOf("ada", "bob"), g.oneOf("send", "pay"), g.oneOf("x", "")}, left: 1 + g.Int64N(3)}
	g.revokeFrom(given.client)
	terms := grant.Terms{Count: given.left}
	if given.to != "" {
		terms.Constraints = []grant.Constraint{{Argument: "to", Equals: []byte(harness.Quote(given.to))}}
	}
	if g.Try("grant.add", host.NewGrant{Server: "s", Granting: host.Granting{Client: given.client, Tools: []string{given.tool}, Terms: terms}}, nil) == nil {
		g.ledger.grants[given.client] = given
	}
}

func (g *gateWalk) revoke() { g.revokeFrom(g.oneOf("ada", "bob")) }

func (g *gateWalk) revokeFrom(client string) {
	for _, live := range harness.Ask[[]host.Grant](g.Owner, "grant.list", nil) {
		if live.Client == client {
			g.Do("grant.revoke", host.Identified{ID: live.ID}, nil)
		}
	}
	delete(g.ledger.grants, client)
}

func (g *gateWalk) setPolicy() {
	tool := g.oneOf("send", "pay")
	policy := mcplet.Policy{Type: mcplet.Action, Visibility: []mcplet.Audience{mcplet.Model, mcplet.App}, Auth: mcplet.HostOnlyAuth("")}
	switch g.ledger.barred[tool] = nil; g.IntN(7) {
	case 0:
		policy.Pool, g.ledger.barred[tool] = "inner", []string{"bob"}
	case 1:
		policy.Visibility, g.ledger.barred[tool] = []mcplet.Audience{mcplet.App}, []string{"ada", "bob"}
	case 2: // the owner has no passkey
		policy.Auth, g.ledger.barred[tool] = mcplet.StrictAuth(""), []string{"ada", "bob"}
	}
	g.Do("tool.set", host.ToolPolicy{Server: "s", Name: tool, Policy: policy}, nil)
}

func (g *gateWalk) lock() {
	g.Lock()
	clear(g.ledger.approved)
	g.call()
	g.unlock()
}
