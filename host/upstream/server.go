// Package upstream runs MCP servers and carries raw requests to them.
//
// The SDK negotiates each connection. All else goes under it, as bytes, and looks the same
// to a caller whichever generation of MCP the server speaks: the "legacy" one, with a handshake
// and requests from the server, or the "modern" one of 2026-07-28, with neither.
// Only the gate and the owner's review may use a [Conn].
package upstream

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"wicket/host/entries"
	"wicket/host/process"
	"wicket/host/redact"
)

// A Server says how to reach an MCP server: by its Command, or at its URL.
// An argument, a variable, a header or the URL may hold ${secret:ENTRY}. Wherever an entry is named, ENTRY:FIELD names one of its fields.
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

// placeholder stands for an entry.
var placeholder = regexp.MustCompile(`\$\{secret:([^}]*)\}`)

// Entries returns the names of the entries that the server is given.
func (s Server) Entries() []string { return entries.Named(s.References()) }

// References returns each ENTRY and ENTRY:FIELD that the server is given.
func (s Server) References() []string {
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

// Find checks that a local server's command and folder exist.
func (s Server) Find() error {
	_, err := process.Find(process.Spec{Command: s.Command, Dir: s.Cwd, Path: s.Path})
	return err
}

// Folder returns where the server runs for a session, with "" for the owner's home folder.
// A folder can supply code, so one that the owner has not allowed is withheld from a server with secrets.
func (s Server) Folder(session string) (folder string, withheld bool) {
	switch {
	case s.Cwd != "" || s.Shared || s.URL != "" || session == "":
		return s.Cwd, false
	case len(s.Entries())+len(s.PassEnv) > 0 && !slices.Contains(s.Folders, session):
		return "", true
	}
	return session, false
}

// filled is a server's secrets, by reference.
type filled map[string]string

// open returns the values of the server's entries, and what to redact of them. For a survey, one that the
// vault lacks is empty, since most servers list their tools without it.
func (s Server) open(vault *entries.Entries, survey bool) (filled, []redact.Secret, error) {
	var given []redact.Secret
	values := filled{}
	for _, reference := range s.References() {
		name, _ := entries.Split(reference)
		entry, stored := vault.Get(name)
		if survey && !stored {
			continue
		}
		value, err := vault.Resolve(reference)
		if err != nil {
			return nil, nil, err
		}
		values[reference], given = value, append(given, entry.Secrets()...)
		vault.Used(s.Name, name)
	}
	return values, given, nil
}

func (f filled) text(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string { return f[placeholder.FindStringSubmatch(match)[1]] })
}

// pairs returns the variables or headers of a server: the plain ones and the secret ones.
func (f filled) pairs(plain, secrets map[string]string) map[string]string {
	pairs := map[string]string{}
	for name, value := range plain {
		pairs[name] = f.text(value)
	}
	for name, entry := range secrets {
		pairs[name] = f[entry]
	}
	return pairs
}

func (f filled) spec(s Server, folder string) process.Spec {
	spec := process.Spec{Command: s.Command, Dir: folder, Path: s.Path, PassEnv: s.PassEnv, Env: f.pairs(s.Env, s.Secrets)}
	for _, arg := range s.Args {
		spec.Args = append(spec.Args, f.text(arg))
	}
	return spec
}

// Target returns where a remote server is, with its secrets filled in.
func (s Server) Target(vault *entries.Entries) (Target, error) {
	values, _, err := s.open(vault, false)
	return values.target(s), err
}

func (f filled) target(s Server) Target {
	// Escaped, a value stays within its part of the URL, and cannot name another origin.
	escaped := filled{}
	for name, value := range f {
		escaped[name] = strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
	}
	target := Target{Server: s, URL: escaped.text(s.URL), Header: http.Header{}}
	for name, value := range f.pairs(s.Headers, s.Secrets) {
		target.Header.Set(name, strings.TrimSpace(value))
	}
	return target
}

// Origin returns the scheme, host and port of a remote server, which no entry may supply.
func (s Server) Origin() (*url.URL, error) {
	const standIn = "wicket-secret"
	parsed, err := url.Parse(placeholder.ReplaceAllString(s.URL, standIn))
	switch {
	case err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "":
		return nil, errors.New("the URL must look like https://example.com/mcp")
	case strings.Contains(parsed.Host, standIn):
		return nil, errors.New("the URL's host cannot be a secret, since the owner must see where secrets go")
	}
	return &url.URL{Scheme: parsed.Scheme, Host: parsed.Host}, nil
}
