package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wicket/host/agent"
	"wicket/host/confirm"
	"wicket/host/views"
)

func (s *spell) newChats() *agent.Chats {
	return agent.NewChats(s.life, s.vault, agent.ChatOptions{
		Gate: s.gate, Reach: s.reachModel, Tools: s.derivedTool, Aside: s.viewContext,
		MaxSteps: func() int { return s.chatSettings().MaxSteps },
		Display:  func(tools, suggested string) string { return views.Mode(tools, suggested, s.chatSettings().Display) },
		Changed:  func() { s.host.events.send(Chats) },
	})
}

// ChatSettings are the host's configuration of chats and views.
type ChatSettings struct {
	MaxSteps int      `json:"max_steps"` // in one turn
	Display  string   `json:"display"`   // for a tool that names no mode; empty for none
	Derived  []string `json:"derived"`   // the aliases of the tools that may be given derived results
}

func (s *spell) chatSettings() ChatSettings {
	if settings, stored := s.chatting.Get(settingsItem); stored {
		return settings
	}
	return ChatSettings{MaxSteps: 16, Display: "inline"}
}

// ChatSettings returns them.
func (o Owner) ChatSettings() ChatSettings { return o.chatSettings() }

// SetChatSettings replaces them. Only allowing derived results for another tool needs a factor.
func (o Owner) SetChatSettings(in ChatSettings) error {
	if in.MaxSteps < 1 || in.MaxSteps > 100 || in.Display != "" && !slices.Contains(views.Modes, in.Display) {
		return fmt.Errorf("a turn has 1 to 100 steps, and a view is shown in one of %v", views.Modes)
	}
	return o.apply(func() (change, error) {
		c := change{name: "chat settings", writes: one(o.chatting.Put(settingsItem, in))}
		c.summary = titled("Change the settings of chat", "Steps in a turn", fmt.Sprint(in.MaxSteps), "Views are shown", in.Display,
			"A model may make up results for", strings.Join(in.Derived, "\n"))
		for _, alias := range in.Derived {
			if slices.Contains(o.chatSettings().Derived, alias) {
				continue
			}
			if err := views.Derivable(o.catalog.Route("", alias)); err != nil {
				return c, fmt.Errorf("%.80q cannot take derived results: %w", alias, err)
			}
			c.factors = confirm.AnyFactor
		}
		return c, nil
	})
}

// A Query is words to search for.
type Query struct {
	Query string `json:"query"`
}

// ListChats lists the chats that match, latest first.
func (o Owner) ListChats(in Query) ([]agent.Heading, error) { return o.chats.List(in.Query) }

// A ChatPlace names a chat, and the first message that is wanted of it.
type ChatPlace struct {
	ID   string `json:"id"`
	From int    `json:"from"`
}

// ShowChat returns a chat as it stands.
func (o Owner) ShowChat(in ChatPlace) (agent.Page, error) {
	c, err := o.chats.Open(in.ID)
	if err != nil {
		return agent.Page{}, err
	}
	return c.Page(in.From), nil
}

// A ChatMessage is a message for a chat or, with no id, for a new one with that model and mode.
type ChatMessage struct {
	agent.Heading
	Text string `json:"text"`
}

// SendChat starts a turn, which goes on in the background.
func (o Owner) SendChat(in ChatMessage) (Identified, error) {
	c, err := o.chats.Open(in.ID)
	if in.ID == "" {
		models := o.models.All()
		if len(models) == 0 {
			return Identified{}, errors.New("there is no model yet; add one in Chat, or with `wicket model add`")
		}
		in.Model = cmp.Or(in.Model, models[0].Name)
		if err = o.checkHeading(in.Heading); err == nil {
			c, err = o.chats.New(in.Model, in.Mode)
		}
	}
	if err != nil {
		return Identified{}, err
	}
	return Identified{c.Page(0).ID}, c.Send(in.Text)
}

func (o Owner) checkHeading(h agent.Heading) (err error) {
	if h.Model != "" {
		_, err = find(o.models, "model", h.Model)
	}
	if h.Mode != "" && h.Mode != agent.Normal && h.Mode != agent.ToolOnly || len(h.Title) > 400 {
		return fmt.Errorf("a chat has a short title, and its mode is %s or %s", agent.Normal, agent.ToolOnly)
	}
	return err
}

func (o Owner) onChat(id string, do func(*agent.Chat) error) error {
	c, err := o.chats.Open(id)
	if err != nil {
		return err
	}
	return do(c)
}

// SetChat changes a chat's title, model or mode.
func (o Owner) SetChat(in agent.Heading) error {
	if err := o.checkHeading(in); err != nil {
		return err
	}
	return o.onChat(in.ID, func(c *agent.Chat) error { return c.Set(in) })
}

// RetryChat asks the model again.
func (o Owner) RetryChat(in Identified) error { return o.onChat(in.ID, (*agent.Chat).Retry) }

// StopChat ends a chat's turn.
func (o Owner) StopChat(in Identified) error {
	return o.onChat(in.ID, func(c *agent.Chat) error { c.Stop(); return nil })
}

// DeleteChat destroys a chat. The records of its calls stay.
func (o Owner) DeleteChat(in Identified) error { return o.chats.Delete(in.ID) }
