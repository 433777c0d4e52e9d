package views

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/mcplet"
	"wicket/host/wire"
)

// The limits of a derived result (§10.4).
const (
	MaxDerived      = 1_000_000
	DerivedLifetime = 30 * time.Second
)

// derived is a result that a model made, and that its view has not consumed yet.
type derived struct {
	result   jsontext.Value // as a tool's
	revision int64
	made     time.Time
	expiry   *time.Timer
}

// Derivable returns why a tool cannot be given derived results, or nil. A view must never
// be told that something was done, so the tool is a read.
func Derivable(route *catalog.Route) error {
	switch {
	case route == nil || route.Changed:
		return errors.New("it is not routed")
	case route.View == "" || route.ResultSchema == nil:
		return errors.New("it needs a view and a mcplet:// result schema")
	case route.Policy.Type != mcplet.Read || route.Policy.Held() || !route.Policy.VisibleTo(mcplet.App):
		return errors.New("it is not a read that its view may call without a confirmation")
	}
	return nil
}

// A Derivation is a result that a model offers to a view.
type Derivation struct {
	Result jsontext.Value
	// Arguments are those of the tool's latest real call, which is made again if the result is invalid or expires.
	Arguments jsontext.Value
	// Epoch rises with each message of the owner's and each real call. A view gets one
	// derived result in each, so that none is derived from another (§10.9).
	Epoch int
}

// Check returns why the view cannot be given a derived result. The caller has checked the owner's allowlist.
func (v *View) Check(d Derivation) error {
	route := v.views.Gate.Catalog.Route(v.Server, v.Tool)
	if err := Derivable(route); err != nil {
		return fmt.Errorf("the tool takes no derived result: %w", err)
	}
	v.mu.Lock()
	again := d.Epoch <= v.epoch
	v.mu.Unlock()
	if again {
		return errors.New("the view has had its derived result for this turn")
	}
	schemas, err := route.Schemas()
	switch {
	case err != nil:
		return err
	case len(d.Result) > MaxDerived:
		return fmt.Errorf("%w: it is larger than 1 MB", ErrInvalid)
	case d.Result.Kind() != '{':
		return fmt.Errorf("%w: it is not a JSON object", ErrInvalid)
	}
	if err := schemas.Result.Check(d.Result); err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return nil
}

// ErrInvalid means that the result itself is at fault, so the real tool is called in its place.
var ErrInvalid = errors.New("the result is invalid")

// Derive offers the view a result that has passed [View.Check], in place of any that it has not consumed.
func (v *View) Derive(d Derivation) {
	result, _ := wire.Split(wire.TextResult(false, string(d.Result)), 1)
	next := &derived{result: result.With("structuredContent", d.Result).AppendTo(nil), made: time.Now()}
	v.mu.Lock()
	if v.derived != nil {
		v.derived.expiry.Stop()
	}
	v.revision++
	v.derived, v.epoch, next.revision = next, d.Epoch, v.revision
	next.expiry = time.AfterFunc(DerivedLifetime, func() { v.expire(next, d.Arguments) })
	v.mu.Unlock()
	v.notify("tool-result-update", wire.Member{Name: "result", Value: next.result},
		wire.Member{Name: "timestamp", Value: millis(next.made)}, wire.Member{Name: "revision", Value: strconv.AppendInt(nil, next.revision, 10)})
}

func millis(t time.Time) []byte { return strconv.AppendInt(nil, t.UnixMilli(), 10) }

func (v *View) notify(method string, params ...wire.Member) {
	v.post(News{Method: method, Params: string(wire.Object(params).With("toolId", wire.Quote(v.Tool)).AppendTo(nil))})
}

// take consumes the derived result, if it is still good and has that revision; 0 stands for any.
func (v *View) take(revision int64) jsontext.Value {
	v.mu.Lock()
	defer v.mu.Unlock()
	d := v.derived
	if d == nil || revision != 0 && revision != d.revision || confirm.Age(d.made) >= DerivedLifetime {
		return nil
	}
	d.expiry.Stop()
	v.derived = nil
	return d.result
}

// Consumed takes a view's word that it has shown a derived result.
func (v *View) Consumed(revision int64) { v.take(revision) }

func (v *View) expire(d *derived, arguments jsontext.Value) {
	v.mu.Lock()
	current := v.derived == d
	if current {
		v.derived = nil
	}
	v.mu.Unlock()
	if current && v.life.Err() == nil {
		v.notify("tool-result-expired", wire.Member{Name: "expirationTime", Value: millis(d.made.Add(DerivedLifetime))})
		v.FallBack(v.life, arguments)
	}
}

// FallBack calls the view's real tool, and gives the view what came of it.
func (v *View) FallBack(ctx context.Context, arguments jsontext.Value) {
	v.take(0) // or the view's next call would get a result that is older than this one
	definition, _ := wire.Split([]byte(v.Definition), 1)
	v.notify("tool-invoking", wire.Member{Name: "inputSchema", Value: definition.Find("inputSchema").Value})
	reply := v.call(ctx, "tools/call", wire.Object{{Name: "name", Value: wire.Quote(v.Tool)}, {Name: "arguments", Value: arguments}}, nil)
	if reply.Result != nil {
		v.post(News{Method: "ui/notifications/tool-result", Params: string(reply.Result)})
	}
	if text, failed := reply.Text(); failed {
		failure := mcplet.ReadError(text)
		v.notify("tool-error", wire.Member{Name: "error", Value: wire.Quote(failure.Message)}, wire.Member{Name: "code", Value: wire.Quote(failure.Code)})
	}
}
