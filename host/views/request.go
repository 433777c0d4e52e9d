package views

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"wicket/host/catalog"
	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/wire"
)

// What one view may have in flight, waiting to be collected, and in its chat's context.
const (
	maxCalls   = 16
	maxUnread  = 64 << 20
	maxContext = 16 << 10
)

// quick is how long a request waits for its answer. A browser has six connections to the host,
// so a view's slow or held calls must not keep those that the owner needs to confirm them.
const quick = 250 * time.Millisecond

// News is something for a view: the answer to a request, word of what that waits for, or a notification.
type News struct {
	Call   string `json:"call,omitzero"` // the page's id for the request
	Result string `json:"result,omitzero"`
	Error  string `json:"error,omitzero"`
	Held   string `json:"held,omitzero"` // the id of a confirmation or a form
	Method string `json:"method,omitzero"`
	Params string `json:"params,omitzero"`
}

var methods = []string{"tools/call", "tools/list", "resources/read", "resources/list", "resources/templates/list", "prompts/list"}

// Request starts one of a view's requests. Its answer comes from [View.Collect], at once if it is quick.
func (v *View) Request(id, method string, params []byte) error {
	members, err := wire.Split(params, 1)
	if err != nil {
		return errors.New("a request's params are a JSON object")
	}
	wire.Flatten(params)
	ctx, cancel := context.WithCancel(v.life)
	v.mu.Lock()
	busy := len(v.calls) >= maxCalls || v.calls[id] != nil
	if !busy {
		v.calls[id] = cancel
	}
	v.mu.Unlock()
	if busy {
		cancel()
		return fmt.Errorf("the view already has %d requests in flight", maxCalls)
	}
	go func() {
		defer cancel()
		defer v.Cancel(id)
		reply := v.answer(ctx, method, members, func(held string) { v.post(News{Call: id, Held: held}) })
		v.post(News{Call: id, Result: string(reply.Result), Error: string(reply.Error)})
	}()
	select {
	case <-ctx.Done():
	case <-time.After(quick):
	}
	return nil
}

func (v *View) answer(ctx context.Context, method string, params wire.Object, held func(string)) wire.Reply {
	if !slices.Contains(methods, method) {
		return wire.Failure(jsonrpc.CodeMethodNotFound, "a view may ask its server only for "+strings.Join(methods, ", "))
	}
	if method == "tools/list" {
		return v.tools()
	}
	if method == "tools/call" && params.Text("name") == v.Tool {
		if result := v.take(0); result != nil {
			return wire.Reply{Result: result}
		}
	}
	return v.call(ctx, method, params, held)
}

func (v *View) tools() wire.Reply {
	directory := v.views.Gate.Catalog.Directory()
	client, known := directory.Clients[v.TokenHash]
	if !known && v.TokenHash != "" {
		return wire.Failure(jsonrpc.CodeInvalidRequest, "the caller that this view came from has been removed")
	}
	var definitions [][]byte
	for _, tool := range directory.Shelves[v.Server].Tools {
		if tool.Only != mcplet.Model && (catalog.Client{Pools: client.Pools, AllPools: !known}).Reaches(tool.Pool) {
			definitions = append(definitions, tool.Definition)
		}
	}
	return gate.ListOf("tools/list", definitions...)
}

// Cancel gives up a request.
func (v *View) Cancel(id string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if cancel := v.calls[id]; cancel != nil {
		cancel()
		delete(v.calls, id)
	}
}

// post closes a view whose page does not keep up.
func (v *View) post(news News) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.unread += 64 + len(news.Result) + len(news.Error) + len(news.Params); v.unread > maxUnread {
		v.close()
		return
	}
	v.outbox = append(v.outbox, news)
	v.views.News()
}

// Collect returns what there is for the view, in order.
func (v *View) Collect() []News {
	v.mu.Lock()
	defer v.mu.Unlock()
	news := v.outbox
	v.outbox, v.unread = nil, 0
	return news
}

// SetContext replaces what the view wants its chat's model to know.
func (v *View) SetContext(text string) error {
	if len(text) > maxContext {
		return errors.New("a view's context for the model is at most 16 KiB")
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.context = text
	return nil
}

// Context returns what [View.SetContext] was last given.
func (v *View) Context() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.context
}
