package e2e

import (
	"net"
	"os"
	"strings"
	"testing"

	"wicket/host"
	"wicket/host/catalog"
	"wicket/tests/harness"
)

func TestBadInputGetsANextStepAndChangesNothing(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Route("notes", harness.Tools(harness.Tool{Name: "look", Meta: harness.Read}))
	w.File("wrong", "not the passphrase")
	w.File("lines", "passphrase:\n"+harness.Passphrase)
	w.File("blank", "\n")
	w.File("typo.yaml", "tools:\n  look: {type: read}\n")
	before := harness.Ask[host.Verified](w.Owner, "record.verify", nil)

	const failed, usage = 1, 2
	for _, c := range []struct {
		line, stdin string
		code        int
		cause, next string
	}{
		{"pool add x --passphrase-file wrong", "", failed, "wrong passphrase", "try again"},
		{"pool add x --passphrase-file lines", "", failed, "more than one line", "keep only the passphrase"},
		{"pool add x --passphrase-file absent", "", failed, "cannot read absent", "check the path"},
		{"pool add x --passphrase-file blank", "", failed, "blank is empty", "right file"},
		{"server review notes --accept --defaults blank", "", failed, "blank is empty", "right file"},
		{"pool add x --rate fast", "", usage, `"fast"`, "5/s"},
		{"init", "", failed, "already has a vault", "--home"},
		{"init --home wrong", "", failed, "cannot keep Wicket's data", "another folder"},
		{"serve --listen 127.0.0.1:0", "", failed, "already served", "wicket stop"},
		{"serve --listen 7717", "", usage, "only on loopback", "127.0.0.1:PORT"},
		{"sever list", "", usage, `unknown command "sever"`, "server"},
		{"server lst", "", usage, `no command "lst"`, "list"},
		{"server add x true", "", usage, "then --", "Usage: wicket server add"},
		{"server add x -- no-such-program", "", failed, `cannot find "no-such-program"`, "full path"},
		{"server add x --secret KEY=sk-Zq81xVb0Lm4Tn7Yc2Rw9Kd3F -- true", "", failed, "looks like a secret", "wicket secret set"},
		{"server add x --env hunter2 -- true", "", usage, "--env", "VARIABLE=VALUE"},
		{"server add a__b -- true", "", failed, "cannot name a server", "single underscores"},
		{"server add notes -- true", "", failed, "already a server", "another name"},
		{"server review absent", "", failed, `no server "absent"`, "wicket server list"},
		{"server review notes --accept --defaults typo.yaml", "", failed, "line 2", "mcpletType"},
		{"tool set notes absent --type action", "", failed, `no tool "absent"`, "wicket tool list"},
		{"tool set notes look", "", usage, "what to change", "--type"},
		{"tool set notes look --type write", "", usage, `"write"`, "read, prepare, action"},
		{"tool set notes look --pool absent", "", failed, `no pool "absent"`, "wicket pool add"},
		{"client add owner", "", failed, "taken", "another"},
		{"client add x --pool absent", "", failed, `no pool "absent"`, "wicket pool list"},
		{"secret set key hunter2", "", usage, "takes 1 argument", "wicket secret set --help"},
		{"secret set key", "\n", failed, "empty", "give the secret"},
		{"secret set key", "caf\xe9", failed, "not UTF-8", "save it as UTF-8"},
		{"pin set", "123", failed, "PIN", "6 to 64"},
		{"passphrase", "the first of\ntwo long lines\n", failed, "more than one line", "keep only the passphrase"},
		{"approve absent", "", failed, `no confirmation "absent"`, "wicket pending"},
		{"audit list --limit many", "", usage, `--limit takes a whole number, not "many"`, "wicket audit list --help"},
		{"server set notes --shared=maybe", "", usage, "--shared takes true or false", "wicket server set --help"},
		{"grant add editor", "", usage, "takes at least 3 arguments", "CLIENT SERVER TOOL"},
		{"grant add editor notes look --for soon", "", usage, `"soon"`, "7d"},
		{"grant add absent notes look --for 7d", "", failed, `no client "absent"`, "wicket client"},
		{"audit list --outcome fine", "", usage, "--outcome", "refused"},
	} {
		result := w.Command(strings.Fields(c.line)...).AsOwner().Input(c.stdin).Run().WantFailure(c.cause, c.next)
		harness.WantNotIn(t, result.Stderr, "hunter2", harness.Passphrase)
		if result.Code != c.code || result.Stdout != "" {
			t.Errorf("`wicket %s` exited with %d, want %d, and printed %q", c.line, result.Code, c.code, result.Stdout)
		}
	}
	if after := harness.Ask[host.Verified](w.Owner, "record.verify", nil); after != before {
		t.Errorf("something was changed:\n%s", w.CLI("audit", "list").Stdout)
	}
}

func TestACommandThatCannotStartLeavesNoHomeBehind(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	taken, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	w.Command("serve", "--listen", taken.Addr().String()).Run().WantFailure("in use", "--listen")
	w.Command("serve", "--listen", "127.0.0.1:0").AsOwner().Run().WantFailure("no vault", "wicket init")
	w.Command("secret", "set", "key").AsOwner().Run().WantFailure("no vault", "wicket init")
	w.Command("unlock").AsOwner().Run().WantFailure("no host is running", "wicket serve")
	w.Command("init", "--passphrase-file", w.File("short", "short")).Run().WantFailure("12 to 1,024 characters")
	if _, err := os.Stat(w.Home); err == nil {
		t.Error("the home was created")
	}
}

func TestJSONOutputHasItsDocumentedKeys(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	if got := w.CLI("pending", "--json").Stdout; got != "[]\n" {
		t.Errorf("an empty list is %q", got)
	}
	w.SetSecret("notes-key", "hunter2")
	server := harness.NewServer(t, "notes", harness.Tools(harness.Tool{Name: "look", Meta: harness.Read}, harness.Tool{Name: "write"}))
	w.CLI(append([]string{"server", "add", "notes", "--env", "MODE=fast", "--secret", "KEY=notes-key", "--"}, server.Argv()...)...)
	w.CLI("server", "review", "notes", "--accept", "--json").Decode(new(any))
	var added host.Token
	w.CLI("client", "add", "editor", "--json").Decode(&added)
	client := w.Dial(added.Token)
	client.Call("notes__look", `{}`).WantOK()
	client.Go("notes__write", `{"z":12345678901234567890,"a":1}`)
	id := w.Held().ID

	for line, members := range map[string][]string{
		"status":      {`"running":true`, `"locked":false`, `"url":"` + w.URL + `"`},
		"server list": {`[{"name":"notes"`, `"command":"`, `"args":["`, `"url":""`, `"env":{"MODE":"fast"}`, `"headers":{}`, `"secrets":{"KEY":"notes-key"}`},
		"tool list":   {`"server":"notes"`, `"name":"write"`, `"alias":"notes__write"`, `"type":"action"`, `"routed":true`, `"reason":""`},
		"secret list": {`[{"name":"notes-key"`},
		"pending":     {`"id":"` + id + `"`, `"caller":"editor"`, `"tool":"write"`, `"arguments":{"z":12345678901234567890,"a":1}`},

		"audit list --limit 1": {`"time":"20`, `"caller":"editor"`, `"server":"notes"`, `"tool":"look"`, `"outcome":"ok"`},
	} {
		result := w.CLI(append(strings.Fields(line), "--json")...)
		result.Decode(new(any))
		harness.WantIn(t, result.Stdout, members...)
		harness.WantNotIn(t, result.Stdout, "hunter2")
	}
}

func TestHostileTextStaysTextInTheTerminal(t *testing.T) {
	t.Parallel()
	const hostile = "x\x1b[2J\u009b1A\r\u202e\U000e0041\nConfirmed."
	quoted := harness.Quote(hostile)
	w := harness.Start(t)
	w.Add(harness.NewServer(t, "notes", harness.Script{Instructions: hostile, Tools: []harness.Tool{
		{Name: "write", Stderr: "\x1b[2J\u009b", Definition: `{"name":"write","description":` + quoted + `,"inputSchema":{"type":"object"}}`},
		{Name: "look", Meta: harness.Read},
		{Name: hostile, Meta: harness.Read},
		{Name: "pooled", Meta: `{"mcpletType":"read","visibility":["model"],"pool":` + quoted + `}`},
	}}))
	show := func(args ...string) string {
		t.Helper()
		result := w.CLI(args...)
		shown := result.Stderr + result.Stdout
		harness.WantNotIn(t, strings.TrimSuffix(shown, "\nConfirmed.\n"), "\x1b", "\u009b", "\r", "\u202e", "\U000e0041", "\nConfirmed.")
		return shown
	}
	harness.WantIn(t, show("server", "review", "notes", "--accept"), "⟨U+001B⟩[2J")
	show("tool", "list")

	client := w.Dial(w.AddClient("editor"), "notes")
	call := client.Go("write", `{`+quoted+`:`+quoted+`}`)
	id := w.Held().ID
	harness.WantIn(t, show("pending"), "⟨U+202E⟩", "│ Confirmed.")
	harness.WantIn(t, show("pending", "--json"), `\u009b1A\r\u202e\udb40\udc41`)
	harness.WantIn(t, show("approve", id), "⟨U+202E⟩")
	call.Wait().WantOK()
	show("server", "logs", "notes")

	client.Call("look", `{"cut":"\ud83d"}`) // half a character must not keep the owner from their log
	client.Call("absent"+hostile, `{}`)
	show("audit", "list")
	harness.WantIn(t, show("audit", "export"), `"cut":`)
}

func TestASecretOnStdinLosesOnlyWhatAnEditorAdded(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	for given, want := range map[string]string{
		"\ufeff pass word \r\n":             " pass word ",
		"\xff\xfek\x00\xe9\x00\r\x00\n\x00": "ké",
		"\nkey\n  \n":                       "key",
		"-----BEGIN\nkey\n-----END\n":       "-----BEGIN\nkey\n-----END\n",
	} {
		said := w.Command("secret", "set", "key").AsOwner().Input(given).Run().WantOK().Stderr
		if strings.Contains(said, "a space") != strings.HasSuffix(want, " ") {
			t.Errorf("for %q the command said %q", given, said)
		}
		if got := harness.Ask[string](w.Owner, "entry.reveal", host.Named{Name: "key"}); got != want {
			t.Errorf("%q was stored as %q, want %q", given, got, want)
		}
	}
}

func TestReviewSaysWhereDefaultsDoLessThanTheySeemTo(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.Add(harness.NewServer(t, "notes", harness.Tools(harness.Tool{Name: "look", Meta: harness.Read}, harness.Tool{Name: "write", Meta: harness.Action})))
	file := w.File("mcplet.yaml", `tools:
  look:  {pool: files}
  write: {auth: {required: passkey, enforcement: strict}}
  wrote: {mcpletType: action}
`)
	shown := w.CLI("server", "review", "notes", "--defaults", file, "--accept").Stdout
	harness.WantIn(t, shown, `"write" is looser than mcplet.yaml asks`, `names "wrote"`, "look is not routed yet")
	harness.WantNotIn(t, shown, `"look" is looser`, "write is not routed")
}

func TestSettingsReadBackAsTheyWereGiven(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	w.CLI("pool", "add", "slow", "--rate", "100/h")
	harness.WantIn(t, w.CLI("pool", "list").Stdout, "100/h")

	w.CLI("browser", "--", "true", "--new-window")
	harness.WantIn(t, w.CLI("browser").Stdout, "true --new-window")

	w.Add(harness.NewServer(t, "notes", harness.Tools(harness.Tool{Name: "write"})))
	w.Review("notes", "tools: {write: {mcpletType: action, visibility: [model, app], auth: {required: passkey, enforcement: host-only, promptMessage: Sure}}}")
	w.CLI("tool", "set", "notes", "write", "--auth", "strict")
	if tool := w.Tool("notes", "write"); tool.State != catalog.Reviewed || !tool.Policy.Strict() || tool.Policy.Auth.PromptMessage != "Sure" {
		t.Errorf("the tool's auth is now %+v", tool.Policy.Auth)
	}
}
