package agent

import (
	"strings"
	"testing"
	"time"
)

func TestABadScheduleIsRefusedWithItsCause(t *testing.T) {
	for _, each := range []struct {
		want string
		edit func(*Schedule)
	}{
		{"either cron", func(s *Schedule) { s.Cron = "" }},
		{"either cron", func(s *Schedule) { s.Every = Duration(time.Hour) }},
		{"every is from 1s", func(s *Schedule) { s.Cron, s.Every = "", -1 }},
		{"its cron is not", func(s *Schedule) { s.Cron = "0 25 * * *" }},
		{"its cron is not", func(s *Schedule) { s.Cron = "0 0 9 * * *" }},
		{"its cron is not", func(s *Schedule) { s.Cron = "TZ=" }},
		{"use zone or every", func(s *Schedule) { s.Cron = "CRON_TZ=UTC 0 9 * * *" }},
		{"use zone or every", func(s *Schedule) { s.Cron = "@every 1s" }},
		{"never comes", func(s *Schedule) { s.Cron = "0 9 30 2 *" }},
		{"no time zone", func(s *Schedule) { s.Zone = "Lisbon" }},
		{"{{today}}", func(s *Schedule) { s.Prompt = "It is {{today}}." }},
		{"missed is", func(s *Schedule) { s.Missed = "all" }},
		{"retries is", func(s *Schedule) { s.Retries = new(9) }},
		{"needs agents", func(s *Schedule) { s.Agents = nil }},
	} {
		s := Schedule{Name: "plan", Cron: "@daily", Prompt: "Go.", Agents: []string{"worker"}}
		_, good := s.Complete()
		each.edit(&s)
		if _, err := s.Complete(); good != nil || err == nil || !strings.Contains(err.Error(), each.want) {
			t.Errorf("%+v: got %v (and %v before the edit), want %q", s, err, good, each.want)
		}
	}
}

func TestADayAndAWeekdayEachCountAsInCron(t *testing.T) {
	for line, want := range map[string]string{"0 9 6 * 5": "01-06 01-08 01-15", "0 9 */2 * 5": "01-15 01-29 02-05", "0 9 * * 5": "01-08 01-15 01-22"} {
		var days []string
		for at := got(time.Parse(time.RFC3339, midnight)); len(days) < 3; {
			at = Schedule{Cron: line, Zone: "UTC"}.Next(at)
			days = append(days, at.Format("01-02"))
		}
		if all := strings.Join(days, " "); all != want {
			t.Errorf("%s runs on %s, want %s", line, all, want)
		}
	}
}
