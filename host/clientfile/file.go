package clientfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"wicket/host/textfile"
)

// MaxSize is the size limit of a file.
const MaxSize = 16 << 20

// A File is a config file, or a pasted part of one.
type File struct {
	Location
	Entries []Entry
	Inputs  map[string]Input // by id

	text     string
	syntax   syntax
	info     fs.FileInfo         // when it was read; nil if it did not exist
	projects map[string][]string // those that Claude Code knows, with the servers of each that the user turned down
}

// An Input is a value that VS Code asks for, and fills in for ${input:ID}.
type Input struct {
	Description, Default string
	Password             bool
}

// Read reads a file. Where it is an app's, it is read as the app would, and otherwise as a snippet.
func Read(at Location) (*File, error) {
	text, info, err := readText(at.Path)
	if err != nil {
		return nil, err
	}
	file, err := parse(at, text)
	if err == nil {
		file.info = info
	}
	return file, err
}

// Empty returns a file that does not exist yet.
func Empty(at Location) (*File, error) { return parse(at, "") }

// Snippet reads what a server's README gives to paste: a whole file or some of its entries, in a code fence or not.
func Snippet(text string) (*File, error) {
	text, err := textfile.Read(strings.NewReader(text), "the snippet", MaxSize)
	if err != nil {
		return nil, err
	}
	return parse(Location{}, text)
}

func readText(path string) (string, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return "", nil, fmt.Errorf("%s is not an ordinary file; give a file's path, or - to read stdin", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	text, err := textfile.Read(file, path, MaxSize)
	return text, info, err
}

func (f *File) unchanged() bool {
	now, err := os.Stat(f.Path)
	if f.info == nil {
		return err != nil
	}
	return err == nil && os.SameFile(now, f.info) && now.Size() == f.info.Size() && now.ModTime().Equal(f.info.ModTime())
}

var (
	fenced       = regexp.MustCompile("(?ms)^[ \t]*(?:```|~~~)[^\n]*\n(.*?)(?:^[ \t]*(?:```|~~~)|\\z)")
	serverKey    = regexp.MustCompile(`(?m)"(command|url|serverUrl|httpUrl)"\s*:|(^|[{,.])[ \t]*(command|url)[ \t]*=`)
	jsonWhole    = regexp.MustCompile(`^(?:\s|//[^\n]*|(?s:/\*.*?\*/))*\{`)
	jsonFragment = regexp.MustCompile(`^(?:\s|//[^\n]*\n|(?s:/\*.*?\*/))*"[^"\n]*"\s*:`)
)

func parse(at Location, text string) (*File, error) {
	extension, snippet := strings.ToLower(filepath.Ext(at.Path)), at.App.ID == ""
	isTOML := extension == ".toml"
	if snippet {
		text, isTOML = unwrap(text, extension)
	}
	parseSyntax := parseJSON
	if isTOML {
		parseSyntax = parseTOML
	} else if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	file := &File{Location: at, text: text}
	root, syntax, err := parseSyntax(text)
	if err == nil {
		file.syntax = syntax
		err = (&reader{File: file}).read(root, snippet)
	} else if isTOML && extension != ".toml" && !serverKey.MatchString(text) { // and so TOML was only a guess
		return nil, fmt.Errorf(`%s is not a config; give the JSON or TOML that has "command" or "url". `+
			"Add a command line with `wicket server add`, and a .env file with `wicket secret import`", cmp.Or(at.Path, "the snippet"))
	}
	if err != nil {
		return nil, fmt.Errorf("%s, %w", cmp.Or(at.Path, "the snippet"), err)
	}
	return file, nil
}

// unwrap makes a whole document of a snippet. Every line keeps its number.
func unwrap(text, extension string) (_ string, isTOML bool) {
	// A fence that is not at the top may be in one of the document's own strings.
	if extension == ".toml" && !strings.HasPrefix(strings.TrimSpace(text), "```") || jsonWhole.MatchString(text) && !jsonFragment.MatchString(text) {
		return text, extension == ".toml"
	}
	if fences := fenced.FindAllStringSubmatchIndex(text, -1); fences != nil {
		// A README often has a fence of shell commands ahead of the config.
		match := fences[max(0, slices.IndexFunc(fences, func(m []int) bool { return serverKey.MatchString(text[m[2]:m[3]]) }))]
		text = strings.Repeat("\n", lineAt(text, match[2])-1) + text[match[2]:match[3]]
	}
	if jsonFragment.MatchString(text) {
		return "{" + text + "\n}", false
	}
	return text, !jsonWhole.MatchString(text) && !strings.HasPrefix(extension, ".json")
}

// Holds reports whether a value is written anywhere in the file.
func (f *File) Holds(value string) bool { return strings.Contains(f.text, value) }
