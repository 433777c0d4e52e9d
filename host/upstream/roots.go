package upstream

import (
	"context"
	"time"

	"wicket/host/wire"
)

// awaitRoots lets a server that asked for roots as it started take them in. Started
// with its client, it would have had them long before the first call.
func (c *Conn) awaitRoots() {
	c.relay.mu.Lock()
	rooting := c.relay.rooting
	c.relay.mu.Unlock()
	if rooting == nil {
		return
	}
	select {
	case <-rooting:
		time.Sleep(50 * time.Millisecond) // nothing says when it has
	case <-time.After(5 * time.Second):
	}
}

// offerRoots has a legacy server ask again if it missed the roots of a modern client, which can be asked only within a call.
func (c *Conn) offerRoots(ctx context.Context, caller *Caller) {
	if !c.relay.missedRoots.Load() {
		return
	}
	declared, _ := wire.Split(caller.Capabilities, 1)
	if _, mute := caller.Back.(Nobody); mute || caller.Back == nil || declared.Find("roots").Value == nil || !c.relay.missedRoots.Swap(false) {
		return
	}
	asks := make(chan struct{})
	c.relay.mu.Lock()
	c.relay.rooting, c.relay.asksAgain = nil, asks
	c.relay.mu.Unlock()
	c.tell(wire.Request(nil, wire.RootsChanged, nil))
	select {
	case <-asks:
		c.awaitRoots()
	case <-time.After(2 * time.Second):
	case <-ctx.Done():
	}
}

// RootsChanged tells the session's own servers that its roots have changed.
func (s *Session) RootsChanged() {
	for _, c := range s.Conns() {
		if !c.server.Shared && !c.modern.Load() {
			c.tell(wire.Request(nil, wire.RootsChanged, nil))
		}
	}
}
