//go:build linux

package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"wicket/host/wire"
)

// A line sends one message and returns the whole reply, which is good until the next.
type line func(message []byte) ([]byte, error)

// A target is a gateway with one session open.
type target struct {
	name string
	dial func(load) (_ line, params string)
}

var lastID atomic.Int64

func request(method, params string) []byte {
	return fmt.Appendf(nil, `{"id":%d,"jsonrpc":"2.0","method":"%s","params":%s}`, lastID.Add(1), method, params)
}

const (
	hello        = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`
	initialized  = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	introduction = `{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
		`"io.modelcontextprotocol/clientInfo":{"name":"bench","version":"1"}}`
)

// post writes its own requests, since http.Client's goroutines would take a share of the two cores.
// It sends more headers with each, and tells opened of a session that a response names.
func post(b *testing.B, address, token, more string, opened func(session string)) line {
	at, _ := url.Parse(address)
	header := "POST " + at.Path + " HTTP/1.1\r\nHost: " + at.Host + "\r\nAuthorization: Bearer " + token +
		"\r\nAccept: application/json, text/event-stream\r\nContent-Type: application/json\r\n" + more
	conn, err := net.Dial("tcp", at.Host)
	must(b, err)
	b.Cleanup(func() { conn.Close() })
	in := bufio.NewReaderSize(conn, 64<<10)
	var out, body bytes.Buffer
	return func(message []byte) ([]byte, error) {
		out.Reset()
		fmt.Fprintf(&out, "%sContent-Length: %d\r\n\r\n%s", header, len(message), message)
		if _, err := conn.Write(out.Bytes()); err != nil {
			return nil, err
		}
		response, err := http.ReadResponse(in, nil)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if id := response.Header.Get("Mcp-Session-Id"); id != "" && opened != nil {
			opened(id)
		}
		body.Reset()
		_, err = body.ReadFrom(response.Body)
		return body.Bytes(), err
	}
}

// overHTTP is a client of the generation with a handshake.
func overHTTP(b *testing.B, name, address, token string) target {
	var session string
	opened := func(id string) { session = "Mcp-Protocol-Version: 2025-11-25\r\nMcp-Session-Id: " + id + "\r\n" }
	_, err := post(b, address, token, "", opened)(request("initialize", hello))
	must(b, err)
	_, err = post(b, address, token, session, nil)([]byte(initialized))
	must(b, err)
	return target{name, func(l load) (line, string) { return post(b, address, token, session, nil), l.params }}
}

// overModernHTTP is a client of the generation with none, in which each request says who sends it.
func overModernHTTP(b *testing.B, name, address, token string) target {
	return target{name, func(l load) (line, string) {
		params, err := wire.Split([]byte(l.params), 1)
		must(b, err)
		header := "Mcp-Protocol-Version: 2026-07-28\r\nMcp-Method: " + l.method + "\r\nMcp-Name: " + params.Text("name") + "\r\n"
		return post(b, address, token, header, nil), string(params.With("_meta", []byte(introduction)).AppendTo(nil))
	}}
}

// overStdio is for one caller at a time.
func overStdio(b *testing.B, name string, to io.Writer, from io.Reader) target {
	in := bufio.NewReaderSize(from, 4<<20)
	send := func(message []byte) ([]byte, error) {
		if _, err := to.Write(append(message, '\n')); err != nil {
			return nil, err
		}
		return in.ReadSlice('\n')
	}
	_, err := send(request("initialize", hello))
	must(b, err)
	_, err = io.WriteString(to, initialized+"\n")
	must(b, err)
	return target{name, func(l load) (line, string) { return send, l.params }}
}

// A load is one kind of request, and how to know that it was answered in full.
type load struct {
	name           string
	method, params string
	least          int // bytes of a reply
	callers        int
}

// run sends a load for a while, each caller waiting for its reply, and returns the median time of a call and the calls in a second.
func (l load) run(b *testing.B, t target, duration time.Duration) (p50 time.Duration, rate float64) {
	times := make([][]time.Duration, max(l.callers, 1))
	var callers sync.WaitGroup
	started := time.Now()
	for i := range times {
		send, params := t.dial(l)
		callers.Go(func() {
			for len(times[i]) < 5 || time.Since(started) < duration {
				message := request(l.method, params)
				sent := time.Now()
				reply, err := send(message)
				times[i] = append(times[i], time.Since(sent))
				if end := reply[max(0, len(reply)-64):]; err != nil || len(reply) < l.least ||
					!bytes.Contains(reply[:min(len(reply), 200)], []byte(`"result"`)) || bytes.Contains(end, []byte(`"isError":true`)) {
					b.Errorf("%s, %s: %v: %.300s", t.name, l.name, err, reply)
					return
				}
			}
		})
	}
	callers.Wait()
	all := slices.Concat(times...)
	return median(all), float64(len(all)) / time.Since(started).Seconds()
}

func median[T time.Duration | float64](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
