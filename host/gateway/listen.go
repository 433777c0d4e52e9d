package gateway

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/wire"
)

// A listener is a modern client's subscriptions/listen: its one way to hear of changes.
type listener struct {
	out    *stream
	meta   jsontext.Value // which names the subscription in each notification
	filter filter
}

type filter struct {
	Tools     bool     `json:"toolsListChanged,omitzero"`
	Prompts   bool     `json:"promptsListChanged,omitzero"`
	Resources bool     `json:"resourcesListChanged,omitzero"`
	URIs      []string `json:"resourceSubscriptions,omitempty"`
}

const maxSubscriptions = 1000 // in one listen

func (f filter) wants(method string, params wire.Object) bool {
	switch method {
	case wire.ToolsChanged:
		return f.Tools
	case wire.PromptsChanged:
		return f.Prompts
	case wire.ResourcesChanged:
		return f.Resources
	}
	return method == wire.ResourceUpdated && slices.ContainsFunc(f.URIs, func(uri string) bool { return strings.HasPrefix(params.Text("uri"), uri) })
}

func (g *Gateway) listenModern(q *request, s *session) {
	defer s.use(0)()
	l := &listener{out: q.stream(), meta: wire.Object{{Name: mcp.MetaKeySubscriptionID, Value: q.ID}}.AppendTo(nil)}
	if json.Unmarshal(q.Params.Members.Find("notifications").Value, &l.filter) != nil || len(l.filter.URIs) > maxSubscriptions {
		q.replyModern(l.out, wire.Failure(jsonrpc.CodeInvalidParams, "notifications must say what to listen for, in up to 1,000 resources"))
		return
	}
	subscription := func(ctx context.Context, method, uri string) bool {
		return g.call(ctx, s, s.subscription(method, uri, q.meta().Find(mcp.MetaKeyClientCapabilities).Value)).Error == nil
	}
	l.filter.URIs = slices.DeleteFunc(l.filter.URIs, func(uri string) bool { return !subscription(q.r.Context(), subscribe, uri) })
	agreed, _ := json.Marshal(l.filter) // as it was decoded
	s.mu.Lock()
	l.send(wire.Acknowledged, wire.Object{{Name: "notifications", Value: agreed}})
	s.modern.listeners = append(s.modern.listeners, l)
	s.mu.Unlock()

	l.out.hold(q.r.Context(), s.Life)

	s.mu.Lock()
	s.modern.listeners = slices.DeleteFunc(s.modern.listeners, func(other *listener) bool { return other == l })
	unwanted := slices.DeleteFunc(l.filter.URIs, func(uri string) bool {
		return slices.ContainsFunc(s.modern.listeners, func(other *listener) bool { return slices.Contains(other.filter.URIs, uri) })
	})
	s.mu.Unlock()
	for _, uri := range unwanted {
		if s.Life.Err() == nil {
			subscription(s.Life, unsubscribe, uri)
		}
	}
}

func (l *listener) send(method string, params wire.Object) {
	l.out.send(wire.Request(nil, method, params.With("_meta", l.meta)))
}

func (s *session) notifyListeners(method string, params wire.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.modern.listeners {
		if l.filter.wants(method, params) {
			l.send(method, params)
		}
	}
}
