package clientfile

import (
	"path"
	"slices"
	"strings"
)

// An Entry is one server as a client's file gives it, placeholders and secrets included.
type Entry struct {
	Name    string
	Project string // the folder that it is for, if only one

	Command string
	Args    []string
	Env     map[string]string
	EnvVars []string // to be taken from the client's own environment
	EnvFile string
	Cwd     string

	URL       string
	Transport string // "http", "sse", or empty where the file does not say
	Headers   map[string]string
	OAuth     OAuth

	At   []string `json:"-"` // the keys that lead to it
	Skip string   `json:"-"` // why it is not for Wicket to run, if it is not

	typed, nested bool            // it states its type; its command is a table, as in older Zed
	fields        map[Field]*node // where each text is written
}

// OAuth is a client that the user has registered with a server's authorization server.
type OAuth struct {
	ID, Secret string
	Port       int
	Scopes     []string
}

// A Field names one text of an entry, alike for every app.
type Field string

// The fields. Those of a list or a table are made with [Field.Of].
const (
	Command     Field = "command"
	Args        Field = "args"
	Env         Field = "env"
	Cwd         Field = "cwd"
	URL         Field = "url"
	Headers     Field = "headers"
	OAuthSecret Field = "oauth"
)

// Of returns the field of one element, by its name or index.
func (f Field) Of(element string) Field { return f + "/" + Field(element) }

const disabled = "it is disabled in the config"

func disable(entries []Entry, names []string) {
	for i, entry := range entries {
		if slices.Contains(names, entry.Name) {
			entries[i].Skip = disabled
		}
	}
}

// IsWicket reports whether the entry runs `wicket connect`.
func (e Entry) IsWicket() bool {
	program := strings.ToLower(path.Base(strings.ReplaceAll(e.Command, `\`, "/")))
	named := strings.TrimSuffix(program, ".exe") == "wicket" || e.Env["WICKET_HOME"] != "" || e.Env["WICKET_TOKEN"] != ""
	return named && slices.Contains(e.Args, "connect")
}

// launchKeys are the keys that say how to reach a server. The others, such as timeouts
// and lists of allowed tools, are the client's own business, and are never touched.
var launchKeys = []string{
	"type", "transport", "command", "args", "env", "env_vars", "envFile", "cwd",
	"url", "serverUrl", "httpUrl", "headers", "http_headers", "env_http_headers", "bearer_token", "bearer_token_env_var",
	"oauth", "auth", "scopes", "oauth_resource",
}

func isLaunchKey(name string) bool { return slices.Contains(launchKeys, name) }
