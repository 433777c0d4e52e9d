package agent

import (
	"strings"
	"testing"
	"time"

	"wicket/host/catalog"
	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/store"
)

const (
	midnight = "2027-01-04T00:00:00Z"
	hour     = Duration(time.Hour)
)

func TestCyclesKeepLocalTimeOverBothDaylightSavingChanges(t *testing.T) {
	for _, each := range []struct {
		name, from, cron string
		hours            int
		want             string
	}{
		{"forward", "2027-03-13T00:00:00Z", "0 9 * * *", 48, "13 14:00, 14 13:00"},
		{"forward over its time", "2027-03-13T00:00:00Z", "30 2 * * *", 72, "13 07:30, 14 07:30, 15 06:30"},
		{"forward, hourly", "2027-03-14T05:00:00Z", "30 * * * *", 3, "14 05:30, 14 06:30, 14 07:30"},
		{"back", "2027-11-06T00:00:00Z", "0 9 * * *", 48, "06 13:00, 07 14:00"},
		{"back over its time", "2027-11-06T00:00:00Z", "30 1 * * *", 72, "06 05:30, 07 05:30, 08 06:30"},
		{"back, hourly", "2027-11-07T04:00:00Z", "30 * * * *", 4, "07 04:30, 07 05:30, 07 06:30, 07 07:30"},
	} {
		t.Run(each.name, func(t *testing.T) {
			onFakeClock(t, each.from, func(_ *testing.T, r *rig) {
				r.plan(Schedule{Cron: each.cron, Zone: "America/New_York"})
				r.pass(time.Duration(each.hours) * time.Hour)
				r.wantAsked("02 15:04", each.want)
			})
		})
	}
}

func TestThePromptHasTheSchedulesOwnDate(t *testing.T) {
	onFakeClock(t, midnight, func(t *testing.T, r *rig) {
		r.plan(Schedule{Every: hour, Zone: "America/New_York"})
		if r.pass(time.Hour); !strings.Contains(r.prompts[0], "It is Sunday 2027-01-03 20:00.") {
			t.Errorf("the prompt is %s", r.prompts[0])
		}
	})
}

func TestRetriesBackOffAndAreBoundedAlsoOverALock(t *testing.T) {
	onFakeClock(t, midnight, func(_ *testing.T, r *rig) {
		r.answers = make([]string, 5)
		r.plan(Schedule{Every: hour, Retries: new(3), Backoff: Duration(time.Minute)})
		r.pass(65 * time.Minute)
		r.lock()
		r.unlock()
		r.pass(time.Hour)
		r.wantAsked("15:04", "01:00, 01:01, 01:03, 01:05, 02:00, 02:01")
		r.wantCycles("error SERVICE_UNAVAILABLE, success", 0)
	})
}

func TestOutputThatDoesNotParseSkipsItsCycleAlone(t *testing.T) {
	onFakeClock(t, midnight, func(t *testing.T, r *rig) {
		r.answers = []string{"Sure!", `{"task":"Work."}`, `{"agents":["worker"]}`, `{"task":"Work.","agents":["worker"]} and more`, `{"agents":[]}`}
		r.plan(Schedule{Every: hour})
		r.pass(6 * time.Hour)
		r.wantAsked("15", "01, 02, 03, 04, 05, 06")
		r.wantCycles(strings.Repeat("error X_UNPARSED, ", 4)+"success, success", 0)
		runs := got(r.summaries.All())
		if first := got(r.Timeline(runs[0].ID)); len(runs) != 7 || first.Messages[1].Text != "Sure!" {
			t.Errorf("there are %d runs, and the first is %+v", len(runs), first)
		}
	})
}

func TestTheDirectorGivesTasksOnlyToTheSchedulesAgents(t *testing.T) {
	onFakeClock(t, midnight, func(t *testing.T, r *rig) {
		r.commit(r.Agents.Put("other", got(Definition{Name: "other", Prompt: "Work."}.Complete())))
		r.answers = []string{`{"task":"Work.","agents":["other","worker"]}`}
		r.plan(Schedule{Every: hour})
		r.pass(time.Hour)
		r.wantCycles("error NOT_FOUND", 1)
		if runs := got(r.Runs(10)); len(runs) != 1 {
			t.Errorf("the runs are %+v", runs)
		}
	})
}

func TestARunIsCountedOnceByHowItEnds(t *testing.T) {
	onFakeClock(t, midnight, func(t *testing.T, r *rig) {
		began := time.Now()
		got(r.Ask("worker", "Work.", nil))
		r.pass(time.Minute)
		if counts := got(r.vault.Count(store.Filter{}, []time.Time{began, time.Now()}))[0]; len(counts) != 1 || counts[store.OK] != 1 {
			t.Errorf("the counts are %v", counts)
		}
	})
}

func TestARunWhoseResultIsLostIsNotRepeated(t *testing.T) {
	onFakeClock(t, midnight, func(t *testing.T, r *rig) {
		id := got(r.Ask("worker", "Work.", nil))
		r.pass(time.Minute)
		r.commit(r.finished.Delete(id)) // as a repair would
		again := r.send(r.life, Summary{ID: id, Agent: "worker", Senders: []string{gate.OwnerName}}, "Work.", nil, nil)
		if <-again.done; again.last.Status != Failure || again.last.Code != gate.CodeUnknown {
			t.Errorf("the repeat gives %+v", again.last)
		}
	})
}

func TestCyclesNeverOverlap(t *testing.T) {
	onFakeClock(t, midnight, func(_ *testing.T, r *rig) {
		r.takes = 150 * time.Minute
		r.plan(Schedule{Every: hour})
		r.pass(4 * time.Hour)
		r.wantAsked("15:04", "01:00, 04:00")
		r.wantCycles("success", 1)
	})
}

func TestACycleThatOutlastsItsWaitMakesWayForTheNext(t *testing.T) {
	onFakeClock(t, midnight, func(_ *testing.T, r *rig) {
		r.takes = 100 * time.Hour
		r.plan(Schedule{Every: hour, MaxWait: hour})
		r.pass(150 * time.Minute)
		r.lock()
		r.pass(10 * time.Hour)
		r.unlock()
		r.pass(time.Minute)
		r.wantAsked("15:04", "01:00, 02:00, 12:30")
		r.wantCycles("timeout X_EXPIRED, timeout X_EXPIRED", 0)
	})
}

func TestMissedCyclesRunOnceOrAreSkipped(t *testing.T) {
	for _, each := range []struct {
		missed       string
		away         time.Duration
		asked, ended string
		skips        int
	}{
		{runMissed, 330 * time.Minute, "05:30, 06:00", "success, success", 0},
		{skipMissed, 330 * time.Minute, "06:00", "success", 1},
		{skipMissed, 61 * time.Minute, "01:01", "success", 0},
	} {
		onFakeClock(t, midnight, func(_ *testing.T, r *rig) {
			r.plan(Schedule{Cron: "@hourly", Zone: "UTC", Missed: each.missed})
			r.lock()
			r.pass(each.away)
			r.unlock()
			r.pass(45 * time.Minute)
			r.wantAsked("15:04", each.asked)
			r.wantCycles(each.ended, each.skips)
		})
	}
}

func TestNoCycleStartsWhilePausedOrStopped(t *testing.T) {
	onFakeClock(t, midnight, func(_ *testing.T, r *rig) {
		r.plan(Schedule{Every: hour, Paused: true})
		r.pass(3 * time.Hour)
		r.plan(Schedule{Every: hour})
		r.pass(time.Hour)
		r.commit(r.Halt(true))
		r.pass(3 * time.Hour)
		r.wantAsked("15:04", "04:00")
	})
}

func TestASlowTaskIsPendingAndOneSenderHasSixteenAtMost(t *testing.T) {
	onFakeClock(t, midnight, func(t *testing.T, r *rig) {
		peer := catalog.Client{Kind: catalog.External, Name: "peer", TokenHash: "peer"}
		r.commit(r.Gate.Catalog.Clients.Put(peer.Name, peer))
		r.takes = time.Hour
		want := func(message int, status Status, code string) {
			t.Helper()
			request := taskRequest{envelope: envelope{MessageID: strings.Repeat("0", message), RecipientID: "worker"}}
			if run := r.serve(t.Context(), peer, request, time.Now().Add(gate.UsualPatience)); run.Status != status || run.Code != code {
				t.Errorf("message %d got %+v, want %s %s", message, run.Summary, status, code)
			}
		}
		for message := range maxLive {
			want(message, Partial, gate.CodePending)
		}
		want(maxLive, Failure, mcplet.RateLimited)
		want(0, Partial, gate.CodePending)
		r.pass(time.Hour)
		want(0, Success, "")
		want(maxLive, Partial, gate.CodePending)
	})
}
