package confirm

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image/png"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pquerna/otp/totp"

	"wicket/store"
)

// A TOTP checks the codes of the owner's authenticator app. A code is never a factor by
// itself: an irreversible form asks for one after the PIN.
type TOTP struct {
	vault *store.Vault
	table *store.Table[totpSeed]

	mu     sync.Mutex
	misses int
}

type totpSeed struct {
	Secret string `json:"secret"` // base32
	Used   int64  `json:"used"`   // the highest period whose code has been given
	// Earlier are the next highest, in order. With Used alone, a code given under a clock far ahead would bar all until then.
	Earlier []int64 `json:"earlier,omitempty"`
}

const maxEarlier = 64

// spend returns the seed with a period used, unless it has been, or was passed over for one just after it.
func (s totpSeed) spend(period int64) (_ totpSeed, ok bool) {
	used := append(slices.Clone(s.Earlier), s.Used)
	forgotten := len(used) > maxEarlier && period < used[0]
	if forgotten || slices.ContainsFunc(used, func(u int64) bool { return period <= u && u <= period+2 }) {
		return s, false
	}
	used = append(used, period)
	slices.Sort(used)
	last := len(used) - 1
	return totpSeed{s.Secret, used[last], used[max(0, last-maxEarlier):last]}, true
}

const (
	totpItem   = "totp"
	totpPeriod = 30 // seconds
)

// LoadTOTP reads the TOTP seed of a vault.
func LoadTOTP(vault *store.Vault) (*TOTP, error) {
	table, err := store.Load[totpSeed](vault, "totp")
	return &TOTP{vault: vault, table: table}, err
}

// A TOTPOffer is a seed that is not enrolled yet, in the forms that an authenticator app takes.
type TOTPOffer struct {
	Secret string `json:"secret"`
	URL    string `json:"url"`
	QR     string `json:"qr"` // a data: URL
}

// NewTOTPOffer makes a random seed.
func NewTOTPOffer() (TOTPOffer, error) {
	key, err := totp.Generate(totp.GenerateOpts{Issuer: "Wicket", AccountName: "owner"})
	if err != nil {
		return TOTPOffer{}, err
	}
	var picture bytes.Buffer
	code, err := key.Image(246, 246)
	if err == nil {
		err = png.Encode(&picture, code)
	}
	return TOTPOffer{key.Secret(), key.URL(), "data:image/png;base64," + base64.StdEncoding.EncodeToString(picture.Bytes())}, err
}

// period returns which period a code is of. It allows for a clock that is one period out.
func period(secret, code string, at time.Time) (_ int64, ok bool) {
	for _, drift := range []int64{1, 0, -1} {
		n := at.Unix()/totpPeriod + drift
		if valid, _ := totp.ValidateCustom(strings.ReplaceAll(code, " ", ""), secret, time.Unix(n*totpPeriod, 0), totp.ValidateOpts{Digits: 6}); valid {
			return n, true
		}
	}
	return 0, false
}

var errWrongCode = errors.New("wrong code; check it, and this computer's clock")

// Set returns the change that enrols a seed, given a code to show that the app has it.
func (t *TOTP) Set(secret, code string) (store.Change, error) {
	used, ok := period(secret, code, time.Now())
	if !ok || len(secret) < 26 { // 128 bits
		return store.Change{}, errWrongCode
	}
	return t.table.Put(totpItem, totpSeed{Secret: secret, Used: used}), nil
}

// Remove returns the change that removes the seed.
func (t *TOTP) Remove() store.Change { return t.table.Delete(totpItem) }

// Enrolled reports whether there is a seed.
func (t *TOTP) Enrolled() bool {
	_, ok := t.table.Get(totpItem)
	return ok
}

// ErrNoTOTP means that a code is needed, and that there is no seed.
var ErrNoTOTP = errors.New("this needs a code from an authenticator app, and none is enrolled; add one in Settings or with `wicket totp set`")

// Spend checks a code that was given at a certain time. It never works again, whatever the clock does.
// The caller keeps the seed from changing meanwhile.
func (t *TOTP) Spend(code string, at time.Time) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	seed, enrolled := t.table.Get(totpItem)
	used, ok := period(seed.Secret, code, at)
	spent, fresh := seed.spend(used)
	switch {
	case !enrolled:
		return ErrNoTOTP
	case t.misses >= MaxMisses:
		return errors.New("too many wrong codes; none is taken until you give the passphrase")
	case !ok:
		t.misses++
		return errWrongCode
	case !fresh:
		return errors.New("that code has been used; wait for the next one")
	}
	t.misses = 0
	return t.vault.Commit(nil, t.table.Put(totpItem, spent))
}

// Forgive clears the misses. Call it when the passphrase has been given.
func (t *TOTP) Forgive() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.misses = 0
}
