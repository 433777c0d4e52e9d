//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wicket/host"
	"wicket/tests/harness"
)

func TestACommandIsFoundOnTheLoginPathOrTheFailureSaysWhereItLooked(t *testing.T) {
	t.Parallel()
	w := harness.Prepared(t)
	managed := filepath.Join(w.Dir, "version manager")
	w.File(".profile", `echo welcome; PATH="$HOME/version manager:$PATH"; export PATH`)
	plant(t, filepath.Join(managed, "managed-npx"), "#!/bin/sh\nexec managed-node \"$@\"") // which needs that PATH too
	plant(t, filepath.Join(managed, "managed-node"), "#!/bin/sh\nexec \"$@\"")
	add := func(name string, argv ...string) harness.Result {
		return w.Command(append([]string{"server", "add", name, "--"}, argv...)...).AsOwner().With("PATH=/usr/bin:/bin").Run()
	}
	harness.WantNotIn(t, add("other", "absent-npx").WantFailure(`cannot find "absent-npx"`, managed, "/usr/bin", "full path").Stderr, "restart")

	w.Command("serve", "--listen", "127.0.0.1:0").With("PATH=/usr/bin:/bin").Start()
	harness.Await(t, "the host", w.Running)
	w.Unlock().Route("s", harness.Tools(lookTool), func(s *harness.Server) { s.Command, s.Args = "managed-npx", s.Argv() })
	w.Dial(w.AddClient("editor")).Call("s__look", `{}`).WantOK()
}

func TestASlowServerHoldsNobodyUpAndThenJoins(t *testing.T) {
	w := harness.Start(t)
	gate := filepath.Join(w.Dir, "gate")
	script := harness.Script{Tools: []harness.Tool{lookTool}, Prompts: []string{"greet"}}
	slow := w.Route("slow", script, behind(`while [ -e "$HOME/gate" ]; do touch "$HOME/waiting"; sleep 0.1; done; exec "$@"`))
	w.Route("quick", script)
	plant(t, gate, "")
	client := w.Dial(w.AddClient("editor"))
	call := client.Go("slow__look", `{}`)
	harness.Await(t, "the slow start", func() bool { _, err := os.Stat(filepath.Join(w.Dir, "waiting")); return err == nil })
	started := time.Now()

	client.WantTools("quick__look", "slow__look")
	client.Call("quick__look", `{}`).WantOK()
	harness.WantIn(t, client.Request("prompts/list", `{}`).Result, "quick__greet", "slow__greet")
	w.AddPool("owner-is-not-held-up", 0)
	slow.WantCalls(0)

	time.AfterFunc(45*time.Second-time.Since(started), func() { os.Remove(gate) })
	t.Parallel() // only now, so that the wait overlaps every other test
	call.Wait().WantOK()
	slow.WantCalls(1)
}

func TestConnectingAndListingStartNothing(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	server := w.Route("s", harness.Script{Tools: []harness.Tool{lookTool}, Prompts: []string{"greet"}})
	token, greetings := w.AddClient("editor"), len(server.Received("initialize"))
	w.Stop() // so that the lists come from the disk
	w.Serve()
	w.Unlock()
	all, one := w.Connect(token), w.Connect(token, "s")
	all.WantTools("s__look")
	one.WantTools("look")
	harness.WantIn(t, all.Request("prompts/list", `{}`).Result, `"s__greet"`)
	harness.WantIn(t, one.Request("prompts/list", `{}`).Result, `"greet"`)
	wantSame(t, "starts after listing", len(server.Received("initialize")), greetings)
	one.Call("look", `{}`).WantOK()
	wantSame(t, "starts after a call", len(server.Received("initialize")), greetings+1)
}

func TestAFailingServerIsRestartedWithBackOff(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Route("s", harness.Tools(lookTool, harness.Tool{Name: "die", Meta: harness.Read, Dies: true}),
		behind(`[ -e "$HOME/broken" ] || exec "$@"; echo >> "$HOME/broken"; echo no database >&2; exit 3`))
	client := w.Dial(w.AddClient("editor"))
	client.Call("s__die", `{}`)
	client.Call("s__look", `{}`).WantOK()

	broken := w.File("broken", "")
	client.Call("s__die", `{}`)
	hammer := func() (reply harness.Reply) {
		harness.Await(t, "a long pause", func() bool {
			reply = client.Call("s__look", `{}`)
			return strings.Contains(reply.Raw, "keeps failing")
		})
		return reply
	}
	hammer().WantCode("SERVICE_UNAVAILABLE", "started again in", "exit status 3", "wicket server logs s")
	for range 20 {
		client.Call("s__look", `{}`)
	}
	if starts, _ := os.ReadFile(broken); len(starts) > 8 {
		t.Errorf("it was started %d times", len(starts))
	}
	awaitServerLog(t, w, "no database")
	harness.WantIn(t, harness.Ask[[]host.ServerState](w.Owner, "server.list", nil)[0].Trouble, "exit status 3")

	os.Remove(broken)
	harness.Await(t, "it to recover by itself", func() bool { return client.Call("s__look", `{}`).Code() == "" })

	w.File("broken", "")
	client.Call("s__die", `{}`)
	hammer()
	os.Remove(broken)
	w.CLI("server", "restart", "s")
	client.Call("s__look", `{}`).WantOK()
}

func TestServerLogsPrintsNoSecretAndNoEscape(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.SetSecret("key", "hunter2")
	w.Route("s", harness.Tools(lookTool), behind(`printf 'using %s\033[2J\n' "$KEY" >&2; echo "stdout has $KEY"; exec "$@"`),
		func(s *harness.Server) { s.Secrets = map[string]string{"KEY": "key"} })
	awaitServerLog(t, w, "using")
	log := w.CLI("server", "logs", "s").Stdout
	harness.WantIn(t, log, "using [wicket:key]", "stdout has [wicket:key]")
	harness.WantNotIn(t, log, "hunter2", "\033")
}
