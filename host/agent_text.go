package host

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"wicket/host/agent"
)

// An agent goes to its editor and back as JSON text, since a page would round the big integers in its steps and schemas.

// ShowAgent returns an agent's definition.
func (o Owner) ShowAgent(in Named) (File, error) {
	agents := o.Dashboard().Agents
	i := slices.IndexFunc(agents, func(d agent.Definition) bool { return d.Name == in.Name })
	if i < 0 {
		return File{}, fmt.Errorf("there is no agent %.64q", in.Name)
	}
	text, err := json.Marshal(agents[i])
	return File{Text: string(text)}, err
}

// SaveAgent is SetFleet for one such definition.
func (o Owner) SaveAgent(in File) error {
	var d agent.Definition
	if err := json.Unmarshal([]byte(in.Text), &d); err != nil {
		return fmt.Errorf("the agent cannot be read: %w", err)
	}
	return o.SetFleet(Fleet{Agents: []agent.Definition{d}})
}
