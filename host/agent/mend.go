package agent

import (
	"slices"
	"strconv"
	"time"

	"wicket/store"
)

// Shelves returns where the runs that have ended are kept.
func (f *Fleet) Shelves() []store.Shelf {
	return []store.Shelf{f.finished.Shelf(), f.summaries.Shelf()}
}

// Shelves returns where the chats are kept, as far as their list can be read.
func (cs *Chats) Shelves() []store.Shelf {
	shelves := []store.Shelf{cs.headings.Shelf()}
	headings, _ := cs.headings.Salvage() // the check of the shelves reports it
	for _, heading := range headings {
		shelves = append(shelves, cs.messagesOf(heading).Shelf())
	}
	return shelves
}

// Mend stores each damaged chat anew. Messages are named by their places, so a gap would have the next overwrite one.
func (cs *Chats) Mend(damage store.Damage) error {
	headings, err := cs.headings.Salvage()
	for i := 0; err == nil && i < len(headings); i++ {
		if archive := cs.messagesOf(headings[i]); slices.ContainsFunc(damage, archive.Shelf().Is) {
			cs.drop(headings[i].ID)
			err = cs.rewrite(archive)
		}
	}
	return err
}

func (cs *Chats) rewrite(archive store.Archive[Message]) error {
	messages, err := archive.Salvage()
	if err != nil {
		return err
	}
	notice := Message{Role: Notice, Text: "This chat was damaged, and has been repaired. A message may be missing or out of date; the audit log has its calls.", Time: time.Now().UTC()}
	changes := []store.Change{archive.Clear()}
	for i, m := range append(settled(messages, "turn"), notice) {
		changes = append(changes, archive.Put(strconv.Itoa(i), m))
	}
	return cs.vault.Commit(nil, changes...)
}
