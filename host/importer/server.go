package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"wicket/host/clientfile"
	"wicket/host/upstream"
)

// server converts the draft's entry. The result has no name yet, and marks for its secrets.
func (d *draft) server() (s upstream.Server, err error) {
	e := d.entry
	s = upstream.Server{Project: e.Project, Env: map[string]string{}, Headers: map[string]string{}, Secrets: map[string]string{}}
	if e.URL != "" {
		s.URL, s.Transport = d.convert(clientfile.URL, "", strings.TrimSpace(e.URL)), e.Transport
		for i, v := range d.values { // each is escaped again when it is filled in
			if text, err := url.PathUnescape(v.text); err == nil {
				d.values[i].text = text
			}
		}
		for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
			s.Headers[name] = d.convert(clientfile.Headers.Of(name), name, e.Headers[name])
		}
		s.OAuth = upstream.OAuthClient{
			ID: d.resolve("oauth-id", "client-id", e.OAuth.ID), Port: e.OAuth.Port, Scopes: e.OAuth.Scopes,
			Secret: d.convert(clientfile.OAuthSecret, "client-secret", e.OAuth.Secret),
		}
		return s, nil
	}
	if s.Command, s.Args, err = d.commandLine(); err != nil {
		return s, err
	}
	s.Cwd, s.Path = d.path(clientfile.Cwd, cmp.Or(e.Cwd, ".")), d.Path
	if !filepath.IsAbs(s.Cwd) {
		s.Cwd = "" // with no project to be relative to, it is the session's folder
	}
	return s, d.variables(&s)
}

var (
	shellFlag = regexp.MustCompile(`^-[a-z]*c$`)
	shell     = regexp.MustCompile(`(^|[/\\])(ba|z|da|fi)?sh(\.exe)?$`)
	// headerFlag may take a name and a value as two arguments.
	headerFlag = regexp.MustCompile(`^(-H|--headers?)$`)
)

// nameAfter returns what the argument after these goes by, if anything.
func nameAfter(inShell bool, args []string) string {
	switch last := args[len(args)-1]; {
	case shellFlag.MatchString(last) && inShell:
		return script
	case strings.ContainsAny(last, "=: "):
		return ""
	case strings.HasPrefix(last, "-") || len(args) > 1 && headerFlag.MatchString(args[len(args)-2]):
		return last
	}
	return ""
}

func (d *draft) commandLine() (command string, args []string, err error) {
	command = strings.TrimSpace(d.entry.Command)
	if isWholeLine(command) && len(d.entry.Args) == 0 {
		words, err := shellquote.Split(strings.ReplaceAll(d.convert(clientfile.Command, "", command), `\`, `\\`))
		if err != nil || len(words) == 0 {
			return "", nil, errors.New("its command has an unclosed quote; give the arguments in args")
		}
		return d.inHome(words[0]), words[1:], nil
	}
	given := d.entry.Args
	var l login
	l.next(command)
	inShell := shell.MatchString(command)
	for i, arg := range given {
		name := ""
		if i > 0 && !strings.HasPrefix(arg, "--") {
			name = nameAfter(inShell, given[:i])
		}
		if inLogin := l.next(arg); inLogin != "" && !namesSecret(name) {
			name = inLogin
		}
		inShell = inShell || shell.MatchString(arg)
		if i > 0 && (given[i-1] == "-e" || given[i-1] == "--env") && variable.MatchString(arg) { // docker run -e NAME
			d.inherited = append(d.inherited, arg)
		}
		args = append(args, d.convert(clientfile.Args.Of(strconv.Itoa(i)), name, arg))
	}
	return d.inHome(d.resolve(clientfile.Command, "", command)), args, nil
}

// isWholeLine reports whether a command has its arguments in it, as Cursor allows, and is not a path with a space.
func isWholeLine(command string) bool {
	first, _, spaced := strings.Cut(command, " ")
	_, missing := os.Stat(command)
	return spaced && (!strings.ContainsAny(first, `/\`) || missing != nil && strings.Contains(command, " -"))
}

func (d *draft) inHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(d.Home, path[1:])
	}
	return path
}

// path resolves a path, and makes it absolute where the entry has a project.
func (d *draft) path(field clientfile.Field, path string) string {
	if path = d.inHome(d.resolve(field, "", path)); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(d.entry.Project, path)
}

var (
	variable = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)
	// perLogin names variables that would go stale if they were copied.
	perLogin = regexp.MustCompile(`^(PATH|HOME|PWD|SHELL|TMPDIR|SSH_AUTH_SOCK|XAUTHORITY|\w*DISPLAY|DBUS_\w+|XDG_\w+)$`)
)

func (d *draft) variables(s *upstream.Server) error {
	if d.entry.EnvFile != "" {
		if d.guarded {
			return errors.New("pasted text cannot name an envFile; write its variables in env, or use `wicket import`")
		}
		path := d.path("envFile", d.entry.EnvFile)
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(d.file.Path), path)
		}
		if mark.MatchString(path) {
			return errors.New("its envFile has a placeholder with no value; write the path itself")
		}
		variables, err := clientfile.ReadEnv(path)
		if err != nil {
			return fmt.Errorf("its envFile: %w", err)
		}
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			s.Env[name] = d.convert("envFile", name, variables[name])
		}
		delete(d.templates, "envFile") // Wicket never writes to it
	}
	for _, name := range slices.Sorted(maps.Keys(d.entry.Env)) {
		s.Env[name] = d.convert(clientfile.Env.Of(name), name, d.entry.Env[name])
	}
	for _, name := range slices.Concat(d.entry.EnvVars, d.inherited) {
		_, given := s.Env[name]
		needed := namesSecret(name) && slices.Contains(d.entry.EnvVars, name)
		switch {
		case given || slices.Contains(s.PassEnv, name):
		case needed || !perLogin.MatchString(name) && d.answer(Question{ID: variablePrefix + name}, d.guarded) != "":
			s.Env[name] = d.convert(clientfile.Env.Of(name), name, "${env:"+name+"}")
		default:
			s.PassEnv = append(s.PassEnv, name)
		}
	}
	return nil
}

// maxValues bounds the search for free names in the vault.
const maxValues = 1000

// bind replaces the marks in a server with the entries that name gives their values.
func (d *draft) bind(s upstream.Server, name func(value) string) (upstream.Server, error) {
	if len(d.values) > maxValues {
		return s, fmt.Errorf("it has more than %d secrets and placeholders", maxValues)
	}
	// Pieces such as $${A:-}{secret:b} can add up to a reference, which would take any secret.
	if strings.Contains(fmt.Sprint(s.URL, s.Args, s.Env, s.Headers), "${secret:") {
		return s, errors.New("it names an entry of the vault, which a config may not; add it with `wicket server add`")
	}
	refer := func(text string) string {
		return d.replaceMarks(text, func(v value) string { return "${secret:" + name(v) + "}" })
	}
	whole := func(text string) (entry string, ok bool) {
		if text == "" || mark.FindString(text) != text {
			return "", false
		}
		return d.replaceMarks(text, name), true
	}
	s.URL = refer(s.URL)
	for i, arg := range s.Args {
		s.Args[i] = refer(arg)
	}
	for _, pairs := range []map[string]string{s.Env, s.Headers} {
		for _, key := range slices.Sorted(maps.Keys(pairs)) {
			if entry, ok := whole(pairs[key]); ok {
				s.Secrets[key] = entry
				delete(pairs, key)
			} else {
				pairs[key] = refer(pairs[key])
			}
		}
	}
	secret, ok := whole(s.OAuth.Secret)
	if fixed := s.Command + s.Cwd + s.OAuth.ID; mark.MatchString(fixed) || !ok && s.OAuth.Secret != "" {
		refer(fixed) // so that the values are asked for
		return s, errors.New("its command, folder or OAuth client needs a value that cannot come from the vault; give it, or write it in the config")
	}
	s.OAuth.Secret = secret
	return s, nil
}
