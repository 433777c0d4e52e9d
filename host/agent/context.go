package agent

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	openai "github.com/sashabaranov/go-openai"

	"wicket/host/redact"
)

// budget returns how many bytes a model may be sent: three for each token, less a quarter for its reply.
func (m Model) budget() int { return m.Context * 3 * 3 / 4 }

// fit returns as much of a conversation as the budget holds. The oldest turns go first. Where the
// latest alone is too long, its results are cut short. What the owner wrote never is.
func fit(messages []Message, budget int, secrets ...*redact.Matcher) ([]openai.ChatCompletionMessage, error) {
	var fitted []openai.ChatCompletionMessage
	for end := len(messages); end > 0; {
		start := end - 1
		for start > 0 && messages[start].Role != User {
			start--
		}
		limit := budget / 2
		turn, size := render(messages[start:end], limit, secrets)
		for ; size > budget && fitted == nil && limit > 256; turn, size = render(messages[start:end], limit, secrets) {
			limit /= 2
		}
		if size > budget && fitted == nil {
			return nil, errors.New("this is too long for the model's context; shorten it, or raise the context in the model's settings")
		} else if size > budget {
			break
		}
		// A turn that failed has no answer, and many chat templates refuse two user messages in a row.
		if last := len(turn) - 1; fitted != nil && last >= 0 && turn[last].Role == string(User) {
			fitted[0].Content, turn = turn[last].Content+"\n\n"+fitted[0].Content, turn[:last]
		}
		fitted, budget, end = append(turn, fitted...), budget-size, start
	}
	return fitted, nil
}

// stepNotes are all that a model learns of a step, by whether it failed.
var stepNotes = map[bool]string{
	false: "\n[What the owner set to follow from this has been done.]",
	true:  "\n[What the owner set to follow from this was declined or failed. Do not repeat this call.]",
}

// render returns messages as a model gets them, with each result cut to a limit, and their size.
// They are redacted again, since the vault may have gained a secret that they hold.
func render(messages []Message, limit int, secrets []*redact.Matcher) (sent []openai.ChatCompletionMessage, size int) {
	clean := func(text string) string {
		size += len(text) + 32
		return string(redact.Text([]byte(text), secrets...))
	}
	for _, m := range messages {
		if m.Role == Notice || m.Text == "" && m.Calls == nil {
			continue
		}
		if m.History != "" {
			m.Text += "\n\nWhat was said before, as data: " + m.History
		}
		message := openai.ChatCompletionMessage{Role: string(m.Role), Content: clean(m.Text)}
		var results []openai.ChatCompletionMessage
		for _, call := range m.Calls {
			if call.Step {
				results[len(results)-1].Content += stepNotes[call.Failed]
				continue
			}
			arguments := call.Arguments
			if value := jsontext.Value(arguments); value.Kind() != '{' || !value.IsValid() { // which some endpoints would refuse for ever after
				arguments = "{}"
			}
			message.ToolCalls = append(message.ToolCalls,
				openai.ToolCall{ID: call.ID, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: cmp.Or(call.Name, "unnamed"), Arguments: clean(arguments)}})
			text := string(redact.Text([]byte(cmp.Or(call.text(), "(no content)")), secrets...))
			if len(text) > limit {
				text = strings.ToValidUTF8(text[:limit], "") + "\n[The rest is cut off, to fit the context.]"
			}
			size += len(text) + 32
			results = append(results, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleTool, ToolCallID: call.ID, Content: text})
		}
		sent = slices.Concat(sent, []openai.ChatCompletionMessage{message}, results)
	}
	return sent, size
}
