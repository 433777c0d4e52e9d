package trust

import (
	"testing"
	"testing/synctest"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/grant"
	"wicket/host/home"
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
