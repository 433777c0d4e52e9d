package agent

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/catalog"
	"wicket/host/mcplet"
	"wicket/host/wire"
)

// A Step is a call that the owner wrote into an agent. It follows each successful call of a
// prepare tool, and may be of a tool that is only for apps. The model never sees it.
type Step struct {
	After string `json:"after"` // SERVER__TOOL
	Call  string `json:"call"`  // likewise
	// In the arguments, ${result.KEY} is part of the prepare tool's result, and ${arguments.KEY} of what it was given.
	Arguments jsontext.Value `json:"arguments,omitzero"`
}

var (
	reference      = regexp.MustCompile(`\$\{([^}]*)\}`)
	validReference = regexp.MustCompile(`^(result|arguments)(\.[^.]+)*$`)
)

func (s Step) check() error {
	if s.After == "" || s.Call == "" || s.Arguments != nil && !bytes.ContainsAny(s.Arguments[:1], `{"`) {
		return errors.New("a step has `after` and `call`, which each name a tool, and an object of `arguments`")
	}
	for _, match := range reference.FindAllSubmatch(s.Arguments, -1) {
		if !validReference.Match(match[1]) {
			return fmt.Errorf("a step's %.80s is neither ${result.KEY} nor ${arguments.KEY}", match[0])
		}
	}
	return nil
}

// follow returns the calls that the agent's steps make of one that has just ended.
func (d Definition) follow(tools *catalog.Catalog, done Call) (calls []Call) {
	for _, step := range d.Steps {
		if done.Step || done.Failed || done.Type != mcplet.Prepare || step.After != catalog.Alias(done.Server, done.Tool) {
			continue
		}
		result, _ := wire.Split([]byte(done.Result), 1)
		arguments, err := step.fill(wire.Object{{Name: "result", Value: wire.Unwrap(result.Structured())}, {Name: "arguments", Value: []byte(done.Input)}})
		call := Call{ID: fmt.Sprint(done.ID, "-", len(calls)), Name: step.Call, Arguments: string(arguments), Input: string(arguments), State: Ready, Step: true}
		if route := tools.Route("", step.Call); route != nil {
			call.Server, call.Tool, call.Type = route.Server.Name, route.Name, route.Policy.Type
		}
		if err != nil {
			call.finish(refusal("Not run: %v.", err))
		}
		calls = append(calls, call)
	}
	return calls
}

// fill puts values in the place of references. A text that is one reference becomes that value, of whatever kind.
func (s Step) fill(from wire.Object) (jsontext.Value, error) {
	var filled bytes.Buffer
	encoder := jsontext.NewEncoder(&filled)
	decoder := jsontext.NewDecoder(strings.NewReader(cmp.Or(string(s.Arguments), "{}")))
	for decoder.PeekKind() != 0 {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		var value jsontext.Value
		text := reference.ReplaceAllStringFunc(token.String(), func(match string) string {
			if value = lookup(from, match[2:len(match)-1]); value == nil {
				err = fmt.Errorf("the step needs %s, which there is none of", match)
			} else if value.Kind() == '"' {
				return wire.Unquote(value)
			}
			return string(value)
		})
		switch {
		case err != nil:
		case value == nil:
			err = encoder.WriteToken(token)
		case reference.FindString(token.String()) == token.String():
			err = encoder.WriteValue(value)
		default:
			err = encoder.WriteToken(jsontext.String(text))
		}
		if err != nil {
			return nil, err
		}
	}
	return bytes.TrimSpace(filled.Bytes()), nil
}

func lookup(from wire.Object, path string) (value jsontext.Value) {
	for key := range strings.SplitSeq(path, ".") {
		value = from.Find(key).Value
		from, _ = wire.Split(value, 1)
	}
	return value
}
