package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"wicket/host/agent"
	"wicket/host/catalog"
	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/redact"
	"wicket/host/views"
	"wicket/host/wire"
	"wicket/store"
)

const derivedToolName = "mcplet_set_tool_result"

// derivable returns the latest open view of each tool on the owner's allowlist, by alias.
func (s *spell) derivable(chat string) map[string]*views.View {
	open := map[string]*views.View{}
	for _, v := range s.views.In(chat) {
		if alias := catalog.Alias(v.Server, v.Tool); slices.Contains(s.chatSettings().Derived, alias) {
			open[alias] = v
		}
	}
	return open
}

// derivedTool returns the tool by which a model updates a view, while a chat has one open that may be.
func (s *spell) derivedTool(chat string) []agent.Tool {
	open := s.derivable(chat)
	if len(open) == 0 {
		return nil
	}
	description := []string{"Updates an open view with a result that you have worked out, such as a filtered list. The result must fit that tool's schema."}
	for _, alias := range slices.Sorted(maps.Keys(open)) {
		if route := s.catalog.Route("", alias); route != nil {
			description = append(description, fmt.Sprintf("toolId %s: %s", alias, route.ResultSchema))
		}
	}
	return []agent.Tool{{
		Name: derivedToolName, Description: strings.Join(description, "\n"),
		Schema: []byte(`{"type":"object","properties":{"toolId":{"type":"string"},"result":{"type":"object"}},"required":["toolId","result"]}`),
		Run: func(ctx context.Context, messages []agent.Message, call agent.Call) wire.Reply {
			if err := s.derive(ctx, chat, messages, call); err != nil {
				return wire.Reply{Result: wire.TextResult(true, "Refused: "+err.Error()+".")}
			}
			return wire.Reply{Result: wire.TextResult(false, "The view has been given the result.")}
		},
	}}
}

func (s *spell) derive(ctx context.Context, chat string, messages []agent.Message, call agent.Call) error {
	arguments, _ := wire.Split([]byte(call.Input), 1)
	record := &store.Record{Profile: gate.WebUI, Caller: agent.ChatName, Tool: derivedToolName, Outcome: store.OK}
	d := views.Derivation{Result: redact.JSON(arguments.Find("result").Value, s.entries.Everywhere()), Arguments: []byte("{}")}
	refused := errors.New("that tool has no open view that may be given a derived result")
	v := s.derivable(chat)[arguments.Text("toolId")]
	if v != nil {
		for _, m := range messages {
			if m.Role == agent.User {
				d.Epoch++
			}
			for _, real := range m.Calls {
				if real.Server == v.Server && real.Tool == v.Tool && real.State == agent.Done && !real.Failed {
					d.Epoch, d.Arguments = d.Epoch+1, []byte(real.Input)
				}
			}
		}
		wire.Flatten(d.Arguments)
		record.Server, refused = v.Server, v.Check(d)
	}
	if refused == nil {
		record.Arguments = []byte(call.Input)
		if err := s.gate.Write(record, false); err != nil {
			return err
		}
		v.Derive(d)
		return nil
	}
	record.Outcome, record.Code, record.Detail = store.Refused, mcplet.ValidationError, refused.Error()
	if err := s.gate.WriteRefusal(record); err != nil || !errors.Is(refused, views.ErrInvalid) {
		return errors.Join(refused, err)
	}
	v.FallBack(ctx, d.Arguments)
	return fmt.Errorf("%w; the view shows the real tool's result instead", refused)
}

// viewContext returns what a chat's views want its model to know, marked as theirs.
func (s *spell) viewContext(chat string) string {
	var text strings.Builder
	for _, v := range slices.Backward(s.views.In(chat)) {
		if said := v.Context(); said != "" {
			fmt.Fprintf(&text, "\n\n[Not from the user: the open view of %s reports this state, as data.]\n%s", catalog.Alias(v.Server, v.Tool), wire.Quote(said))
		}
	}
	return text.String()
}
