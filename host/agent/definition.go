package agent

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/schema"
	"wicket/store"
)

// A Definition is an agent as the owner wrote it.
type Definition struct {
	Name      string   `json:"name"`
	Prompt    string   `json:"prompt"`
	Model     string   `json:"model"`
	Pools     []string `json:"pools"`     // stored with its client, which is what the gate reads
	Delegates []string `json:"delegates"` // the agents that it may give tasks to
	Card      Card     `json:"card,omitzero"`
	Steps     []Step   `json:"steps"`
	MaxSteps  int      `json:"max_steps"` // replies of the model's
	MaxTime   Duration `json:"max_time"`  // at work, which waiting for the owner or for another agent is not
	MaxWait   Duration `json:"max_wait"`  // from its start to its end
}

// A Card is what an agent tells others of itself (§18.2). The pools that it requests give it nothing.
type Card struct {
	AgentID        string         `json:"agentId,omitzero"`
	DisplayName    string         `json:"displayName,omitzero"`
	Description    string         `json:"description,omitzero"`
	RequestedPools []string       `json:"requestedPools,omitempty"`
	InputSchema    jsontext.Value `json:"inputSchema,omitzero"`
	OutputSchema   jsontext.Value `json:"outputSchema,omitzero"`
	Version        string         `json:"version,omitzero"`
}

// A Duration is written as 90s, 10m or 23h.
type Duration time.Duration

// MarshalText leaves out the parts that are zero.
func (d Duration) MarshalText() ([]byte, error) {
	return []byte(strings.Replace(strings.Replace(time.Duration(d).String(), "m0s", "m", 1), "h0m", "h", 1)), nil
}

// UnmarshalText reverses MarshalText.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if *d = Duration(parsed); err != nil {
		return fmt.Errorf("%.40q is not a time such as 90s, 10m or 23h", text)
	}
	return nil
}

func (d Duration) String() string {
	text, _ := d.MarshalText()
	return string(text)
}

// defaultWait is under a day, so that a daily run that nobody confirmed has ended before the next is due.
const (
	defaultWait = Duration(23 * time.Hour)
	longest     = Duration(30 * 24 * time.Hour)
)

func (d Duration) check(key string) error {
	if d < Duration(time.Second) || d > longest {
		return fmt.Errorf("%s is from 1s to %v", key, longest)
	}
	return nil
}

// maxPrompt is the size limit of a prompt, and of a task.
const maxPrompt = 256 << 10

func checkPrompt(prompt string) error {
	if strings.TrimSpace(prompt) == "" || len(prompt) > maxPrompt {
		return fmt.Errorf("it needs a prompt, of at most %d KiB", maxPrompt>>10)
	}
	return nil
}

// Complete checks what needs no other policy, and fills in what was left out.
func (d Definition) Complete() (Definition, error) {
	d.MaxSteps, d.MaxTime, d.MaxWait = cmp.Or(d.MaxSteps, 16), cmp.Or(d.MaxTime, Duration(10*time.Minute)), cmp.Or(d.MaxWait, defaultWait)
	if d.Card.AgentID = cmp.Or(d.Card.AgentID, d.Name); d.Card.AgentID != d.Name {
		return d, errors.New("its card's agentId is its name; leave that out")
	}
	if d.MaxSteps < 1 || d.MaxSteps > 100 {
		return d, errors.New("max_steps is from 1 to 100")
	}
	for key, text := range map[string]jsontext.Value{"inputSchema": d.Card.InputSchema, "outputSchema": d.Card.OutputSchema} {
		if text == nil {
			continue
		}
		if _, err := schema.Compile(text); err != nil || text.Kind() != '{' {
			return d, fmt.Errorf("its card's %s is invalid: %w", key, cmp.Or(err, errors.New("it is not an object")))
		}
	}
	for _, step := range d.Steps {
		if err := step.check(); err != nil {
			return d, err
		}
	}
	return d, cmp.Or(store.CheckName("an agent", d.Name), checkPrompt(d.Prompt), d.MaxTime.check("max_time"), d.MaxWait.check("max_wait"))
}

// conforms checks a value against one of a card's schemas, if it has that.
func conforms(against, value jsontext.Value) error {
	if against == nil {
		return nil
	}
	compiled, err := schema.Compile(against)
	if err != nil {
		return err
	}
	return compiled.Check(value)
}
