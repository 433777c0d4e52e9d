package trust

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"wicket/host/home"
	"wicket/tests/harness"
)

var (
	crashRounds = flag.Int("crash-rounds", 7, "how often to kill Wicket")
	crashSeed   = flag.Uint64("crash-seed", 1, "chooses the load and the moments of the kills")
)

// A series of rounds kills two first migrations, one init, and then the host of that last home under load.
const seriesRounds = 20

// A census counts what the rounds came across, to show that the kills fell where they matter.
type census struct {
	sync.Mutex
	counts map[string]int
}

// aim returns a delay of about some units, to kill a slow change at. It grows with each kill that came before
// that change's commit and shrinks with each that came after, so that on any machine they gather around it.
func (c *census) aim(change string, units float64, unit time.Duration, share float64) time.Duration {
	c.Lock()
	defer c.Unlock()
	lead := c.counts[killsOf(change, false)] - c.counts[killsOf(change, true)]
	return time.Duration(units * math.Pow(1.15, float64(lead)) * (0.8 + 0.4*share) * float64(unit))
}

func killsOf(change string, committed bool) string {
	return "kills of " + change + map[bool]string{false: " before", true: " after"}[committed] + " its commit"
}

func (c *census) add(what string, n int) {
	c.Lock()
	defer c.Unlock()
	c.counts[what] += n
}

func TestAKillAtAnyMomentLosesNothingAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	seen := &census{counts: map[string]int{}}
	t.Cleanup(func() {
		for _, what := range slices.Sorted(maps.Keys(seen.counts)) {
			t.Logf("%7d %s", seen.counts[what], what)
		}
	})
	for first := 0; first < *crashRounds; first += seriesRounds {
		t.Run(fmt.Sprint("seed ", *crashSeed, " from round ", first), func(t *testing.T) {
			t.Parallel()
			random, rounds := rand.New(rand.NewPCG(*crashSeed, uint64(first))), min(seriesRounds, *crashRounds-first)
			var w *harness.Wicket
			for round := range min(rounds, 3) {
				w = harness.New(t)
				killInit(t, w, random, round == 2, seen)
			}
			if rounds > 3 {
				killUnderLoad(t, w, random, rounds-3, seen)
			}
		})
	}
}

// killInit kills `wicket init` in its migration or, if late, around its commit. After a late one, the home has a vault.
func killInit(t *testing.T, w *harness.Wicket, random *rand.Rand, late bool, seen *census) {
	started := time.Now()
	p := w.Command("init").AsOwner().Start()
	for !home.Home(w.Home).Used() && !p.Exited() {
		time.Sleep(200 * time.Microsecond)
	}
	// How long the program took to get here stands for how fast the machine is just now.
	unit, share := time.Since(started), random.Float64()
	deadline := time.Now().Add(time.Duration(share * float64(unit) / 2))
	if late {
		deadline = time.Now().Add(seen.aim("init", 30, unit, share))
	}
	for time.Now().Before(deadline) && !p.Exited() {
		time.Sleep(200 * time.Microsecond)
	}
	p.Kill()

	result := w.Command("audit", "verify").AsOwner().Run()
	if result.Code != 0 {
		result.WantFailure("no vault yet")
		harness.WantNotIn(t, p.Stdout(), "Created")
	}
	if !late {
		seen.add("kills around the first migration", 1)
	} else if seen.add(killsOf("init", result.Code == 0), 1); result.Code != 0 {
		w.Init()
	}
}

func killUnderLoad(t *testing.T, w *harness.Wicket, random *rand.Rand, rounds int, seen *census) {
	l := newCrashLoad(t, w, seen)
	for round := range rounds {
		l.runAndKill(random, round%8 == 1)
		l.restart()
		l.checkCalls(l.checked)
		l.checkEntries()
	}
	l.checkCalls(0)
	for id, fate := range l.calls {
		if kind, _, _ := strings.Cut(id, "-"); fate.answered {
			seen.add("answered calls of "+kind, 1)
		}
	}
	seen.add("acknowledged writes", l.writes)
}
