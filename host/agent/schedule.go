package agent

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Windows has none

	cron "github.com/netresearch/go-cron"

	"wicket/store"
)

// A Schedule says when the Director works, what it asks its model, and whom it may give the task to.
type Schedule struct {
	Name   string   `json:"name"`
	Cron   string   `json:"cron,omitzero"`  // five fields, or a word such as @daily
	Every  Duration `json:"every,omitzero"` // in place of that
	Zone   string   `json:"zone"`           // such as Europe/Lisbon; empty for this machine's
	Missed string   `json:"missed"`         // what a cycle that came while Wicket slept or was locked does: run, once for all of them, or skip
	Paused bool     `json:"paused"`

	Model   string   `json:"model"`
	Prompt  string   `json:"prompt"` // in which {{date}}, {{time}} and {{weekday}} are the cycle's
	Agents  []string `json:"agents"`
	Pools   []string `json:"pools"` // no agent reaches another on its behalf
	Retries *int     `json:"retries"`
	Backoff Duration `json:"backoff"` // before the first retry; each waits twice as long
	MaxWait Duration `json:"max_wait"`
}

const runMissed, skipMissed = "run", "skip"

// The library's default needs both a day and a weekday to match, where cron takes either.
var cronParser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom | cron.StepWildcard)

var variable = regexp.MustCompile(`\{\{ *(\w*) *\}\}`)

var layouts = map[string]string{"date": time.DateOnly, "time": "15:04", "weekday": "Monday"}

// Complete checks what needs no other policy, and fills in what was left out.
func (s Schedule) Complete() (Schedule, error) {
	s.Missed, s.Retries, s.Backoff, s.MaxWait = cmp.Or(s.Missed, runMissed), cmp.Or(s.Retries, new(2)), cmp.Or(s.Backoff, Duration(30*time.Second)), cmp.Or(s.MaxWait, defaultWait)
	for _, match := range variable.FindAllStringSubmatch(s.Prompt, -1) {
		if layouts[match[1]] == "" {
			return s, fmt.Errorf("its prompt has %s; it may have {{date}}, {{time}} and {{weekday}}", match[0])
		}
	}
	_, badZone := time.LoadLocation(s.Zone)
	_, badCron := cronParser.Parse(s.Cron)
	switch {
	case (s.Cron == "") == (s.Every == 0):
		return s, errors.New("it needs either cron, such as \"0 9 * * 1-5\", or every, such as 30m")
	case badZone != nil:
		return s, fmt.Errorf("there is no time zone %.64q; give one such as Europe/Lisbon", s.Zone)
	case s.Cron != "" && (badCron != nil || strings.Contains(s.Cron, "TZ=") || strings.HasPrefix(s.Cron, "@every")):
		return s, fmt.Errorf("its cron is not a minute, an hour, a day, a month and a weekday: %w", cmp.Or(badCron, errors.New("use zone or every for that")))
	case s.Next(time.Now()).IsZero():
		return s, errors.New("its cron names a time that never comes")
	case s.Missed != runMissed && s.Missed != skipMissed:
		return s, fmt.Errorf("missed is %s or %s", runMissed, skipMissed)
	case *s.Retries < 0 || *s.Retries > 8:
		return s, errors.New("retries is from 0 to 8")
	case len(s.Agents) == 0:
		return s, errors.New("it needs agents to give its task to")
	}
	return s, cmp.Or(store.CheckName("a schedule", s.Name), checkPrompt(s.Prompt),
		cmp.Or(s.Every, longest).check("every"), s.Backoff.check("backoff"), s.MaxWait.check("max_wait"))
}

func (s Schedule) location() *time.Location {
	if zone, err := time.LoadLocation(s.Zone); err == nil && s.Zone != "" {
		return zone
	}
	return time.Local
}

// Next returns when the first cycle after a time is due. Where the clocks go forward over a cycle's time,
// it comes as much later as they jump. Where they go back, a time that comes twice counts the first time, unless it is in every hour.
func (s Schedule) Next(after time.Time) time.Time {
	if s.Every != 0 {
		return after.Add(time.Duration(s.Every)).UTC()
	}
	times, err := cronParser.Parse("CRON_TZ=" + s.location().String() + " " + s.Cron)
	if err != nil {
		return time.Time{}
	}
	next := times.Next(after)
	const everyHour = 1<<24 - 1
	spec, _ := times.(*cron.SpecSchedule)
	for spec != nil && spec.Hour&everyHour != everyHour && !next.IsZero() && repeats(next.In(s.location())) {
		next = times.Next(next)
	}
	return next.UTC()
}

// tooFar reports whether a cycle was planned by a clock that has since been set back. For a cron line
// it takes over an hour of that, so that a small correction does not repeat the cycle that has just run.
func (s Schedule) tooFar(due, now time.Time) bool {
	if s.Cron != "" {
		now = now.Add(time.Hour)
	}
	next := s.Next(now)
	return !next.IsZero() && due.After(next)
}

// repeats reports whether the clocks have already shown a time once.
func repeats(t time.Time) bool {
	changed, _ := t.ZoneBounds()
	_, before := changed.Add(-time.Second).Zone()
	_, now := t.Zone()
	return !changed.IsZero() && t.Sub(changed) < time.Duration(before-now)*time.Second
}

func (s Schedule) prompt(at time.Time) string {
	return variable.ReplaceAllStringFunc(s.Prompt, func(match string) string {
		return at.In(s.location()).Format(layouts[variable.FindStringSubmatch(match)[1]])
	})
}
