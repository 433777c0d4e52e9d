// Package serve puts a host on its port, with the screens and the owner's API.
package serve

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"wicket/app/api"
	"wicket/app/control"
	"wicket/app/desktop"
	"wicket/frontend"
	"wicket/host"
	"wicket/host/home"
	"wicket/host/loopback"
)

// A Server is an open host with its ways in.
type Server struct {
	Host    *host.Host
	API     *api.API
	Control *control.Listener

	log    io.Writer
	port   *loopback.Port
	window atomic.Pointer[desktop.Window]
}

// Open opens a home, locked, and reachable only by owner commands that know the address of its
// Control. Until there is a window, what waits for the owner is told to log.
func Open(at home.Home, version string, log io.Writer) (*Server, error) {
	s := &Server{log: log}
	var err error
	if s.Host, err = host.Open(at, host.Options{Version: version, Pages: frontend.Files(), Notify: s.notify}); err != nil {
		return nil, err
	}
	s.API = &api.API{Host: s.Host, HomeToken: rand.Text(), SetupCode: strings.ToLower(rand.Text()[:12]), Show: s.show}
	if s.Control, err = control.Listen(s.Host, s.API.ServeKeyHolder); err != nil {
		s.Host.Close()
		return nil, err
	}
	return s, nil
}

// Serve serves everything on port and tells other commands so. The owner's Quit calls quit.
func (s *Server) Serve(port *loopback.Port, quit context.CancelFunc) error {
	s.port, s.API.Quit = port, quit
	mux := http.NewServeMux()
	s.Host.Mount(mux)
	mux.Handle("POST /api/{name}", s.API)
	loopback.Pages(mux, frontend.Files(), "/", "index.html", true)
	port.Serve(mux)
	return s.Host.Publish(home.Address{URL: port.URL(), Control: s.Control.Address, Token: s.API.HomeToken, Version: s.Host.Status().Version})
}

// Page returns the address of the owner's page. Until there is a vault, it has the setup code.
func (s *Server) Page() string {
	if s.Host.Status().Initialized {
		return s.port.PageURL() + "/"
	}
	return s.port.PageURL() + "/#setup=" + s.API.SetupCode
}

// SetWindow gives the host a window to show and to notify through.
func (s *Server) SetWindow(window desktop.Window) { s.window.Store(&window) }

func (s *Server) show() api.Shown {
	window := s.window.Load()
	if window != nil {
		(*window).Show()
	}
	return api.Shown{Window: window != nil, Page: s.Page()}
}

func (s *Server) notify(title, body string) {
	if window := s.window.Load(); window != nil {
		(*window).Notify(title, body)
	} else {
		go fmt.Fprintf(s.log, "%s %s: %s\n", time.Now().Format(time.TimeOnly), title, body) // a terminal may be paused
	}
}

// Close stops servers, answers the calls in flight, and gives up the port and the home.
func (s *Server) Close() error {
	s.Host.Lock()
	s.Control.Close()
	if s.port != nil {
		s.port.Close()
	}
	return s.Host.Close()
}
