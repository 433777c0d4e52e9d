package gateway

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"wicket/host/gate"
	"wicket/host/upstream"
	"wicket/host/wire"
)

// legacy is what a session has in the generation with a handshake.
type legacy struct {
	capabilities jsontext.Value
	patience     time.Duration
	logLevel     string
	standalone   *stream                       // the client's GET
	calls        map[string]context.CancelFunc // the client's requests, by id
	questions    map[string]chan wire.Reply    // ours, by id
}

func (g *Gateway) initialize(q *request) {
	id := rand.Text()
	s := g.open(q, id, false)
	s.mu.Lock()
	s.legacy = legacy{
		capabilities: bytes.Clone(q.Params.Members.Find("capabilities").Value), patience: patience(q.Params.Members.Find("clientInfo").Value),
		calls: map[string]context.CancelFunc{}, questions: map[string]chan wire.Reply{},
	}
	if s.legacy.capabilities.Kind() != '{' {
		s.legacy.capabilities = []byte("{}")
	}
	s.mu.Unlock()
	q.w.Header().Set(wire.SessionHeader, id)
	g.toSDK(q)
}

func (g *Gateway) serveLegacy(q *request) {
	g.mu.Lock()
	s := g.sessions[q.r.Header.Get(wire.SessionHeader)]
	g.mu.Unlock()
	if s == nil || s.Modern || s.tokenHash != q.view.Client.TokenHash || s.server != q.view.Server || s.Life.Err() != nil {
		http.Error(q.w, "no such session; initialize again", http.StatusNotFound)
		return
	}
	if q.ID != nil && gate.Takes(q.Method) {
		g.callLegacy(q, s)
		return
	}
	defer s.use(0)()
	switch {
	case q.r.Method == http.MethodGet:
		s.listenLegacy(q)
	case q.r.Method == http.MethodDelete:
		s.end()
		q.w.WriteHeader(http.StatusNoContent)
	case q.r.Method == http.MethodPost && (q.ID == nil || q.Method == ""):
		s.heed(q.Message)
		q.w.WriteHeader(http.StatusAccepted)
	case q.Method == "tools/list":
		writeReply(q.w, http.StatusOK, q.ID, g.tools(q, s))
	case q.Method == "logging/setLevel":
		writeReply(q.w, http.StatusOK, q.ID, s.setLevel(q.r.Context(), q.Params.Members.Text("level")))
	case q.Method == "ping" || q.r.Method != http.MethodPost:
		g.toSDK(q)
	default:
		writeReply(q.w, http.StatusOK, q.ID, wire.Failure(jsonrpc.CodeMethodNotFound, "method not found"))
	}
}

// callLegacy hands a request to the gate. The caller counts as gone once it cancels,
// drops the connection or ends its session.
func (g *Gateway) callLegacy(q *request, s *session) {
	defer s.use(1)()
	ctx, cancel := context.WithCancel(q.r.Context())
	defer cancel()
	defer context.AfterFunc(s.Life, cancel)()
	out := q.stream()
	s.mu.Lock()
	s.legacy.calls[string(q.ID)] = cancel
	call := q.call(upstream.Caller{
		Session: &s.Session, Back: &legacyPeer{s, out, q}, Capabilities: s.legacy.capabilities, LogLevel: s.legacy.logLevel,
	}, s.legacy.patience)
	s.mu.Unlock()
	call.Waits = out.waits
	reply := g.call(ctx, s, call)
	s.mu.Lock()
	delete(s.legacy.calls, string(q.ID))
	s.mu.Unlock()
	if ctx.Err() != nil {
		out.abandon()
	} else {
		reply, written := q.share.admit(reply)
		defer written()
		out.reply(http.StatusOK, reply.To(q.ID))
	}
}

// listenLegacy serves the GET, which carries what belongs to no request. A new one replaces the last.
func (s *session) listenLegacy(q *request) {
	out := q.stream()
	s.mu.Lock()
	s.legacy.standalone = out
	s.mu.Unlock()
	out.send(nil)
	out.hold(q.r.Context(), s.Life)
	if q.r.Header.Get(BridgeHeader) != "" {
		s.end()
	}
}

// heed takes a client's notification, or its answer to a question.
func (s *session) heed(message wire.Message) {
	if message.Method == wire.RootsChanged {
		s.RootsChanged()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.legacy.calls[string(message.Params.Members.Find("requestId").Value)]; cancel != nil && message.Method == wire.Cancelled {
		cancel()
	}
	if answer := s.legacy.questions[string(message.ID)]; answer != nil {
		delete(s.legacy.questions, string(message.ID))
		answer <- wire.Reply{Result: message.Result.Value, Error: message.Error}
	}
}

func (s *session) setLevel(ctx context.Context, level string) wire.Reply {
	if !slices.Contains(wire.LogLevels, level) {
		return wire.Failure(jsonrpc.CodeInvalidParams, "no such log level")
	}
	s.mu.Lock()
	s.legacy.logLevel = level
	s.mu.Unlock()
	for _, conn := range s.Conns() {
		conn.WantLogs(ctx, level)
	}
	return wire.Reply{Result: []byte("{}")}
}

// A legacyPeer sends within a request's response while that is open, and otherwise on the session's GET.
type legacyPeer struct {
	s   *session
	out *stream // nil outside a request
	q   *request
}

func (p *legacyPeer) Notify(method string, params wire.Object) {
	p.s.mu.Lock()
	level, standalone := cmp.Or(p.s.legacy.logLevel, wire.LogLevels[0]), p.s.legacy.standalone
	p.s.mu.Unlock()
	if p.out != nil && p.out.tell(method, params, p.q.meta().Find("progressToken").Value, level) {
		return
	}
	if standalone != nil && method != wire.Progress {
		standalone.tell(method, params, nil, level)
	}
}

func (p *legacyPeer) send(message []byte) bool {
	p.s.mu.Lock()
	standalone := p.s.legacy.standalone
	p.s.mu.Unlock()
	return p.out != nil && p.out.send(message) || standalone != nil && standalone.send(message)
}

func (p *legacyPeer) Ask(ctx context.Context, questions []upstream.Question) (replies []wire.Reply, err error) {
	p.s.mu.Lock()
	capabilities := p.s.legacy.capabilities
	p.s.mu.Unlock()
	err = admitQuestions(capabilities, questions)
	for i := 0; err == nil && i < len(questions); i++ {
		var reply wire.Reply
		reply, err = p.ask(ctx, questions[i])
		replies = append(replies, reply)
	}
	return replies, err
}

func (p *legacyPeer) ask(ctx context.Context, question upstream.Question) (wire.Reply, error) {
	id, answer := wire.Quote(rand.Text()), make(chan wire.Reply, 1)
	p.s.mu.Lock()
	p.s.legacy.questions[string(id)] = answer
	p.s.mu.Unlock()
	defer func() {
		p.s.mu.Lock()
		defer p.s.mu.Unlock()
		delete(p.s.legacy.questions, string(id))
	}()
	if !p.send(legacyRequest(id, question)) {
		return wire.Reply{}, errors.New("the client is not listening")
	}
	select {
	case reply := <-answer:
		return reply, nil
	case <-p.s.Life.Done():
		return wire.Reply{}, errors.New("the client has gone")
	case <-ctx.Done():
		p.send(wire.Request(nil, wire.Cancelled, wire.Object{{Name: "requestId", Value: id}}))
		return wire.Reply{}, context.Cause(ctx)
	}
}
