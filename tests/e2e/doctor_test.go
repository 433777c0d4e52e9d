//go:build unix

package e2e

import (
	"cmp"
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/home"
	"wicket/host/upstream"
	"wicket/tests/harness"
)

func TestTheDoctorFindsNothingWrongWithOrWithoutAHost(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Route("s", harness.Tools(lookTool, sendTool))
	harness.WantIn(t, w.CLI("doctor").Stdout, w.Home+" is yours alone", "running at "+w.URL, "chain is whole", "pin, passphrase", "connects in")
	w.Stop()
	harness.WantIn(t, w.CLI("doctor").Stdout, "not running", "connects in")
}

func TestTheDoctorNamesEachFaultWithItsNextStep(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Route("fine", harness.Tools(lookTool))
	w.Route("strict", harness.Tools(harness.Tool{Name: "pay", Meta: harness.Strict}))
	w.Route("pooled", harness.Tools(harness.Tool{Name: "look", Meta: `{"mcpletType":"read","visibility":["model"],"pool":"bank"}`}))
	w.Route("unfit", harness.Tools(harness.Tool{Name: "bad\x1b[2J", Meta: harness.Read, Schema: `{"type":"string"}`}))
	w.Route("grown", harness.Tools(lookTool)).Rewrite(harness.Tools(lookTool, sendTool))
	w.Add(harness.NewServer(t, "fresh", harness.Tools()))
	w.SetSecret("key", "hunter2")
	w.Route("keyless", harness.Tools(lookTool), func(s *harness.Server) { s.Secrets = map[string]string{"KEY": "key"} })
	w.Do("entry.delete", host.Named{Name: "key"}, nil)
	program := plant(t, filepath.Join(w.Dir, "program"), "#!/bin/sh\nexit 3")
	w.Do("server.add", upstream.Server{Name: "gone", Command: program}, nil)
	os.Remove(program)
	w.Do("server.add", upstream.Server{Name: "dying", Command: "/bin/sh", Args: []string{"-c", "exit 3"}}, nil)
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer remote.Close()
	w.Do("server.add", upstream.Server{Name: "remote", URL: remote.URL}, nil)
	w.Stop() // a host keeps the database to itself
	database := home.Home(w.Home).Database()
	db, err := sql.Open("sqlite", database)
	if err == nil {
		_, err = db.Exec("UPDATE records SET caller = 'somebody' WHERE seq = 2")
		err = cmp.Or(err, db.Close())
	}
	w.Serve()
	w.Unlock()
	if err := cmp.Or(err, os.Chmod(database, 0o644)); err != nil {
		t.Fatal(err)
	}

	result := w.Command("doctor", "--json").AsOwner().Run().WantFailure("faults")
	wantSame(t, "the exit code", result.Code, 1)
	var findings []host.Finding
	result.Decode(&findings)
	faults := map[string]string{}
	for _, f := range slices.DeleteFunc(findings, func(f host.Finding) bool { return f.OK }) {
		faults[f.Subject] += fmt.Sprintf("%s → %s\n", f.Message, f.Next)
		wantSame(t, "a fault has a next step: "+f.Message, f.Next != "", true)
	}
	for subject, phrases := range map[string][]string{
		"home":           {"0644", "chmod go= " + database},
		"log":            {"record 2"},
		"factors":        {"strict__pay", "wicket passkey add"},
		"server pooled":  {"wicket pool add bank"},
		"server unfit":   {"withheld: bad"},
		"server grown":   {"awaiting review: send", "wicket server review grown"},
		"server fresh":   {"not been reviewed", "wicket server review fresh"},
		"server keyless": {"in the trash", "wicket secret restore key"},
		"server gone":    {program, "check the path"},
		"server dying":   {"exit status 3"},
		"server remote":  {"wicket server signin remote"},
	} {
		harness.WantIn(t, faults[subject], phrases...)
		delete(faults, subject)
	}
	wantSame(t, "other faults", fmt.Sprint(faults), "map[]")
	text := w.Command("doctor").AsOwner().Run().WantFailure().Stdout
	harness.WantIn(t, text, "FAULT", "Next: run `wicket pool add bank`")
	wantSame(t, "an escape reached the terminal", strings.Contains(text, "\x1b"), false)
}

func TestTheDoctorChecksServersConcurrently(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	// Once the meeting is called, neither greets until the other has started.
	meet := func(own, other string) func(*harness.Server) {
		return behind(fmt.Sprintf(`if cd meeting; then touch %s; until [ -e %s ]; do sleep 0.1; done; fi; exec "$@"`, own, other))
	}
	w.Route("a", harness.Tools(lookTool), meet("a", "b"))
	w.Route("b", harness.Tools(lookTool), meet("b", "a"))
	plant(t, filepath.Join(w.Dir, "meeting", "called"), "")
	wantSame(t, "servers that connect", strings.Count(w.CLI("doctor").Stdout, "connects in"), 2)
}
