package clientfile

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// A syntax says where the parts of a file are written, and writes new ones.
type syntax interface {
	// slots returns the wanted members of a table, in the order that they are written.
	slots(at []string, wanted func(name string) bool) []slot
	member(name string, value any) string
	literal(value any) string
	// add adds a table of members to the top-level table key, which may not be there yet.
	add(key, name string, members []string) splice
}

// A slot is where one member of a table is written.
type slot struct {
	span
	cuts      []span // what goes if the member does
	separator string // from it to a new member after it

	// Only in TOML:
	header     bool   // it is a [table] of its own
	prefix     string // the dotted names that a member written here starts with
	sectionEnd int    // where a [table] can follow
}

type splice struct {
	span
	text string
}

// A Launch is a command for a client to run.
type Launch struct {
	Command string
	Args    []string
	Env     map[string]string
}

// An Edit collects changes to a file, one at most for each entry.
type Edit struct {
	file    *File
	splices []splice
}

// Edit starts an edit. The file itself never changes.
func (f *File) Edit() *Edit { return &Edit{file: f} }

// Point makes an entry run launch, and returns the members that this replaces, as they were written.
func (e *Edit) Point(entry Entry, launch Launch) (original []string) {
	slots := e.file.syntax.slots(entry.At, isLaunchKey)
	prefix := slots[max(0, slices.IndexFunc(slots, func(s slot) bool { return !s.header }))].prefix
	members := e.members(launch, entry.typed, entry.nested)
	for i := range members {
		members[i] = prefix + members[i]
	}
	for _, slot := range slots {
		original = append(original, e.file.text[slot.start:slot.end])
	}
	e.Restore(entry, members)
	return original
}

func (e *Edit) members(launch Launch, typed, nested bool) (members []string) {
	member := e.file.syntax.member
	if typed {
		members = append(members, member("type", "stdio"))
	}
	if nested {
		return append(members, member("command", map[string]any{"path": launch.Command, "args": launch.Args, "env": launch.Env}))
	}
	return append(members, member("command", launch.Command), member("args", launch.Args), member("env", launch.Env))
}

// Restore puts back what Point returned. Each member takes the place of one that is there,
// so that the comments between them stay where they are.
func (e *Edit) Restore(entry Entry, members []string) {
	var plain []string
	tables := []string{""}
	for _, member := range members {
		if strings.HasPrefix(member, "[") {
			tables = append(tables, member)
		} else {
			plain = append(plain, member)
		}
	}
	last, sectionEnd := -1, 0
	var separator string
	for _, slot := range e.file.syntax.slots(entry.At, isLaunchKey) {
		if slot.header || len(plain) == 0 {
			e.cut(slot)
			continue
		}
		last, separator, sectionEnd = len(e.splices), slot.separator, slot.sectionEnd
		e.splices, plain = append(e.splices, splice{slot.span, plain[0]}), plain[1:]
	}
	if last < 0 {
		return
	}
	for _, member := range plain {
		e.splices[last].text += separator + member
	}
	if len(tables) > 1 {
		e.splices = append(e.splices, splice{span{sectionEnd, sectionEnd}, strings.Join(tables, strings.Repeat(lineEnding(e.file.text), 2))})
	}
}

func (e *Edit) cut(slot slot) {
	for _, cut := range slot.cuts {
		e.splices = append(e.splices, splice{span: cut})
	}
}

// Add adds an entry, and returns the keys that lead to it.
func (e *Edit) Add(name string, launch Launch) (at []string) {
	app := e.file.App
	e.splices = append(e.splices, e.file.syntax.add(app.key, name, e.members(launch, app.typed, false)))
	return []string{app.key, name}
}

// Remove removes an entry.
func (e *Edit) Remove(entry Entry) {
	for _, slot := range e.file.syntax.slots(entry.At[:len(entry.At)-1], func(name string) bool { return name == entry.Name }) {
		e.cut(slot)
	}
}

// Set changes one text of an entry, if the entry has it and it says something else.
func (e *Edit) Set(entry Entry, field Field, text string) {
	at, ok := entry.fields[field]
	if !ok && field == Headers.Of("Authorization") {
		at, ok = entry.fields[bareToken]
		text = strings.TrimPrefix(text, "Bearer ")
	}
	if ok && at.text != text && (field != URL || unescaped(at.text) != unescaped(text)) {
		e.splices = append(e.splices, splice{at.value, e.file.syntax.literal(text)})
	}
}

func unescaped(address string) string {
	if text, err := url.PathUnescape(address); err == nil {
		return text
	}
	return address
}

// Apply returns the file as edited. It parses the result, so that an edit can never break a config.
func (e *Edit) Apply() (*File, error) {
	if len(e.splices) == 0 {
		return e.file, nil
	}
	slices.SortStableFunc(e.splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var text strings.Builder
	text.Grow(len(e.file.text))
	done := 0
	for _, s := range e.splices {
		text.WriteString(e.file.text[done:max(done, s.start)])
		text.WriteString(s.text)
		done = max(done, s.end)
	}
	text.WriteString(e.file.text[done:])
	if text.String() == e.file.text {
		return e.file, nil
	}
	edited, err := parse(e.file.Location, text.String())
	if err != nil {
		return nil, fmt.Errorf("%s is laid out in a way that Wicket cannot edit, and is unchanged; edit it by hand", e.file.Path)
	}
	edited.info = e.file.info
	return edited, nil
}

// Entry returns the entry that some keys lead to.
func (f *File) Entry(at []string) (Entry, bool) {
	i := slices.IndexFunc(f.Entries, func(e Entry) bool { return slices.Equal(e.At, at) })
	if i < 0 {
		return Entry{}, false
	}
	return f.Entries[i], true
}

// Save writes the file in one step, as UTF-8 with no byte order mark. It keeps the mode, and writes through a link.
func (f *File) Save() error {
	if !f.unchanged() {
		return fmt.Errorf("%s has just changed; quit %s, and try again", f.Path, f.App.Title)
	}
	target, err := filepath.EvalSymlinks(f.Path)
	if _, missing := os.Lstat(f.Path); missing != nil {
		target, err = f.Path, os.MkdirAll(filepath.Dir(f.Path), 0o700)
	}
	if err == nil {
		err = atomic.WriteFile(target, strings.NewReader(f.text))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.Path, err)
	}
	return nil
}
