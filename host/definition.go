package host

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"golang.org/x/net/http/httpguts"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/host/process"
	"wicket/host/remote"
	"wicket/host/upstream"
)

// With no __ within it and no _ at its end, SERVER__TOOL reads only one way.
var serverName = regexp.MustCompile(`^[A-Za-z](_?[A-Za-z0-9-])*$`)

// checkServer checks a server's definition, and that its command is there.
func checkServer(s upstream.Server) error {
	if err := checkDefinition(s); err != nil || s.URL != "" {
		return err
	}
	return s.Find()
}

func checkDefinition(s upstream.Server) error {
	if len(s.Name) > 32 || !serverName.MatchString(s.Name) {
		return fmt.Errorf("%.80q cannot name a server: use up to 32 letters, digits, hyphens and single underscores, starting with a letter", s.Name)
	}
	if s.Name == catalog.OwnServer {
		return fmt.Errorf("%s names Wicket's own tools; choose another name", s.Name)
	}
	for _, folder := range append([]string{s.Cwd, s.Project}, s.Folders...) {
		if folder != "" && !filepath.IsAbs(folder) {
			return fmt.Errorf("the folder %q is relative; give its full path", folder)
		}
	}
	switch {
	case (s.URL == "") == (s.Command == ""):
		return errors.New("give a server either a command or a URL")
	case s.URL == "" && (len(s.Headers) > 0 || s.Transport != "" || s.OAuth.ID != ""):
		return errors.New("headers, a transport and an OAuth client go with a URL, not with a command")
	case s.URL == "":
		names := slices.Concat(slices.Collect(maps.Keys(s.Env)), slices.Collect(maps.Keys(s.Secrets)), s.PassEnv)
		return checkNames("variable", names, process.IsVariable)
	case len(s.Args)+len(s.Env)+len(s.PassEnv) > 0 || s.Cwd != "":
		return errors.New("arguments, variables and a folder go with a command, not with a URL")
	case s.Transport != "" && s.Transport != "http" && s.Transport != "sse":
		return fmt.Errorf("the transport is http or sse, not %.40q", s.Transport)
	}
	var names []string
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(s.Headers)), maps.Keys(s.Secrets)) {
		if names = append(names, http.CanonicalHeaderKey(name)); !httpguts.ValidHeaderFieldValue(s.Headers[name]) {
			return fmt.Errorf("header %.40q has a line break or a control character in its value", name)
		}
	}
	_, err := s.Origin()
	return errors.Join(err, checkNames("header", names, httpguts.ValidHeaderFieldName))
}

func checkNames(kind string, names []string, valid func(string) bool) error {
	slices.Sort(names)
	for i, name := range names {
		if !valid(name) {
			return fmt.Errorf("%.40q cannot name a %s: it has a character that a name cannot", name, kind)
		}
		if i > 0 && name == names[i-1] {
			return fmt.Errorf("%s %s is given twice; keep one", kind, name)
		}
	}
	return nil
}

const (
	samplingLabel = "May use the caller's model"
	developLabel  = "Changes are accepted without review"
	sharedLabel   = "One process for all sessions"
)

// CommandOrURL returns a server's command line or URL.
func CommandOrURL(s upstream.Server) string {
	if s.URL != "" {
		return s.URL
	}
	return strings.ReplaceAll(shellquote.Join(append([]string{s.Command}, s.Args...)...), `\$\{secret:`, "${secret:")
}

// describeServer shows all of a definition, since each part of it can give the server something.
func describeServer(s upstream.Server) confirm.Summary {
	yes := map[bool]string{true: "yes"}
	what, named := "Command", "$"
	if s.URL != "" {
		what, named = "URL", "Header "
	}
	summary := titled("Add server "+s.Name, what, CommandOrURL(s), "Folder", s.Cwd, "May run in", strings.Join(s.Folders, "\n"),
		"Project", s.Project, "Looks for commands in", s.Path, "From your login environment", strings.Join(s.PassEnv, ", "),
		"OAuth client", s.OAuth.ID, "OAuth secret's entry", s.OAuth.Secret, "OAuth scopes", strings.Join(s.OAuth.Scopes, " "),
		sharedLabel, yes[s.Shared], samplingLabel, yes[s.Sampling], developLabel, yes[s.Develop])
	summary.Notes = serverNotes(s)
	for _, plain := range []map[string]string{s.Env, s.Headers} {
		for _, name := range slices.Sorted(maps.Keys(plain)) {
			summary.Rows = append(summary.Rows, confirm.Text(named+name, plain[name]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Secrets)) {
		summary.Rows = append(summary.Rows, confirm.Text(named+name, "vault entry "+s.Secrets[name]))
	}
	return summary
}

func serverNotes(s upstream.Server) (notes []string) {
	if s.SecretInArgs() {
		notes = append(notes, "This server takes a secret in its arguments, where `ps` shows it to every program on this machine.")
	}
	if origin, err := s.Origin(); err == nil && origin.Scheme == "http" && !remote.IsLoopback(origin) {
		notes = append(notes, "This server's URL is not https, so its secrets and calls cross the network in the clear.")
	}
	return notes
}
