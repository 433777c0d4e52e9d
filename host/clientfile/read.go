package clientfile

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// serverKeys lead to the tables of servers. VS Code once kept its own in its settings, under "mcp".
var serverKeys = [][]string{{"mcpServers"}, {"servers"}, {"context_servers"}, {"mcp_servers"}, {"mcp", "servers"}}

// A reader takes a file's entries from its tree. It keeps the first error, and carries on.
type reader struct {
	*File
	err error
}

func (r *reader) read(root *node, snippet bool) error {
	if !root.is(table) {
		return lineError{lineAt(r.text, root.start), "a config is a JSON object, in { and }"}
	}
	r.once(root, func(name string) bool {
		return name == "projects" || slices.ContainsFunc(serverKeys, func(keys []string) bool { return keys[0] == name })
	})
	for _, at := range serverKeys {
		r.servers(root.find(at...), at, r.Project)
	}
	disable(r.Entries, r.texts(root.find("mcp", "excluded"), nil, "")) // Gemini's way
	r.projects = map[string][]string{}
	for _, project := range root.find("projects").members() {
		if folder := filepath.Clean(project.name); r.App.ID == claudeCode || snippet {
			r.once(project, func(name string) bool { return name == "mcpServers" })
			before := len(r.Entries)
			r.servers(project.find("mcpServers"), []string{"projects", project.name, "mcpServers"}, folder)
			disable(r.Entries[before:], r.texts(project.find("disabledMcpServers"), nil, ""))
			r.projects[folder] = r.texts(project.find("disabledMcpjsonServers"), nil, "")
		}
	}
	if snippet && len(r.Entries) == 0 {
		if isServer(root) {
			return errors.New(`line 1: the server has no name; put "NAME": ahead of its {, or [mcp_servers.NAME] above it`)
		}
		r.once(root, every)
		for _, n := range root.children {
			if isServer(n) {
				r.Entries = append(r.Entries, r.entry(n, nil, ""))
			}
		}
	}
	r.Inputs = map[string]Input{}
	if inputs := cmp.Or(root.find("inputs"), root.find("mcp", "inputs")); inputs.is(list) {
		for _, input := range inputs.children {
			r.Inputs[input.find("id").String()] = Input{
				input.find("description").String(), input.find("default").String(), input.find("password").String() == "true",
			}
		}
	}
	return r.err
}

func isServer(n *node) bool { return n.first("command", "url", "serverUrl", "httpUrl").is(scalar) }

func (r *reader) servers(servers *node, at []string, project string) {
	for _, n := range r.members(servers) {
		if n.is(table) { // and not a note, such as "_comment": "…"
			r.Entries = append(r.Entries, r.entry(n, at, project))
		}
	}
}

func (r *reader) entry(n *node, at []string, project string) Entry {
	r.once(n, every)
	e := Entry{Name: n.name, Project: project, At: append(slices.Clip(at), n.name), typed: n.find("type") != nil, fields: map[Field]*node{}}
	local, command := n, n.find("command")
	if e.nested = command.is(table); e.nested {
		local, command = command, command.find("path")
	}
	e.Command, e.Args, e.Env = r.scalar(command, e.fields, Command), r.texts(local.find("args"), e.fields, Args), r.pairs(local.find("env"), e.fields, Env)
	e.Cwd, e.EnvFile = r.scalar(n.find("cwd"), nil, ""), r.scalar(n.find("envFile"), nil, "")
	if names := n.find("env_vars"); names.is(list) {
		for _, name := range names.children {
			e.EnvVars = append(e.EnvVars, cmp.Or(name.find("name"), name).String())
		}
	}
	r.remote(n, &e)

	switch kind := strings.ToLower(n.first("type", "transport").String()); {
	case n.find("disabled").String() == "true" || n.find("enabled").String() == "false":
		e.Skip = disabled
	case e.IsWicket():
		e.Skip = "it already goes through Wicket"
	case e.Command == "" && e.URL == "":
		e.Skip = "it has no command and no URL; an extension may provide it"
	case n.first("headersHelper", "authProviderType") != nil:
		e.Skip = "the client signs in to it in a way of its own"
	case e.Command != "" && (e.URL == "" || kind == "stdio"):
		e.URL = ""
	case kind == "sse":
		e.Transport = "sse"
	case strings.Contains(kind, "http") || n.find("httpUrl") != nil:
		e.Transport = "http"
	}
	return e
}

func (r *reader) remote(n *node, e *Entry) {
	e.URL = r.scalar(n.first("httpUrl", "url", "serverUrl"), e.fields, URL)
	e.Headers = r.pairs(n.first("headers", "http_headers"), e.fields, Headers)
	// Codex names the variables apart, where the others write placeholders.
	for header, variable := range r.pairs(n.find("env_http_headers"), nil, "") {
		e.Headers[header] = "${env:" + variable + "}"
	}
	if variable := r.scalar(n.find("bearer_token_env_var"), nil, ""); variable != "" {
		e.Headers["Authorization"] = "Bearer ${env:" + variable + "}"
	} else if token := r.scalar(n.find("bearer_token"), e.fields, bareToken); token != "" {
		e.Headers["Authorization"] = "Bearer " + token
	}
	oauth := n.first("oauth", "auth")
	e.OAuth.ID = oauth.first("clientId", "client_id", "CLIENT_ID").String()
	e.OAuth.Secret = r.scalar(oauth.first("clientSecret", "client_secret", "CLIENT_SECRET"), e.fields, OAuthSecret)
	e.OAuth.Port, _ = strconv.Atoi(oauth.find("callbackPort").String())
	if scopes := cmp.Or(oauth.find("scopes"), n.find("scopes")); scopes.is(list) {
		e.OAuth.Scopes = r.texts(scopes, nil, "")
	} else {
		e.OAuth.Scopes = strings.Fields(scopes.String())
	}
}

// bareToken is the Authorization header as older Codex files give it, without its scheme.
const bareToken Field = "bearer_token"

func (r *reader) fail(n *node, format string, args ...any) {
	if r.err == nil {
		r.err = lineError{lineAt(r.text, n.start), fmt.Sprintf(format, args...)}
	}
}

// has reports whether n is there, and fails if it is not of that kind.
func (r *reader) has(n *node, k kind, description string) bool {
	if n != nil && n.kind != k {
		r.fail(n, "%.80q must be %s", cmp.Or(n.name, "each element"), description)
	}
	return n.is(k)
}

func every(string) bool { return true }

// once fails where a table has a name twice, since programs differ on which of the two counts.
func (r *reader) once(n *node, matters func(name string) bool) {
	seen := map[string]*node{}
	for _, member := range n.members() {
		if first := seen[member.name]; first != nil && r.err == nil && matters(member.name) && isKey(member.name) {
			r.fail(member, "%.80q is there twice, first on line %d; keep one", member.name, lineAt(r.text, first.start))
		}
		seen[member.name] = member
	}
}

// isKey leaves out "//", under which people write comments where JSON allows none.
func isKey(name string) bool { return !strings.HasPrefix(name, "//") }

func (r *reader) members(n *node) []*node {
	r.has(n, table, "a table of names and values")
	r.once(n, every)
	return slices.DeleteFunc(slices.Clone(n.members()), func(member *node) bool { return member.is(null) || !isKey(member.name) })
}

// scalar returns a text, and notes in fields where it is. A number or a boolean counts as its text.
func (r *reader) scalar(n *node, fields map[Field]*node, field Field) string {
	if r.has(n, scalar, "text in quotes") && fields != nil {
		fields[field] = n
	}
	return n.String()
}

func (r *reader) texts(n *node, fields map[Field]*node, field Field) (texts []string) {
	if r.has(n, list, "a list, in [ and ]") {
		for i, element := range n.children {
			texts = append(texts, r.scalar(element, fields, field.Of(strconv.Itoa(i))))
		}
	}
	return texts
}

func (r *reader) pairs(n *node, fields map[Field]*node, field Field) map[string]string {
	pairs := map[string]string{}
	for _, member := range r.members(n) {
		pairs[member.name] = r.scalar(member, fields, field.Of(member.name))
	}
	return pairs
}
