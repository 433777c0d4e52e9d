package textfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"

	"wicket/host/mcplet"
)

// DecodeYAML reads one YAML or JSON document into a value with JSON tags. An unknown key is an error.
func DecodeYAML(text string, into any) error {
	var root yaml.Node
	var document, more any
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&root)
	if err == nil {
		keepAsWritten(&root)
		err = root.Decode(&document)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return errors.New(strings.NewReplacer("yaml: unmarshal errors:\n  ", "", "yaml: ", "", "\n  ", "; ").Replace(err.Error()) + mcplet.StrayHint(text))
	}
	if err := decoder.Decode(&more); more != nil || err != nil && !errors.Is(err, io.EOF) {
		return errors.New("the file holds more than one document; join them")
	}
	encoded, err := json.Marshal(document, json.Deterministic(true))
	if err == nil {
		err = json.Unmarshal(encoded, into, json.RejectUnknownMembers(true))
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case ok && errors.Is(err, json.ErrUnknownName):
		return fmt.Errorf("the key %.200q is not known; check its spelling and indentation", wrong.JSONPointer)
	case ok && wrong.Err != nil:
		return fmt.Errorf("the value at %.200q is wrong: %w", wrong.JSONPointer, wrong.Err)
	case ok && wrong.JSONKind == '"':
		return fmt.Errorf("the value at %.200q cannot be text; write a number or true with no quotes, and a list as [a, b]", wrong.JSONPointer)
	case ok:
		return fmt.Errorf("the value at %.200q is of the wrong kind; if it is text, put it in quotes", wrong.JSONPointer)
	}
	return err
}

var digitsOnly = regexp.MustCompile(`^([-+]?(0\d+|\d{20,})|[-+]\d{19})$`)

// keepAsWritten makes text of what YAML would change: a date gains a time, 0123 is octal, and a long number is rounded.
func keepAsWritten(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode && (node.ShortTag() == "!!timestamp" || digitsOnly.MatchString(node.Value)) {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		keepAsWritten(child)
	}
}
