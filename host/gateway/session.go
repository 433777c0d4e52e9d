package gateway

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"wicket/host/catalog"
	"wicket/host/gate"
	"wicket/host/upstream"
	"wicket/host/wire"
)

const (
	maxSessions = 64 // for each client
	// idleLimit ends the session, and so the processes, of a client that went without saying so.
	idleLimit = time.Hour
)

// A session is one client's connection to one endpoint. It outlasts locking.
type session struct {
	upstream.Session
	end       context.CancelFunc
	tokenHash string
	server    string
	legacy    legacy
	modern    modern
	reloaded  sync.Once

	mu        sync.Mutex // also guards legacy and modern
	users     int        // open requests
	calls     int        // of which for a server
	lastUse   time.Time
	idle      *time.Timer
	postponed map[string]gate.Call // by URI, until the unlock
	listed    [32]byte             // a hash of the tool list that the client last heard of
	opened    []string             // the servers whose resources and prompts it then had
}

func folderOf(r *http.Request) string {
	folder, _ := url.PathUnescape(r.Header.Get(FolderHeader))
	if !filepath.IsAbs(folder) || len(folder) > 4096 {
		return ""
	}
	return filepath.Clean(folder)
}

func (s *session) view(client catalog.Client) catalog.View {
	return catalog.View{Client: client, Server: s.server, Folder: s.Folder}
}

// open returns the client's session with that id, starting it if need be. At the
// client's limit, its longest idle session makes room.
func (g *Gateway) open(q *request, id string, isModern bool) *session {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.sessions[id]; s != nil && s.Life.Err() == nil {
		return s
	}
	others := slices.DeleteFunc(slices.Collect(maps.Values(g.sessions)), func(s *session) bool {
		return s.tokenHash != q.view.Client.TokenHash || s.Life.Err() != nil
	})
	if len(others) >= maxSessions {
		slices.MinFunc(others, func(a, b *session) int { return a.idleSince().Compare(b.idleSince()) }).end()
	}
	s := &session{tokenHash: q.view.Client.TokenHash, server: q.view.Server, lastUse: time.Now(), postponed: map[string]gate.Call{}}
	s.Name, s.Modern, s.Folder = q.view.Client.Name, isModern, q.view.Folder
	s.Peer = func(server string) upstream.Peer { return g.background(s, server) }
	s.Life, s.end = context.WithCancel(context.Background())
	s.idle = time.AfterFunc(idleLimit, s.end)
	s.catchUp(q.directory, q.view.Client)
	g.sessions[id] = s
	context.AfterFunc(s.Life, func() {
		s.idle.Stop()
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.sessions[id] == s {
			delete(g.sessions, id)
		}
	})
	return s
}

func (g *Gateway) all() []*session {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.sessions))
}

// Refresh tells each client whose lists have changed, and ends the sessions of removed clients.
func (g *Gateway) Refresh() {
	for _, s := range g.all() {
		directory := g.options.Directory()
		client, known := directory.Clients[s.tokenHash]
		if !known {
			s.end()
			continue
		}
		for _, method := range s.catchUp(directory, client) {
			s.notify(method, nil)
		}
	}
}

// catchUp returns the notifications that the client is owed since the last time.
func (s *session) catchUp(directory *catalog.Directory, client catalog.Client) (methods []string) {
	view := s.view(client)
	listed := directory.Tools(view, s.Conns()).Hash
	opened := slices.DeleteFunc(directory.Servers(view), func(server string) bool {
		has := directory.Shelves[server].Features
		return directory.Cached || !has.Prompts && !has.Resources || !directory.Opens(client, server)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if listed != s.listed {
		methods = append(methods, wire.ToolsChanged)
	}
	if !slices.Equal(opened, s.opened) {
		methods = append(methods, wire.PromptsChanged, wire.ResourcesChanged)
	}
	s.listed, s.opened = listed, opened
	return methods
}

// Close ends every session.
func (g *Gateway) Close() {
	for _, s := range g.all() {
		s.end()
	}
}

// use marks the session busy until done is called. calls is 1 for a request of a server, and otherwise 0.
func (s *session) use(calls int) (done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.users, s.calls, s.lastUse = s.users+1, s.calls+calls, time.Now()
	s.idle.Stop()
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.users, s.calls = s.users-1, s.calls-calls; s.users == 0 && s.Life.Err() == nil {
			s.idle.Reset(idleLimit)
		}
	}
}

func (s *session) idleSince() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.calls > 0 {
		return time.Now()
	}
	return s.lastUse
}

// notify sends a notification that belongs to no request.
func (s *session) notify(method string, params wire.Object) {
	if s.Modern {
		s.notifyListeners(method, params)
	} else {
		(&legacyPeer{s: s}).Notify(method, params)
	}
}

// background returns the way for what a server says outside any call, while the client may still use that server.
func (g *Gateway) background(s *session, server string) upstream.Peer {
	directory := g.options.Directory()
	client, known := directory.Clients[s.tokenHash]
	if !known || !directory.Reaches(client, server) {
		return nil
	}
	return backgroundPeer{s, directory.Opens(client, server)}
}

type backgroundPeer struct {
	*session
	opens bool // whether the client has the server's resources and prompts
}

func (b backgroundPeer) Notify(method string, params wire.Object) {
	if b.opens || method != wire.ResourceUpdated && method != wire.ResourcesChanged && method != wire.PromptsChanged {
		b.notify(method, params)
	}
}

func (b backgroundPeer) Ask(ctx context.Context, questions []upstream.Question) ([]wire.Reply, error) {
	if b.Modern {
		return upstream.Nobody{}.Ask(ctx, questions)
	}
	return (&legacyPeer{s: b.session}).Ask(ctx, questions)
}
