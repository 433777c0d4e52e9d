package gate

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/entries"
	"wicket/host/process"
	"wicket/host/redact"
)

// A Command is what `wicket run` starts.
type Command struct {
	Program   string            `json:"program"`
	Arguments []string          `json:"arguments"`
	Folder    string            `json:"folder"`
	Secrets   map[string]string `json:"secrets"` // variable to ENTRY or ENTRY:FIELD
}

// JSON returns the command as it is shown, signed and recorded.
func (c Command) JSON() jsontext.Value {
	text, _ := json.Marshal(c, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // strings alone cannot fail
	return text
}

// Given is what a command gets from the vault, and what to redact from its output.
type Given struct {
	Env     map[string]string `json:"env"`
	Secrets []redact.Secret   `json:"secrets"`
}

// Open takes the command's secrets from the vault.
func (c Command) Open(vault *entries.Entries) (Given, error) {
	given := Given{Env: map[string]string{}}
	if len(c.Secrets) == 0 {
		return given, errors.New("the command is given no secret; name one with --secret VARIABLE=ENTRY")
	}
	for _, variable := range slices.Sorted(maps.Keys(c.Secrets)) {
		if !process.IsVariable(variable) {
			return given, fmt.Errorf("%.40q cannot name a variable", variable)
		}
		value, err := vault.Resolve(c.Secrets[variable])
		if err != nil {
			return given, err
		}
		given.Env[variable] = value
	}
	for _, name := range c.Entries() {
		entry, _ := vault.Get(name)
		given.Secrets = append(given.Secrets, entry.Secrets()...)
	}
	return given, nil
}

// Entries returns the names of the entries that the command is given.
func (c Command) Entries() []string { return entries.Named(slices.Collect(maps.Values(c.Secrets))) }

// RunBy names a caller's commands among the users of an entry.
func RunBy(caller string) string { return "wicket run (" + caller + ")" }

// resolved returns the command with its real folder, and its program's full path by the owner's login PATH.
func (c Command) resolved() (_ Command, err error) {
	if !filepath.IsAbs(c.Folder) || strings.ContainsRune(strings.Join(c.Arguments, ""), 0) {
		return c, errors.New("a command needs the full path of its folder, and arguments with no NUL")
	}
	if c.Folder, err = filepath.EvalSymlinks(c.Folder); err == nil {
		c.Program, err = process.Find(process.Spec{Command: c.Program, Dir: c.Folder})
	}
	return c, err
}
