package host

import (
	"context"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/confirm"
	"wicket/host/gate"
	"wicket/host/mcplet"
)

// RunPath takes a client's [gate.Command], and answers with lines of [RunEvent].
const RunPath = "/run"

const maxCommand = 1 << 20

// A RunEvent has one of its fields set. An exit code or an error is the last.
type RunEvent struct {
	Held   string        `json:"held,omitzero"` // the confirmation's id
	Stdout []byte        `json:"stdout,omitzero"`
	Stderr []byte        `json:"stderr,omitzero"`
	Exit   *int          `json:"exit,omitzero"`
	Error  *mcplet.Error `json:"error,omitzero"`
}

type writerFunc func([]byte) error

func (f writerFunc) Write(data []byte) (int, error) { return len(data), f(data) }

func (h *Host) serveRun(w http.ResponseWriter, r *http.Request) {
	client, known := h.gateway.Identify(w, r, h.directory())
	if !known {
		return
	}
	var command gate.Command
	if json.UnmarshalRead(io.LimitReader(r.Body, maxCommand), &command, json.RejectUnknownMembers(true)) != nil {
		http.Error(w, "the request is not {program, arguments, folder, secrets} in at most 1 MiB", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/jsonl")
	response := http.NewResponseController(w)
	var sending sync.Mutex
	send := func(event RunEvent) error {
		sending.Lock()
		defer sending.Unlock()
		line, _ := json.Marshal(event, jsontext.AllowInvalidUTF8(true)) // strings and bytes cannot fail
		if _, err := w.Write(append(line, '\n')); err != nil {
			return err
		}
		return response.Flush()
	}

	s := h.unlockedBy(r.Context(), time.Now().Add(gate.UsualPatience))
	if s == nil {
		_ = send(RunEvent{Error: mcplet.Errorf(gate.CodeLocked, "Not run: Wicket is locked. Ask the owner to unlock it, then repeat this command.")})
		return
	}
	// A caller that has stopped reading must not hold up the lock.
	defer context.AfterFunc(s.life, func() { _ = response.SetWriteDeadline(time.Now().Add(3 * time.Second)) })()
	code, refusal := s.gate.Run(r.Context(), gate.Run{
		Command: command, TokenHash: client.TokenHash,
		Held:   func(id string) { _ = send(RunEvent{Held: id}) }, // a failed write ends r's context
		Stdout: writerFunc(func(data []byte) error { return send(RunEvent{Stdout: data}) }),
		Stderr: writerFunc(func(data []byte) error { return send(RunEvent{Stderr: data}) }),
	})
	if refusal != nil {
		_ = send(RunEvent{Error: refusal})
	} else {
		_ = send(RunEvent{Exit: &code})
	}
}

// OpenCommand returns the secrets of a command that the owner starts in their own terminal, and records that it did.
func (o Owner) OpenCommand(in gate.Command) (given gate.Given, err error) {
	err = o.apply(func() (_ change, err error) {
		given, err = in.Open(o.entries)
		return change{
			name: "run", summary: confirm.Summary{Title: "Give secrets to a command", Rows: confirm.Rows(in.JSON())}, factors: confirm.AnyFactor,
			then: func() { o.entries.Used(gate.RunBy(ownerName), in.Entries()...) },
		}, err
	})
	if err != nil {
		return gate.Given{}, err
	}
	return given, nil
}
