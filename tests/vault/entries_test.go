package vault

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pquerna/otp/totp"

	"wicket/host"
	"wicket/host/entries"
	"wicket/tests/harness"
)

func TestALoginIsGivenByFieldAndRotatedInPlace(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Command("secret", "set", "db:username", "--plain").AsOwner().Input("ana\n").Run().WantOK()
	w.SetSecret("db:password", "first password")
	server := w.Route("s", harness.Tools(harness.Tool{Name: "who", Meta: harness.Read, Result: harness.Text("${NAME} ${KEY}")}),
		func(s *harness.Server) { s.Secrets = map[string]string{"NAME": "db:username", "KEY": "db"} })
	client := w.Dial(w.AddClient("editor"))
	want(t, client.Call("s__who", `{}`).Text(), "ana [wicket:db]")
	harness.WantNotIn(t, string(harness.Ask[jsontext.Value](w.Owner, "entry.list", nil)), "first password")

	// Each way to replace the password keeps the rest, and ends the process that has the old one.
	w.SetSecret("db", "second password")
	server.AwaitProcesses(0)
	w.Do("entry.import", host.EnvText{Text: "db=third-password", Replace: true}, nil)
	want(t, reveal(w, "db:password"), "third-password")
	w.SetSecret("db:username", "bea")
	before := time.Now()
	want(t, client.Call("s__who", `{}`).Text(), "bea [wicket:db]")

	for _, field := range []string{"username", "password"} {
		wantError(t, w.Try("entry.edit", host.EntryEdit{Name: "db", Fields: []entries.Edit{{Name: field, Remove: true}}}, nil), "server s would lose")
	}
	wantError(t, w.Try("entry.edit", host.EntryEdit{Name: "db", New: true, Fields: []entries.Edit{{Value: "x"}}}, nil), "already an entry")
	other := harness.NewServer(t, "other", harness.Script{})
	other.Secrets = map[string]string{"KEY": "db:pasword"}
	wantError(t, w.Try("server.add", host.NewServer{Server: other.Server}, nil), "no such field")

	w.Lock()
	w.Unlock()
	if uses := entry(t, w, "db").Uses; len(uses) != 1 || uses[0].User != "s" || uses[0].Time.Before(before) {
		t.Errorf("after a lock, the uses are %v", uses)
	}
	harness.WantIn(t, w.CLI("secret", "info", "db").Stdout, "bea", "(secret)", " by s")

	w.Do("entry.delete", host.Named{Name: "db"}, nil)
	w.Do("entry.purge", host.Named{Name: "db"}, nil)
	w.SetSecret("db", "a new entry")
	want(t, len(entry(t, w, "db").Uses), 0)
}

func TestASeedGivesCodesAndStaysInTheVault(t *testing.T) {
	t.Parallel()
	const seed = "JBSWY3DPEHPK3PXPGEZDGNBV"
	w := harness.Start(t)
	wantError(t, w.Try("entry.set", host.EntryValue{Name: "bank", Value: "123456", Kind: entries.TOTP}, nil), "base32")
	w.SetSecret("bank", "otpauth://totp/Bank:ana?secret="+seed)
	wantError(t, w.Try("entry.set", host.EntryValue{Name: "bank", Value: "not a seed!"}, nil), "base32")

	before := time.Now()
	code := strings.TrimSpace(w.CLI("secret", "code", "bank").Stdout)
	first, _ := totp.GenerateCode(seed, before)
	if last, _ := totp.GenerateCode(seed, time.Now()); code != first && code != last {
		t.Errorf("the code is %s, want %s or %s", code, first, last)
	}
	want(t, len(harness.Ask[[]host.LiveCodes](w.Owner, "entry.codes", nil)[0].Codes.Codes), 5)
	for _, operation := range []string{"entry.codes", "entry.list"} {
		harness.WantNotIn(t, string(harness.Ask[jsontext.Value](w.Owner, operation, nil)), seed)
	}
	w.Do("entry.delete", host.Named{Name: "bank"}, nil)
	wantError(t, w.Try("entry.codes", nil, nil), "no TOTP seed")
}

func TestTwoThousandEntriesAreListedAndSearched(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "KEY_%04d=%s%d\n", i, secret, i)
	}
	w.Do("entry.import", host.EnvText{Text: text.String()}, nil)
	started := time.Now()
	want(t, len(harness.Ask[[]host.Entry](w.Owner, "entry.list", nil)), 2000)
	t.Log("listed in", time.Since(started))
	var found []host.Entry
	w.CLI("secret", "list", "key_19", "99", "--json").Decode(&found)
	want(t, len(found), 10)
}
