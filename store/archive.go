package store

// An Archive holds items of one kind that can be too many for memory, such as used request ids.
// Each is encrypted and bound to its row. The first read after unlocking checks all of the kind, and
// so does every [Archive.All]. If one was edited, added, deleted or put back, they fail.
type Archive[T any] struct {
	vault *Vault
	kind  string
	shelf []byte
	name  string // in errors
}

// NewArchive returns the archive of one kind. The kind and T's JSON form are part of the stored format.
func NewArchive[T any](v *Vault, kind string) Archive[T] {
	return Archive[T]{v, kind, v.itemID("archive", kind), kind}
}

// Called returns the archive with the name by which the owner hears of damage to it.
func (a Archive[T]) Called(name string) Archive[T] {
	a.name = name
	return a
}

// Shelf returns where the archive is kept.
func (a Archive[T]) Shelf() Shelf { return Shelf{a.name, string(a.shelf)} }

func archivePlace(shelf, id []byte) []byte {
	return []byte(rowName("archive", string(shelf)+string(id)))
}

// Put returns the change that stores value under name. One that is replaced keeps its place in the order.
func (a Archive[T]) Put(name string, value T) Change {
	id := a.vault.itemID(a.kind, name)
	encoded, err := encode(a.kind, name, value)
	return Change{
		query: "INSERT INTO archive (shelf, id, sealed) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET sealed = excluded.sealed",
		args:  []any{a.shelf, id, a.vault.sealer.seal(encoded, archivePlace(a.shelf, id))}, err: err, shelf: a.shelf, id: id,
	}
}

// Delete returns the change that removes name.
func (a Archive[T]) Delete(name string) Change {
	id := a.vault.itemID(a.kind, name)
	return Change{query: "DELETE FROM archive WHERE shelf = ? AND id = ?", args: []any{a.shelf, id}, erases: true, shelf: a.shelf, id: id}
}

// Clear returns the change that removes every item.
func (a Archive[T]) Clear() Change {
	return Change{query: "DELETE FROM archive WHERE shelf = ?", args: []any{a.shelf}, erases: true, shelf: a.shelf}
}

// Get returns the value with the given name.
func (a Archive[T]) Get(name string) (value T, found bool, err error) {
	values, err := a.some("AND id = ?", a.vault.itemID(a.kind, name))
	if len(values) == 0 {
		return value, false, err
	}
	return values[0], true, err
}

// All returns every value, oldest first.
func (a Archive[T]) All() ([]T, error) { return a.read(checkSum, "ORDER BY seq") }

// Salvage is All for an archive that may be damaged. It returns the values that can be read, which may be out of date.
func (a Archive[T]) Salvage() ([]T, error) { return a.read(checkNothing, "ORDER BY seq") }

// Latest returns the newest values, newest first.
func (a Archive[T]) Latest(count int) ([]T, error) { return a.some("ORDER BY seq DESC LIMIT ?", count) }

func (a Archive[T]) some(clause string, args ...any) ([]T, error) {
	if err := a.vault.checkShelf(a.Shelf(), false); err != nil {
		return nil, err
	}
	return a.read(checkRows, clause, args...)
}

// A rigour is how much damage makes a read fail.
type rigour int

const (
	checkNothing rigour = iota
	checkRows           // that each can be read
	checkSum            // and that they are the whole shelf
)

// read returns the values that a clause selects.
func (a Archive[T]) read(check rigour, clause string, args ...any) (values []T, err error) {
	a.vault.db.mu.Lock()
	defer a.vault.db.mu.Unlock()
	if a.vault.closed {
		return nil, errClosed
	}
	var found sum
	err = a.vault.eachRow(a.shelf, clause, args, func(seq int64, id, sealed []byte) error {
		var value T
		plain, err := a.vault.sealer.open(sealed, archivePlace(a.shelf, id))
		if err == nil && decode(plain, &value) == nil {
			found.flip(a.vault.rowMAC(seq, a.shelf, id, sealed))
			values = append(values, value)
		} else if check != checkNothing {
			return Damage{a.Shelf()}
		}
		return nil
	})
	if err == nil && check == checkSum && found != a.vault.sumOf(a.shelf) {
		return nil, Damage{a.Shelf()}
	}
	return values, err
}
