package gateway

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/gate"
	"wicket/host/mcplet"
	"wicket/host/wire"
)

// modern is what a session has in the generation with no handshake. That has no sessions
// either, so a client's requests to one endpoint share one, unless a bridge tells them apart.
type modern struct {
	listeners []*listener
	parked    []*flight // oldest first
}

func (g *Gateway) serveModern(q *request) {
	header, meta := q.r.Header, q.meta()
	bridge := header.Get(BridgeHeader)
	session := func() *session {
		return g.open(q, strings.Join([]string{q.view.Client.TokenHash, q.view.Server, q.view.Folder, bridge}, "\n"), true)
	}
	ours := gate.Takes(q.Method) && !strings.HasSuffix(q.Method, "subscribe") || q.Method == "tools/list" || q.Method == wire.Listen
	recordBreach := func(what string) {
		if gate.Takes(q.Method) {
			g.record(q, mcplet.Errorf(mcplet.ValidationError, "the %s broke the protocol: %s", q.Method, what))
		}
	}
	switch {
	case q.r.Method == http.MethodGet && bridge != "":
		s, out := session(), &stream{w: q.w}
		defer s.end()
		defer s.use(0)()
		out.send(nil)
		out.hold(q.r.Context(), s.Life)
	case q.ID != nil && header.Get(wire.VersionHeader) < wire.Modern && meta.Find(mcp.MetaKeyProtocolVersion).Value == nil:
		recordBreach("it came before initialize")
		writeReply(q.w, http.StatusBadRequest, q.ID, wire.Failure(jsonrpc.CodeInvalidRequest, "initialize first, then send the "+wire.SessionHeader+" header"))
	case q.ID == nil || !ours || !q.wellFormed(meta):
		recordBreach("its id, method, headers or _meta are not as " + wire.Modern + " has them")
		g.toSDK(q)
	case q.Method == "tools/call" && bridge == "" && !q.paramHeadersMatch(): // a stdio client sends none
		recordBreach("its Mcp-Param headers do not match its arguments")
		q.replyModern(&stream{w: q.w}, wire.Failure(mcp.CodeHeaderMismatch, "the Mcp-Param headers do not match the arguments"))
	case q.Method == "tools/list":
		s := session()
		defer s.use(0)()
		q.replyModern(&stream{w: q.w}, g.tools(q, s))
	case q.Method == wire.Listen:
		g.listenModern(q, session())
	default:
		g.callModern(q, session(), meta)
	}
}

// wellFormed reports whether a request says of itself all that it must. If not, the SDK says what is wrong.
func (q *request) wellFormed(meta wire.Object) bool {
	header := q.r.Header
	target, named := q.Target()
	return header.Get(wire.VersionHeader) == wire.Modern && meta.Text(mcp.MetaKeyProtocolVersion) == wire.Modern &&
		meta.Find(mcp.MetaKeyClientCapabilities).Value.Kind() == '{' &&
		header.Get(wire.MethodHeader) == q.Method && (!named || header[wire.NameHeader] != nil && wire.FromHeader(header.Get(wire.NameHeader)) == target)
}

func (q *request) paramHeadersMatch() bool {
	for name, want := range q.directory.ParamHeaders(q.view, q.Params.Members.Text("name"), q.Params.Members.Find("arguments").Value) {
		if got := q.r.Header[name]; len(got) != 1 || wire.FromHeader(got[0]) != wire.FromHeader(want[0]) {
			return false
		}
	}
	return true
}

// statuses are the HTTP statuses that modern errors go out with.
var statuses = map[int64]int{
	jsonrpc.CodeMethodNotFound:                http.StatusNotFound,
	jsonrpc.CodeInvalidParams:                 http.StatusBadRequest,
	mcp.CodeHeaderMismatch:                    http.StatusBadRequest,
	mcp.CodeMissingRequiredClientCapabilities: http.StatusBadRequest,
}

// replyModern sends a reply with what the modern generation wants of it, whichever one the server spoke.
func (q *request) replyModern(out *stream, reply wire.Reply) {
	reply, written := q.share.admit(reply)
	defer written()
	status := http.StatusOK
	if reply.Error != nil {
		failure, _ := wire.Split(reply.Error, 1)
		code, _ := strconv.ParseInt(string(failure.Find("code").Value), 10, 64)
		if code == wire.ResourceNotFound {
			code = jsonrpc.CodeInvalidParams
			reply.Error = failure.With("code", strconv.AppendInt(nil, code, 10)).AppendTo(nil)
		}
		if statuses[code] != 0 {
			status = statuses[code]
		}
	} else if result, err := reply.Members(); err == nil {
		if result.Find("resultType").Value == nil {
			result = result.With("resultType", jsontext.Value(`"complete"`))
		}
		// What a client is shown depends on its pools, and every read must leave a record.
		if result.Text("resultType") == "complete" && (wire.ListKeys[q.Method] != "" || q.Method == "resources/read") {
			result = result.With("ttlMs", jsontext.Value("0")).With("cacheScope", jsontext.Value(`"private"`))
		}
		out.reply(status, result.To(q.ID))
		return
	}
	out.reply(status, reply.To(q.ID))
}
