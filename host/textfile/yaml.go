package textfile

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"
)

// DecodeYAML reads one YAML or JSON document into a value with JSON tags. An unknown key is an error.
func DecodeYAML(text string, into any) error {
	var document, more any
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return errors.New(strings.NewReplacer("yaml: unmarshal errors:\n  ", "", "yaml: ", "", "\n  ", "; ").Replace(err.Error()))
	}
	if err := decoder.Decode(&more); more != nil || err != nil && !errors.Is(err, io.EOF) {
		return errors.New("the file holds more than one document; join them")
	}
	encoded, err := json.Marshal(document)
	if err == nil {
		err = json.Unmarshal(encoded, into, json.RejectUnknownMembers(true))
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case ok && errors.Is(err, json.ErrUnknownName):
		return fmt.Errorf("the key %.200q is not known; check its spelling and indentation", wrong.JSONPointer)
	case ok && wrong.Err != nil:
		return fmt.Errorf("the value at %.200q is wrong: %w", wrong.JSONPointer, wrong.Err)
	case ok:
		return fmt.Errorf("the value at %.200q is of the wrong kind; if it is text, put it in quotes", wrong.JSONPointer)
	}
	return err
}
