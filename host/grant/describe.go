package grant

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Tools returns the names of the grant's tools, in order.
func (g Grant) Tools() []string { return slices.Sorted(maps.Keys(g.Pins)) }

// Describe says all of a new grant in plain words, as pairs of a label and its value.
func (g Grant) Describe() []string {
	var lasts, only []string
	if !g.Expires.IsZero() {
		lasts = append(lasts, "for "+span(g.Expires.Sub(g.Created)))
	}
	if g.Remaining > 0 {
		lasts = append(lasts, "for "+several(g.Remaining, "call"))
	}
	switch len(lasts) {
	case 0:
		lasts = []string{"until you revoke it"}
	case 2:
		lasts[1] += ", whichever ends first"
	}
	for _, c := range g.Constraints {
		text := c.String()
		if place := g.Places[c.Under]; place != "" && place != c.Under {
			text += fmt.Sprintf(" (which leads to %q)", place)
		}
		only = append(only, text)
	}
	arguments := "any"
	if only != nil {
		arguments = "only where " + strings.Join(only, " and ")
	}
	return []string{"Tools", strings.Join(g.Tools(), ", "), "Arguments", arguments, "Lasts", strings.Join(lasts, " or ")}
}

// Sentence is [Grant.Describe] in one line, for a summary whose rows are about something else.
func (g Grant) Sentence() string {
	parts := []string{fmt.Sprintf("This also lets %s use %s without asking.", g.Client, g.Server)}
	for pair := range slices.Chunk(g.Describe(), 2) {
		parts = append(parts, pair[0]+": "+pair[1]+".")
	}
	return strings.Join(parts, " ")
}

// Sentence is [Grant.Sentence] for terms that the host has not seen yet.
func (t Terms) Sentence(client, server string, tools []string) string {
	g := t.start(Grant{Client: client, Server: server, Pins: map[string]string{}, Constraints: t.Constraints})
	for _, tool := range tools {
		g.Pins[tool] = ""
	}
	return g.Sentence()
}

// span gives a time in the longest unit that makes it whole.
func span(d time.Duration) string {
	switch {
	case d%(24*time.Hour) == 0:
		return several(int64(d/(24*time.Hour)), "day")
	case d%time.Hour == 0:
		return several(int64(d/time.Hour), "hour")
	case d%time.Minute == 0:
		return several(int64(d/time.Minute), "minute")
	}
	return several(int64(d/time.Second), "second")
}

func several(count int64, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
