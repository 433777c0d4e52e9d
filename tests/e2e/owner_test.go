package e2e

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"wicket/app/api"
	"wicket/app/control"
	"wicket/host/home"
	"wicket/store"
	"wicket/tests/harness"
)

// homeFiles returns the content of each file in the home, by its name.
func homeFiles(t *testing.T, w *harness.Wicket) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(w.Home)
	if err != nil || len(entries) == 0 {
		t.Fatalf("the home has no files: %v", err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(w.Home, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		files[entry.Name()] = string(content)
	}
	return files
}

func TestOwnerCommandsWorkTogetherWithAndWithoutAHost(t *testing.T) {
	t.Parallel()
	w := harness.Prepared(t)
	storeAtOnce := func(names ...string) {
		var commands []*harness.Process
		for _, name := range names {
			commands = append(commands, w.Command("secret", "set", name).AsOwner().Input("value of "+name).Start())
		}
		for _, command := range commands {
			command.Wait().WantOK()
		}
	}
	storeAtOnce("alone-1", "alone-2")
	w.Serve()
	w.Command("secret", "list").AsOwner().Run().WantFailure("locked", "wicket unlock")
	w.CLI("unlock")
	storeAtOnce("hosted-1", "hosted-2")
	w.Host.Kill() // which leaves its address behind
	harness.WantIn(t, w.CLI("secret", "list").Stdout, "alone-1", "alone-2", "hosted-1", "hosted-2")
}

func TestAPassphraseChangeTakesEffectAtOnceInARunningHost(t *testing.T) {
	t.Parallel()
	const next = "a passphrase to remember"
	w := harness.Start(t)
	w.Command("passphrase").AsOwner().Input(next + "\n").Run().WantOK()
	if w.Try("pool.list", nil, nil) == nil {
		t.Error("a session from the old passphrase still works")
	}
	w.Command("pool", "list").AsOwner().Run().WantFailure("wrong passphrase")
	w.PassphraseFile = w.File("next", next)
	w.Command("lock").Run().WantOK()
	w.CLI("unlock")
	w.CLI("pool", "list")
}

func TestTheRecoveryKeyWorksFromTheTerminal(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	key := w.Init()
	w.PassphraseFile = w.File("next", "a passphrase to remember")
	var replaced struct {
		Key string `json:"recovery_key"`
	}
	w.Command("recover", "--json").AsOwner().Input(key + "\r\n").Run().WantOK().Decode(&replaced)
	if len(replaced.Key) != len(key) || replaced.Key == key {
		t.Errorf("the key %q was replaced by %q", key, replaced.Key)
	}
	harness.WantIn(t, w.CLI("audit", "list").Stdout, "recover")
}

// The stand-in holds the home's lock, has copied host.json, and says that it is an unlocked Wicket.
func TestAStandInGetsNeitherPassphraseNorKeyNorSecret(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	address, _ := home.Home(w.Home).Running()
	key, err := address.Slot.Open(harness.Passphrase)
	if err != nil {
		t.Fatal(err)
	}
	w.Stop()

	var mu sync.Mutex
	var heard []string
	lock := w.StandIn(t, &address, func(_ string, whole []byte) {
		mu.Lock()
		defer mu.Unlock()
		heard = append(heard, string(whole))
	})
	if err := lock.Publish(address); err != nil {
		t.Fatal(err)
	}

	w.Command("secret", "set", "key").AsOwner().Input("hunter2").Run().WantFailure("is not this home's Wicket")
	w.Command("recover").AsOwner().Input("hunter2").Run().WantFailure("wicket stop")
	mu.Lock()
	defer mu.Unlock()
	for _, request := range heard {
		if !strings.HasPrefix(request, "POST /api/status ") {
			t.Errorf("the stand-in was sent %q", request)
		}
		harness.WantNotIn(t, request, harness.Passphrase, "hunter2", base64.StdEncoding.EncodeToString(key[:]))
	}
}

func TestTheCommandsChannelTakesOnlyTheVaultKey(t *testing.T) {
	t.Parallel()
	w := harness.Start(t)
	address, _ := home.Home(w.Home).Running()
	key, err := address.Slot.Open(harness.Passphrase)
	if err != nil {
		t.Fatal(err)
	}
	for _, given := range []store.Key{key, {1}} {
		transport, err := control.Transport(given)
		if err != nil {
			t.Fatal(err)
		}
		transport.TLSClientConfig.VerifyConnection = nil // so that the refusal is the host's
		client := api.Client{URL: "https://" + address.Control, Token: address.Token, Transport: transport}
		if err := client.Call(t.Context(), "entry.list", nil, nil); (err == nil) != (given == key) {
			t.Errorf("with the right key %v: %v", given == key, err)
		}
	}
}

func TestTheHomeIsPrivateAndHoldsNothingInTheClear(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	if err := os.Mkdir(w.Home, 0o755); err != nil {
		t.Fatal(err)
	}
	recoveryKey := w.Init()
	w.Serve("--passphrase-file", w.PassphraseFile)
	w.Command("secret", "set", "bank-login").AsOwner().Input("hunter2-hunter2").Run().WantOK()
	var client struct {
		Token string `json:"token"`
	}
	w.CLI("client", "add", "editor", "--json").Decode(&client)

	modes := map[string]os.FileMode{"": 0o700}
	for name, content := range homeFiles(t, w) {
		harness.WantNotIn(t, content, harness.Passphrase, recoveryKey, "hunter2", "bank-login", client.Token)
		modes[name] = 0o600
	}
	for name, want := range modes {
		info, err := os.Stat(filepath.Join(w.Home, name))
		if err != nil {
			t.Fatal(err)
		}
		if got := info.Mode().Perm(); got != want && runtime.GOOS != "windows" {
			t.Errorf("home/%s has mode %o, want %o", name, got, want)
		}
	}
}
