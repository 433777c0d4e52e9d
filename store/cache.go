package store

import "bytes"

// Cache returns what [DB.SetCache] stored. Anyone who can write the file may have changed it.
func (db *DB) Cache() (map[string][]byte, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.pairs("SELECT name, value FROM cache WHERE name != '" + tallyRow + "'")
}

// SetCache replaces the cache, which is stored in the clear.
func (db *DB) SetCache(values map[string][]byte) error {
	old, err := db.Cache()
	if err != nil {
		return err
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.transact(false, func() error {
		for name := range old {
			if values[name] != nil {
				continue
			}
			if err := db.exec("DELETE FROM cache WHERE name = ?", name); err != nil {
				return err
			}
		}
		for name, value := range values {
			if bytes.Equal(old[name], value) {
				continue
			}
			if err := db.exec("REPLACE INTO cache VALUES (?, ?)", name, value); err != nil {
				return err
			}
		}
		return nil
	})
}
