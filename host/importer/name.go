package importer

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// The longest names that the host takes.
const (
	maxServerName = 32
	maxEntryName  = 64
)

var unusable = regexp.MustCompile(`[_-]*[^A-Za-z0-9_-][^A-Za-z0-9]*|__+`)

// serverName derives a name that Wicket can use from an entry's own. Where that is taken, the project tells them apart.
func serverName(entry, project string, taken func(string) bool) string {
	clean := func(name string) string { return strings.Trim(unusable.ReplaceAllString(name, "-"), "-_") }
	name := clean(entry)
	if name == "" || name[0] <= '9' {
		name = clean("server-" + name)
	}
	if taken(name) && project != "" {
		name = clean(name + "-" + filepath.Base(project))
	}
	return unique(name, maxServerName, taken)
}

// entryName names a server's secret after both: GITHUB_TOKEN and --token of server github give github-token.
func entryName(server, label string, taken func(string) bool) string {
	prefix := strings.ToLower(server) + "-"
	return unique(prefix+cmp.Or(strings.TrimPrefix(words(label), prefix), "value"), maxEntryName, taken)
}

func unique(name string, limit int, taken func(string) bool) string {
	for n, suffix := 2, ""; ; n, suffix = n+1, "-"+strconv.Itoa(n) {
		if candidate := strings.TrimRight(name[:min(len(name), limit-len(suffix))], "-_") + suffix; !taken(candidate) {
			return candidate
		}
	}
}
