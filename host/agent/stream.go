package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

// maxCallsAtOnce bounds the tool calls of one reply.
const maxCallsAtOnce = 32

// ask streams one reply, and shows each state of it. After an error, it returns the text so far.
func (e *Endpoint) ask(ctx context.Context, request openai.ChatCompletionRequest, show func(Message)) (Message, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := time.Duration(e.Patience) * time.Second
	silence := time.AfterFunc(patience, func() {
		cancel(fmt.Errorf("model %s said nothing for %v; try again, or give it more patience", e.Name, patience))
	})
	defer silence.Stop()
	request.Model = e.ID
	stream, err := e.client.CreateChatCompletionStream(ctx, request)
	if err != nil {
		return Message{}, e.explain(ctx, err)
	}
	defer stream.Close()
	var reply assembly
	for {
		chunk, err := stream.Recv()
		if errors.Is(err, io.EOF) && reply.finish != "" {
			return reply.message(), nil
		}
		if err == nil && len(chunk.Choices) > 0 {
			err = reply.add(chunk.Choices[0])
		}
		if err != nil {
			return Message{Role: Assistant, Text: reply.text.String()}, e.explain(ctx, err)
		}
		silence.Reset(patience)
		show(reply.message())
	}
}

// An assembly is a reply as far as it has come.
type assembly struct {
	text   strings.Builder
	calls  []*assembledCall
	finish openai.FinishReason
}

type assembledCall struct {
	index     int
	id, name  string
	arguments strings.Builder
}

func (a *assembly) add(choice openai.ChatCompletionStreamChoice) error {
	a.text.WriteString(choice.Delta.Content + choice.Delta.Refusal)
	a.finish = cmp.Or(choice.FinishReason, a.finish)
	for _, part := range choice.Delta.ToolCalls {
		// Some servers give every call the same index, and tell them apart by id.
		var call *assembledCall
		index := *cmp.Or(part.Index, new(0))
		for _, known := range a.calls {
			if known.index == index && (part.ID == "" || part.ID == known.id) {
				call = known
			}
		}
		if call == nil {
			call = &assembledCall{index: index, id: part.ID}
			a.calls = append(a.calls, call)
		}
		call.name = cmp.Or(call.name, part.Function.Name)
		call.arguments.WriteString(part.Function.Arguments)
	}
	if len(a.calls) > maxCallsAtOnce {
		return fmt.Errorf("it made more than %d tool calls in one reply", maxCallsAtOnce)
	}
	return nil
}

func (a *assembly) message() Message {
	m := Message{Role: Assistant, Text: a.text.String(), Cut: a.finish == openai.FinishReasonLength}
	for _, call := range a.calls {
		m.Calls = append(m.Calls, Call{ID: call.id, Name: call.name, Arguments: call.arguments.String(), State: Streaming})
	}
	return m
}
