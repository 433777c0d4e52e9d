package store

import (
	"errors"
	"time"
)

// Retention says how long records keep their bodies. It is policy, so the head vouches for what has been dropped.
type Retention struct {
	Days    int64 `json:"days"`    // 0 for ever
	Dropped int64 `json:"dropped"` // the records up to this Seq have lost theirs
}

const (
	daysItem    = "days"
	droppedItem = "dropped"
)

// Retention returns the policy, and how far it has got.
func (v *Vault) Retention() (r Retention) {
	r.Days, _ = v.retention.Get(daysItem)
	r.Dropped, _ = v.retention.Get(droppedItem)
	return r
}

// Retain returns the change that sets the days. [Vault.DropBodies] acts on it.
func (v *Vault) Retain(days int64) Change { return v.retention.Put(daysItem, days) }

// DropBodies drops the bodies that are too old at the given time, oldest first. A leap of the clock adds nothing to their age.
// It stops at a record that is not what Wicket wrote, so an edited time drops nothing early, and a body
// that someone else removed is never vouched for.
func (v *Vault) DropBodies(now time.Time) error {
	v.dropping.Lock()
	defer v.dropping.Unlock()
	v.db.mu.Lock()
	at := head{seq: v.Retention().Dropped}
	var err error
	at.link, err = v.linkOf(at.seq)
	v.db.mu.Unlock()
	for more := true; more && err == nil; {
		policy := v.Retention()
		if policy.Days == 0 {
			break
		}
		var through int64
		through, more, err = v.tooOld(&at, v.Clock.daysBefore(now, policy.Days), now)
		if through > 0 {
			drop := Change{query: "UPDATE records SET body = NULL WHERE seq > ? AND seq <= ?", args: []any{policy.Dropped, through}}
			err = errors.Join(err, v.Commit(nil, drop, v.retention.Put(droppedItem, through)))
		}
	}
	return err
}

// tooOld follows the chain some way, and returns the last record from before the cutoff that comes ahead of any from after it.
// A record from the future was dated by a wrong clock, and holds nothing up.
func (v *Vault) tooOld(at *head, cutoff, now time.Time) (through int64, more bool, err error) {
	const batch = 4 * blockSize
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	end, kept := at.seq+batch, false
	err = v.follow(at, batch, func(r *Record) {
		if kept = kept || !r.Time.Before(cutoff) && !r.Time.After(now); !kept && r.Time.Before(cutoff) {
			through = r.Seq
		}
	})
	return through, !kept && at.seq == end, err
}
