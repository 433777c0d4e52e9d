package gate

import (
	"strconv"
	"time"

	"wicket/host/wire"
)

// A Wait paces a call that waits for the owner: it reports progress now and
// every ten seconds, and says when the caller's patience is over.
type Wait struct {
	call    Call
	message string
	ticker  *time.Ticker
	timer   *time.Timer
}

// NewWait starts a Wait, which the caller must stop.
func NewWait(call Call, message string) *Wait {
	w := &Wait{call, message, time.NewTicker(10 * time.Second), time.NewTimer(time.Until(call.Patience))}
	if call.Waits != nil {
		call.Waits()
	}
	w.Report()
	return w
}

// Tick says when to call Report.
func (w *Wait) Tick() <-chan time.Time { return w.ticker.C }

// Over says, once, that the caller should have its answer now.
func (w *Wait) Over() <-chan time.Time { return w.timer.C }

// Report sends progress. MCP wants the number to rise, so it follows the clock; it
// stays far below 1, to leave room for what the server reports once the call runs.
func (w *Wait) Report() {
	progress := max(0, float64(time.Hour-time.Until(w.call.Patience))/float64(1000*time.Hour))
	w.call.Caller.Back.Notify(wire.Progress, wire.Object{
		{Name: "progress", Value: strconv.AppendFloat(nil, progress, 'f', -1, 64)},
		{Name: "message", Value: wire.Quote(w.message)},
	})
}

// Stop releases the Wait's timers.
func (w *Wait) Stop() {
	w.ticker.Stop()
	w.timer.Stop()
}
