package store

import (
	"slices"
	"sync"
	"time"
)

// A Clock knows how the wall clock has jumped. While the vault is unlocked it compares it with the monotonic clock,
// and on unlocking, with its last stored reading. Its methods may be called concurrently.
type Clock struct {
	table *Table[reading]
	read  func() (wall time.Time, ticks time.Duration)

	mu    sync.Mutex
	last  reading
	ticks time.Duration // at last.Wall
}

// A reading is in seconds since 1970, since a Duration cannot span all that a wrong clock can.
type reading struct {
	Wall  int64  `json:"wall"`
	Lost  int64  `json:"lost"`  // all that the clock has ever been set back by
	Leaps []leap `json:"leaps"` // oldest first; replaced, and never modified
}

// A leap is the part of a gap that is too long to take the clock's word for. The rest counts, or no
// record would ever age in a home that is opened once a week.
type leap struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

const (
	clockItem = "clock"
	jitter    = 2                // seconds by which the two clocks may differ unremarked
	longGap   = 3 * 24 * 60 * 60 // a weekend asleep is less
	maxLeaps  = 1024             // over eight years of them; then the oldest merge, which only keeps bodies longer
)

func loadClock(v *Vault) (*Clock, error) {
	table, err := Load[reading](v, clockItem)
	if err != nil {
		return nil, err
	}
	unlocked := time.Now()
	c := &Clock{table: table, read: func() (time.Time, time.Duration) {
		now := time.Now()
		return now, now.Sub(unlocked)
	}}
	var stored bool
	if c.last, stored = table.Get(clockItem); !stored {
		c.last.Wall = unlocked.Unix()
	}
	return c, nil
}

// look returns the reading of this moment.
func (c *Clock) look() reading {
	c.mu.Lock()
	defer c.mu.Unlock()
	wall, ticks := c.read()
	now, expected := c.last, c.last.Wall+int64((ticks-c.ticks)/time.Second)
	now.Wall = wall.Unix()
	switch gap := now.Wall - expected; {
	case gap < -jitter:
		now.Lost -= gap
		now.Leaps = slices.Clone(now.Leaps)
		for i := range now.Leaps {
			now.Leaps[i].To = min(now.Leaps[i].To, now.Wall)
		}
		now.Leaps = slices.DeleteFunc(now.Leaps, func(l leap) bool { return l.To <= l.From })
	case gap > longGap:
		if now.Leaps = append(slices.Clone(now.Leaps), leap{expected + longGap, now.Wall}); len(now.Leaps) > maxLeaps {
			now.Leaps[1].From, now.Leaps = now.Leaps[0].From, now.Leaps[1:]
		}
	case gap <= jitter:
		return now // c.last stays, so that small steps add up
	}
	c.last, c.ticks = now, ticks
	return now
}

// Lost returns the seconds by which the clock has ever been set back. Store it with a deadline, for [Clock.Adjust].
func (c *Clock) Lost() int64 { return c.look().Lost }

// Adjust returns a stored time as the clock would give it now: earlier by all that has been lost since.
func (c *Clock) Adjust(t time.Time, lost int64) time.Time {
	if t.IsZero() {
		return t
	}
	return time.Unix(t.Unix()-max(0, c.Lost()-lost), int64(t.Nanosecond())).In(t.Location())
}

// During reports whether a stored span is still going on. A clock that is well before its start was wrong then or is now.
func (c *Clock) During(start, end time.Time, lost int64) bool {
	now, _ := c.read()
	return now.After(start.Add(-time.Minute)) && now.Before(c.Adjust(end, lost))
}

// daysBefore returns the time that was so many days before now, not counting leaps.
func (c *Clock) daysBefore(now time.Time, days int64) time.Time {
	r := c.look()
	then := min(now.Unix(), r.Wall) - days*24*60*60
	for _, l := range slices.Backward(r.Leaps) {
		if then < l.To {
			then -= l.To - l.From
		}
	}
	return time.Unix(then, 0)
}

// Save returns the change that stores the reading, unless the stored one is as good. Commit these one at a time.
func (c *Clock) Save() []Change {
	now := c.look()
	if old, _ := c.table.Get(clockItem); now.Lost == old.Lost && now.Wall-old.Wall < 60 {
		return nil
	}
	return []Change{c.table.Put(clockItem, now).public()}
}
