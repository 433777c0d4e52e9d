package e2e

import (
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/store"
	"wicket/tests/harness"
)

const messageLimit = 32 << 20

func TestNestingPastTheLimitIsRefusedBothWays(t *testing.T) {
	t.Parallel()
	nested := func(depth int) string { return `{"a":` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + `}` }
	s := newScene(t, lookTool, harness.Tool{Name: "deep", Meta: harness.Read, Result: nested(200)})

	for _, client := range s.bothTransports() {
		client.Call("s__look", nested(198)).WantError("200 deep") // the message, its params and the arguments are three more
		client.Call("s__deep", `{}`).WantCode("X_OUTCOME_UNKNOWN", "200 deep")
		client.Call("s__look", nested(197)).WantOK()
	}
	s.server.WantCalls(4)
}

func TestLargeResultsAreDeliveredAndOnePastTheLimitFailsAlone(t *testing.T) {
	t.Parallel()
	sized := func(name string, size int) harness.Tool {
		return harness.Tool{Name: name, Meta: harness.Read, Result: harness.Text("${padding}"), Padding: size}
	}
	s := newScene(t, sized("medium", 65<<10), sized("large", 2<<20), sized("huge", messageLimit), pidTool)
	client := s.Connect(s.token)
	before := client.Call("s__pid", `{}`).WantOK().Text()

	wantSame(t, "the medium size", len(client.Call("s__medium", `{}`).Text()), 65<<10)
	wantSame(t, "the large size", len(client.Call("s__large", `{}`).Text()), 2<<20)
	client.Call("s__huge", `{}`).WantCode("X_OUTCOME_UNKNOWN", "32 MiB")
	wantSame(t, "the server's process", client.Call("s__pid", `{}`).Text(), before)
}

func TestARequestPastTheLimitFailsAlone(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool)
	arguments := `{"text":"` + strings.Repeat("x", messageLimit) + `"}`
	for _, client := range s.bothTransports() {
		client.Call("s__look", arguments).WantError("32 MiB")
		client.Call("s__look", `{}`).WantOK()
	}
	s.server.WantCalls(2)
}

func TestAClientAtItsLimitOfCallsIsRefusedAndOthersAreNot(t *testing.T) {
	t.Parallel()
	s := newScene(t, lookTool, harness.Tool{Name: "slow", Meta: harness.Read, Blocks: true})
	var calls []*harness.Call
	for range 128 {
		calls = append(calls, s.client.Go("s__slow", `{}`))
	}
	s.server.AwaitCalls(128)

	s.client.Call("s__look", `{}`).WantError("128 calls")
	s.WantOutcomes(store.Refused)
	s.Dial(s.AddClient("other")).Call("s__look", `{}`).WantOK()
	s.server.Release()
	for _, call := range calls {
		call.Wait().WantOK()
	}
	s.client.Call("s__look", `{}`).WantOK()
}

func TestTheLongestIdleSessionMakesRoomForTheSixtyFifth(t *testing.T) {
	t.Parallel()
	s := newScene(t, harness.Tool{Name: "slow", Meta: harness.Read, Blocks: true})
	busy := s.client.Go("s__slow", `{}`) // in the oldest session
	s.server.AwaitCalls(1)
	other, idlest, next := s.Dial(s.AddClient("other")), s.Dial(s.token), s.Dial(s.token)
	for range 62 {
		s.Dial(s.token)
	}

	wantSame(t, "the idlest session's status", idlest.Request("ping", `{}`).Status, http.StatusNotFound)
	next.Request("ping", `{}`).WantOK()
	other.Request("ping", `{}`).WantOK()
	s.server.Release()
	busy.Wait().WantOK()
}

func TestAServerWithTooManyToolsCannotBeReviewed(t *testing.T) {
	t.Parallel()
	script := harness.Script{PageSize: 3000}
	for i := range 5001 {
		script.Tools = append(script.Tools, harness.Tool{Name: strconv.Itoa(i)})
	}
	w := harness.Start(t)
	w.Add(harness.NewServer(t, "web", script))
	harness.WantIn(t, failedReview(t, w), "over 5000 tools")
}

func TestCursorsCountTowardsTheSizeOfAList(t *testing.T) {
	t.Parallel()
	w, s := harness.Start(t), newWebServer(t, statefulHTTP)
	var pages atomic.Int32
	s.intercept(func(w http.ResponseWriter, r webRequest) bool {
		if !strings.Contains(r.body, `"tools/list"`) || pages.Add(1) > 2 {
			return false
		}
		r.answer(w, `{"tools":[],"nextCursor":"`+strings.Repeat("x", messageLimit/2+int(pages.Load()))+`"}`)
		return true
	})
	addWeb(w, upstream.Server{URL: s.URL})
	harness.WantIn(t, failedReview(t, w), "32 MiB in all")
}

func TestASessionsSubscriptionsAreBounded(t *testing.T) {
	t.Parallel()
	p := newPairing(t, wire.Legacy, wire.Legacy)
	p.route("a")
	c, uri := p.Dial(p.AddClient("ada"), "a"), func(name string) string { return `{"uri":"note://` + name + strings.Repeat("x", 600<<10) + `"}` }
	c.Request("resources/subscribe", uri("one")).WantOK()
	c.Request("resources/subscribe", uri("one")).WantOK()
	c.Request("resources/subscribe", uri("two")).WantError("unsubscribe")
	c.Request("resources/unsubscribe", uri("one")).WantOK()
	c.Request("resources/subscribe", uri("two")).WantOK()
}
