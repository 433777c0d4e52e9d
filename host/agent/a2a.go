package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"wicket/host/catalog"
	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/schema"
	"wicket/host/wire"
)

// An envelope is what every A2A message has (§18.3).
type envelope struct {
	MessageID   string    `json:"messageId"`
	ContextID   string    `json:"contextId,omitzero"`
	SenderID    string    `json:"senderId"`
	RecipientID string    `json:"recipientId"`
	Timestamp   time.Time `json:"timestamp,omitzero"`
	Locale      string    `json:"locale,omitzero"`
	Type        string    `json:"type"`
}

type taskRequest struct {
	envelope
	Payload struct {
		Parameters jsontext.Value `json:"parameters"`
		History    []Line         `json:"history"`
	} `json:"payload"`
}

type taskResponse struct {
	envelope
	ReplyTo string  `json:"replyToMessageId"`
	Status  Status  `json:"status"`
	Payload payload `json:"payload"`
}

type payload struct {
	Result jsontext.Value `json:"result,omitzero"`
	Error  *mcplet.Error  `json:"error,omitzero"`
}

func payloadOf(run Run) payload {
	if run.Problem == "" {
		return payload{Result: run.Result}
	}
	return payload{run.Result, mcplet.Errorf(run.Code, "%s", run.Problem)}
}

var requestSchema = sync.OnceValues(func() (*schema.Schema, error) {
	const text, id = `{"type":"string"}`, `{"type":"string","pattern":"^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$","maxLength":36}`
	return schema.Compile([]byte(`{"type":"object","required":["messageId","senderId","recipientId","type","payload"],"properties":{
		"messageId":` + id + `,"contextId":` + id + `,"senderId":` + text + `,"recipientId":` + text + `,"timestamp":` + text + `,"locale":` + text + `,
		"type":{"const":"task_request"},"payload":{"type":"object","properties":{"parameters":{"type":"object"},"history":{"type":"array","items":{
			"type":"object","required":["role","content"],"properties":{"role":{"enum":["system","user","assistant"]},"content":` + text + `}}}}}}}`))
})

const maxRequest = 1 << 20

// A2A serves external agents: POST /a2a takes a task, GET /a2a lists the cards, and GET /a2a/{agent} has one.
type A2A struct {
	// Identify returns the request's client, or else answers it. A locked host's yes authorizes nothing.
	Identify func(http.ResponseWriter, *http.Request) (catalog.Client, bool)
	// Unlocked waits for the host's fleet, and returns nil if the time runs out.
	Unlocked func(ctx context.Context, until time.Time) *Fleet
	// TurnAway counts a request that a locked host refuses without waiting.
	TurnAway func()
}

// Mount adds the routes to mux.
func (a A2A) Mount(mux *http.ServeMux) {
	mux.HandleFunc("POST /a2a", a.task)
	mux.HandleFunc("GET /a2a", a.cards)
	mux.HandleFunc("GET /a2a/{agent}", a.cards)
}

// admit returns the external agent that sent a request, or else answers it.
func (a A2A) admit(w http.ResponseWriter, r *http.Request, f *Fleet) (catalog.Client, bool) {
	client, known := a.Identify(w, r)
	if known && client.Kind != catalog.External {
		a.reject(w, f, client, http.StatusForbidden, mcplet.AuthFailed, "this token is not an external agent's; make one with `wicket client add NAME --a2a`")
	}
	return client, known && client.Kind == catalog.External
}

func (a A2A) reject(w http.ResponseWriter, f *Fleet, client catalog.Client, status int, code, message string) {
	if f != nil {
		f.refuse(Summary{Senders: []string{client.Name}}, &ending{Failure, code, message})
	} else {
		a.TurnAway()
	}
	respond(w, status, payload{Error: mcplet.Errorf(code, "%s", message)})
}

func respond(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, value, jsontext.AllowInvalidUTF8(true)) // the caller has gone
}

func (a A2A) cards(w http.ResponseWriter, r *http.Request) {
	f := a.Unlocked(r.Context(), time.Time{})
	client, ok := a.admit(w, r, f)
	if ok && f == nil {
		a.reject(w, f, client, http.StatusServiceUnavailable, gate.CodeLocked, "Wicket is locked")
	}
	if !ok || f == nil {
		return
	}
	var cards []Card
	for _, d := range f.Agents.All() {
		if cards = append(cards, d.Card); d.Name == r.PathValue("agent") {
			respond(w, http.StatusOK, d.Card)
			return
		}
	}
	if r.PathValue("agent") != "" {
		a.reject(w, f, client, http.StatusNotFound, mcplet.NotFound, "there is no such agent")
		return
	}
	respond(w, http.StatusOK, cards)
}

func readTask(body io.Reader) (request taskRequest, _ error) {
	text, err := io.ReadAll(io.LimitReader(body, maxRequest+1))
	if err != nil || len(text) > maxRequest {
		return request, fmt.Errorf("a message is at most %d MiB", maxRequest>>20)
	}
	if _, err := wire.Split(text, 1); err != nil {
		return request, err
	}
	against, err := requestSchema()
	if err == nil {
		err = against.Check(text)
	}
	if err == nil && json.Unmarshal(text, &request) != nil {
		err = errors.New("its timestamp is not RFC 3339, or its text is not UTF-8")
	}
	return request, err
}

func (a A2A) task(w http.ResponseWriter, r *http.Request) {
	until := time.Now().Add(gate.UsualPatience) // a repeat goes on waiting
	f := a.Unlocked(r.Context(), time.Time{})
	client, ok := a.admit(w, r, f)
	if !ok {
		return
	}
	request, err := readTask(r.Body)
	if err != nil {
		a.reject(w, f, client, http.StatusBadRequest, mcplet.ValidationError, "that is not a task_request: "+err.Error())
		return
	}
	if f == nil {
		f = a.Unlocked(r.Context(), until)
		if client, ok = a.admit(w, r, f); !ok {
			return
		}
	}
	if request.SenderID != client.Name {
		a.reject(w, f, client, http.StatusForbidden, mcplet.AuthFailed, "senderId must be this token's name, "+client.Name)
		return
	}
	run := Run{Summary: Summary{Context: request.ContextID, Status: Failure, Code: gate.CodeLocked, Problem: "Wicket is locked; repeat this message later"}}
	if f != nil {
		run = f.serve(r.Context(), client, request, until)
	}
	respond(w, http.StatusOK, taskResponse{
		envelope{uuid.NewString(), run.Context, cmp.Or(run.Agent, request.RecipientID), client.Name, time.Now().UTC(), request.Locale, "task_response"},
		request.MessageID, run.Status, payloadOf(run),
	})
}

// serve starts a task, or joins the one that the same message started.
func (f *Fleet) serve(ctx context.Context, client catalog.Client, request taskRequest, until time.Time) Run {
	s := Summary{
		ID:      uuid.NewSHA1(uuid.Nil, []byte(client.TokenHash+strings.ToLower(request.MessageID))).String(),
		Context: request.ContextID, Agent: request.RecipientID, External: true, Senders: []string{client.Name},
	}
	l := f.send(f.life, s, "", request.Payload.Parameters, request.Payload.History)
	ctx, cancel := context.WithDeadline(ctx, until)
	defer cancel()
	select {
	case <-l.done:
		if run := l.last; run.Status != Running {
			if (run.Code == mcplet.ServiceUnavailable || run.Code == gate.CodeUnknown) && run.Status == Failure && !run.Started.IsZero() {
				run.Problem = "the agent failed; the owner can see why" // its model's address and words are the owner's business
			}
			return run
		}
	case <-ctx.Done():
	}
	return Run{Summary: Summary{
		Context: l.summary.Context, Agent: l.summary.Agent, Status: Partial, Code: gate.CodePending,
		Problem: "the task has not ended, and may be waiting for the owner; repeat this message to get its result",
	}}
}
