package lsfa

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"wicket/host/confirm"
)

// A Form is a request as the owner sees it.
type Form struct {
	ID        string    `json:"id"` // the host's own, which no caller knows
	Caller    string    `json:"caller"`
	Operation string    `json:"operation"`
	Title     string    `json:"title"`   // the host's words
	Purpose   string    `json:"purpose"` // the caller's
	Servers   []string  `json:"servers"` // those that wait for it
	Risk      Risk      `json:"risk"`
	Method    Method    `json:"method"`
	Mode      Mode      `json:"mode"`
	Front     Mode      `json:"front"` // where it opens by itself: Window, Terminal, or Manual for nowhere
	Locale    string    `json:"locale"`
	Theme     string    `json:"theme"`
	Sections  []Section `json:"sections"`
	Arranged  bool      `json:"arranged"` // the sections are the caller's
	Inputs    []Input   `json:"inputs"`
	Opened    time.Time `json:"opened"`
	Expires   time.Time `json:"expires"`
}

// A Pending is a request on its way to a result.
type Pending struct {
	broker  *Broker
	caller  Caller
	op      Operation
	form    Form
	needs   string          // the entry that a server lacks, if that is why it opened
	auto    bool            // it asked for presentation auto
	binding []byte          // a keyed hash of the request
	life    context.Context // ends with the request
	stop    context.CancelFunc
	done    chan struct{}

	// Guarded by broker.mu until the request is claimed, and then the claimant's.
	claimed bool
	draft   *draft
	misses  int // preflights that failed
	result  Result
}

func ended(result Result) *Pending {
	p := &Pending{result: result, done: make(chan struct{})}
	close(p.done)
	return p
}

// ID returns the form's id.
func (p *Pending) ID() string { return p.form.ID }

// Done closes once there is a result, which has then been recorded.
func (p *Pending) Done() <-chan struct{} { return p.done }

// Result waits for the result.
func (p *Pending) Result() Result {
	<-p.done
	return p.result
}

// Heading returns the part of the result that is known from the start.
func (p *Pending) Heading() Result {
	return Result{Operation: p.result.Operation, RequestID: p.result.RequestID, Risk: p.result.Risk}
}

// Decline refuses the request.
func (p *Pending) Decline() error { return p.end(Declined, "") }

// Cancel ends the request without an answer.
func (p *Pending) Cancel() error { return p.end(Cancelled, "") }

var errEnded = errors.New("the form is no longer open")

// claim takes the sole right to end the request, if it still has that draft.
func (p *Pending) claim(d *draft) error {
	if p.broker == nil {
		return errEnded
	}
	p.broker.mu.Lock()
	defer p.broker.mu.Unlock()
	switch {
	case p.claimed:
		return errEnded
	case d != nil && p.draft != d:
		return errStale
	}
	p.claimed, p.draft = true, nil
	return nil
}

// end ends a request that has not begun to execute.
func (p *Pending) end(status Status, code string) error {
	if err := p.claim(nil); err != nil {
		return err
	}
	r := record(p.caller, p.result.As(status, code))
	r.Detail = p.form.Purpose
	if p.broker.options.Record(r, p.row(finished, p.binding, p.result.As(status, code))) != nil {
		status, code = Failed, codeNotRecorded
	}
	p.finish(status, code)
	return nil
}

func (p *Pending) finish(status Status, code string) {
	b := p.broker
	p.result.Status, p.result.Code = status, code
	b.mu.Lock()
	b.forms = slices.DeleteFunc(b.forms, func(other *Pending) bool { return other == p })
	b.endings.Add(Ending{p.form.ID, status})
	b.mu.Unlock()
	close(p.done)
	p.stop()
	b.options.Changed()
	b.busy.Done()
}

// expire is the check before each step. A timer alone would be late after the machine has slept.
func (p *Pending) expire() error {
	if confirm.Age(p.form.Expires) < 0 {
		return nil
	}
	_ = p.end(Expired, "")
	return errors.New("the form has expired")
}

// Open returns the request behind a form.
func (b *Broker) Open(id string) (*Pending, error) {
	for _, p := range b.pending() {
		if p.form.ID == id && p.form.Mode != Headless {
			return p, p.expire()
		}
	}
	return nil, fmt.Errorf("no form %.40q is open; it may have been answered or have expired", id)
}

// Forms returns the forms that wait for the owner, oldest first.
func (b *Broker) Forms() (forms []Form) {
	b.mu.Lock()
	for _, p := range b.forms {
		if p.form.Mode != Headless {
			forms = append(forms, p.form)
			forms[len(forms)-1].Front = b.front(p.form.Mode)
		}
	}
	b.mu.Unlock()
	for i := range forms {
		forms[i].Inputs = withChoices(forms[i].Inputs)
	}
	return forms
}

func withChoices(inputs []Input) []Input {
	inputs = slices.Clone(inputs)
	for i, in := range inputs {
		if in.choices != nil {
			inputs[i].Choices = in.choices()
		}
	}
	return inputs
}

// front takes the other front where the owner is at that one alone. The caller holds b.mu.
func (b *Broker) front(mode Mode) Mode {
	wanted, other := Window, Terminal
	if mode == Terminal {
		wanted, other = other, wanted
	}
	switch {
	case mode == Manual:
		return Manual
	case b.attended[wanted] == 0 && b.attended[other] > 0:
		return other
	}
	return wanted
}

// Attend notes that the owner is at a front, until leave is called.
func (b *Broker) Attend(front Mode) (leave func()) {
	count := func(n int) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.attended[front] += n
		b.options.Changed()
	}
	count(1)
	return func() { count(-1) }
}

// An Ending says how a form ended.
type Ending struct {
	ID     string `json:"id"`
	Status Status `json:"status"`
}

// Ended returns the latest endings, so that a front can say what became of the form that it showed.
func (b *Broker) Ended() []Ending {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.endings)
}
