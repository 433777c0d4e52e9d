package trust

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"wicket/host"
	"wicket/store"
	"wicket/tests/harness"
)

var callID = regexp.MustCompile(`(read|granted|confirmed)-\d+`)

// recordsAfter returns the records that follow one, with their bodies.
func (l *crashLoad) recordsAfter(seq int64) (records []host.RecordDetail) {
	l.API.OnText = func(text string) error {
		for line := range strings.Lines(text) {
			var record host.RecordDetail
			if err := json.Unmarshal([]byte(line), &record); err != nil {
				return err
			}
			records = append(records, record)
		}
		return nil
	}
	l.Do("record.export", store.Filter{After: seq}, nil)
	return records
}

// checkCalls compares the records after one with what callers were told, and with what the server got.
func (l *crashLoad) checkCalls(after int64) {
	l.Do("record.verify", nil, nil)
	if held := l.Confirmations(); len(held) > 0 {
		l.t.Errorf("a confirmation outlived the host: %+v", held)
	}
	if after == 0 {
		l.outcomes, l.recordedWrites = map[string]store.Outcome{}, 0
	}
	for _, record := range l.recordsAfter(after) {
		l.checked = max(l.checked, record.Seq)
		if id := callID.FindString(string(record.Arguments)); record.Tool == "secret set" {
			l.recordedWrites++
		} else if id != "" && l.outcomes[id] != "" {
			l.t.Errorf("%s has two records", id)
		} else if id != "" {
			l.outcomes[id] = record.Outcome
		}
	}
	ran := map[string]int{}
	for _, line := range l.server.Calls() {
		ran[callID.FindString(line)]++
	}
	intents, unknown := int64(0), 0
	for id, fate := range l.calls {
		outcome, action := l.outcomes[id], !strings.HasPrefix(id, "read")
		if ran[id] > 1 || fate.answered && outcome != store.OK || outcome == store.OK && ran[id] == 0 ||
			action && ran[id] > 0 && outcome != store.OK && outcome != store.Unknown ||
			strings.HasPrefix(id, "confirmed") && ran[id] > 0 && !fate.approved {
			l.t.Fatalf("%s ran %d times, is recorded as %q, and was %+v", id, ran[id], outcome, fate)
		}
		if strings.HasPrefix(id, "granted") && outcome != "" {
			intents++
		}
		if outcome == store.Unknown {
			unknown++
		}
	}
	if spent := grantedCalls - harness.Ask[[]host.Grant](l.Owner, "grant.list", nil)[0].Remaining; spent != intents {
		l.t.Errorf("the grant has spent %d calls on %d intents", spent, intents)
	}
	l.seen.add("actions that a kill cut off, which read unknown", unknown-l.unknown)
	l.unknown = unknown
}

// checkEntries requires that each entry has its last acknowledged value or the one on its way, and each write its record.
func (l *crashLoad) checkEntries() {
	for i := range l.entries {
		entry, value := &l.entries[i], ""
		err := l.Try("entry.reveal", host.Named{Name: fmt.Sprint("entry", i)}, &value)
		if value != entry.stored && (value != entry.sent || err != nil) {
			l.t.Fatalf("entry %d is %q (%v), want one of %+v", i, value, err, *entry)
		}
		if value != entry.stored {
			l.unacknowledged++
			l.seen.add("writes that were made, and cut off before their answer", 1)
		}
		entry.stored, entry.sent = value, value
	}
	if l.recordedWrites != l.writes+l.unacknowledged {
		l.t.Errorf("%d writes have %d records", l.writes+l.unacknowledged, l.recordedWrites)
	}
}
