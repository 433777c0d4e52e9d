package store

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// item is the plaintext of a row of the items table.
type item struct {
	Kind  string         `json:"kind"`
	Name  string         `json:"name"`
	Value jsontext.Value `json:"value"`
}

// A Table holds the vault's items of one kind, by name, in memory. Its methods may
// be called concurrently. Values are shared: replace them, never modify them.
type Table[T any] struct {
	vault *Vault
	kind  string

	mu     sync.RWMutex
	values map[string]T
}

// Load returns the table of one kind. Call it once for each kind, before sharing the vault.
// The kind and T's JSON form are part of the stored format.
func Load[T any](v *Vault, kind string) (*Table[T], error) {
	t := &Table[T]{vault: v, kind: kind, values: map[string]T{}}
	for _, it := range v.loaded[kind] {
		var value T
		if err := decode(it.Value, &value); err != nil {
			return nil, fmt.Errorf("reading %s %s: %w", kind, it.Name, err)
		}
		t.values[it.Name] = value
	}
	delete(v.loaded, kind)
	return t, nil
}

// Get returns the value with the given name.
func (t *Table[T]) Get(name string) (T, bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	value, ok := t.values[name]
	return value, ok
}

// All returns every value, in order of name.
func (t *Table[T]) All() []T {
	t.mu.RLock()
	defer t.mu.RUnlock()
	all := make([]T, 0, len(t.values))
	for _, name := range slices.Sorted(maps.Keys(t.values)) {
		all = append(all, t.values[name])
	}
	return all
}

// Put returns the change that stores value under name.
func (t *Table[T]) Put(name string, value T) Change {
	change := t.change(name, func() { t.values[name] = value })
	encoded, err := encode(t.kind, name, value)
	if err == nil {
		encoded, err = encode(t.kind, name, item{t.kind, name, encoded})
	}
	change.value, change.err = t.vault.sealer.seal(encoded, []byte(change.row)), err
	change.query, change.args = "REPLACE INTO items VALUES (?, ?)", append(change.args, change.value)
	return change
}

// Delete returns the change that removes name.
func (t *Table[T]) Delete(name string) Change {
	change := t.change(name, func() { delete(t.values, name) })
	change.query = "DELETE FROM items WHERE id = ?"
	return change
}

func (t *Table[T]) change(name string, apply func()) Change {
	id := t.vault.itemID(t.kind, name)
	return Change{row: rowName("item", string(id)), args: []any{id}, erases: true, apply: func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		apply()
	}}
}

func (v *Vault) itemID(kind, name string) []byte {
	mac := hmac.New(sha256.New, v.key.Derive("item id"))
	mac.Write(appendField(appendField(nil, kind), name))
	return mac.Sum(nil)
}

// decode refuses a member that the type lacks, which the next write would otherwise lose.
func decode(encoded []byte, value any) error {
	return json.Unmarshal(encoded, value, json.RejectUnknownMembers(true))
}

// encode reports only the kind of failure, since the encoder's own error may quote a secret.
func encode(kind, name string, value any) ([]byte, error) {
	encoded, err := json.Marshal(value, jsontext.PreserveRawStrings(true))
	if err != nil {
		return nil, fmt.Errorf("%s %q cannot be stored, as it is not valid UTF-8 text", kind, name)
	}
	return encoded, nil
}
