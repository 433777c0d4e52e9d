// Package confirm keeps the calls that wait for the owner, and checks the owner's factors.
// Of a call it sees only a digest and a summary.
//
// A confirmation goes from open to approved to dispatched, or ends declined or expired.
// All of this lives in memory, so locking or restarting voids every approval.
package confirm

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"wicket/host/mcplet"
)

// Lifetime is how long a confirmation lasts, approved or not, unless it is dispatched.
const Lifetime = 10 * time.Minute

// A State is where a confirmation stands.
type State string

// The states.
const (
	Open       State = "open"
	Approved   State = "approved"
	Dispatched State = "dispatched"
	Declined   State = "declined"
	Expired    State = "expired"
	Voided     State = "voided"
)

// A Request is what the owner is asked.
type Request struct {
	Digest  [32]byte // what a passkey signs
	Summary Summary
	Strict  bool
	Expires time.Time // if zero, after its Lifetime
}

// An Approval is the owner's yes.
type Approval struct {
	Factor    Factor
	Assertion *mcplet.Assertion // from a passkey
	Asked     time.Time         // when the passkey's challenge was issued
}

// The draft gives a challenge under 60 s (§7.3.2). A strict approval lapses first, so
// that a call that is dispatched at the last moment still leaves its backend time to verify.
const (
	StrictLifetime    = 50 * time.Second
	AssertionLifetime = 59 * time.Second
)

// A Confirmation is a held call.
type Confirmation struct {
	Request
	ID     string
	Opened time.Time

	desk *Desk
	// Guarded by desk.mu.
	state    State
	approval Approval
	waiters  int
	changed  chan struct{}
	expiry   *time.Timer
	ended    func(State)
}

// A Desk holds the confirmations that are open or approved. Its methods may be called concurrently.
type Desk struct {
	onChange func()

	mu    sync.Mutex
	live  []*Confirmation
	ended Endings[Ending]
}

// NewDesk returns an empty desk. It calls onChange, which must not block, when [Desk.List] has news.
func NewDesk(onChange func()) *Desk { return &Desk{onChange: onChange} }

// Open asks the owner. If the confirmation ends in any way but dispatch, ended is called, once.
func (d *Desk) Open(request Request, ended func(State)) *Confirmation {
	d.mu.Lock()
	defer d.mu.Unlock()
	if request.Expires.IsZero() {
		request.Expires = time.Now().Add(Lifetime)
	}
	c := &Confirmation{
		Request: request, ID: strings.ToLower(rand.Text()[:10]), Opened: time.Now(),
		desk: d, changed: make(chan struct{}), ended: ended,
	}
	c.expiry = time.AfterFunc(time.Until(c.Expires), func() { _ = c.end(Expired) })
	d.live = append(d.live, c)
	c.move(Open)
	return c
}

// move is called with desk.mu held.
func (c *Confirmation) move(state State) {
	if c.state = state; state != Approved {
		c.approval = Approval{}
	}
	if state != Open && state != Approved {
		c.expiry.Stop()
		c.desk.ended.Add(Ending{c.ID, state})
		c.desk.live = slices.DeleteFunc(c.desk.live, func(other *Confirmation) bool { return other == c })
	}
	close(c.changed)
	c.changed = make(chan struct{})
	c.desk.onChange()
}

// Find returns the confirmation with that id.
func (d *Desk) Find(id string) (*Confirmation, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, c := range d.live {
		if c.ID == id {
			return c, nil
		}
	}
	return nil, fmt.Errorf("no confirmation %.40q is waiting; it may have been answered or have expired", id)
}

// A Status is a confirmation at one moment.
type Status struct {
	*Confirmation
	State   State
	Waiting bool // whether a caller is
}

// List returns the open and approved confirmations, oldest first.
func (d *Desk) List() []Status {
	d.mu.Lock()
	defer d.mu.Unlock()
	list := make([]Status, len(d.live))
	for i, c := range d.live {
		list[i] = Status{c, c.state, c.waiters > 0}
	}
	return list
}

// An Ending says how a confirmation left the desk.
type Ending struct {
	ID    string `json:"id"`
	State State  `json:"state"`
}

// Endings are the latest endings of what the owner was asked, oldest first.
type Endings[E any] []E

const maxEndings = 256

// Add notes an ending, and forgets the oldest if there is no room.
func (e *Endings[E]) Add(ending E) { *e = append((*e)[max(0, len(*e)+1-maxEndings):], ending) }

// Ended returns the latest endings, so that a screen can say what became of the one that it showed.
func (d *Desk) Ended() []Ending {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.ended)
}

// State returns where the confirmation stands.
func (c *Confirmation) State() State {
	c.desk.mu.Lock()
	defer c.desk.mu.Unlock()
	return c.state
}

// Changed returns a channel that closes when the state next changes.
func (c *Confirmation) Changed() <-chan struct{} {
	c.desk.mu.Lock()
	defer c.desk.mu.Unlock()
	return c.changed
}

// Factors returns the factors that may approve the confirmation.
func (c *Confirmation) Factors() []Factor {
	if c.Strict {
		return []Factor{Passkey}
	}
	return AnyFactor
}

// Approve records that the owner proved a factor for this confirmation.
func (c *Confirmation) Approve(approval Approval) error {
	c.desk.mu.Lock()
	defer c.desk.mu.Unlock()
	switch {
	case c.state != Open:
		return fmt.Errorf("the confirmation is already %s", c.state)
	case c.Strict && approval.Assertion == nil:
		return errors.New("a strict confirmation needs a passkey")
	}
	c.approval = approval
	c.move(Approved)
	if c.Strict {
		time.AfterFunc(StrictLifetime-time.Since(approval.Asked), func() {
			c.desk.mu.Lock()
			defer c.desk.mu.Unlock()
			c.lapse()
		})
	}
	return nil
}

// lapse asks again once a strict approval is too old. The caller holds desk.mu.
func (c *Confirmation) lapse() {
	if c.state == Approved && c.Strict && Age(c.approval.Asked) >= StrictLifetime {
		c.move(Open)
	}
}

// Age is time.Since by whichever clock has run further: the monotonic one stops
// while the machine sleeps, and the wall clock can be set back.
func Age(t time.Time) time.Duration { return max(time.Since(t), time.Since(t.Round(0))) }

// Decline refuses the call. An approved one can be declined until it is dispatched.
func (c *Confirmation) Decline() error { return c.end(Declined) }

// Void ends a confirmation that no answer could make use of.
func (c *Confirmation) Void() error { return c.end(Voided) }

func (c *Confirmation) end(state State) error {
	c.desk.mu.Lock()
	was := c.state
	live := was == Open || was == Approved
	if live {
		c.move(state)
	}
	c.desk.mu.Unlock()
	if !live {
		return fmt.Errorf("the confirmation is already %s", was)
	}
	c.ended(state)
	return nil
}

// Spend takes the approval, if there is one, and never gives it twice.
func (c *Confirmation) Spend() (approval Approval, spent bool) {
	if Age(c.Expires) >= 0 {
		_ = c.end(Expired) // the timer is late after a sleep
	}
	c.desk.mu.Lock()
	defer c.desk.mu.Unlock()
	if c.lapse(); c.state == Approved {
		approval, spent = c.approval, true
		c.move(Dispatched)
	}
	return approval, spent
}

// Attend notes that a caller is waiting, until leave is called.
func (c *Confirmation) Attend() (leave func()) {
	count := func(n int) {
		c.desk.mu.Lock()
		defer c.desk.mu.Unlock()
		c.waiters += n
		c.desk.onChange()
	}
	count(1)
	return func() { count(-1) }
}

// Close expires every confirmation.
func (d *Desk) Close() {
	for _, c := range d.List() {
		_ = c.end(Expired)
	}
}
