package confirm_test

import (
	"path/filepath"
	"strings"
	"testing"

	"wicket/host/confirm"
	"wicket/store"
)

func TestFiveMissesInARowDisableThePIN(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := store.Open(filepath.Join(t.TempDir(), "wicket.db"))
	must(err)
	defer db.Close()
	key, _, err := db.Create("correct horse battery", store.Record{})
	must(err)
	vault, err := db.Unlock(key)
	must(err)
	defer vault.Close()
	pad, err := confirm.LoadPIN(vault)
	must(err)
	if pad.State() != confirm.PINUnset || pad.Check("") == nil {
		t.Fatal("a PIN that was never set is usable")
	}
	must(vault.Commit(nil, pad.Set("caf\u00e9-42")))

	miss := func(times int, want confirm.PINState) {
		t.Helper()
		for range times {
			if pad.Check("000000") == nil {
				t.Fatal("a wrong PIN passed")
			}
		}
		if got := pad.State(); got != want {
			t.Fatalf("after %d misses the PIN is %s, want %s", times, got, want)
		}
	}
	miss(4, confirm.PINSet)
	must(pad.Check("cafe\u0301-42")) // as another system types the accent; a hit clears the count
	miss(4, confirm.PINSet)
	miss(1, confirm.PINDisabled)
	right, wrong := pad.Check("caf\u00e9-42"), pad.Check("000000")
	if right == nil || right.Error() != wrong.Error() {
		t.Fatalf("a disabled PIN tells right from wrong: %v, %v", right, wrong)
	}
	pad.Forgive()
	must(pad.Check("caf\u00e9-42"))
}

func TestAPassphraseIsMeasuredInCharactersWithoutItsPadding(t *testing.T) {
	for passphrase, good := range map[string]bool{
		strings.Repeat("x", 11):           false,
		strings.Repeat("x", 12):           true,
		strings.Repeat("鍵", 11):           false,
		strings.Repeat("鍵", 1024):         true,
		strings.Repeat("x", 1025):         false,
		"short" + strings.Repeat(" ", 20): false,
		"long enough, but caf\xe9":        false,
	} {
		if err := confirm.CheckNewPassphrase(passphrase); (err == nil) != good {
			t.Errorf("CheckNewPassphrase(%.30q) = %v", passphrase, err)
		}
	}
}
