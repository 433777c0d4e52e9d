// Package upstream runs MCP servers and carries raw requests to them.
//
// The SDK negotiates each connection and answers the server's own requests. Calls go
// under it, as bytes. Only the gate and the owner's review may use a [Conn].
package upstream

import (
	"maps"
	"regexp"
	"slices"

	"wicket/host/entries"
	"wicket/host/process"
	"wicket/host/redact"
)

// A Server says how to reach an MCP server: by its Command, or at its URL.
// An argument, a variable, a header or the URL may hold ${secret:ENTRY}.
type Server struct {
	Name    string            `json:"name"`
	Secrets map[string]string `json:"secrets"` // variable or header to the entry that is its value

	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
	PassEnv []string          `json:"pass_env"`
	Path    string            `json:"path"`    // the PATH of the terminal that added it
	Cwd     string            `json:"cwd"`     // where it runs; if empty, in the session's folder
	Folders []string          `json:"folders"` // the sessions' folders that it may run in with its secrets

	URL       string            `json:"url"`
	Transport string            `json:"transport"` // "http", "sse", or empty to find out
	Headers   map[string]string `json:"headers"`
	OAuth     OAuthClient       `json:"oauth"`

	Project  string `json:"project"`  // if set, /mcp hides it from sessions in other folders
	Shared   bool   `json:"shared"`   // one process or connection for all sessions
	Sampling bool   `json:"sampling"` // it may ask the caller's model
	Develop  bool   `json:"develop"`  // its new and changed tools are accepted without review
}

// An OAuthClient is what the owner registered with a server's authorization server, if anything.
type OAuthClient struct {
	ID     string   `json:"id"`
	Secret string   `json:"secret"` // an entry
	Port   int      `json:"port"`   // of the redirect, where that is registered too
	Scopes []string `json:"scopes"`
}

// placeholder stands for an entry in an argument or a variable.
var placeholder = regexp.MustCompile(`\$\{secret:([^}]*)\}`)

// Entries returns the names of the entries that the server is given.
func (s Server) Entries() []string {
	names := slices.Collect(maps.Values(s.Secrets))
	if s.OAuth.Secret != "" {
		names = append(names, s.OAuth.Secret)
	}
	texts := slices.Concat(s.Args, slices.Collect(maps.Values(s.Env)), slices.Collect(maps.Values(s.Headers)))
	for _, text := range append(texts, s.URL) {
		for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// SecretInArgs reports whether `ps` would show one of the server's secrets.
func (s Server) SecretInArgs() bool { return slices.ContainsFunc(s.Args, placeholder.MatchString) }

// Find checks that the server's command and folder exist.
func (s Server) Find() error {
	_, err := process.Find(process.Spec{Command: s.Command, Dir: s.Cwd, Path: s.Path})
	return err
}

// spec fills in the server's secrets, and returns them too.
func (s Server) spec(vault *entries.Entries) (process.Spec, []redact.Secret, error) {
	var given []redact.Secret
	values := map[string]string{}
	for _, name := range s.Entries() {
		entry, err := vault.Usable(name)
		if err != nil {
			return process.Spec{}, nil, err
		}
		values[name], given = entry.Value(), append(given, entry.Secrets()...)
	}
	fill := func(text string) string {
		return placeholder.ReplaceAllStringFunc(text, func(match string) string {
			return values[placeholder.FindStringSubmatch(match)[1]]
		})
	}
	spec := process.Spec{Command: s.Command, Dir: s.Cwd, Path: s.Path, PassEnv: s.PassEnv, Env: map[string]string{}}
	for _, arg := range s.Args {
		spec.Args = append(spec.Args, fill(arg))
	}
	for name, value := range s.Env {
		spec.Env[name] = fill(value)
	}
	for name, entry := range s.Secrets {
		spec.Env[name] = values[entry]
	}
	return spec, given, nil
}
