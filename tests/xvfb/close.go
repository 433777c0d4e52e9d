package xvfb

import (
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"
)

// Close does what the window's close button would: it sends WM_DELETE_WINDOW.
// xdotool can only destroy a window, or ask a window manager, so this speaks the
// few bytes of the X11 protocol that it takes.
func (w Window) Close() {
	t := w.d.t
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatalf("closing the window: %v", err)
		}
	}
	id, err := strconv.ParseUint(w.id, 10, 32)
	check(err)
	conn, err := net.Dial("unix", "/tmp/.X11-unix/X"+w.d.number)
	check(err)
	defer conn.Close()
	check(conn.SetDeadline(time.Now().Add(Patience)))

	send := func(fields ...any) {
		for _, field := range fields {
			check(binary.Write(conn, binary.LittleEndian, field))
		}
	}
	read := func(n int) []byte {
		b := make([]byte, n)
		_, err := io.ReadFull(conn, b)
		check(err)
		return b
	}
	reply := func(n int) []byte {
		b := read(n)
		if b[0] != 1 {
			check(fmt.Errorf("the X server answered %x", b))
		}
		return b
	}
	const internAtom, sendEvent, clientMessage = uint8(16), uint8(25), uint8(33)
	atom := func(name string) uint32 {
		padded := append([]byte(name), make([]byte, -len(name)&3)...)
		send(internAtom, uint8(0), uint16(2+len(padded)/4), uint16(len(name)), uint16(0), padded)
		return binary.LittleEndian.Uint32(reply(32)[8:])
	}

	send([]byte{'l', 0}, uint16(11), [8]byte{}) // little-endian, version 11.0, no authorization
	read(4 * int(binary.LittleEndian.Uint16(reply(8)[6:])))
	protocols, deleteWindow := atom("WM_PROTOCOLS"), atom("WM_DELETE_WINDOW")
	send(sendEvent, uint8(0), uint16(11), uint32(id), uint32(0),
		clientMessage, uint8(32), uint16(0), uint32(id), protocols, [5]uint32{deleteWindow})
	atom("WM_PROTOCOLS") // a round trip, so that the event is sent before the connection closes
}
