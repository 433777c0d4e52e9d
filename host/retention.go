package host

import (
	"fmt"
	"time"

	"wicket/host/confirm"
	"wicket/store"
)

const (
	maxRetention      = 36500 // days
	retentionInterval = 10 * time.Minute
)

// Retention returns how long records keep their bodies.
func (o Owner) Retention() store.Retention { return o.vault.Retention() }

// Days is how long records are to keep their bodies, or 0 for ever.
type Days struct {
	Days *int64 `json:"days"`
}

// SetRetention sets the policy, and drops at once the bodies that are too old for it.
func (o Owner) SetRetention(in Days) (store.Retention, error) {
	if in.Days == nil || *in.Days < 0 || *in.Days > maxRetention {
		return store.Retention{}, fmt.Errorf("give from 1 to %d days, or 0 to keep everything", maxRetention)
	}
	summary := titled("Keep every record whole")
	if *in.Days > 0 {
		summary = titled("Drop the details of old records", "Days to keep them", fmt.Sprint(*in.Days))
		summary.Notes = []string{"Older records lose their arguments and results for good, starting now."}
	}
	err := o.apply(func() (change, error) {
		return change{name: "audit retention", summary: summary, factors: confirm.AnyFactor, writes: one(o.vault.Retain(*in.Days))}, nil
	})
	if err != nil {
		return store.Retention{}, err
	}
	defer o.host.events.send(Policy)
	if err := o.vault.DropBodies(time.Now()); err != nil {
		return store.Retention{}, fmt.Errorf("retention is set, but stopped short: %w", err)
	}
	return o.Retention(), nil
}

// retain notes the time and applies the policy, until the host locks. It goes by the earlier of two
// readings of the clock, so that one which is briefly wrong, as after a start, drops nothing early.
func (s *spell) retain() {
	for {
		before := time.Now()
		select {
		case <-s.life.Done():
			return
		case <-time.After(retentionInterval):
		}
		s.noteTime()
		// A failure leaves the bodies for the next round, and verifying names any damage.
		_ = s.vault.DropBodies(time.UnixMicro(min(before.UnixMicro(), time.Now().UnixMicro())))
	}
}
