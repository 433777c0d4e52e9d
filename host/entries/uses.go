package entries

import (
	"maps"
	"sync"
	"time"

	"wicket/store"
)

// saveDelay is how much of the uses a crash can lose.
const saveDelay = time.Minute

// uses is who last used each entry, and when. A call only notes it in memory.
type uses struct {
	vault   *store.Vault
	archive store.Archive[usage]
	saving  sync.Mutex

	mu      sync.Mutex
	last    map[string]map[string]time.Time // by entry, then user
	unsaved map[string]bool                 // entries
	timer   *time.Timer                     // set while a save is due
}

type usage struct {
	Entry string               `json:"entry"`
	Last  map[string]time.Time `json:"last"`
}

func loadUses(vault *store.Vault) *uses {
	u := &uses{
		vault: vault, archive: store.NewArchive[usage](vault, "use").Called("the entries' last uses"),
		last: map[string]map[string]time.Time{}, unsaved: map[string]bool{},
	}
	rows, _ := u.archive.All() // damaged bookkeeping must not keep the vault shut
	for _, row := range rows {
		u.last[row.Entry] = row.Last
	}
	return u
}

// Shelf returns where the uses are kept.
func (u *uses) Shelf() store.Shelf { return u.archive.Shelf() }

// Used notes that a server, or some other user, has just used these entries.
func (u *uses) Used(user string, entries ...string) {
	if len(entries) == 0 {
		return
	}
	now := time.Now().UTC()
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, entry := range entries {
		if u.last[entry] == nil {
			u.last[entry] = map[string]time.Time{}
		}
		u.last[entry][user] = now
		u.touch(entry)
	}
}

// touch is called with u.mu held.
func (u *uses) touch(entry string) {
	if u.unsaved[entry] = true; u.timer == nil {
		u.timer = time.AfterFunc(saveDelay, u.SaveUses)
	}
}

// LastUses returns when each user last used an entry.
func (u *uses) LastUses(entry string) map[string]time.Time {
	u.mu.Lock()
	defer u.mu.Unlock()
	return maps.Clone(u.last[entry])
}

// keep forgets the uses of entries that no longer exist.
func (u *uses) keep(exists func(entry string) bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for entry := range u.last {
		if !exists(entry) {
			delete(u.last, entry)
			u.touch(entry)
		}
	}
}

// SaveUses writes what has been noted. Call it before the vault is locked.
func (u *uses) SaveUses() {
	u.saving.Lock()
	defer u.saving.Unlock()
	if changes := u.take(); changes != nil {
		_ = u.vault.Commit(nil, changes...) // nothing depends on it
	}
}

func (u *uses) take() (changes []store.Change) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for entry := range u.unsaved {
		if last := u.last[entry]; last != nil {
			changes = append(changes, u.archive.Put(entry, usage{entry, last}))
		} else {
			changes = append(changes, u.archive.Delete(entry))
		}
	}
	if clear(u.unsaved); u.timer != nil {
		u.timer.Stop()
		u.timer = nil
	}
	return changes
}
