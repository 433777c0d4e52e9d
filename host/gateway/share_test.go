package gateway

import (
	"testing"

	"wicket/host/wire"
)

func TestWhatIsKeptOrUnreadCountsOnceAndIsBounded(t *testing.T) {
	b := &budget{callers: map[string]usage{}}
	var releases []func()
	keep := func(caller string, size int64) bool {
		if !b.take(caller, usage{1, size}) {
			t.Fatalf("%s has no room for a request", caller)
		}
		s := &share{budget: b, caller: caller, size: size}
		defer s.end()
		release, ok := s.keep()
		if ok {
			again, _ := s.keep() // as a call that is both held and parked does
			releases = append(releases, release, release, again)
		}
		return ok
	}
	if !keep("ada", maxCallerBytes) || keep("ada", 1) || !keep("bob", maxCallerBytes) || !keep("cy", maxCallerBytes) || keep("dee", 1) {
		t.Error("the limits on what is kept do not hold")
	}
	s, reply := &share{budget: b, caller: "ada"}, wire.Reply{Result: make([]byte, wire.MaxSize)}
	for n := range 3 {
		admitted, written := s.admit(reply)
		if releases = append(releases, written); (admitted.Error != nil) != (n == 2) {
			t.Errorf("reply %d has the error %q", n, admitted.Error)
		}
	}
	if b.bytes != maxBytes || b.take("eve", usage{1, 1}) {
		t.Errorf("%d bytes are counted", b.bytes)
	}
	for _, release := range releases {
		release()
	}
	if b.bytes != 0 || b.keptBytes != 0 || len(b.kept)+len(b.unread)+len(b.callers) > 0 {
		t.Errorf("some is still counted: %+v", b)
	}
}
