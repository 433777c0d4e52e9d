package gateway

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/mcplet"
	"wicket/host/upstream"
	"wicket/host/wire"
)

const (
	// statePrefix tells our requestState from one that a client got from a server in some other way.
	statePrefix = "wicket."
	// parkLimit is how long a call waits for its client to come back with the answers.
	parkLimit = 10 * time.Minute
)

// A flight is one call of a modern client, which can take several requests: a server's questions
// go out as an input_required result, and the client comes back with the answers.
//
// To the gate it stays one call, parked meanwhile. So it is confirmed and recorded once, its
// arguments cannot change, and its server may speak either generation.
type flight struct {
	first  *request
	life   context.Context
	cancel context.CancelFunc
	done   chan struct{}
	reply  wire.Reply // set before done closes
	rounds chan *round
	leg    atomic.Pointer[leg]

	// While it is parked.
	state  string
	asked  *round
	expiry *time.Timer
	kept   []func() // releases each of its requests, which count as in flight until it ends
}

// A leg is one of a flight's requests.
type leg struct {
	*stream
	meta wire.Object
}

// A round is the questions of one input_required result.
type round struct {
	questions []upstream.Question
	answers   chan wire.Object
}

func (g *Gateway) callModern(q *request, s *session, meta wire.Object) {
	defer s.use(1)()
	out := q.stream()
	var f *flight
	if state := q.Params.Members.Text("requestState"); !strings.HasPrefix(state, statePrefix) {
		f = g.takeOff(q, s, &leg{out, meta})
	} else if f = s.unpark(state, q); f != nil {
		f.leg.Store(&leg{out, meta})
		answers, _ := wire.Split(q.Params.Members.Find("inputResponses").Value, 1)
		f.asked.answers <- answers
	} else {
		call := q.call(upstream.Caller{Session: &s.Session, Back: upstream.Nobody{}}, 0)
		call.Refused = mcplet.Errorf(mcplet.ValidationError, "this requestState has expired or been used, or belongs to another request")
		g.options.Call(q.r.Context(), call) // which records it
		q.replyModern(out, wire.Failure(jsonrpc.CodeInvalidParams, call.Refused.Message))
		return
	}
	select {
	case <-f.done:
		q.replyModern(out, f.reply)
	case asked := <-f.rounds:
		if state, parked := s.park(f, q, asked); parked {
			q.replyModern(out, asked.result(state))
		} else {
			f.cancel()
			<-f.done
			q.replyModern(out, wire.Failure(jsonrpc.CodeInternalError, "The call was sent, and given up at its server's question: "+errBusy.Error()))
		}
	case <-q.r.Context().Done():
		f.cancel()
		out.abandon()
	}
}

func (g *Gateway) takeOff(q *request, s *session, first *leg) *flight {
	ctx, cancel := context.WithCancel(s.Life)
	f := &flight{first: q, life: ctx, cancel: cancel, done: make(chan struct{}), rounds: make(chan *round)}
	f.leg.Store(first)
	call := q.call(upstream.Caller{
		Session: &s.Session, Back: f,
		Capabilities: first.meta.Find(mcp.MetaKeyClientCapabilities).Value, LogLevel: first.meta.Text(wire.LogLevelKey),
	}, patience(first.meta.Find(mcp.MetaKeyClientInfo).Value))
	call.Waits = first.waits
	go func() {
		defer cancel()
		f.reply = g.options.Call(ctx, call)
		close(f.done)
	}()
	return f
}

func (f *flight) Notify(method string, params wire.Object) {
	leg := f.leg.Load()
	leg.tell(method, params, leg.meta.Find("progressToken").Value, leg.meta.Text(wire.LogLevelKey))
}

var errOver = errors.New("the call ended before the client answered")

func (f *flight) Ask(ctx context.Context, questions []upstream.Question) ([]wire.Reply, error) {
	if err := admitQuestions(f.leg.Load().meta.Find(mcp.MetaKeyClientCapabilities).Value, questions); err != nil {
		return nil, err
	}
	asked := &round{questions, make(chan wire.Object, 1)}
	for rounds := f.rounds; ; rounds = nil {
		select {
		case rounds <- asked:
		case answers := <-asked.answers:
			replies := make([]wire.Reply, len(questions))
			for i, question := range questions {
				replies[i].Result = answers.Find(question.Key).Value
			}
			return replies, nil
		case <-f.done:
			return nil, errOver
		case <-ctx.Done():
			return nil, errOver
		}
	}
}

func (r *round) result(state string) wire.Reply {
	var requests wire.Object
	for _, question := range r.questions {
		request := wire.Object{{Name: "method", Value: wire.Quote(question.Method)}, {Name: "params", Value: question.Params}}
		requests = requests.With(question.Key, request.AppendTo(nil))
	}
	return wire.Reply{Result: wire.Object{
		{Name: "resultType", Value: jsontext.Value(`"input_required"`)},
		{Name: "inputRequests", Value: requests.AppendTo(nil)},
		{Name: "requestState", Value: wire.Quote(state)},
	}.AppendTo(nil)}
}

// park keeps a flight for its client to come back to, and returns the state that names it.
// Parked flights have the limits of those in flight, and the session's oldest make room.
func (s *session) park(f *flight, q *request, asked *round) (state string, parked bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.modern.parked) == maxCallerCalls {
		s.dropOldest()
	}
	release, room := q.share.keep()
	for ; !room && len(s.modern.parked) > 0; release, room = q.share.keep() {
		s.dropOldest()
	}
	if !room {
		return "", false
	}
	context.AfterFunc(f.life, release)
	state, f.kept = statePrefix+rand.Text(), append(f.kept, release)
	f.state, f.asked = state, asked
	f.expiry = time.AfterFunc(parkLimit, func() {
		if f := s.unpark(state, nil); f != nil {
			f.cancel()
		}
	})
	s.modern.parked = append(s.modern.parked, f)
	return state, true
}

// dropOldest is called with s.mu held.
func (s *session) dropOldest() {
	oldest := s.modern.parked[0]
	oldest.expiry.Stop()
	oldest.cancel()
	for _, release := range oldest.kept {
		release()
	}
	s.modern.parked = slices.Delete(s.modern.parked, 0, 1)
}

// unpark takes a parked flight. A request gets it only by repeating the one that began it.
func (s *session) unpark(state string, q *request) *flight {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.modern.parked, func(f *flight) bool { return f.state == state })
	if i < 0 || q != nil && q.substance() != s.modern.parked[i].first.substance() {
		return nil
	}
	f := s.modern.parked[i]
	f.expiry.Stop()
	s.modern.parked = slices.Delete(s.modern.parked, i, i+1)
	return f
}

// substance is a hash of what a request asks for.
func (q *request) substance() [32]byte {
	params := q.Params.Members.Without("_meta", "inputResponses", "requestState").AppendTo(nil)
	if canonical, err := wire.Canonical(params); err == nil {
		params = canonical
	}
	return sha256.Sum256(append(params, q.Method...))
}
