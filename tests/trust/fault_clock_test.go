package trust

import (
	"testing"
	"testing/synctest"
	"time"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/grant"
	"wicket/host/home"
	"wicket/host/lsfa"
	"wicket/store"
	"wicket/tests/harness"
)

// A synctest bubble's clock starts in 2000. So a home that is opened in one, between two runs of
// the real program, sees the clock jump back by decades and then forward again.
func TestAClockThatJumpsNeitherStretchesAGrantNorBreaksTheLog(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	server, token := w.Route("s", harness.Tools(readTool, actTool)), w.AddClient("editor")
	anHour := host.NewGrant{Server: "s", Granting: host.Granting{Client: "editor", Tools: []string{"act"}, Terms: grant.Terms{Seconds: 3600}}}
	w.Do("grant.add", anHour, nil)
	w.Dial(token).Call("s__act", `{}`).WantOK()
	w.Stop()

	synctest.Test(t, func(t *testing.T) {
		h := must(host.Open(home.Home(w.Home), host.Options{}))
		defer h.Close()
		if err := h.UnlockWith(harness.Passphrase); err != nil {
			t.Fatal(err)
		}
		owner, done := must(h.Session()).Request(t.Context(), host.Proof{Factor: confirm.PIN, Secret: harness.PIN})
		defer done()
		if grants := owner.Grants(); len(grants) > 0 {
			t.Errorf("a grant of an hour now lasts for decades: %+v", grants)
		}
		must(owner.AddGrant(anHour))
		if grants := owner.Grants(); len(grants) != 1 {
			t.Errorf("the grants are %+v", grants)
		}
	})

	w.Serve()
	w.Unlock()
	client := w.Dial(token)
	client.Call("s__read", `{}`).WantOK()
	call := client.Go("s__act", `{}`)
	w.Decline(w.Held())
	call.Wait().WantCode("X_DECLINED")
	server.WantCalls(2)
	w.WantOutcomes(store.OK, store.OK, store.Declined)
	w.Do("record.verify", nil, nil)
}

// at runs use on a home at some time after the start of 2000.
func at(t *testing.T, w *harness.Wicket, after time.Duration, use func(host.Owner)) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(after)
		h := must(host.Open(home.Home(w.Home), host.Options{}))
		defer h.Close()
		succeed(t, h.UnlockWith(harness.Passphrase))
		owner, done := must(h.Session()).Request(t.Context(), host.Proof{HasKey: true})
		defer done()
		use(owner)
	})
}

func TestAClockSetBackWithinTheirSpanLengthensNoGrantOrAuthorization(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Route("s", harness.Tools(actTool))
	w.AddClient("editor")
	w.SetSecret("key", "a sample secret")
	w.Stop()
	at(t, w, 0, func(o host.Owner) {
		must(o.AddGrant(host.NewGrant{Server: "s", Granting: host.Granting{Client: "editor", Tools: []string{"act"}, Terms: grant.Terms{Seconds: 3600}}}))
		must(o.AuthorizeForm(host.NewAuthorization{Authorization: lsfa.Authorization{
			Caller: "editor", Operation: "soft_delete", Values: lsfa.Values{"resource_ref": "key"}, Expires: time.Now().Add(time.Hour),
		}}))
		time.Sleep(55 * time.Minute)
	})
	at(t, w, 5*time.Minute, func(o host.Owner) {
		if g, a := o.Grants(), o.FormPolicy().Authorizations; len(g) != 1 || len(a) != 1 || time.Until(g[0].Expires) != 5*time.Minute || time.Until(a[0].Expires) != 5*time.Minute {
			t.Errorf("five minutes should be left of %+v and %+v", g, a)
		}
		time.Sleep(5 * time.Minute)
		if g, a := o.Grants(), o.FormPolicy().Authorizations; len(g)+len(a) > 0 {
			t.Errorf("after an hour there are still %+v and %+v", g, a)
		}
	})
}
