package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/gate"
	"wicket/host/redact"
	"wicket/host/upstream"
	"wicket/host/wire"
	"wicket/store"
)

// A loop asks a model, makes its tool calls in order, and asks again until it has none.
type loop struct {
	*transcript
	gate      *gate.Gate
	model     *Endpoint
	tokenHash string // of the caller whose pools it has
	session   *upstream.Session
	system    string
	maxSteps  int // replies since the last user message

	note  string    // for the owner, in each confirmation
	until time.Time // when each confirmation expires; if zero, after the usual time

	// Each of these may be nil.
	limit   func(catalog.Client) catalog.Client // narrows its caller
	follow  func(done Call) []Call              // returns the owner's steps
	own     func() []Tool
	aside   func() string                        // added to the last user message
	display func(tools, suggested string) string // chooses how to show a view
	judge   func(m Message, allowed bool) error  // may refuse a reply before anything of it runs
}

var errSteps = errors.New("it reached its limit of steps")

// run goes on from wherever the transcript stands.
func (l *loop) run(ctx context.Context) error {
	for {
		if err := l.finishCalls(ctx); err != nil {
			return err
		}
		messages := l.all()
		if last := messages[len(messages)-1]; last.Role == Assistant && last.Calls == nil {
			return nil
		}
		if len(l.turn()) >= l.maxSteps {
			return errSteps
		}
		if err := l.step(ctx, messages); err != nil {
			return err
		}
	}
}

// turn returns the model's replies since the last user message or notice.
func (t *transcript) turn() []Message {
	messages := t.all()
	start := len(messages)
	for start > 0 && messages[start-1].Role == Assistant {
		start--
	}
	return messages[start:]
}

func (l *loop) ownTools() []Tool {
	if l.own == nil {
		return nil
	}
	return l.own()
}

// step gets one reply, and stores it before any of its calls is made.
func (l *loop) step(ctx context.Context, messages []Message) error {
	client, known := l.gate.Catalog.Directory().Clients[l.tokenHash]
	if !known {
		return errors.New("its caller has been removed")
	}
	if l.limit != nil {
		client = l.limit(client)
	}
	own := l.ownTools()
	request, err := l.request(client, own, messages)
	if err != nil {
		return err
	}
	at, allowed := len(messages), true
	resolved := func(m Message) Message {
		// An endpoint may repeat its key.
		clean := func(text string) string {
			return strings.ToValidUTF8(string(redact.Text([]byte(text), l.model.secrets)), "\uFFFD")
		}
		allowed, m.Text = true, clean(m.Text)
		for i := range m.Calls {
			m.Calls[i].Name, m.Calls[i].Arguments = clean(m.Calls[i].Name), clean(m.Calls[i].Arguments)
			allowed = (l.resolve(client, &m.Calls[i]) || slices.ContainsFunc(own, func(t Tool) bool { return t.Name == m.Calls[i].Name })) && allowed
		}
		return m
	}
	var shown time.Time
	reply, err := l.model.ask(ctx, request, func(m Message) {
		// Reading arguments costs their length, and a judge may yet refuse mere text.
		if m.Calls != nil && time.Since(shown) > 20*time.Millisecond || m.Calls == nil && l.judge == nil {
			shown = time.Now()
			l.show(at, resolved(m))
		}
	})
	reply = resolved(reply)
	for i := range reply.Calls {
		// An id is only for pairing a result with its call, and some models repeat theirs or give none.
		if reply.Calls[i].State = Ready; reply.Calls[i].ID == "" || slices.ContainsFunc(reply.Calls[:i], func(c Call) bool { return c.ID == reply.Calls[i].ID }) {
			reply.Calls[i].ID = rand.Text()[:9]
		}
	}
	if l.judge != nil && (err == nil || reply.Text != "") {
		if refused := l.judge(reply, allowed); refused != nil {
			reply, err = Message{}, cmp.Or(err, refused)
		}
	}
	if err == nil && reply.Text == "" && reply.Calls == nil {
		err = fmt.Errorf("model %s gave an empty answer; try again", l.model.Name)
	}
	if reply.Cut = reply.Cut || err != nil; reply.Text == "" && reply.Calls == nil {
		l.replace(messages)
		return err
	}
	return cmp.Or(l.keep(at, reply), err)
}

func (l *loop) request(client catalog.Client, own []Tool, messages []Message) (request openai.ChatCompletionRequest, err error) {
	var size int
	request.Tools, size = l.offer(client, own)
	system := strings.TrimSpace(l.system + "\n\n" + l.gate.Catalog.Directory().Instructions(catalog.View{Client: client}))
	if len(system) > l.model.budget()/4 { // servers' instructions are the first to go
		system = l.system
	}
	secrets := l.gate.Entries.Everywhere()
	aside := ""
	if l.aside != nil {
		aside = string(redact.Text([]byte(l.aside()), secrets))
		aside = strings.ToValidUTF8(aside[:min(len(aside), l.model.budget()/8)], "")
	}
	fitted, err := fit(messages, l.model.budget()-size-len(system)-len(aside), secrets)
	for i, m := range slices.Backward(fitted) {
		if m.Role == string(User) {
			fitted[i].Content += aside
			break
		}
	}
	request.Messages = append([]openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: string(redact.Text([]byte(system), secrets))}}, fitted...)
	return request, err
}

// finishCalls makes the last message's calls that have no result. One that was sent is never made again.
func (l *loop) finishCalls(ctx context.Context) error {
	messages := l.all()
	at := len(messages) - 1
	m := messages[at]
	m.Calls = slices.Clone(m.Calls)
	for i := 0; i < len(m.Calls); i++ {
		call := &m.Calls[i]
		switch {
		case call.State == Done:
			continue
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case call.State == Sent:
			call.finish(gate.Lost(call.Name))
		default:
			reply, sent := l.call(ctx, at, m, i)
			if ctx.Err() != nil && !sent {
				return context.Cause(ctx)
			}
			if call.finish(reply); l.follow != nil {
				m.Calls = slices.Insert(m.Calls, i+1, l.follow(*call)...)
			}
		}
		if err := l.keep(at, m); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// call makes one call, and reports whether it was sent as an action.
func (l *loop) call(ctx context.Context, at int, m Message, i int) (_ wire.Reply, sent bool) {
	params, err := m.Calls[i].params()
	if err != nil {
		return refusal("Not run: the arguments are not a JSON object (%v). Correct them and call again.", err), false
	}
	for _, tool := range l.ownTools() {
		if call := m.Calls[i]; tool.Name == call.Name {
			call.Input = string(params.Find("arguments").Value)
			return tool.Run(ctx, l.all(), call), false
		}
	}
	m.Calls = slices.Clone(m.Calls) // the gate may use it after this has returned
	in := func(state CallState, held string) Message {
		m := m
		m.Calls = slices.Clone(m.Calls)
		m.Calls[i].State, m.Calls[i].Held = state, held
		return m
	}
	// The call is marked as sent in its intent's own transaction, so no crash can come between the two.
	var mu sync.Mutex
	returned := false
	inside := &gate.Inside{
		Step: m.Calls[i].Step, Limit: l.limit, Note: l.note,
		Held: func(id string) { l.show(at, in(Ready, id)) },
		Intend: func(commit func(...store.Change) error) error {
			mu.Lock()
			defer mu.Unlock()
			if returned {
				return errors.New("the caller has gone")
			}
			messages := l.with(at, in(Sent, ""))
			err := commit(l.changes(at, messages)...)
			if sent = err == nil; sent {
				l.replace(messages)
			}
			return err
		},
	}
	reply := l.gate.Call(ctx, gate.Call{
		Method: "tools/call", TokenHash: l.tokenHash, Inside: inside, Params: params, Caller: l.session.Plain(),
		Patience: cmp.Or(l.until, time.Now().Add(confirm.Lifetime)),
	})
	mu.Lock()
	defer mu.Unlock()
	returned = true
	return reply, sent
}
