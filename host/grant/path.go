package grant

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const maxPath = 4096

// under reports whether a path is the folder or lies within it: as it is written and, where the
// folder has a place on this machine, also once its links have been followed.
func under(name, folder, place string) bool {
	if !plain(name) || !within(name, folder) {
		return false
	}
	if place == "" {
		return true
	}
	// Some servers look for a name in its other Unicode spelling, and might find a link by it.
	rest, _ := filepath.Rel(folder, name)
	for spelling := range map[string]bool{rest: true, norm.NFC.String(rest): true, norm.NFD.String(rest): true} {
		found, err := resolve(filepath.Join(folder, spelling))
		if err != nil || !within(found, place) {
			return false
		}
	}
	return true
}

func within(name, folder string) bool {
	rest, err := filepath.Rel(folder, name)
	return err == nil && filepath.IsLocal(rest)
}

// climbs finds a .. in any spelling that some server reads as one: between either kind of slash,
// percent-encoded, or padded with the dots and spaces that Windows drops.
var climbs = regexp.MustCompile(`(?i)(^|[/\\]|%2f|%5c) *(\.|%2e){2}[. ]*($|[/\\]|%2f|%5c)`)

// plain reports whether a path is absolute, and means the same to every server. One with a .. never
// does, since after a link it depends on whether the server or the system is the first to read it.
func plain(name string) bool {
	return len(name) <= maxPath && filepath.IsAbs(name) && bare(name) == name &&
		!strings.ContainsFunc(name, unicode.IsControl) && !climbs.MatchString(name)
}

// bare drops the white space and quotes that some servers strip from a path.
func bare(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'\uFEFF", r) })
}

// resolve follows the links in a clean path, whose end need not exist yet.
// A dangling link is an error, since writing to it would create its target.
func resolve(name string) (string, error) {
	existing := name
	for {
		_, err := os.Lstat(existing)
		if err == nil {
			break
		}
		if !errors.Is(err, fs.ErrNotExist) || existing == filepath.Dir(existing) {
			return "", err
		}
		existing = filepath.Dir(existing)
	}
	found, err := filepath.EvalSymlinks(existing)
	if err != nil {
		return "", err
	}
	// EvalSymlinks does not follow a Windows junction.
	for at := found; at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Readlink(at); err == nil {
			return "", errors.New("it passes through a junction")
		}
	}
	return filepath.Join(found, name[len(existing):]), nil
}

var (
	rooted  = regexp.MustCompile(`(?i)^(/|\\\\|[a-z]:[/\\]|file:|~[\w.-]*($|[/\\]))`)
	comment = regexp.MustCompile(`^/\*{0,2}\s`)
)

// pathLike reports whether text, as a path on any system, would start at a root or a home
// folder, or climb out of the folder that it starts in.
func pathLike(text string) bool {
	text = bare(text)
	clean := path.Clean(strings.ReplaceAll(text, `\`, "/"))
	// Source code often starts with a comment. As a path, that names a folder that no system has.
	if strings.HasPrefix(text, "/") && strings.Contains(text, "\n") && comment.MatchString(clean) && comment.MatchString(path.Clean(text)) {
		return false
	}
	return rooted.MatchString(text) || strings.HasPrefix(clean+"/", "../") || strings.HasPrefix(path.Clean(text)+"/", "../")
}
