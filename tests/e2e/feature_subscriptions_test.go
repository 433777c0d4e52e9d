package e2e

import (
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/wire"
	"wicket/store"
	"wicket/tests/harness"
)

func TestUpdatesReachOnlySubscribers(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.add("a", true)
		p.Review("a", "")
		ada, bob := p.dial("ada", "/a"), p.dial("bob", "/a")
		ada.subscribe(clockURI)
		bob.subscribe(clockURI)
		ada.subscribe(noteURI)
		harness.Await(t, "three subscriptions", func() bool { return len(p.Records()) == 3 })
		p.await("subscribe", 2)
		bob.call("touch", featureInput{})
		ada.await("updated " + noteURI)

		succeed(t, ada.Unsubscribe(t.Context(), &mcp.UnsubscribeParams{URI: clockURI}))
		harness.Await(t, "the end of one", func() bool { return len(p.Records()) == 5 })
		bob.awaitTicks()
		heard := ada.transcript()
		bob.awaitTicks()
		wantSame(t, "what a client hears after it has unsubscribed", ada.transcript(), heard)
		harness.WantNotIn(t, bob.transcript(), noteURI)
		succeed(t, bob.Unsubscribe(t.Context(), &mcp.UnsubscribeParams{URI: clockURI}))
		p.await("unsubscribe", 1)
		p.wantRecords("ada", store.OK, "resources/subscribe", "resources/unsubscribe")
	})
}

func TestASubscriptionHoldsOnceItIsAnswered(t *testing.T) {
	t.Parallel()
	p := newPairing(t, wire.Legacy, wire.Modern)
	p.route("a")
	p.dial("ada", "/a").subscribe(noteURI)
	wantSame(t, "subscriptions that the server has", p.happened("subscribe"), 1)
}

func TestSubscriptionsOutlastRestartsAndLocking(t *testing.T) {
	eachPairing(t, func(t *testing.T, p pairing) {
		p.route("a")
		c := p.connect("ada", p.overStdio(p.AddClient("ada"), "a"), nil)
		c.subscribe(clockURI)
		for i, upset := range []func(){
			func() {},
			func() { c.call("die", featureInput{}) },
			func() { p.SetSecret("key", "hunter3") }, // which restarts the server
			func() { p.Lock(); p.Unlock() },
			func() { p.Host.Kill(); p.Serve(); p.Unlock() },
		} {
			upset()
			p.await("subscribe", i+1) // with no word from the client
			c.awaitTicks()
		}
	})
}

func TestASubscriberDoesNotStartAHostThatWasStopped(t *testing.T) {
	t.Parallel()
	p := newPairing(t, wire.Legacy, wire.Legacy)
	p.route("a")
	token := p.AddClient("ada")
	for _, p.client = range []string{wire.Legacy, wire.Modern} {
		c := p.connect("ada", p.overStdio(token, "a"), nil)
		c.subscribe(clockURI)
		c.await("updated " + clockURI)
	}
	p.Stop()
	time.Sleep(1500 * time.Millisecond) // a bridge looks for the host once a second
	wantSame(t, "whether a host runs", p.Running(), false)
}

func TestASharedServerComesBackForALaterSubscriber(t *testing.T) {
	t.Parallel()
	p := newPairing(t, wire.Legacy, wire.Legacy)
	p.add("a", true)
	p.Review("a", "")
	first, later := p.dial("ada", "/a"), p.dial("bob", "/a")
	first.work("first")
	later.subscribe(clockURI)
	first.call("die", featureInput{})
	p.await("subscribe", 2)
	later.awaitTicks()
}

func TestAServersRefusalToSubscribeReachesTheClient(t *testing.T) {
	t.Parallel()
	for _, server := range []string{wire.Legacy, wire.Modern} {
		p := newPairing(t, wire.Legacy, server)
		p.route("a")
		harness.WantIn(t, outcomeOf(nil, p.dial("ada", "/a").Subscribe(t.Context(), &mcp.SubscribeParams{URI: sealedURI})), "failed")
		p.wantRecords("ada", store.Error, "resources/subscribe")
	}
}
