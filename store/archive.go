package store

import "database/sql"

// An Archive holds items of one kind that can be too many for memory, such as used request ids.
// Each is encrypted and bound to its row. The first read after unlocking checks all of the kind, and
// so does every [Archive.All]. If one was edited, added, deleted or put back, they fail.
type Archive[T any] struct {
	vault *Vault
	kind  string
	shelf []byte
}

// NewArchive returns the archive of one kind. The kind and T's JSON form are part of the stored format.
func NewArchive[T any](v *Vault, kind string) Archive[T] {
	return Archive[T]{v, kind, v.itemID("archive", kind)}
}

func (a Archive[T]) place(id []byte) []byte {
	return []byte(rowName("archive", string(a.shelf)+string(id)))
}

// Put returns the change that stores value under name. One that is replaced keeps its place in the order.
func (a Archive[T]) Put(name string, value T) Change {
	id := a.vault.itemID(a.kind, name)
	encoded, err := encode(a.kind, name, value)
	return Change{
		query: "INSERT INTO archive (shelf, id, sealed) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET sealed = excluded.sealed",
		args:  []any{a.shelf, id, a.vault.sealer.seal(encoded, a.place(id))}, err: err, shelf: a.shelf, id: id,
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
func (a Archive[T]) All() ([]T, error) { return a.read(true, "ORDER BY seq") }

// Latest returns the newest values, newest first.
func (a Archive[T]) Latest(count int) ([]T, error) { return a.some("ORDER BY seq DESC LIMIT ?", count) }

func (a Archive[T]) some(clause string, args ...any) ([]T, error) {
	if err := a.vault.checkShelf(a.shelf, false); err != nil {
		return nil, err
	}
	return a.read(false, clause, args...)
}

// read returns the values that a clause selects. If that is the whole shelf, it checks them against its sum.
func (a Archive[T]) read(whole bool, clause string, args ...any) (values []T, err error) {
	a.vault.db.mu.Lock()
	defer a.vault.db.mu.Unlock()
	if a.vault.closed {
		return nil, errClosed
	}
	var found sum
	err = a.vault.db.each("SELECT seq, id, sealed FROM archive WHERE shelf = ? "+clause, append([]any{a.shelf}, args...), func(rows *sql.Rows) error {
		var seq int64
		var id, sealed sql.RawBytes
		if err := rows.Scan(&seq, &id, &sealed); err != nil {
			return err
		}
		var value T
		plain, err := a.vault.sealer.open(sealed, a.place(id))
		if err != nil || decode(plain, &value) != nil {
			return tampered("an archived item is unreadable")
		}
		found.flip(a.vault.rowMAC(seq, a.shelf, id, sealed))
		values = append(values, value)
		return nil
	})
	if err == nil && whole && found != a.vault.sumOf(a.shelf) {
		return nil, errShelf()
	}
	return values, err
}
