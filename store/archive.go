package store

import "database/sql"

// An Archive holds items of one kind that can be too many for memory, such as used request ids.
// Each is encrypted and bound to its row, but the head does not cover them: one that is
// deleted or put back goes unnoticed. So nothing that authorizes belongs here.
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
		args:  []any{a.shelf, id, a.vault.sealer.seal(encoded, a.place(id))}, err: err,
	}
}

// Delete returns the change that removes name.
func (a Archive[T]) Delete(name string) Change {
	return Change{query: "DELETE FROM archive WHERE shelf = ? AND id = ?", args: []any{a.shelf, a.vault.itemID(a.kind, name)}, erases: true}
}

// Clear returns the change that removes every item.
func (a Archive[T]) Clear() Change {
	return Change{query: "DELETE FROM archive WHERE shelf = ?", args: []any{a.shelf}, erases: true}
}

// Get returns the value with the given name.
func (a Archive[T]) Get(name string) (value T, found bool, err error) {
	values, err := a.read("AND id = ?", a.vault.itemID(a.kind, name))
	if len(values) == 0 {
		return value, false, err
	}
	return values[0], true, err
}

// All returns every value, oldest first.
func (a Archive[T]) All() ([]T, error) { return a.read("ORDER BY seq") }

// Latest returns the newest values, newest first.
func (a Archive[T]) Latest(count int) ([]T, error) { return a.read("ORDER BY seq DESC LIMIT ?", count) }

func (a Archive[T]) read(clause string, args ...any) (values []T, err error) {
	a.vault.db.mu.Lock()
	defer a.vault.db.mu.Unlock()
	if a.vault.closed {
		return nil, errClosed
	}
	err = a.vault.db.each("SELECT id, sealed FROM archive WHERE shelf = ? "+clause, append([]any{a.shelf}, args...), func(rows *sql.Rows) error {
		var id, sealed sql.RawBytes
		if err := rows.Scan(&id, &sealed); err != nil {
			return err
		}
		var value T
		plain, err := a.vault.sealer.open(sealed, a.place(id))
		if err != nil || decode(plain, &value) != nil {
			return tampered("an archived item is unreadable")
		}
		values = append(values, value)
		return nil
	})
	return values, err
}
