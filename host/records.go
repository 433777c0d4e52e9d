package host

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/confirm"
	"wicket/store"
)

// Records lists records, newest first.
func (o Owner) Records(filter store.Filter) ([]store.Record, error) { return o.vault.Records(filter) }

// A RecordRef names a record.
type RecordRef struct {
	Seq int64 `json:"seq"`
}

// A RecordDetail is a record with its body.
type RecordDetail struct {
	store.Record
	Detail    string         `json:"detail"`
	Arguments jsontext.Value `json:"arguments"`
	View      bool           `json:"view"` // it can be opened as one
	Rows      []confirm.Row  `json:"rows,omitzero"`
}

// Record returns one record with its body.
func (o Owner) Record(in RecordRef) (RecordDetail, error) {
	record, err := o.vault.Record(in.Seq)
	detail := withBody(record)
	if detail.Rows = []confirm.Row{}; detail.Arguments != nil {
		detail.Rows = confirm.Rows(detail.Arguments)
	}
	return detail, err
}

func withBody(record store.Record) RecordDetail {
	detail := RecordDetail{Record: record, Detail: confirm.Visible(record.Detail), View: len(record.Result) > 0}
	if len(record.Arguments) > 0 {
		detail.Arguments = record.Arguments
	}
	return detail
}

// NextRecord waits until there is a record after the given one, and names the newest.
func (o Owner) NextRecord(in RecordRef) (RecordRef, error) {
	for range o.news() {
		if latest := o.vault.Latest(); latest > in.Seq {
			return RecordRef{latest}, nil
		}
	}
	return in, context.Cause(o.ctx)
}

// Spans are the bars of a chart.
type Spans struct {
	store.Filter
	Edges []time.Time `json:"edges"`
}

// CountCalls counts calls by outcome, from each edge up to the next.
func (o Owner) CountCalls(in Spans) ([]map[store.Outcome]int64, error) {
	return o.vault.Count(in.Filter, in.Edges)
}

// Checkpoint returns a checkpoint of the log as it stands.
func (o Owner) Checkpoint(struct{}) (store.Checkpoint, error) { return o.vault.Checkpoint() }

// A Verification may have the text of a checkpoint, from which the log must go on.
type Verification struct {
	Checkpoint *string `json:"checkpoint,omitzero"`
}

// Verified says how much of the log was checked.
type Verified struct {
	Records    int64 `json:"records"`
	Dropped    int64 `json:"dropped,omitzero"`    // how many of them retention has left without a body
	Checkpoint int64 `json:"checkpoint,omitzero"` // the record that it named
}

// VerifyRecords checks the whole chain.
func (o Owner) VerifyRecords(in Verification) (Verified, error) {
	var checkpoint store.Checkpoint
	if in.Checkpoint != nil && (json.Unmarshal([]byte(*in.Checkpoint), &checkpoint) != nil || checkpoint.MAC == "") {
		return Verified{}, errors.New("that is not a checkpoint; take one with `wicket audit checkpoint`")
	}
	n, err := o.vault.Verify(o.shelves()...)
	if err == nil && in.Checkpoint != nil {
		err = o.vault.Continues(checkpoint)
	}
	return Verified{n, o.vault.Retention().Dropped, checkpoint.Record}, err
}
