//nolint:staticcheck // logging is deprecated, and still in use
package e2e

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host"
	"wicket/host/wire"
	"wicket/store"
	"wicket/tests/harness"
)

// work calls the tool of that name, with progress and with log messages from "info" up.
func (c *sdkClient) work(text string) {
	params := &mcp.CallToolParams{Name: "work", Arguments: featureInput{Text: text}, Meta: mcp.Meta{"progressToken": "mine"}}
	if c.InitializeResult().ProtocolVersion == wire.Modern {
		params.Meta[mcp.MetaKeyLogLevel] = "info"
	} else if err := c.SetLoggingLevel(c.t.Context(), &mcp.SetLoggingLevelParams{Level: "info"}); err != nil {
		c.t.Error(err)
	}
	harness.WantNotIn(c.t, outcomeOf(c.CallTool(c.t.Context(), params)), "failed", "isError")
}

// block starts a call that lasts until it is cancelled.
func (c *sdkClient) block() (cancel func()) {
	ctx, cancel := context.WithCancel(c.t.Context())
	go c.CallTool(ctx, &mcp.CallToolParams{Name: "block"}) //nolint:errcheck // it never succeeds
	return cancel
}

func TestWhatAServerSaysReachesItsCallerAlone(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.route("a")
		p.Do("server.set", host.ServerSettings{Name: "a", Sampling: new(true)}, nil)
		clients := map[string]*sdkClient{"ada": p.dial("ada", "/a"), "bob": p.connect("bob", p.overStdio(p.AddClient("bob"), "a"), nil)}
		var both sync.WaitGroup
		for name, c := range clients {
			both.Go(func() {
				c.work(name)
				for _, capability := range wire.Questions {
					harness.WantIn(t, c.call("ask", featureInput{Text: "for-" + name, Ask: capability}), name+`\"`)
				}
			})
		}
		both.Wait()
		for name, other := range map[string]string{"ada": "bob", "bob": "ada"} {
			c := clients[name]
			c.await("log a "+name+" [wicket:key]", "progress mine a "+name+" [wicket:key]")
			harness.WantIn(t, c.transcript(), "sampling a for-"+name+" [wicket:key]", "elicitation a for-"+name+" [wicket:key]")
			harness.WantNotIn(t, c.transcript(), other, "detail")
			p.wantRecords(name, store.OK, "roots/list", "sampling/createMessage", "elicitation/create")
		}
	})
}

func TestAServerThatAsksForTheRootsInEachCallIsNotSlowed(t *testing.T) {
	t.Parallel()
	p := newPairing(t, wire.Legacy, wire.Modern)
	p.route("a")
	ada, began := p.dial("ada", "/a"), time.Now()
	for range 140 { // as a flood, the last 40 would take a second each
		harness.WantIn(t, ada.call("ask", featureInput{Ask: "roots"}), `ada\"`)
	}
	if took := time.Since(began); took > 30*time.Second {
		t.Errorf("the calls took %v", took)
	}
}

func TestAChangeOfRootsReachesOnlyTheClientsOwnProcess(t *testing.T) {
	t.Parallel()
	p := newPairing(t, wire.Legacy, wire.Legacy)
	p.route("a")
	ada, bob := p.dial("ada", "/a"), p.dial("bob", "/a")
	ada.work("ada")
	bob.work("bob")
	ada.sdk.AddRoots(&mcp.Root{URI: "file:///more"})
	p.await("roots", 1)
	harness.WantIn(t, ada.call("ask", featureInput{Ask: "roots"}), "file:///more")
	harness.WantNotIn(t, bob.call("ask", featureInput{Ask: "roots"}), "file:///more")
	wantSame(t, "processes that were told", p.happened("roots"), 1)
}

func TestAServerThatAsksBetweenCallsGetsAModernClientsRootsAtTheNext(t *testing.T) {
	t.Parallel()
	p := newPairing(t, wire.Modern, wire.Legacy)
	p.route("a")
	c := p.dial("ada", "/a")
	c.call("wonder", featureInput{})
	harness.Await(t, "its question", func() bool { return p.happened("roots=0")+p.happened("roots=1") > 0 })
	c.work("next")
	p.await("roots=1", 1)
}

func TestSamplingIsOffUntilAllowed(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.route("a")
		c := p.dial("ada", "/a")
		harness.WantIn(t, c.call("ask", featureInput{Ask: "sampling"}), "sampling is off")
		harness.WantNotIn(t, c.transcript(), "sampling")
		p.wantRecords("ada", store.Refused, "sampling/createMessage")
		p.Do("server.set", host.ServerSettings{Name: "a", Sampling: new(true)}, nil)
		harness.WantIn(t, c.call("ask", featureInput{Ask: "sampling"}), `ada\"`)
	})
}

func TestCancellingReachesTheServer(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.route("a")
		token := p.AddClient("ada")
		for i, transport := range []mcp.Transport{p.overHTTP(token, "/a"), p.overStdio(token, "a")} {
			c := p.connect("ada", transport, nil)
			cancel, cancelOther := c.block(), c.block()
			p.await("block", 2*i+2)
			cancel()
			p.await("cancelled", 2*i+1)
			c.work("on")
			wantSame(t, "cancelled calls", p.happened("cancelled"), 2*i+1)
			cancelOther()
			p.await("cancelled", 2*i+2)
		}
	})
}

func TestASharedServerAsksNobodyWhileTwoCallersAreInFlight(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.add("a", true)
		p.Review("a", "")
		ada, bob := p.dial("ada", "/a"), p.dial("bob", "/a")
		cancel := bob.block()
		p.await("block", 1)
		ada.work("crowded")
		ada.await("progress mine a crowded") // which names its request
		got := ada.call("ask", featureInput{Text: "crowded", Ask: "elicitation"})
		if p.server == wire.Modern { // whose questions do too
			harness.WantIn(t, got, `ada\"`)
		} else {
			harness.WantIn(t, got, "no one caller")
			harness.WantNotIn(t, ada.transcript(), "elicitation")
			p.wantRecords("", store.Refused, "elicitation/create")
		}
		cancel()
		harness.Await(t, "the other call to end", func() bool {
			return slices.ContainsFunc(p.Records(), func(r store.Record) bool { return r.Tool == "block" })
		})
		ada.work("alone")
		ada.await("log a alone")
		harness.WantIn(t, ada.call("ask", featureInput{Ask: "elicitation"}), `ada\"`)
		harness.WantNotIn(t, ada.transcript(), "log a crowded")
		harness.WantNotIn(t, bob.transcript(), "log", "progress", "elicitation")
	})
}

func TestAnActionThatElicitsIsConfirmedAndRunOnce(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.route("a")
		c, paid := p.dial("ada", "/a"), make(chan string, 1)
		go func() { paid <- c.call("pay", featureInput{Text: "rent", Ask: "elicitation"}) }()
		held := p.Held()
		wantSame(t, "runs before the confirmation", p.happened("pay"), 0)
		p.Approve(held)
		harness.WantIn(t, <-paid, "rent", `ada\"`)
		wantSame(t, "runs", p.happened("pay"), 1)
		wantSame(t, "confirmations", len(p.Confirmations()), 0)
		p.WantOutcomes(store.OK, store.OK) // the call, and its question
	})
}

func TestARequestStateContinuesOnlyItsOwnCallOnce(t *testing.T) {
	t.Parallel()
	for _, server := range []string{wire.Legacy, wire.Modern} {
		p := newPairing(t, wire.Modern, server)
		p.route("a")
		byHand := &mcp.MultiRoundTripOptions{Disabled: true}
		ada, rent := p.connect("ada", p.overHTTP(p.AddClient("ada"), "/a"), byHand), featureInput{Text: "rent", Ask: "elicitation"}
		first := make(chan *mcp.CallToolResult, 1)
		go func() {
			result, _ := ada.CallTool(t.Context(), &mcp.CallToolParams{Name: "pay", Arguments: rent})
			first <- result
		}()
		p.Approve(p.Held())
		asked := <-first
		if asked == nil || len(asked.InputRequests) != 1 {
			t.Fatalf("the call asked no question: %v", asked)
		}
		answers := mcp.InputResponseMap{}
		for key := range asked.InputRequests {
			answers[key] = &mcp.ElicitResult{Action: "accept", Content: map[string]any{"who": "by-hand"}}
		}
		resume := func(c *sdkClient, tool string, in featureInput) string {
			return outcomeOf(c.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: in, RequestState: asked.RequestState, InputResponses: answers}))
		}
		const refused = "this requestState has expired or been used"
		harness.WantIn(t, resume(ada, "pay", featureInput{Text: "yacht", Ask: "elicitation"}), refused)
		harness.WantIn(t, resume(ada, "ask", rent), refused)
		harness.WantIn(t, resume(p.dial("bob", "/a"), "pay", rent), refused)
		harness.WantIn(t, resume(ada, "pay", rent), "rent", "by-hand")
		harness.WantIn(t, resume(ada, "pay", rent), refused)
		wantSame(t, "runs", p.happened("pay"), 1)
		wantSame(t, "confirmations", len(p.Confirmations()), 0)
		p.wantRecords("ada", store.Refused, "pay", "ask")
		p.wantRecords("bob", store.Refused, "pay")
	}
}

func TestAClientThatNeverReadsHarmsNoOther(t *testing.T) {
	t.Parallel()
	p := newPairing(t, wire.Legacy, wire.Legacy)
	p.add("a", true)
	p.Review("a", "")
	deaf := p.Dial(p.AddClient("deaf"), "a")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, deaf.URL,
		strings.NewReader(`{"jsonrpc":"2.0","id":"flood","method":"tools/call","params":{"name":"flood","_meta":{"progressToken":1}}}`))
	succeed(t, err)
	request.Header = deaf.Header
	response, err := http.DefaultClient.Do(request)
	succeed(t, err)
	defer response.Body.Close()

	c := p.dial("ada", "/a")
	c.work("during")
	p.await("flooded", 1)
	c.work("after")
	c.await("progress mine a during", "progress mine a after")
	if _, err := io.Copy(io.Discard, response.Body); err == nil {
		t.Error("the host kept all that the client had not read")
	}
}

func TestLockingDoesNotWaitForAClientsAnswer(t *testing.T) {
	t.Parallel()
	p := newPairing(t, wire.Modern, wire.Modern)
	p.route("a")
	c := p.connect("ada", p.overHTTP(p.AddClient("ada"), "/a"), &mcp.MultiRoundTripOptions{Disabled: true})
	harness.WantIn(t, c.call("ask", featureInput{Ask: "elicitation"}), "input_required")
	p.Lock()
	p.Unlock()
	p.wantRecords("ada", store.Unknown, "ask")
}
