package store

// The part of a migration that needs the vault key is done on unlocking. How far that has got is an
// item, which the head covers, so no edit to the file can have it done again.
const (
	formatItem = "format"
	summed     = 2 // the first format whose archive has sums
)

// upgrade gives an older archive its sums, taking its rows as they stand. One that is unreadable is left out,
// so that it shows as damage. The vault is not shared yet.
func (v *Vault) upgrade() error {
	formats, err := Load[int64](v, formatItem)
	if err != nil {
		return err
	}
	if format, _ := formats.Get(formatItem); format >= summed {
		return nil
	}
	shelves, err := v.shelves()
	if err != nil {
		return err
	}
	changes := []Change{formats.Put(formatItem, summed)}
	for _, shelf := range shelves {
		v.db.mu.Lock()
		s, _, err := v.sift(shelf)
		v.db.mu.Unlock()
		if err != nil {
			return err
		}
		changes = append(changes, v.putSum(shelf, s))
	}
	return v.Commit(nil, changes...)
}
