package host

import (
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

// Export is Records with the bodies. It stops short of the limit once it holds 16 MiB.
func (o Owner) Export(filter store.Filter) ([]RecordDetail, error) {
	records, err := o.vault.Records(filter)
	var details []RecordDetail
	for size := 0; err == nil && len(records) > 0 && size < 16<<20; records = records[1:] {
		var record store.Record
		record, err = o.vault.Record(records[0].Seq)
		details, size = append(details, withBody(record)), size+len(record.Arguments)
	}
	return details, err
}

func withBody(record store.Record) RecordDetail {
	detail := RecordDetail{Record: record, Detail: confirm.Visible(record.Detail), View: len(record.Result) > 0}
	if len(record.Arguments) > 0 {
		detail.Arguments = record.Arguments
	}
	return detail
}

// Verified says how much of the log was checked.
type Verified struct {
	Records int64 `json:"records"`
}

// VerifyRecords checks the whole chain.
func (o Owner) VerifyRecords(struct{}) (Verified, error) {
	n, err := o.vault.Verify()
	return Verified{n}, err
}
