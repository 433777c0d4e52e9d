package host

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/confirm"
	"wicket/host/grant"
)

// A Confirmation is a held call as the owner sees it.
type Confirmation struct {
	ID        string             `json:"id"`
	Caller    string             `json:"caller"`
	Server    string             `json:"server"`
	Tool      string             `json:"tool"`
	Arguments jsontext.Value     `json:"arguments"`
	State     confirm.State      `json:"state"`
	Strict    bool               `json:"strict"`
	Factors   []confirm.Factor   `json:"factors"` // those that would confirm it, best first
	Waiting   bool               `json:"waiting"` // whether its caller is
	Opened    time.Time          `json:"opened"`
	Expires   time.Time          `json:"expires"`
	Summary   confirm.Summary    `json:"summary"`
	Grantable bool               `json:"grantable"` // whether its approval may come with a grant
	Folders   []grant.Suggestion `json:"folders"`   // that such a grant might be held to
}

// Confirmations lists the held calls, oldest first.
func (o Owner) Confirmations() []Confirmation {
	var list []Confirmation
	statuses, calls := o.gate.Desk.List(), o.gate.Calls()
	for _, c := range statuses {
		call := calls[c.Confirmation]
		_, ungrantable := o.grantFor(call, grant.Terms{})
		list = append(list, Confirmation{
			ID: c.ID, Caller: c.Summary.Caller, Server: c.Summary.Server, Tool: c.Summary.Tool, Arguments: call.Arguments,
			State: c.State, Strict: c.Strict, Factors: o.usable(c.Factors()), Waiting: c.Waiting,
			Opened: c.Opened, Expires: c.Expires, Summary: c.Summary,
			Grantable: ungrantable == nil, Folders: grant.Suggest(call.Arguments),
		})
	}
	return list
}

// Ended says how the latest confirmations ended.
func (o Owner) Ended() []confirm.Ending { return o.gate.Desk.Ended() }

// Identified is the input of an operation that needs only an id.
type Identified struct {
	ID string `json:"id"`
}

// An Approval names a held call, and the terms on which to grant its tool to its client, if any.
type Approval struct {
	ID    string       `json:"id"`
	Grant *grant.Terms `json:"grant,omitzero"`
}

// Approve confirms one held call with the request's factor.
func (o Owner) Approve(in Approval) error {
	c, err := o.gate.Desk.Find(in.ID)
	if err != nil {
		return err
	}
	// A passkey page closes when there is nothing left to confirm.
	ctx, cancel := context.WithCancelCause(o.ctx)
	defer cancel(nil)
	changed := c.Changed()
	answered := func() error { // locking expires it too, and is then the better explanation
		return cmp.Or(context.Cause(o.life), fmt.Errorf("the confirmation is already %s", c.State()))
	}
	if c.State() != confirm.Open {
		return answered()
	}
	go func() {
		select {
		case <-changed:
			cancel(answered())
		case <-ctx.Done():
		}
	}()
	if o.ctx = ctx; in.Grant != nil {
		return o.approveAndGrant(c, *in.Grant)
	}
	approval, err := o.prove(c.Request, c.Factors())
	if err != nil {
		return err
	}
	return c.Approve(approval)
}

// Decline refuses one held call.
func (o Owner) Decline(in Identified) error {
	c, err := o.gate.Desk.Find(in.ID)
	if err != nil {
		return err
	}
	return c.Decline()
}

func (o Owner) declineAll(match func(confirm.Summary) bool) {
	for _, c := range o.gate.Desk.List() {
		if match(c.Summary) {
			_ = c.Decline() // one that has just been dispatched is checked again there
		}
	}
}
