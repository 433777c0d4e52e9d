package mcplet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxDefaults is the size limit of a mcplet.yaml.
const MaxDefaults = 16 << 20

// Defaults is a mcplet.yaml: a policy for each tool by name, with "*" for all others.
type Defaults struct {
	Tools map[string]Policy `yaml:"tools"`
}

// ParseDefaults reads a mcplet.yaml. An unknown key or value is an error, since a
// slip that was passed over could leave a tool looser than its owner meant.
func ParseDefaults(text string) (Defaults, error) {
	if len(text) > MaxDefaults {
		return Defaults{}, fmt.Errorf("mcplet.yaml is larger than %d MiB", MaxDefaults>>20)
	}
	var defaults Defaults
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&defaults); err != nil && !errors.Is(err, io.EOF) {
		return Defaults{}, fmt.Errorf("mcplet.yaml: %s%s", plainYAML.Replace(err.Error()), StrayHint(text))
	}
	var more any
	if err := decoder.Decode(&more); more != nil || err != nil && !errors.Is(err, io.EOF) {
		return Defaults{}, errors.New("mcplet.yaml: it holds more than one document; join them")
	}
	for _, name := range slices.Sorted(maps.Keys(defaults.Tools)) {
		if err := defaults.Tools[name].checkValues(); err != nil {
			return Defaults{}, fmt.Errorf("mcplet.yaml: tool %q: %w", name, err)
		}
	}
	return defaults, nil
}

// plainYAML takes Go's type names out of the decoder's errors.
var plainYAML = strings.NewReplacer(
	"yaml: unmarshal errors:\n  ", "", "yaml: ", "", "\n  ", "; ",
	"not found in type mcplet.Defaults", "is unknown; the file starts with `tools:`",
	"not found in type mcplet.Policy", "is not mcpletType, visibility, pool or auth",
	"not found in type mcplet.Auth", "is not required, enforcement or promptMessage",
	"[]mcplet.Audience", "a list such as [model, app]",
)

// StrayHint names the first thing that came along from a web page or an editor, which a YAML decoder's errors never do.
func StrayHint(text string) string {
	for i, line := range strings.Split(text, "\n") {
		switch {
		case strings.HasPrefix(line, "```"):
			return fmt.Sprintf("; take out the Markdown fence on line %d", i+1)
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			return fmt.Sprintf("; indent line %d with spaces, not tabs", i+1)
		case strings.Contains(line, "\u00A0"):
			return fmt.Sprintf("; retype the no-break space on line %d", i+1)
		}
	}
	return ""
}

// For returns the defaults for one tool, and whether there are any.
func (d Defaults) For(tool string) (Policy, bool) {
	policy, ok := d.Tools[tool]
	if !ok {
		policy, ok = d.Tools["*"]
	}
	return policy, ok
}

// YAML returns the text of the file.
func (d Defaults) YAML() (string, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(d), encoder.Close())
	return text.String(), err
}
