package gateway

import (
	"errors"
	"io"
	"net/http"
	"testing"

	"wicket/host/wire"
)

// sized is a body of that many bytes.
type sized int64

func (s *sized) Read(p []byte) (int, error) {
	if *s == 0 {
		return 0, io.EOF
	}
	n := min(len(p), int(*s))
	*s -= sized(n)
	return n, nil
}

// post has the budget read a body, whose length is declared or not.
func post(b *budget, caller string, size int64, declared bool) (release func(), err error) {
	r := &http.Request{Body: io.NopCloser(new(sized(size))), ContentLength: -1}
	if declared {
		r.ContentLength = size
	}
	_, share, err := b.read(caller, r)
	return share.end, err
}

func TestBytesInFlightAreBoundedForEachCallerAndInAll(t *testing.T) {
	const room = 1 << 10
	for _, declared := range []bool{true, false} {
		b := &budget{callers: map[string]usage{}}
		want := func(caller string, size int64, want error) (release func()) {
			t.Helper()
			release, err := post(b, caller, size, declared)
			if !errors.Is(err, want) {
				t.Fatalf("%d bytes from %s, declared %v: got %v, want %v", size, caller, declared, err, want)
			}
			return release
		}
		b.take("ada", usage{1, maxCallerBytes - room})
		want("ada", room+1, errBusy)
		release := want("ada", room, nil)
		want("ada", 1, errBusy)
		want("bob", 1, nil)()
		release()

		for _, caller := range []string{"bob", "cy", "dee"} {
			b.take(caller, usage{1, maxCallerBytes})
		}
		want("eve", room+1, errBusy)
		want("eve", room, nil)()
		if b.bytes != maxBytes-room || len(b.callers) != 4 {
			t.Errorf("%d bytes of %d callers are still counted", b.bytes, len(b.callers))
		}
	}
}

func TestABodyOfUnknownLengthHasTheLimitOfAMessage(t *testing.T) {
	b := &budget{callers: map[string]usage{}}
	if _, err := post(b, "ada", wire.MaxSize+1, false); !errors.Is(err, wire.ErrTooLarge) || b.bytes != 0 {
		t.Errorf("got %v, with %d bytes still counted", err, b.bytes)
	}
}
