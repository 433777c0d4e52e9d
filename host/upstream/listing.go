package upstream

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"wicket/host/wire"
)

// listing is what a connection last listed.
type listing struct {
	changed chan struct{} // wakes the goroutine that lists again
	stale   atomic.Bool

	mu   sync.Mutex                        // held while listing
	pins atomic.Pointer[map[string]string] // by tool
}

// invalidate runs on the reader, so no call that follows the notification can use the old pins.
func (l *listing) invalidate() {
	l.stale.Store(true)
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

// Pin returns the pin of a tool as this connection defines it now, or "" if it has no such tool.
func (c *Conn) Pin(tool string) (string, error) {
	c.tools.mu.Lock()
	defer c.tools.mu.Unlock()
	if c.tools.stale.Swap(false) {
		// Not a caller's context: one that gives up must not spoil the listing for the others.
		ctx, cancel := context.WithTimeout(c.life, patience)
		defer cancel()
		offer, err := c.list(ctx)
		if err != nil {
			c.tools.stale.Store(true)
			return "", err
		}
		pins := offer.pins()
		var removed []string
		if before := c.tools.pins.Swap(&pins); before != nil {
			for name := range *before {
				if _, kept := pins[name]; !kept {
					removed = append(removed, name)
				}
			}
		}
		c.options.Offered(c.server.Name, offer, removed)
	}
	return c.Listed(tool), nil
}

// Listed is Pin as of the last listing. It never waits.
func (c *Conn) Listed(tool string) string {
	if pins := c.tools.pins.Load(); pins != nil {
		return (*pins)[tool]
	}
	return ""
}

// follow lists the tools again whenever the server says that they changed, at a bounded rate.
func (c *Conn) follow() {
	for {
		select {
		case <-c.tools.changed:
			if _, err := c.Pin(""); err != nil && c.life.Err() == nil {
				c.logLine([]byte("wicket: " + err.Error()))
			}
			c.options.Changed()
			if c.server.Develop { // no review stands between it and its clients, so they hear all that it announces
				c.broadcast(wire.ToolsChanged)
			}
			time.Sleep(200 * time.Millisecond)
		case <-c.life.Done():
			return
		}
	}
}
