package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/grant"
	"wicket/store"
	"wicket/tests/harness"
)

func sendGrant(terms grant.Terms) host.NewGrant {
	return host.NewGrant{Server: "s", Granting: host.Granting{Client: "editor", Tools: []string{"send"}, Terms: terms}}
}

func (s scene) grantSend(terms grant.Terms) host.Identified {
	return harness.Ask[host.Identified](s.Owner, "grant.add", sendGrant(terms))
}

func (s scene) grants() []host.Grant { return harness.Ask[[]host.Grant](s.Owner, "grant.list", nil) }

// wantAsked requires that a call of the tool named send goes to the owner.
func (s scene) wantAsked(client *harness.HTTPClient, arguments string) {
	call := client.Go("s__send", arguments)
	s.Decline(s.Held())
	call.Wait().WantCode("X_DECLINED")
}

func pathArgument(parts ...string) string {
	return `{"path":` + harness.Quote(strings.Join(parts, string(filepath.Separator))) + `}`
}

func TestOneGrantCoversFiftyWritesARestartAndOneMore(t *testing.T) {
	t.Parallel()
	s, work := newScene(t, sendTool), t.TempDir()
	var added host.Identified
	s.CLI("grant", "add", "editor", "s", "send", "--count", "51", "--for", "1h", "--under", "path="+work, "--json").Decode(&added)
	for i := range 50 {
		s.client.Call("s__send", pathArgument(work, fmt.Sprint(i))).WantOK()
	}
	s.wantAsked(s.client, pathArgument(work, "..", "x"))
	s.wantAsked(s.Dial(s.AddClient("other")), pathArgument(work, "x"))
	harness.WantIn(t, s.CLI("grant", "list").Stdout, added.ID, "editor", "is under")

	s.Host.Kill()
	s.Serve()
	s.Unlock()
	wantSame(t, "calls left", s.grants()[0].Remaining, 1)
	client := s.Dial(s.token)
	client.Call("s__send", pathArgument(work, "last")).WantOK()
	records := s.Records()
	last := harness.Ask[host.RecordDetail](s.Owner, "record.show", host.RecordRef{Seq: records[len(records)-1].Seq})
	wantSame(t, "the record", fmt.Sprint(last.Outcome, " ", last.Factor, " ", last.Detail), "ok grant Under grant "+added.ID)

	s.wantAsked(client, pathArgument(work, "surplus"))
	wantSame(t, "the list", s.CLI("grant", "list", "--json").Stdout, "[]\n")
	s.server.WantCalls(51)
	s.CLI("audit", "verify")
}

func TestCallsAtOnceNeverOverspendAGrantAndTheRestAsk(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	s.grantSend(grant.Terms{Count: 5})
	var calls []*harness.Call
	for i := range 20 {
		calls = append(calls, s.client.Go("s__send", fmt.Sprintf(`{"n":%d}`, i)))
	}
	harness.Await(t, "the rest to be held", func() bool { return len(s.Confirmations()) == 15 })
	for _, held := range s.Confirmations() {
		s.Decline(held)
	}
	codes := map[string]int{}
	for _, call := range calls {
		codes[call.Wait().Code()]++
	}
	wantSame(t, "the answers", fmt.Sprint(codes), "map[:5 X_DECLINED:15]")
	s.server.WantCalls(5)
}

func TestARepeatOfAGrantedCallJoinsOrCollectsIt(t *testing.T) {
	t.Parallel()
	s := newScene(t, slowSendTool)
	s.grantSend(grant.Terms{Count: 9})
	for range 2 {
		call := s.client.Go("s__send", `{}`).AwaitProgress("grant")
		s.server.AwaitCalls(1)
		call.Cancel()
		call.Wait()
	}
	s.client.Close()
	s.server.Release()
	harness.Await(t, "the outcome", func() bool { return s.Records()[0].Outcome == store.OK })
	s.Dial(s.token).Call("s__send", `{}`).WantOK()
	s.server.WantCalls(1)
	wantSame(t, "calls left", s.grants()[0].Remaining, 8)
}

// slowToStart keeps a granted call between its admission and its dispatch, until the server is released.
func (s scene) slowToStart(t *testing.T) *harness.Call {
	t.Helper()
	s.server.Rewrite(harness.Script{Tools: []harness.Tool{sendTool}, ListBlocks: true})
	return s.client.Go("s__send", `{}`).AwaitProgress("grant")
}

func TestAGrantRevokedBeforeDispatchSendsTheCallToTheOwner(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	added := s.grantSend(grant.Terms{})
	call := s.slowToStart(t)
	s.CLI("grant", "revoke", added.ID)
	s.server.Release()
	held := s.Held()
	s.server.WantCalls(0)
	s.Approve(held)
	call.Wait().WantOK()
}

func TestAGrantedCallDoesNotRunOnceItsCallerHasLeft(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	s.grantSend(grant.Terms{Count: 1})
	s.slowToStart(t).Cancel()
	harness.Await(t, "its record", func() bool { return len(s.Records()) == 1 })
	s.server.Release()
	s.client.Call("s__send", `{"other":1}`).WantOK()
	s.server.WantCalls(1)
	s.WantOutcomes(store.Cancelled, store.OK)
}

func TestAnEqualCallKeepsItsConfirmationDespiteALaterGrant(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	call := s.client.Go("s__send", `{}`)
	held := s.Held()
	call.Cancel()
	s.awaitUnattended(t)
	s.grantSend(grant.Terms{})
	s.client.Go("s__send", `{}`).AwaitProgress("confirm in Wicket").Cancel()
	s.awaitUnattended(t)
	s.Decline(held)
	s.client.Call("s__send", `{}`).WantCode("X_DECLINED")
	s.server.WantCalls(0)
}

func TestAGrantThatHasEndedNeverComesBack(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*scene){
		"the tool changes, and changes back": func(s *scene) {
			for _, schema := range []string{`{"type":"object","title":"new"}`, ""} {
				s.server.Rewrite(harness.Tools(harness.Tool{Name: "send", Meta: harness.Action, Schema: schema}))
				s.Review("s", "")
			}
		},
		"the tool is strict for a while": func(s *scene) {
			s.CLI("tool", "set", "s", "send", "--auth", "strict")
			s.CLI("tool", "set", "s", "send", "--auth", "host-only")
		},
		"the client is replaced": func(s *scene) {
			s.Do("client.remove", host.Named{Name: "editor"}, nil)
			s.token = s.AddClient("editor")
		},
		"the server is replaced": func(s *scene) {
			s.Do("server.remove", host.Named{Name: "s"}, nil)
			s.server = s.Route("s", harness.Tools(sendTool))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, sendTool)
			s.grantSend(grant.Terms{})
			end(&s)
			wantSame(t, "grants", len(s.grants()), 0)
			s.wantAsked(s.Dial(s.token), `{}`)
			s.server.WantCalls(0)
		})
	}
}

func TestAnExpiredGrantAsksTheOwner(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool)
	s.grantSend(grant.Terms{Seconds: 1})
	harness.Await(t, "the grant to expire", func() bool { return len(s.grants()) == 0 })
	s.wantAsked(s.client, `{}`)
}

func TestApprovingWithAGrantTakesOneFactorThatCoversBoth(t *testing.T) {
	t.Parallel()
	s, work := newScene(t, sendTool), t.TempDir()
	call := s.client.Go("s__send", pathArgument(work, "a"))
	held := s.Held()
	if !held.Grantable || !slices.Equal(held.Folders, []grant.Suggestion{{Argument: "path", Folder: work}}) {
		t.Errorf("the confirmation offers %v and %v", held.Grantable, held.Folders)
	}
	approval := host.Approval{ID: held.ID, Grant: &grant.Terms{Seconds: 3600, Count: 2}}
	needed, _ := errors.AsType[*api.Failure](s.API.Call(t.Context(), "confirmation.approve", approval, nil))
	harness.WantIn(t, fmt.Sprint(needed.Summary.Notes), "editor", "send", "for 1 hour or for 2 calls", "Arguments: any")
	s.Command("approve", held.ID, "--for", "1h", "--under", "path="+os.DevNull).AsOwner().Run().WantFailure("this very call")
	wantSame(t, "grants", len(s.grants()), 0)

	s.CLI("approve", held.ID, "--count", "1", "--under", "path="+work)
	call.Wait().WantOK()
	s.client.Call("s__send", pathArgument(work, "b")).WantOK()
	s.wantAsked(s.client, pathArgument(work, "c"))
}

func TestWhatIsNeverGranted(t *testing.T) {
	t.Parallel()
	s := newScene(t, sendTool, harness.Tool{Name: "pay", Meta: harness.Strict})
	fails := func(phrase string, args ...string) { s.Command(args...).AsOwner().Run().WantFailure(phrase) }
	fails("strict", "grant", "add", "editor", "s", "pay", "--for", "1h")
	fails("no client", "grant", "add", "owner", "s", "send", "--for", "1h")
	fails("how long", "grant", "add", "editor", "s", "send")
	fails("1 or more", "grant", "add", "editor", "s", "send", "--count", "0")

	s.client.Go("s__pay", `{}`)
	held := s.Held()
	wantSame(t, "grantable", held.Grantable, false)
	fails("strict", "approve", held.ID, "--until-revoked")
	wantSame(t, "grants", len(s.grants()), 0)
}

func TestAReviewCanGrant(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	token := w.AddClient("editor")
	server := w.Add(harness.NewServer(t, "s", harness.Tools(lookTool, sendTool, harness.Tool{Name: "pay", Meta: harness.Strict})))
	w.CLI("server", "review", "s", "--accept", "--grant", "editor", "--until-revoked", "--equals", "to=ann")
	s := scene{w, server, token, w.Dial(token)}
	listed := string(harness.Ask[jsontext.Value](s.Owner, "grant.list", nil))
	harness.WantIn(t, listed, `"tools":["send"]`, `"constraints":[{"argument":"to","equals":"ann"}]`)
	harness.WantNotIn(t, listed, "expires", "remaining", "token")
	s.client.Call("s__send", `{"to":"ann"}`).WantOK()
	s.wantAsked(s.client, `{"to":"bob"}`)
}

func TestAConstraintOnAMisspeltArgumentIsRefused(t *testing.T) {
	t.Parallel()
	tool := sendTool
	tool.Schema = `{"type":"object","properties":{"to":{"type":"string"}}}`
	s := newScene(t, tool)
	s.Command("grant", "add", "editor", "s", "send", "--count", "1", "--equals", "too=ann").AsOwner().Run().WantFailure(`argument "too"`)
	s.CLI("grant", "add", "editor", "s", "send", "--count", "1", "--equals", "to=ann")
	wantSame(t, "grants", len(s.grants()), 1)
}
