// Package home is Wicket's data folder: where it is, who holds its lock, and how
// other commands find the host that does.
package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"wicket/store"
)

// ErrBusy means that another process holds the home's lock.
var ErrBusy = errors.New("another Wicket is using this home")

// A Home is the absolute path of a data folder.
type Home string

// At returns the home at path, or the owner's default one where path is empty.
func At(path string) (Home, error) {
	if path == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", fmt.Errorf("%w; set WICKET_HOME to a folder for Wicket's data", err)
		}
		path = filepath.Join(config, "wicket")
	}
	path, err := filepath.Abs(path)
	return Home(path), err
}

// Database returns the path of the SQLite file.
func (h Home) Database() string { return h.path("wicket.db") }

// Used reports whether Wicket has ever opened this home.
func (h Home) Used() bool {
	_, err := os.Stat(h.Database())
	return !errors.Is(err, fs.ErrNotExist)
}

func (h Home) path(name string) string { return filepath.Join(string(h), name) }

// create makes the folder if need be, and closes it to other users.
func (h Home) create() error {
	if err := os.MkdirAll(string(h), 0o700); err != nil {
		return err
	}
	if err := makePrivate(string(h)); err != nil {
		return fmt.Errorf("closing %s to other users: %w", h, err)
	}
	return nil
}

// An Address tells other commands how to reach a running host. Anything that can
// write the home can forge it.
type Address struct {
	URL     string     `json:"url"`
	Version string     `json:"version"`
	Control string     `json:"control"` // host:port of the owner commands' channel
	Token   string     `json:"token"`   // shows that a request comes from someone who can read the home
	Slot    store.Slot `json:"slot"`    // the passphrase's, as only the lock's holder may open the database
}

const addressFile = "host.json"

// A Lock is the right to open a home's database.
type Lock struct {
	home Home
	file *flock.Flock
}

// Lock creates the home if need be and takes its lock, or returns [ErrBusy].
func (h Home) Lock() (*Lock, error) {
	if err := h.create(); err != nil {
		return nil, err
	}
	lock := &Lock{h, flock.New(h.path("lock"))}
	taken, err := lock.file.TryLock()
	if err != nil {
		return nil, err
	}
	if !taken {
		return nil, ErrBusy
	}
	lock.Withdraw() // the address of a host that crashed
	return lock, nil
}

// Publish tells other commands where this host listens.
func (l *Lock) Publish(address Address) error {
	data, err := json.Marshal(address)
	if err != nil {
		return err
	}
	draft := l.home.path(addressFile + ".new")
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, l.home.path(addressFile))
}

// Withdraw takes back what Publish said.
func (l *Lock) Withdraw() { os.Remove(l.home.path(addressFile)) }

// Release gives the lock up.
func (l *Lock) Release() error {
	l.Withdraw()
	return l.file.Close()
}

// Running returns the address of the host that holds the lock, if one does.
// After a crash the file is still there and the port may be anyone's, so the lock decides.
func (h Home) Running() (Address, bool) {
	var address Address
	data, err := os.ReadFile(h.path(addressFile))
	if err != nil || json.Unmarshal(data, &address) != nil {
		return Address{}, false
	}
	probe := flock.New(h.path("lock"))
	defer probe.Close()
	if free, err := probe.TryRLock(); err != nil || free {
		return Address{}, false
	}
	return address, true
}

// Log opens the file that a host with no terminal writes its messages to.
func (h Home) Log() (*os.File, error) {
	if err := h.create(); err != nil {
		return nil, err
	}
	return os.OpenFile(h.path("host.log"), os.O_RDWR|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
}
