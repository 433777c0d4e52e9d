//go:build unix

package forms

import (
	"encoding/base64"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host"
	"wicket/host/lsfa"
	"wicket/tests/harness"
)

func TestAPlantedSecretIsNowhere(t *testing.T) {
	w := harness.Prepared(t)
	temporary := filepath.Join(w.Dir, "tmp")
	must(t, os.Mkdir(temporary, 0o700))
	t.Setenv("TMPDIR", temporary)
	w.Serve()
	w.Unlock()
	s := &scene{w, t, w.AddClient("agent")}
	p, key := s.provider(), newSecret()
	s.lacking()
	tm := s.Watch()
	search := func(where, text string) {
		t.Helper()
		for _, secret := range []string{p.password, key} {
			for _, spelling := range []string{secret, hex.EncodeToString([]byte(secret)), base64.StdEncoding.EncodeToString([]byte(secret[:27]))} {
				if strings.Contains(text, spelling) {
					t.Errorf("a secret is in %s", where)
				}
			}
		}
	}

	call := s.Dial(s.token).Go("notes__look", `{}`)
	tm.Expect("A server needs a secret", "│ notes")
	tm.Answer(firstPrompt, "f")
	tm.Answer("Value: ", key)
	tm.Answer(stepPrompt, "y")
	reply := call.Wait().WantOK()
	search("a reply", reply.Raw)
	wantSame(t, "the key", s.reveal("key"), key)

	// The owner pastes the password into the subject as well.
	for _, a := range []asking{
		s.through(tm)(connectBoth, p.both()),
		atWindow(s)(sendEmail, lsfa.Values{"account_ref": "email", "to": address, "subject": p.password, "body": "Hello"}),
	} {
		a.want(lsfa.Accepted, "")
		search("a result", a.Wait().Stdout+a.Stderr())
	}

	if serverPID, _, _ := strings.Cut(reply.Text(), " "); runtime.GOOS == "linux" {
		for _, pid := range []string{serverPID, strconv.Itoa(s.Host.PID()), strconv.Itoa(tm.PID())} {
			argv, err := os.ReadFile(filepath.Join("/proc", pid, "cmdline"))
			must(t, err)
			search("a command line", string(argv))
		}
	}
	records, log := s.CLI("audit", "export").Stdout, s.CLI("server", "logs", "notes").Stdout
	harness.WantIn(t, records+log, "connect_email", "[wicket:email]", "using [wicket:key]")
	search("a record or a log", records+log+s.Host.Stderr())
	search("the terminal", tm.Text())
	for _, end := range []func(){s.Stop, func() {}} { // the write-ahead log, and then the pages that it became
		must(t, filepath.WalkDir(w.Dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				var data []byte
				data, err = os.ReadFile(path)
				search(path, string(data))
			}
			return err
		}))
		end()
	}
}

func TestAFormShowsASessionNoSecretField(t *testing.T) {
	s := newScene(t)
	hidden := newSecret()
	for _, field := range []string{"password", "email", "smtp_host"} { // each is a secret, unless the owner says otherwise
		s.SetSecret("login:"+field, hidden)
	}
	_, form := s.open(sendEmail)
	values := lsfa.Values{"account_ref": "login", "to": address, "subject": "Hello", "body": "Hello"}
	for operation, input := range map[string]any{"form.policy": nil, "form.list": nil, "form.review": host.FormStep{ID: form.ID, Values: values}} {
		harness.WantNotIn(t, string(harness.Ask[jsontext.Value](s.Owner, operation, input)), hidden)
	}
}

func TestASecretFromAFormEndsAnExemption(t *testing.T) {
	s := newScene(t)
	p := s.connected()
	s.Do("entry.exempt", host.Exemption{Name: "email", Exempt: true}, nil)
	atWindow(s)(connectIMAP, p.imap()).want(lsfa.Accepted, "")
	wantSame(t, "the entry is exempt", harness.Ask[[]host.Entry](s.Owner, "entry.list", nil)[0].Exempt, false)
}
