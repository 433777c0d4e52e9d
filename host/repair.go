package host

import (
	"fmt"
	"slices"
	"strings"

	"wicket/host/confirm"
	"wicket/store"
)

// shelves names all that the archive should hold.
func (s *spell) shelves() []store.Shelf {
	return slices.Concat(s.chats.Shelves(), s.fleet.Shelves(), []store.Shelf{s.forms.Shelf(), s.entries.Shelf()})
}

// Repair keeps what can still be read of each damaged part of the archive, and returns their names.
// It touches no entry, policy or record.
func (o Owner) Repair(struct{}) ([]string, error) {
	damage, err := o.vault.Damaged(o.shelves()...)
	if err != nil {
		return nil, err
	}
	summary := titled("Repair the archive", "Damaged", strings.Join(damage.Names(), "\n"))
	summary.Notes = []string{"What cannot be read is deleted, and the rest is trusted as it stands. A form or a task whose id is lost can be sent again."}
	proved, err := o.proveFor(summary, confirm.AnyFactor)
	if err != nil || damage == nil {
		return []string{}, err
	}
	// The record goes first, so that no crash can hide that there was damage.
	if err := o.apply(func() (change, error) { return change{name: "repair", summary: summary, proved: proved}, nil }); err != nil {
		return nil, err
	}
	defer o.host.events.send(Runs)
	defer o.host.events.send(Chats)
	var mends []store.Change
	for _, shelf := range damage {
		mends = append(mends, shelf.Mend())
	}
	if err = o.chats.Mend(damage); err == nil {
		err = o.vault.Commit(nil, mends...)
	}
	if err != nil {
		return nil, fmt.Errorf("the repair stopped short: %w", err)
	}
	return damage.Names(), nil
}
