package store

import (
	"testing"
	"time"
)

const day = 24 * time.Hour

// A machine has a wall clock that can be set, beside the time for which the vault has been unlocked.
type machine struct {
	*Vault
	wall  time.Time
	ticks time.Duration
}

func newMachine(t *testing.T) *machine {
	m := &machine{Vault: unlock(t), wall: time.Now()}
	m.Clock.read = m.read
	return m
}

func (m *machine) read() (time.Time, time.Duration) { return m.wall, m.ticks }
func (m *machine) run(d time.Duration)              { m.wall, m.ticks = m.wall.Add(d), m.ticks+d }
func (m *machine) set(by time.Duration)             { m.wall = m.wall.Add(by) }

func (m *machine) restart(t *testing.T, setBy time.Duration) {
	check(t, m.Commit(nil, m.Clock.Save()...))
	m.set(setBy)
	m.Vault, m.ticks = must(m.db.Unlock(m.key)), 0
	m.Clock.read = m.read
}

func TestNoJumpOfTheClockLengthensASpan(t *testing.T) {
	for name, c := range map[string]struct {
		jump func(*machine)
		left time.Duration
	}{
		"none":                 {func(*machine) {}, 10 * time.Minute},
		"back":                 {func(m *machine) { m.set(-40 * time.Minute) }, 10 * time.Minute},
		"back while locked":    {func(m *machine) { m.restart(t, -40*time.Minute) }, 10 * time.Minute},
		"back, and then again": {func(m *machine) { m.set(-time.Minute); m.restart(t, -time.Minute); m.restart(t, 0) }, 10 * time.Minute},
		"asleep":               {func(m *machine) { m.set(5 * time.Minute) }, 5 * time.Minute},
		"back after its end":   {func(m *machine) { m.run(time.Hour); m.restart(t, -time.Hour) }, 0},
		"back by the second": {func(m *machine) {
			for range 600 {
				m.set(-time.Second)
				m.Clock.Lost()
			}
		}, 10 * time.Minute},
	} {
		m := newMachine(t)
		m.Clock.Lost()
		m.set(-time.Hour) // which was before the span, and takes nothing from it
		start, end, lost := m.wall, m.wall.Add(time.Hour), m.Clock.Lost()
		m.run(50 * time.Minute)
		c.jump(m)
		if m.run(c.left - 5*time.Second); c.left > 0 && !m.Clock.During(start, end, lost) {
			t.Errorf("%s: it ends early", name)
		}
		if m.run(10 * time.Second); m.Clock.During(start, end, lost) {
			t.Errorf("%s: it goes on", name)
		}
	}
}

func TestAClockFarAheadDropsAtMostThreeDaysEarly(t *testing.T) {
	const years = 50 * 365 * day
	for name, ahead := range map[string]func(*machine){
		"while unlocked": func(m *machine) { m.set(years) },
		"while locked":   func(m *machine) { m.restart(t, years) },
		"and corrected many times": func(m *machine) {
			for range 5 {
				m.restart(t, years)
				m.restart(t, -years)
			}
			m.run(3 * day) // which the others have gained
		},
	} {
		m := newMachine(t)
		check(t, m.Commit(nil, m.Retain(30)))
		wantDropped := func(want int64) {
			t.Helper()
			if check(t, m.DropBodies(m.wall)); m.Retention().Dropped != want {
				t.Errorf("%s: dropped up to %d, want %d", name, m.Retention().Dropped, want)
			}
		}
		ahead(m)
		wantDropped(0)
		m.run(24 * day)
		m.restart(t, 2*day) // a weekend, which counts
		wantDropped(0)
		m.run(2 * day)
		wantDropped(5)
	}
}

func TestRecordsAgeInAHomeThatIsOpenedOnceAWeek(t *testing.T) {
	for _, days := range []int64{31, 365, 3*maxLeaps + 10} {
		m := newMachine(t)
		check(t, m.Commit(nil, m.Retain(days)))
		for week := int64(1); week <= days/3+1; week++ {
			m.set(7 * day)
			check(t, m.DropBodies(m.wall))
			if dropped := m.Retention().Dropped > 0; dropped != (3*week > days && week <= maxLeaps) {
				t.Fatalf("%d days, in week %d: dropped is %v", days, week, dropped)
			}
		}
	}
}
