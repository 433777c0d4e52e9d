package process

import (
	"maps"
	"os"
	"os/user"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// An environment maps variable names, spelled by [canonical], to values.
type environment map[string]string

// Beyond what a shell allows, Java and .NET programs read names such as app.mode and Logging:Level.
var variableName = regexp.MustCompile(`^[A-Za-z_][\w.:-]*$`)

// IsVariable reports whether every system takes name for a variable's.
func IsVariable(name string) bool { return variableName.MatchString(name) }

// login returns the owner's login environment, which callers must not change. With an error it
// still returns enough to run a program.
var login = sync.OnceValues(readLogin)

// environ is the whole environment of the spec's child.
func (s Spec) environ() []string {
	owner, _ := login() // a broken profile must not stop a command that was found without it
	env := owner.only(s.PassEnv)
	env["PATH"] = strings.Join(folders(s.Path, owner["PATH"]), string(os.PathListSeparator))
	maps.Copy(env, s.own())
	return env.list()
}

func (s Spec) own() environment {
	env := environment{}
	for name, value := range s.Env {
		env[canonical(name)] = value
	}
	return env
}

// only returns a copy of e with just the ordinary variables and those named.
func (e environment) only(names []string) environment {
	kept := environment{}
	for name, value := range e {
		named := slices.ContainsFunc(names, func(n string) bool { return canonical(n) == name })
		if named || slices.Contains(ordinary, name) || strings.HasPrefix(name, "LC_") {
			kept[name] = value
		}
	}
	return kept
}

func (e environment) list() []string {
	pairs := make([]string, 0, len(e))
	for _, name := range slices.Sorted(maps.Keys(e)) {
		pairs = append(pairs, name+"="+e[name])
	}
	return pairs
}

func parseEnvironment(pairs []string) environment {
	env := environment{}
	for _, pair := range pairs {
		if name, value, ok := strings.Cut(pair, "="); ok && name != "" {
			env[canonical(name)] = value
		}
	}
	return env
}

// canonical gives one spelling to names that the system treats as the same.
func canonical(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

// home is the owner's home folder, or "" if there is none.
func home() string {
	if dir, err := os.UserHomeDir(); err == nil {
		return dir
	}
	if owner, err := user.Current(); err == nil {
		return owner.HomeDir
	}
	return ""
}
