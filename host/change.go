package host

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/confirm"
	"wicket/host/redact"
	"wicket/store"
)

// A change is a checked write to policy or the vault.
type change struct {
	name    string // in the record, as the command that would make it
	server  string // that it concerns, if any
	summary confirm.Summary
	factors []confirm.Factor // nil where it only tightens
	proved  confirm.Factor   // where the factor was checked beforehand
	writes  []store.Change
	then    func()
}

func one(write store.Change) []store.Change { return []store.Change{write} }

// with returns the change with the writes, and the sequels, of others.
func (c change) with(parts []change) change {
	for _, part := range parts {
		c.writes = append(c.writes, part.writes...)
	}
	c.then = func() {
		for _, part := range parts {
			part.then()
		}
	}
	return c
}

var errMeanwhile = errors.New("something changed meanwhile; look again and repeat it")

// apply makes the change that plan describes. A passkey can take minutes, so
// plan runs again afterwards, and must still describe what the owner agreed to.
func (o Owner) apply(plan func() (change, error)) error {
	agreed, err := plan()
	if err != nil {
		return err
	}
	if agreed.factors != nil {
		if agreed.proved, err = o.proveFor(agreed.summary, agreed.factors); err != nil {
			return err
		}
	}
	o.changing.Lock()
	defer o.changing.Unlock()
	c, err := plan()
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(c.summary, agreed.summary) || !slices.Equal(c.factors, agreed.factors) {
		return errMeanwhile
	}
	if err := o.commit(o.record(c, agreed.proved), c.writes...); err != nil {
		return err
	}
	if c.then != nil {
		c.then()
	}
	return nil
}

func (o Owner) proveFor(summary confirm.Summary, factors []confirm.Factor) (confirm.Factor, error) {
	approval, err := o.prove(requestFor(summary), factors)
	return approval.Factor, err
}

// requestFor returns what a passkey signs for a change.
func requestFor(summary confirm.Summary) confirm.Request {
	text, _ := json.Marshal(summary, jsontext.AllowInvalidUTF8(true)) // strings alone cannot fail
	return confirm.Request{Digest: store.Digest([]byte("change"), text), Summary: summary}
}

func (o Owner) record(c change, factor confirm.Factor) *store.Record {
	return &store.Record{
		Caller: ownerName, Server: c.server, Tool: c.name, Outcome: store.Changed, Factor: string(factor),
		Detail: c.summary.Title, Arguments: redact.JSON(c.summary.Particulars(), o.entries.Every()...),
	}
}

// titled returns a summary with a title and labelled rows, less those that are empty.
func titled(title string, labelsAndValues ...string) confirm.Summary {
	summary := confirm.Summary{Title: confirm.Visible(title), Rows: []confirm.Row{}}
	for pair := range slices.Chunk(labelsAndValues, 2) {
		if pair[1] != "" {
			summary.Rows = append(summary.Rows, confirm.Text(pair[0], pair[1]))
		}
	}
	return summary
}

// Named is the input of an operation that needs only a name.
type Named struct {
	Name string `json:"name"`
}

// find returns an item, or an error that says how to list them.
func find[T any](table *store.Table[T], kind, name string) (T, error) {
	value, ok := table.Get(name)
	if !ok {
		return value, fmt.Errorf("there is no %s %.80q; see `wicket %s list`", kind, name, kind)
	}
	return value, nil
}
