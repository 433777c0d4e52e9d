package grant

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/wire"
)

// A Constraint holds one top-level argument to a folder or to a value.
type Constraint struct {
	Argument string         `json:"argument"`
	Under    string         `json:"under,omitzero"`
	Equals   jsontext.Value `json:"equals,omitzero"`
}

func (c Constraint) String() string {
	if c.Under != "" {
		return fmt.Sprintf("%q is under %q", c.Argument, c.Under)
	}
	return fmt.Sprintf("%q equals %s", c.Argument, c.Equals)
}

const maxEquals = 4 << 10 // which the owner has to read

// normal checks a constraint, and returns it in the spelling that is compared.
func (c Constraint) normal() (_ Constraint, err error) {
	switch {
	case c.Argument == "" || len(c.Argument) > 256:
		return c, errors.New("a constraint needs the name of an argument, of up to 256 bytes")
	case (c.Under == "") == (len(c.Equals) == 0):
		return c, fmt.Errorf("give the constraint on %q either a folder or a value", c.Argument)
	case c.Under == "":
		if c.Equals, err = wire.Canonical(c.Equals); err != nil || len(c.Equals) > maxEquals {
			return c, fmt.Errorf("give %q a JSON value of up to %d KiB", c.Argument, maxEquals>>10)
		}
	case !plain(c.Under):
		return c, fmt.Errorf("%.200q cannot bound %q; give the folder's absolute path, with no .. or ~", c.Under, c.Argument)
	default:
		c.Under, c.Equals = filepath.Clean(c.Under), nil
	}
	return c, nil
}

// maxPaths bounds the work that one call can ask of the file system.
const maxPaths = 1000

// Admits reports whether a call's arguments meet all of the grant's constraints.
func (g Grant) Admits(arguments jsontext.Value) bool {
	if len(g.Constraints) == 0 {
		return true
	}
	members, err := wire.Split(arguments, 1)
	if err != nil {
		return false
	}
	var folders []string
	paths := 0
	inside := func(path string, folders ...string) bool {
		paths++
		return paths <= maxPaths && slices.ContainsFunc(folders, func(folder string) bool { return under(path, folder, g.Places[folder]) })
	}
	others := members
	for _, c := range g.Constraints {
		holds := c.equal
		if c.Under != "" {
			folders = append(folders, c.Under)
			holds = func(value jsontext.Value) bool { return value.Kind() == '"' && inside(wire.Unquote(value), c.Under) }
		}
		value := members.Find(c.Argument).Value
		if value == nil || hasTwin(members, c.Argument) || !holds(value) && !everyElement(value, holds) {
			return false
		}
		others = others.Without(c.Argument)
	}
	// Whoever grants a folder means the call to stay in it, also by an argument that they did not think of.
	return folders == nil || everyString(others.AppendTo(nil), func(text string) bool { return !pathLike(text) || inside(text, folders...) })
}

func (c Constraint) equal(value jsontext.Value) bool {
	canonical, err := wire.Canonical(value)
	return err == nil && bytes.Equal(canonical, c.Equals)
}

// hasTwin reports whether a lenient decoder could read another member in the place of the named one.
func hasTwin(members wire.Object, name string) bool {
	return slices.ContainsFunc(members, func(m wire.Member) bool { return m.Name != name && wire.Alike(m.Name, name) })
}

// everyElement is false for an empty array, which a server may take to mean everything.
func everyElement(array jsontext.Value, holds func(jsontext.Value) bool) bool {
	var elements []jsontext.Value
	return json.Unmarshal(array, &elements) == nil && len(elements) > 0 &&
		!slices.ContainsFunc(elements, func(element jsontext.Value) bool { return !holds(element) })
}

// everyString tests the keys and the strings of a value, at any depth.
func everyString(value jsontext.Value, holds func(string) bool) bool {
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(value)); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		if token.Kind() == '"' && !holds(token.String()) {
			return false
		}
	}
}

// A Suggestion is a folder that the owner might hold an argument to.
type Suggestion struct {
	Argument string `json:"argument"`
	Folder   string `json:"folder"`
}

// Suggest returns the arguments that are absolute paths, each with its parent folder.
func Suggest(arguments jsontext.Value) (suggestions []Suggestion) {
	members, _ := wire.Split(arguments, 1)
	for _, member := range members {
		if member.Value.Kind() != '"' || len(suggestions) == maxConstraints {
			continue
		}
		if path := wire.Unquote(member.Value); plain(path) {
			suggestions = append(suggestions, Suggestion{member.Name, filepath.Dir(filepath.Clean(path))})
		}
	}
	return suggestions
}
