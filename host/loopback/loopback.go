// Package loopback serves HTTP to this machine alone, and keeps web pages out.
package loopback

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// ErrInUse means that another program has the port.
var ErrInUse = errors.New("in use")

// A Port is a port that is held on 127.0.0.1 and, where the machine has it, on ::1.
// A browser may take "localhost" for either, so nobody else may have the other.
type Port struct {
	number    string
	listeners []net.Listener
	server    http.Server
}

// Listen takes a port. For 0 it picks a free one.
func Listen(number int) (*Port, error) {
	for tries := 1; ; tries++ {
		port, err := listen(number)
		if number != 0 || !errors.Is(err, ErrInUse) || tries == 10 {
			return port, err
		}
	}
}

func listen(number int) (*Port, error) {
	inUse := fmt.Errorf("port %d is %w", number, ErrInUse)
	v4, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: number})
	if errors.Is(err, errAddressInUse) {
		return nil, inUse
	} else if err != nil {
		return nil, err
	}
	number = v4.Addr().(*net.TCPAddr).Port
	port := &Port{number: strconv.Itoa(number), listeners: []net.Listener{v4}}
	v6, err := net.ListenTCP("tcp6", &net.TCPAddr{IP: net.IPv6loopback, Port: number})
	if errors.Is(err, errAddressInUse) {
		v4.Close()
		return nil, inUse
	} else if err == nil {
		port.listeners = append(port.listeners, v6)
	}
	return port, nil
}

// Number returns the port's number.
func (p *Port) Number() int { return p.listeners[0].Addr().(*net.TCPAddr).Port }

// URL is the origin for programs.
func (p *Port) URL() string { return "http://127.0.0.1:" + p.number }

// PageURL is the origin for browsers, which allow passkeys on localhost but not on an address.
func (p *Port) PageURL() string { return "http://localhost:" + p.number }

// Guard keeps from handler a request for another host than that port of this machine (DNS rebinding), or from another origin.
func Guard(number int, handler http.Handler) http.Handler {
	port := ":" + strconv.Itoa(number)
	hosts := map[string]bool{"localhost" + port: true, "127.0.0.1" + port: true, "[::1]" + port: true}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !hosts[r.Host] {
			http.Error(w, "Wicket answers only at http://127.0.0.1"+port+" and http://localhost"+port, http.StatusForbidden)
		} else if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
			http.Error(w, "Wicket takes no requests from other sites", http.StatusForbidden)
		} else {
			handler.ServeHTTP(w, r)
		}
	})
}

// Serve starts serving handler, behind [Guard].
func (p *Port) Serve(handler http.Handler) {
	p.server.Handler = Guard(p.Number(), handler)
	p.server.ReadHeaderTimeout = 10 * time.Second
	p.server.MaxHeaderBytes = 64 << 10
	p.server.ErrorLog = log.New(io.Discard, "", 0)
	for _, listener := range p.listeners {
		go p.server.Serve(listener) //nolint:errcheck // it ends when Close is called
	}
}

// Close releases the port. Replies that are being written get a moment to finish.
func (p *Port) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	if p.server.Shutdown(ctx) != nil {
		p.server.Close()
	}
	for _, listener := range p.listeners {
		listener.Close() // in case it was never served
	}
}

// Bearer returns a request's bearer token, or "".
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
