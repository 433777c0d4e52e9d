package views

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"

	"wicket/host/loopback"
	"wicket/store"
)

// A lease says which server has a port. A browser keeps an origin's storage, so no port is ever given to another.
type lease struct {
	Port   int    `json:"port"`
	Server string `json:"server"` // empty once it is retired
}

// origins serves documents, each once, on their servers' ports.
type origins struct {
	life     context.Context
	vault    *store.Vault
	changing sync.Locker
	leases   *store.Table[lease]

	ports  sync.Map // of *loopback.Port, by server; added to only under changing
	offers sync.Map // of http.HandlerFunc, by host and path
}

func loadOrigins(life context.Context, vault *store.Vault, changing sync.Locker) (*origins, error) {
	leases, err := store.Load[lease](vault, "view port")
	o := &origins{life: life, vault: vault, changing: changing, leases: leases}
	return o, err
}

// port returns a server's port. If another program has taken it, the server gets a new one, and its views lose their storage.
func (o *origins) port(server string) (*loopback.Port, error) {
	o.changing.Lock()
	defer o.changing.Unlock()
	if port, ok := o.ports.Load(server); ok {
		return port.(*loopback.Port), nil
	}
	if err := context.Cause(o.life); err != nil {
		return nil, err
	}
	number := 0
	for _, l := range o.leases.All() {
		if l.Server == server {
			number = l.Port
		}
	}
	port, err := loopback.Listen(number)
	if number == 0 && err == nil || errors.Is(err, loopback.ErrInUse) {
		port, err = o.lease(server, port)
	}
	if err != nil {
		return nil, err
	}
	port.Serve(o)
	o.ports.Store(server, port)
	return port, nil
}

// lease takes a port that no server has had, starting with the one given, if any.
func (o *origins) lease(server string, port *loopback.Port) (_ *loopback.Port, err error) {
	for ; err == nil; port, err = loopback.Listen(0) {
		if port == nil {
			continue
		}
		if _, had := o.leases.Get(strconv.Itoa(port.Number())); had {
			defer port.Close() // only afterwards, so that it is not offered again
			continue
		}
		if err = o.vault.Commit(nil, append(o.retire(server), o.put(lease{port.Number(), server}))...); err != nil {
			port.Close()
			break
		}
		return port, nil
	}
	return nil, err
}

func (o *origins) put(l lease) store.Change { return o.leases.Put(strconv.Itoa(l.Port), l) }

func (o *origins) retire(server string) (changes []store.Change) {
	for _, l := range o.leases.All() {
		if l.Server == server {
			changes = append(changes, o.put(lease{Port: l.Port}))
		}
	}
	return changes
}

func (o *origins) release(server string) {
	if port, ok := o.ports.LoadAndDelete(server); ok {
		port.(*loopback.Port).Close()
	}
}

// Close gives up every port. Call it once life has ended.
func (vs *Views) Close() {
	vs.Changing.Lock()
	defer vs.Changing.Unlock()
	for server := range vs.origins.ports.Range {
		vs.origins.release(server.(string))
	}
}

//go:embed relay.js
var relayScript string

const relayPage = `<!doctype html><title>View</title>
<style nonce="%[1]s">html, body, iframe { display: block; width: 100%%; height: 100%%; margin: 0; border: 0 } html { color-scheme: light dark }</style>
<iframe title="View" sandbox="%[2]s" data-src="%[3]s"></iframe>
<script type="module" nonce="%[1]s">%[4]s</script>`

type document struct {
	html []byte
	policy
}

// offer returns the URL of a relay that frames a document. Each is served once, until life ends.
func (o *origins) offer(life context.Context, server string, d document, page string) (string, error) {
	port, err := o.port(server)
	if err != nil {
		return "", fmt.Errorf("cannot take a port for the views of %s: %w", server, err)
	}
	view, relay, nonce := port.URL()+"/"+rand.Text(), page+loopback.FramesPath+rand.Text(), rand.Text()
	if d.guarded() {
		d.html = guard(d.html)
	}
	o.once(life, view, d.header(page), d.allowlist(), d.html)
	o.once(life, relay,
		fmt.Sprintf("default-src 'none'; script-src 'nonce-%[1]s'; style-src 'nonce-%[1]s'; connect-src 'self'; frame-src %[2]s; frame-ancestors 'self'", nonce, port.URL()),
		fmt.Sprintf("(%q %q)", port.URL(), relay),
		fmt.Appendf(nil, relayPage, nonce, sandbox, view, relayScript))
	return relay, nil
}

func (o *origins) once(life context.Context, url, policy, allowlist string, html []byte) {
	o.offers.Store(url, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Connection-Allowlist", allowlist)
		w.Header().Set("Permissions-Policy", "camera=(), microphone=(), geolocation=(), publickey-credentials-get=(), publickey-credentials-create=()")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-DNS-Prefetch-Control", "off")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write(html) // the frame has gone
	}))
	context.AfterFunc(life, func() { o.offers.Delete(url) })
}

func (o *origins) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if serve, ok := o.offers.LoadAndDelete("http://" + r.Host + r.URL.Path); ok {
		serve.(http.HandlerFunc)(w, r)
		return
	}
	w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox") // or a view could borrow a document with no policy
	http.Error(w, "This view has ended. Open it again.", http.StatusNotFound)
}

// ServeHTTP serves relays.
func (vs *Views) ServeHTTP(w http.ResponseWriter, r *http.Request) { vs.origins.ServeHTTP(w, r) }
