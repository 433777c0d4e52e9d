// Package vault tests entries, `wicket run`, the keychain and backups, through the real binary.
package vault

import (
	"slices"
	"testing"

	"wicket/host"
	"wicket/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const secret = "sk_q7Zk2Vx9Lm4Rt8Wb3Np6Yc1Hd5Jf"

func entry(t *testing.T, w *harness.Wicket, name string) host.Entry {
	t.Helper()
	all := harness.Ask[[]host.Entry](w.Owner, "entry.list", nil)
	i := slices.IndexFunc(all, func(e host.Entry) bool { return e.Name == name })
	if i < 0 {
		t.Fatalf("there is no entry %s", name)
	}
	return all[i]
}

func reveal(w *harness.Wicket, reference string) string {
	return harness.Ask[string](w.Owner, "entry.reveal", host.Named{Name: reference})
}

func want[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("it succeeded, and should have said %q", phrases)
	}
	harness.WantIn(t, err.Error(), phrases...)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
