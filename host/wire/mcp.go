package wire

import (
	"bytes"
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The two generations of MCP: the last version with a handshake, and the first without.
const (
	Legacy = "2025-11-25"
	Modern = "2026-07-28"
)

// MCP's headers.
const (
	SessionHeader = "Mcp-Session-Id"
	VersionHeader = "Mcp-Protocol-Version"
	MethodHeader  = "Mcp-Method"
	NameHeader    = "Mcp-Name"
)

// Methods that more than one part of the host acts on.
const (
	Listen           = "subscriptions/listen"
	Acknowledged     = "notifications/subscriptions/acknowledged"
	Cancelled        = "notifications/cancelled"
	Progress         = "notifications/progress"
	LogMessage       = "notifications/message"
	ToolsChanged     = "notifications/tools/list_changed"
	PromptsChanged   = "notifications/prompts/list_changed"
	ResourcesChanged = "notifications/resources/list_changed"
	ResourceUpdated  = "notifications/resources/updated"
	RootsChanged     = "notifications/roots/list_changed"
)

// ResourceNotFound is the legacy generation's error code for it.
const ResourceNotFound = -32002

// ListKeys gives the key that holds the items in the result of each list method.
var ListKeys = map[string]string{
	"tools/list": "tools", "prompts/list": "prompts", "resources/list": "resources", "resources/templates/list": "resourceTemplates",
}

// Questions gives the capability that a client declares for each request that a server may make of it.
var Questions = map[string]string{"roots/list": "roots", "elicitation/create": "elicitation", "sampling/createMessage": "sampling"}

// LogLevelKey is where a modern request's _meta asks for log messages. They are deprecated, and still in use.
const LogLevelKey = "io.modelcontextprotocol/logLevel"

// LogLevels are in rising order.
var LogLevels = []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}

// Passes reports whether a log message of that level is wanted by one who asked for least and up.
func Passes(level, least string) bool {
	return slices.Index(LogLevels, level) >= slices.Index(LogLevels, least)
}

// TextResult returns a tool's result with a block for each text that is not empty.
func TextResult(failed bool, texts ...string) jsontext.Value {
	result := []byte(`{"content":[`)
	for _, text := range texts {
		if text != "" {
			result = append(AppendQuote(append(result, `{"type":"text","text":`...), text), "},"...)
		}
	}
	if result = bytes.TrimSuffix(result, []byte(",")); failed {
		return append(result, `],"isError":true}`...)
	}
	return append(result, "]}"...)
}

// Target returns what a modern request's Mcp-Name header must say, and whether it needs one.
func (m Message) Target() (string, bool) {
	key, needed := map[string]string{"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}[m.Method]
	return m.Params.Members.Text(key), needed
}

const wrapStart, wrapEnd = "=?base64?", "?="

// ToHeader wraps a value that a header cannot carry as it is.
func ToHeader(value string) string {
	unsafe := strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
	if unsafe || value != strings.TrimSpace(value) || strings.HasPrefix(value, wrapStart) && strings.HasSuffix(value, wrapEnd) {
		return wrapStart + base64.StdEncoding.EncodeToString([]byte(value)) + wrapEnd
	}
	return value
}

// FromHeader reverses ToHeader.
func FromHeader(value string) string {
	if inner, ok := strings.CutPrefix(value, wrapStart); ok && strings.HasSuffix(inner, wrapEnd) {
		if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(inner, wrapEnd)); err == nil {
			return string(decoded)
		}
	}
	return value
}

// ParamHeaders returns the arguments that a tool's schema marks with x-mcp-header, as Mcp-Param headers.
func ParamHeaders(inputSchema, arguments jsontext.Value) http.Header {
	header := http.Header{}
	schema, _ := Split(inputSchema, 3)
	given, _ := Split(arguments, 1)
	for _, property := range schema.Find("properties").Members {
		name, value := property.Members.Text("x-mcp-header"), given.Find(property.Name).Value
		switch kind := value.Kind(); {
		case kind == '{':
			maps.Copy(header, ParamHeaders(property.Value, value))
		case name != "" && kind == '"':
			header.Set("Mcp-Param-"+name, ToHeader(Unquote(value)))
		case name != "" && (kind == '0' || kind == 't' || kind == 'f'):
			header.Set("Mcp-Param-"+name, string(value))
		}
	}
	return header
}
