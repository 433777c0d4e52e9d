package store

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"
)

// A Filter selects records. An empty field selects all.
type Filter struct {
	Limit   int       `json:"limit"`
	Before  int64     `json:"before"` // a Seq
	After   int64     `json:"after"`  // a Seq
	Caller  string    `json:"caller"`
	Server  string    `json:"server"`
	Tool    string    `json:"tool"`
	Outcome Outcome   `json:"outcome"`
	Since   time.Time `json:"since,omitzero"`
	Until   time.Time `json:"until,omitzero"` // which is itself left out
}

// A hit is a line of the log that a filter selects.
type hit struct {
	seq, time, count int64
	outcome          int // its place in Outcomes, or -1
}

// A search is a filter on its way back through the log.
type search struct {
	wanted                      names
	before, after, since, until int64
	answered                    map[int64]bool // intents still ahead, whose outcomes it has passed
	found                       func(hit) (more bool)
}

// search calls found for each line that f selects, newest first and whatever its limit. An action is one line: its
// outcome, or its intent where it has none. A clock can jump, so no order of times is assumed.
func (v *Vault) search(f Filter, found func(hit) (more bool)) error {
	s := search{
		wanted: names{f.Caller, f.Server, f.Tool, string(f.Outcome)}, answered: map[int64]bool{}, found: found,
		before: cmp.Or(max(f.Before, 0), math.MaxInt64), after: f.After, since: f.Since.UnixMicro(), until: math.MaxInt64,
	}
	if !f.Until.IsZero() {
		s.until = f.Until.UnixMicro()
	}
	for b, err := range v.blocks() {
		if err != nil || !s.block(b.block*blockSize, b.marks) {
			return err
		}
	}
	return nil
}

// block reads what [marksOf] wrote, and reports whether to go on. Marks are authenticated, so they are well formed.
func (s *search) block(first int64, marks []byte) bool {
	const outcomeColumn = 3
	for earlier := cutField(&marks); len(earlier) > 0; {
		s.answered[cutVarint(&earlier)] = true
	}
	var (
		want, care [len(names{})]byte // for each column, a place in its list, and all ones if it is filtered
		outcomes   = make([]int, 0, len(Outcomes))
		possible   = first < s.before
	)
	for column, wanted := range s.wanted {
		for place, list := 0, cutField(&marks); len(list) > 0 && (wanted != "" || column == outcomeColumn); place++ {
			name := cutField(&list)
			if wanted != "" && string(name) == wanted {
				want[column], care[column] = byte(place), 0xff
			}
			if column == outcomeColumn {
				outcomes = append(outcomes, slices.Index(Outcomes, Outcome(name)))
			}
		}
		possible = possible && (wanted == "" || care[column] != 0)
	}
	places, mask := binary.LittleEndian.Uint32(want[:]), binary.LittleEndian.Uint32(care[:])
	unknown := slices.Index(Outcomes, Unknown)
	for at := int64(0); possible && len(marks) > 0; {
		head := marks[:1+len(want)]
		marks = marks[len(head):]
		at += cutVarint(&marks)
		h := hit{first + int64(head[0]), at, cutVarint(&marks), outcomes[head[1+outcomeColumn]]}
		if binary.LittleEndian.Uint32(head[1:])&mask != places || h.seq >= s.before || h.seq <= s.after ||
			at < s.since || at >= s.until || h.outcome == unknown && s.answered[h.seq] {
			continue
		}
		if !s.found(h) {
			return false
		}
	}
	return first-1 > s.after
}

func cutVarint(data *[]byte) int64 {
	number, length := binary.Varint(*data)
	*data = (*data)[length:]
	return number
}

// maxSpans is the most that one call of [Vault.Count] counts.
const maxSpans = 400

// Count counts the calls that f selects by outcome, in each span from one edge up to the next. Changes are not calls.
func (v *Vault) Count(f Filter, edges []time.Time) ([]map[Outcome]int64, error) {
	if len(edges) < 2 || len(edges) > maxSpans+1 || !slices.IsSortedFunc(edges, time.Time.Compare) {
		return nil, fmt.Errorf("give from 2 to %d times, in order", maxSpans+1)
	}
	micros := make([]int64, len(edges))
	for i, edge := range edges {
		micros[i] = edge.UnixMicro()
	}
	counts, span := make([]int64, len(edges)*len(Outcomes)), 0
	err := v.search(f, func(h hit) bool {
		if h.outcome < 0 || h.time < micros[0] || h.time >= micros[len(micros)-1] {
			return true
		}
		if h.time < micros[span] || h.time >= micros[span+1] {
			span, _ = slices.BinarySearch(micros, h.time+1)
			span--
		}
		counts[span*len(Outcomes)+h.outcome] += h.count
		return true
	})
	spans := make([]map[Outcome]int64, len(edges)-1)
	for span := range spans {
		spans[span] = map[Outcome]int64{}
		for i, outcome := range Outcomes {
			if count := counts[span*len(Outcomes)+i]; count > 0 && outcome != Changed {
				spans[span][outcome] = count
			}
		}
	}
	return spans, err
}
