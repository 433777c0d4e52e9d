package agent

import (
	"slices"
	"strings"
	"time"
)

// indexed is the text of a chat, in lower case, as it was at some time.
type indexed struct {
	at   time.Time
	text string
}

// List returns the chats that hold every word of a query, latest first.
func (cs *Chats) List(query string) (found []Heading, err error) {
	headings, err := cs.headings.All()
	words := strings.Fields(strings.ToLower(query))
	if len(words) == 0 { // a search tends to follow a list, and the first has every chat to read
		cs.indexing.Do(func() { go cs.List(ChatName) }) //nolint:errcheck // a real search reports it
	}
	for i := 0; err == nil && i < len(headings); i++ {
		var text string
		if len(words) > 0 {
			text, err = cs.textOf(headings[i])
		}
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			found = append(found, headings[i])
		}
	}
	slices.SortFunc(found, func(a, b Heading) int { return b.Updated.Compare(a.Updated) })
	return found, err
}

func (cs *Chats) textOf(heading Heading) (string, error) {
	cs.mu.Lock()
	known := cs.words[heading.ID]
	cs.mu.Unlock()
	if known.at.Equal(heading.Updated) {
		return known.text, nil
	}
	messages, err := cs.messagesOf(heading).All()
	if err != nil {
		return "", err
	}
	parts := []string{heading.Title}
	for _, m := range messages {
		parts = append(parts, m.Text)
		for _, call := range m.Calls {
			parts = append(parts, call.Name, call.Arguments)
		}
	}
	known = indexed{heading.Updated, strings.ToLower(strings.Join(parts, "\n"))}
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.words[heading.ID] = known
	return known.text, nil
}
