package confirm

import "testing"

func TestACodeWorksOnceWhateverTheClockDoes(t *testing.T) {
	const now, farAhead = 1000, 1_000_000
	seed := totpSeed{Used: now}
	try := func(period int64, want bool) {
		t.Helper()
		var ok bool
		if seed, ok = seed.spend(period); ok != want {
			t.Fatalf("period %d is taken: %v", period, ok)
		}
	}
	try(now, false)
	try(now-1, false)
	try(farAhead, true)
	try(now, false)
	for period := int64(now + 1); period < now+3*maxEarlier; period++ {
		try(period, true)
	}
	for period := int64(now); period < now+3*maxEarlier; period++ {
		try(period, false)
	}
	try(farAhead, false)
	if len(seed.Earlier) != maxEarlier {
		t.Errorf("it keeps %d periods", len(seed.Earlier))
	}
}
