package agent

import (
	"path/filepath"
	"testing"
	"time"
)

func TestASchedulePicksUpOnceTheClockIsCorrected(t *testing.T) {
	for _, each := range []struct {
		schedule         Schedule
		wrong, corrected string
		want             string
	}{
		{Schedule{Every: hour}, "2099-01-01T00:00:00Z", midnight, "01:00, 02:00"},
		{Schedule{Cron: "30 * * * *"}, "2099-01-01T00:00:00Z", midnight, "00:30, 01:30"},
		{Schedule{Cron: "0 1,2 * * *"}, midnight, "2027-01-04T00:50:00Z", "02:00"}, // and not 01:00 again
	} {
		path := filepath.Join(t.TempDir(), "wicket.db")
		each.schedule.Zone = "UTC"
		visit(t, path, each.wrong, 0, func(_ *testing.T, r *rig) {
			r.plan(each.schedule)
			r.pass(time.Hour)
		})
		visit(t, path, each.corrected, 0, func(_ *testing.T, r *rig) {
			r.pass(2 * time.Hour)
			r.wantAsked("15:04", each.want)
		})
	}
}

func TestAClockSetBackGivesARunNoMoreTime(t *testing.T) {
	for _, wrong := range []string{midnight, "2099-01-01T00:00:00Z"} {
		path := filepath.Join(t.TempDir(), "wicket.db")
		visit(t, path, wrong, 100*time.Hour, func(_ *testing.T, r *rig) {
			r.plan(Schedule{Every: 100 * hour, MaxWait: 3 * hour})
			schedule, _ := r.Schedules.Get("plan")
			got(r.Cycle(schedule))
			r.pass(2 * time.Hour)
		})
		visit(t, path, midnight, 100*time.Hour, func(_ *testing.T, r *rig) {
			r.pass(59 * time.Minute)
			r.wantCycles("", 0)
			r.pass(2 * time.Minute)
			r.wantCycles("timeout X_EXPIRED", 0)
		})
	}
}

func TestAParkedCycleMakesWayOnceItIsStale(t *testing.T) {
	onFakeClock(t, midnight, func(_ *testing.T, r *rig) {
		r.takes = 100 * time.Hour
		r.plan(Schedule{Every: hour})
		r.pass(115 * time.Minute)
		for _, l := range r.running() {
			if l.summary.Agent == "worker" { // as the gate has it do
				l.show(1, Message{Role: Assistant, Calls: []Call{{Name: "pay", State: Ready, Held: "confirmation"}}})
			}
		}
		r.pass(10 * time.Minute)
		r.wantCycles("", 1) // the owner had had only five minutes
		r.pass(time.Hour)
		r.wantAsked("15:04", "01:00, 03:00")
		r.wantCycles("cancelled X_EXPIRED", 1)
	})
}
