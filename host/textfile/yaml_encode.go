package textfile

import (
	"bytes"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// EncodeYAML reverses [DecodeYAML]. Keys keep the order that they have in JSON.
func EncodeYAML(value any) (string, error) {
	encoded, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return "", err
	}
	root, err := readNode(jsontext.NewDecoder(bytes.NewReader(encoded)))
	if err != nil {
		return "", err
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(root), encoder.Close())
	return text.String(), err
}

func readNode(from *jsontext.Decoder) (*yaml.Node, error) {
	token, err := from.ReadToken()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: token.String()}
	switch token.Kind() {
	case '{':
		node = &yaml.Node{Kind: yaml.MappingNode}
	case '[':
		node = &yaml.Node{Kind: yaml.SequenceNode}
	case '"':
		// The encoder's blocks lose white space at their start, and it leaves the merge key bare.
		if node.Tag = "!!str"; strings.TrimLeft(node.Value, " \t\n") != node.Value || node.Value == "<<" {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node, nil
	default:
		return node, nil
	}
	for from.PeekKind() != '}' && from.PeekKind() != ']' {
		child, err := readNode(from)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	_, err = from.ReadToken()
	return node, err
}
