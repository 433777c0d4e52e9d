package store

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// A Shelf is the rows of one [Archive]. The file does not show whose they are, so only the archive can name it.
type Shelf struct {
	Name string // for the owner
	id   string
}

// Is reports whether they are the same rows, whatever they are called.
func (s Shelf) Is(other Shelf) bool { return s.id == other.id }

// Damage is the shelves that do not match their sums. As an error, it is an [ErrTampered].
type Damage []Shelf

func (d Damage) Error() string {
	return fmt.Sprintf("%v: a row of %s is not as Wicket left it; run `wicket repair` to keep what can still be read, or restore a backup",
		ErrTampered, strings.Join(d.Names(), ", and of "))
}

func (Damage) Unwrap() error { return ErrTampered }

// Names returns those of the shelves.
func (d Damage) Names() []string {
	names := make([]string, len(d))
	for i, shelf := range d {
		names[i] = shelf.Name
	}
	return names
}

// Damaged checks every shelf, and gives a damaged one the name that it has among the known.
func (v *Vault) Damaged(known ...Shelf) (all Damage, _ error) {
	names := map[string]string{}
	for _, shelf := range known {
		names[shelf.id] = shelf.Name
	}
	ids, err := v.shelves()
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		err := v.checkShelf(Shelf{cmp.Or(names[string(id)], "an unknown part of the archive"), string(id)}, true)
		if damage, ok := errors.AsType[Damage](err); ok {
			all = append(all, damage...)
		} else if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Mend returns the change that deletes a shelf's unreadable rows, and takes the rest as they stand.
// That vouches for a row that was deleted or put back, so it is the owner's to decide.
func (s Shelf) Mend() Change { return Change{shelf: []byte(s.id), mends: true} }

// sift returns the sum of a shelf's readable rows, and the places of the others. The caller holds db.mu.
func (v *Vault) sift(shelf []byte) (s sum, unreadable []int64, err error) {
	err = v.eachRow(shelf, "", nil, func(seq int64, id, sealed []byte) error {
		if _, err := v.sealer.open(sealed, archivePlace(shelf, id)); err == nil {
			s.flip(v.rowMAC(seq, shelf, id, sealed))
		} else {
			unreadable = append(unreadable, seq)
		}
		return nil
	})
	return s, unreadable, err
}

// mend is called in a transaction.
func (v *Vault) mend(shelf []byte) (sum, error) {
	s, unreadable, err := v.sift(shelf)
	for i := 0; err == nil && i < len(unreadable); i++ {
		err = v.db.exec("DELETE FROM archive WHERE seq = ?", unreadable[i])
	}
	return s, err
}
