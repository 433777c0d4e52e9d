package harness

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/home"
)

// The owner's factors. Only a home from [Prepared] or [Start] has the PIN.
const (
	Passphrase = "correct horse battery staple"
	PIN        = "602214"
)

// A Wicket is a temporary home, and whatever runs on it.
type Wicket struct {
	Binary         string
	Dir            string // the commands' working folder and $HOME
	Home           string
	PassphraseFile string

	URL    string   // of the latest host
	Host   *Process // the latest that Serve started
	*Owner          // the latest session, from Unlock

	t         testing.TB
	processes list[*Process]
}

// New returns a home with no vault, for a binary built with these tags.
func New(t testing.TB, tags ...string) *Wicket {
	t.Helper()
	w := &Wicket{t: t, Binary: Binary(t, tags...), Dir: t.TempDir()}
	w.Home, w.PassphraseFile = filepath.Join(w.Dir, "home"), w.File("passphrase", Passphrase+"\n")
	t.Cleanup(w.cleanup)
	return w
}

// prepared is a database that is made once and copied, since each use of the passphrase costs a run of Argon2.
var prepared struct {
	sync.Mutex
	database []byte
}

// Prepared returns a home with a vault and a PIN, and no host.
func Prepared(t testing.TB, tags ...string) *Wicket {
	t.Helper()
	w := New(t, tags...)
	file := home.Home(w.Home).Database()
	prepared.Lock()
	defer prepared.Unlock()
	if prepared.database != nil {
		check(t, os.Mkdir(w.Home, 0o700))
		check(t, os.WriteFile(file, prepared.database, 0o600))
		return w
	}
	w.Init()
	w.Serve()
	proof := host.Proof{Factor: confirm.Passphrase, Secret: Passphrase}
	check(t, w.Unlock().API.CallWith(t.Context(), proof, "pin.set", host.NewPIN{PIN: PIN}, nil))
	w.Stop()
	var err error
	prepared.database, err = os.ReadFile(file)
	check(t, err)
	return w
}

// Start returns a prepared home whose host is running and unlocked.
func Start(t testing.TB, tags ...string) *Wicket {
	t.Helper()
	w := Prepared(t, tags...)
	w.Serve()
	w.Unlock()
	return w
}

// Within returns the same home, host and owner for a subtest, which then gets their failures and ends its own processes.
func (w *Wicket) Within(t testing.TB) *Wicket {
	inner := &Wicket{
		Binary: w.Binary, Dir: w.Dir, Home: w.Home, PassphraseFile: w.PassphraseFile,
		URL: w.URL, Host: w.Host, Owner: &Owner{w.API, t}, t: t,
	}
	t.Cleanup(func() {
		inner.kill()
		inner.wantNoCrash(nil)
	})
	return inner
}

// File writes a file beside the home, and returns its path.
func (w *Wicket) File(name, text string) string {
	w.t.Helper()
	path := filepath.Join(w.Dir, name)
	check(w.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// Init creates the vault and returns its recovery key.
func (w *Wicket) Init() string {
	w.t.Helper()
	var made struct {
		Key string `json:"recovery_key"`
	}
	w.CLI("init", "--json").Decode(&made)
	return made.Key
}

// Serve starts a host on a free port. It is locked, unless the flags give it the passphrase file.
func (w *Wicket) Serve(flags ...string) {
	w.t.Helper()
	w.Host = w.Command(append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...).Start()
	Await(w.t, "the host to listen", func() bool {
		if w.Host.Exited() {
			w.t.Fatalf("the host did not start: %s", w.Host.Stderr())
		}
		return strings.Contains(w.Host.Stderr(), "Your page is") && w.Running()
	})
}

// Running reports whether a host serves the home, whoever started it, and notes its URL.
func (w *Wicket) Running() bool {
	address, running := home.Home(w.Home).Running()
	if running {
		w.URL = address.URL
	}
	return running
}

// Stop stops the host in good order, whoever started it.
func (w *Wicket) Stop() {
	w.t.Helper()
	w.Command("stop").Run().WantOK()
	if w.Host != nil {
		w.Host.Wait()
	}
	// A host withdraws its address before it has finished with the home.
	Await(w.t, "the host to leave the home", func() bool {
		lock, err := home.Home(w.Home).Lock()
		return err == nil && lock.Release() == nil
	})
}

func (w *Wicket) kill() {
	for _, p := range w.processes.all() {
		p.Kill()
	}
}

func (w *Wicket) cleanup() {
	w.kill()
	if w.Running() { // one that `wicket connect` started
		w.Stop()
	}
	log, _ := os.ReadFile(filepath.Join(w.Home, "host.log"))
	w.wantNoCrash(log)
}

func (w *Wicket) wantNoCrash(log []byte) {
	for _, p := range w.processes.all() {
		log = append(log, p.Stderr()...)
	}
	if said := string(log); strings.Contains(said, "DATA RACE") || strings.Contains(said, "\ngoroutine ") {
		w.t.Errorf("wicket raced or crashed:\n%s", said)
	}
}
