package host

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"wicket/host/confirm"
)

// Acceptances are the owner's answers to the reviews of several servers.
type Acceptances struct {
	Reviews []Acceptance `json:"reviews"`
}

// AcceptAll is [Owner.Accept] for several servers, all or nothing, under one factor.
func (o Owner) AcceptAll(in Acceptances) error {
	if len(in.Reviews) == 0 {
		return errors.New("there is no review to accept; give at least one")
	}
	return o.apply(func() (change, error) {
		c := change{name: "server review", summary: titled("Accept the tools of these servers"), factors: confirm.AnyFactor}
		var parts []change
		for i, review := range in.Reviews {
			if slices.ContainsFunc(in.Reviews[:i], func(earlier Acceptance) bool { return earlier.Name == review.Name }) {
				return change{}, fmt.Errorf("server %.80q is given twice; keep one", review.Name)
			}
			part, err := o.planAcceptance(review)
			if err == nil {
				part, err = o.withGrant(part, review)
			}
			if err != nil {
				return change{}, fmt.Errorf("%.80s: %w", review.Name, err)
			}
			if parts = append(parts, part); len(part.summary.Rows) == 0 {
				c.summary.Rows = append(c.summary.Rows, confirm.Text(review.Name, "no tools"))
			}
			c.summary.Notes = append(c.summary.Notes, part.summary.Notes...)
			for _, row := range part.summary.Rows {
				c.summary.Rows = append(c.summary.Rows, confirm.Text(review.Name+": "+row.Label, row.Value))
			}
		}
		return c.with(parts), nil
	})
}

func (o Owner) planAcceptance(in Acceptance) (change, error) {
	if _, err := find(o.catalog.Servers, "server", in.Name); err != nil {
		return change{}, err
	}
	if in.Digest != o.catalog.Digest(in.Name) {
		return change{}, errors.New("the server's tools have changed since you saw them; review it again")
	}
	write, pins, err := o.catalog.Accept(in.Name, in.Tools)
	summary := titled("Accept tools of " + in.Name)
	for _, name := range slices.Sorted(maps.Keys(in.Tools)) {
		summary.Rows = append(summary.Rows, confirm.Text(name, in.Tools[name].String()))
	}
	return change{
		name: "server review", server: in.Name, summary: summary, factors: confirm.AnyFactor, writes: one(write),
		then: func() { o.gate.Servers.RestartOutdated(in.Name, pins) },
	}, err
}
