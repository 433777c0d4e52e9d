package agent

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/store"
)

// A Status is where a run stands. The last five are A2A's (§18.5), and end it.
type Status string

// The statuses.
const (
	Running   Status = "running"
	Parked    Status = "parked" // it, or an agent that it gave a task to, waits for the owner
	Success   Status = "success"
	Failure   Status = "error"
	Timeout   Status = "timeout"
	Cancelled Status = "cancelled"
	Partial   Status = "partial"
)

// A Summary is what is known of a run without its steps.
type Summary struct {
	ID       string `json:"id"`
	Context  string `json:"context"` // the same for all the runs of one workflow
	Parent   string `json:"parent"`
	Agent    string `json:"agent"`
	Schedule string `json:"schedule"` // that started the workflow, if one did
	External bool   `json:"external"` // an external agent started it
	Unsure   bool   `json:"unsure"`   // an earlier action of the workflow has an unknown outcome
	// Senders are all through whom the task has come, the first caller first. A run reaches only the pools that each of them has.
	Senders []string  `json:"senders"`
	Status  Status    `json:"status"`
	Code    string    `json:"code"`
	Problem string    `json:"problem"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
}

// A Run is one agent at one task, or one cycle of the Director's.
type Run struct {
	Summary
	Messages []Message      `json:"messages"`
	Result   jsontext.Value `json:"result,omitzero"` // an object
	Worked   Duration       `json:"worked"`
	Lost     int64          `json:"lost,omitzero"` // by the clock, when it started
}

// An ending is a cause that ends a run with a status of its own.
type ending struct {
	status        Status
	code, problem string
}

func (e *ending) Error() string { return e.problem }

var errCancelled = &ending{Cancelled, gate.CodeCancelled, "the owner cancelled it"}

func (s *Summary) end(cause error) {
	s.Status, s.Ended = Success, time.Now().UTC()
	if e, ok := errors.AsType[*ending](cause); ok {
		s.Status, s.Code, s.Problem = e.status, e.code, e.problem
	} else if cause != nil {
		s.Status, s.Code, s.Problem = Failure, mcplet.ServiceUnavailable, cause.Error()
	}
}

// A start is no call, so that each run counts once, by how it ends.
var outcomes = map[Status]store.Outcome{
	Running: store.Changed, Success: store.OK, Failure: store.Error, Timeout: store.Expired, Cancelled: store.Cancelled, Partial: store.Error,
}

// recordServer stands where a record of a call has its server.
const recordServer = "agents"

func (s Summary) record() *store.Record {
	r := &store.Record{Profile: gate.Agents, Caller: s.Senders[len(s.Senders)-1], Server: recordServer, Tool: s.Agent, Outcome: outcomes[s.Status], Code: s.Code}
	if r.Detail = "Run " + s.ID + ": " + string(s.Status); s.Problem != "" {
		r.Detail += ": " + s.Problem
	}
	if !s.Ended.IsZero() {
		r.Micros = s.Ended.Sub(s.Started).Microseconds()
	}
	return r
}

// A live run has not ended. Each of its steps is stored, so that it goes on after a lock or a crash.
type live struct {
	transcript
	summary Summary // as it started
	cancel  context.CancelCauseFunc
	clock   workClock
	lost    int64
	expire  func() bool // ends it if it is past its max_wait, for which a timer is late after a sleep
	asked   atomic.Pointer[question]

	done chan struct{}
	last Run // set before done closes; its status is Running if the host locked first
}

func (l *live) snapshot(messages []Message) Run {
	return Run{Summary: l.summary, Messages: messages, Worked: Duration(l.clock.worked()), Lost: l.lost}
}

// waits returns the call that the run is at, if it is for the owner or another agent to move.
func (l *live) waits() (call Call, waiting bool) {
	messages := l.all()
	calls := messages[len(messages)-1].Calls
	if i := slices.IndexFunc(calls, func(c Call) bool { return c.State != Done }); i >= 0 {
		call = calls[i]
	}
	return call, call.Held != "" || call.State == Ready && call.Name == delegateTool
}

// A question is the confirmation or form that a run waits for, if it has an id.
type question struct {
	id    string
	since time.Time
}

// A workClock counts the time that a run is at work.
type workClock struct {
	mu     sync.Mutex
	before time.Duration
	since  time.Time // zero while it is stopped
	limit  time.Duration
	over   *time.Timer
}

func (c *workClock) worked() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.since.IsZero() {
		return c.before
	}
	return c.before + time.Since(c.since)
}

func (c *workClock) set(working bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if working && c.since.IsZero() {
		c.since = time.Now()
		c.over.Reset(c.limit - c.before)
	} else if !working && !c.since.IsZero() {
		c.before, c.since = c.before+time.Since(c.since), time.Time{}
		c.over.Stop()
	}
}
