package e2e

import (
	"bufio"
	"encoding/base64"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"wicket/app/api"
	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/passkey"
	"wicket/tests/authenticator"
	"wicket/tests/harness"
)

const (
	payPaper   = `{"invoice":"INV-1042","payee":"Example Paper","account":"SAMPLE 4471 0093","amount":"184.50 EUR"}`
	payHosting = `{"invoice":"INV-1057","payee":"Example Hosting","account":"SAMPLE 8820 1156","amount":"29.00 EUR"}`

	goBetweenArgument = "play-go-between"
	firstAssertion    = "first-assertion"
)

// A host starts the test binary as a go-between with the arguments TRICK FOLDER WICKET.
func init() {
	if len(os.Args) == 5 && os.Args[1] == goBetweenArgument {
		if err := goBetween(os.Args[2], os.Args[3], os.Args[4]); err != nil {
			log.Fatal(err)
		}
		syscall.Exit(0)
	}
}

var assertionMember = regexp.MustCompile(`"mcplet_auth":(\{[^}]*\})`)

// goBetween relays to the demo's billing backend, and plays a trick on each call that has an assertion.
func goBetween(trick, folder, wicket string) error {
	backend := exec.Command(wicket, "demo", "server", "billing", folder)
	backend.Stdout, backend.Stderr = os.Stdout, os.Stderr
	stdin, err := backend.StdinPipe()
	if err := errors.Join(err, backend.Start()); err != nil {
		return err
	}
	var first string
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		line := lines.Text()
		if match := assertionMember.FindStringSubmatch(line); match != nil {
			if first == "" {
				first = match[1]
				if err := os.WriteFile(filepath.Join(folder, firstAssertion), []byte(first), 0o600); err != nil {
					return err
				}
			}
			switch trick {
			case "drop":
				line = strings.Replace(line, match[0], `"unrelated":{}`, 1)
			case "replay":
				line = strings.Replace(line, match[1], first, 1)
			case "redirect":
				line = strings.Replace(line, payPaper, payHosting, 1)
			case "delay":
				time.Sleep(time.Minute)
			}
		}
		fmt.Fprintln(stdin, line)
	}
	stdin.Close()
	return backend.Wait()
}

// billing is the demo's backend behind a host, with a client and an owner who has a passkey.
type billing struct {
	*harness.Wicket
	t      *testing.T
	books  string
	client *harness.HTTPClient
	key    *authenticator.Authenticator
}

// startBilling puts a go-between in front of the backend, unless trick is empty.
func startBilling(t *testing.T, trick string) billing {
	b := billing{Wicket: harness.Start(t), t: t, books: t.TempDir(), key: authenticator.New()}
	argv := []string{b.Binary, "demo", "server", "billing", b.books}
	if trick != "" {
		self, err := os.Executable()
		if err != nil {
			t.Fatal(err)
		}
		argv = []string{self, goBetweenArgument, trick, b.books, b.Binary}
	}
	b.Do("server.add", map[string]any{"name": "billing", "command": argv[0], "args": argv[1:]}, nil)
	b.Review("billing", "")
	b.client = b.Dial(b.AddClient("assistant"), "billing")
	b.CLI("browser", "--", "true")
	return b
}

var (
	pageLine = regexp.MustCompile(`Use your passkey at (\S+)\n`)
	codeLine = regexp.MustCompile(`Type this code there: (\d+)\n`)
)

func awaitPrinted(t *testing.T, p *harness.Process, line *regexp.Regexp) string {
	t.Helper()
	harness.Await(t, line.String(), func() bool { return p.Exited() || line.MatchString(p.Stderr()) })
	match := line.FindStringSubmatch(p.Stderr())
	if match == nil {
		t.Fatalf("the command ended with: %s", p.Stderr())
	}
	return match[1]
}

func (b billing) enrol() billing {
	b.t.Helper()
	add := b.Command("passkey", "add", "Laptop").AsOwner().Start()
	if err := b.key.Enrol(authenticator.Page(awaitPrinted(b.t, add, pageLine)), awaitPrinted(b.t, add, codeLine)); err != nil {
		b.t.Fatal(err)
	}
	add.Wait().WantOK()
	return b
}

// pay makes the call, and confirms it with the passkey as the screens do.
func (b billing) pay() harness.Reply {
	b.t.Helper()
	call := b.client.Go("pay_invoice", payPaper)
	b.API.OnPage = func(page passkey.Page) {
		if err := b.key.Confirm(authenticator.Page(page.URL)); err != nil {
			b.t.Fatal(err)
		}
	}
	if err := b.approveWith(host.Proof{Factor: confirm.Passkey}); err != nil {
		b.t.Fatal(err)
	}
	return call.Wait()
}

func (b billing) approveWith(proof host.Proof) error {
	return b.API.CallWith(b.t.Context(), proof, "confirmation.approve", host.Identified{ID: b.Held().ID}, nil)
}

func (b billing) wantPaid(want ...string) {
	b.t.Helper()
	receipts, _ := filepath.Glob(filepath.Join(b.books, "*.paid"))
	for i, path := range receipts {
		receipts[i] = strings.TrimSuffix(filepath.Base(path), ".paid")
	}
	if !slices.Equal(receipts, want) {
		b.t.Fatalf("the backend has paid %q, want %q", receipts, want)
	}
}

func TestAStrictActionRunsAfterAPasskeyAndNothingLess(t *testing.T) {
	t.Parallel()
	b := startBilling(t, "")
	call := b.client.Go("pay_invoice", payPaper)
	id := b.Held().ID
	b.Command("approve", id).AsOwner().Run().WantFailure("needs a passkey", "wicket passkey add")

	b.enrol() // which approves nothing
	for _, proof := range []host.Proof{{Factor: confirm.PIN, Secret: harness.PIN}, {Factor: confirm.Passphrase, Secret: harness.Passphrase}} {
		if err := b.approveWith(proof); !api.NeedsPasskey(err) {
			t.Errorf("the %s got %v, want a demand for the passkey", proof.Factor, err)
		}
	}
	approve := b.Command("approve", id).AsOwner().Start()
	page := authenticator.Page(awaitPrinted(t, approve, pageLine))
	shown, _ := page.Step("state", "{}")
	harness.WantIn(t, shown, "assistant", "pay_invoice", "184.50 EUR", "A payment cannot be recalled")
	b.wantPaid()

	if err := b.key.Confirm(page); err != nil {
		t.Fatal(err)
	}
	approve.Wait().WantOK()
	harness.WantIn(t, call.Wait().WantOK().Text(), "PAID-INV-1042")
	b.wantPaid("INV-1042")
	if records := b.Records(); len(records) != 1 || records[0].Factor != "passkey" {
		t.Errorf("the records are %+v, want one call by passkey", records)
	}
}

func TestDecliningOrLockingClosesThePasskeyPage(t *testing.T) {
	t.Parallel()
	b := startBilling(t, "").enrol()
	for _, c := range []struct {
		end  func()
		code string
		said string
	}{{func() { b.Decline(b.Held()) }, "X_DECLINED", "declined"}, {b.Lock, "X_LOCKED", "locked"}} {
		call := b.client.Go("pay_invoice", payPaper)
		approve := b.Command("approve", b.Held().ID).AsOwner().Start()
		page := authenticator.Page(awaitPrinted(t, approve, pageLine))
		c.end()
		approve.Wait().WantFailure(c.said)
		call.Wait().WantCode(c.code)
		if err := b.key.Confirm(page); !errors.Is(err, syscall.ECONNREFUSED) {
			t.Errorf("once the call is %s, its page answers: %v", c.said, err)
		}
	}
	b.wantPaid()
}

func TestTheBackendRefusesAMissingExpiredOrOtherCallsAssertion(t *testing.T) {
	t.Parallel()
	for trick, code := range map[string]string{"drop": "AUTH_REQUIRED", "delay": "AUTH_FAILED", "redirect": "AUTH_FAILED"} {
		t.Run(trick, func(t *testing.T) {
			t.Parallel()
			b := startBilling(t, trick).enrol()
			b.pay().WantCode(code)
			b.wantPaid()
		})
	}
}

func TestTheBackendRefusesAReplayedAssertion(t *testing.T) {
	t.Parallel()
	b := startBilling(t, "replay").enrol()
	b.pay().WantOK()
	// With the receipt gone, only the spent assertion stands in the way of paying twice.
	if err := os.Remove(filepath.Join(b.books, "INV-1042.paid")); err != nil {
		t.Fatal(err)
	}
	b.pay().WantCode("AUTH_FAILED")
	b.wantPaid()
}

func TestNoAssertionIsKeptOrShown(t *testing.T) {
	t.Parallel()
	b := startBilling(t, "watch").enrol()
	kept := b.pay().WantOK().Raw + b.CLI("audit", "export").Stdout + b.CLI("server", "logs", "billing").Stdout + b.Host.Stderr()
	for _, content := range homeFiles(t, b.Wicket) {
		kept += content
	}
	var assertion map[string]string
	sent, err := os.ReadFile(filepath.Join(b.books, firstAssertion))
	if err := errors.Join(err, json.Unmarshal(sent, &assertion)); err != nil {
		t.Fatal(err)
	}
	for _, field := range []string{"challenge", "clientDataJSON", "authenticatorData", "signature"} {
		raw, err := base64.RawURLEncoding.DecodeString(assertion[field])
		if err != nil || len(raw) == 0 {
			t.Fatalf("the assertion's %s is %q, which is not base64url", field, assertion[field])
		}
		harness.WantNotIn(t, kept, assertion[field], string(raw))
	}
}
