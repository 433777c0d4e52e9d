package importer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

// A placeholder is a part of a text that stands for a value which the file does not hold.
type placeholder struct {
	start, end int
	kind       string // "env", "input", standIn, or another of VS Code's, such as "config"
	name       string
	fallback   *string
}

const standIn = "stand-in"

var (
	braced = regexp.MustCompile(`\$\{(?:([a-z]+):([^-}][^}]*?)|([A-Za-z_]\w*|/))(?::-([^}]*))?\}`)
	// These could be part of a real password, so they count only where they are a word of their own.
	bare     = regexp.MustCompile(`\$[A-Z_][A-Z0-9_]+`)
	standIns = regexp.MustCompile(`<[A-Za-z][\w.]*[ _-][\w .-]*>|<[A-Z]{3,}>|^<\w+>$|\{\{ ?[\w.-]+ ?\}\}|\[(?i:your)[\w -]+\]|` +
		`(?i:<(token|key|apikey|secret|password|user|username|host|port|database|url|path)>|` +
		`([a-z]{2,6}[_-])?(your|insert|paste)[_-][\w-]+|(your|insert|paste) [\w ]*(token|key|secret|password|here)$|[\w-]+[_-]here|replace[_-]?(me|with[\w-]+)|` +
		`(/absolute|/full)?/path/to/[^\s:,]*|([a-z]+[_-]){0,3}(x{4,}(-x+)*|\*{4,}|\.\.\.|…))`)
)

// placeholders returns those of a text, in order.
func placeholders(text string) (all []placeholder) {
	gap := 0
	scanGap := func(end int) {
		for gap < end {
			m, kind := standIns.FindStringIndex(text[gap:end]), standIn
			if v := bare.FindStringIndex(text[gap:end]); v != nil && (m == nil || v[0] < m[0]) {
				m, kind = v, "env"
			}
			if m == nil {
				return
			}
			if start, end := gap+m[0], gap+m[1]; standsAlone(text, start, end) {
				all = append(all, placeholder{start: start, end: end, kind: kind, name: strings.TrimPrefix(text[start:end], "$")})
			}
			gap += m[1]
		}
	}
	for _, m := range braced.FindAllStringSubmatchIndex(text, -1) {
		scanGap(m[0])
		start, end := matched(m[4:])
		p := placeholder{start: m[0], end: m[1], kind: "env", name: text[start:end]}
		if m[2] >= 0 {
			p.kind = text[m[2]:m[3]]
		}
		if m[8] >= 0 {
			p.fallback = new(text[m[8]:m[9]])
		}
		all, gap = append(all, p), m[1]
	}
	scanGap(len(text))
	return all
}

func standsAlone(text string, start, end int) bool {
	if text[start:end] == "..." && len(text) > len("...") { // as in ./... or a sentence
		return false
	}
	return (start == 0 || strings.IndexByte(" =:/@,;\"'", text[start-1]) >= 0) &&
		(end == len(text) || strings.IndexByte(" :/\\@,;&?.\"'", text[end]) >= 0)
}

// IsStandIn reports whether a value is only what a README writes where a real one belongs.
func IsStandIn(value string) bool {
	all := placeholders(value)
	return len(all) == 1 && all[0].kind == standIn && all[0].end-all[0].start == len(value)
}

// A Question asks for the value of a placeholder.
type Question struct {
	ID     string `json:"id"`
	Server string `json:"server"`
	Prompt string `json:"prompt"`
	Secret bool   `json:"secret"`
}

const variablePrefix = "env:"

// question returns what would be asked for a placeholder in one field of the entry.
func (d *draft) question(p placeholder, field, name string) Question {
	q := Question{ID: p.kind + ":" + p.name, Prompt: fmt.Sprintf("${%s:%s}", p.kind, p.name), Secret: namesSecret(p.name)}
	switch p.kind {
	case "env":
		q.Prompt = "Variable " + p.name
	case "input":
		input := d.file.Inputs[p.name]
		q.ID, q.Prompt, q.Secret = q.ID+":"+d.file.Path, cmp.Or(input.Description, p.name), q.Secret || input.Password
	case standIn:
		q.ID = fmt.Sprintf("%s:%s:%d", fingerprint(d.entry)[:8], field, p.start)
		// One that is a plain word might be a real password after all, so it is not repeated.
		if q.Prompt = p.name; name == script {
			q.Prompt += " in its script"
		} else if name != "" && unicode.IsLetter(rune(p.name[0])) {
			q.Prompt = name
		} else if name != "" {
			q.Prompt += " in " + name
		}
	}
	return q
}

// predefined returns the value of a variable that the client itself would supply.
func (d *draft) predefined(name string) (string, bool) {
	// With no project the server runs in each session's folder, which is the workspace.
	switch name {
	case "workspaceFolder", "workspaceRoot", "CLAUDE_PROJECT_DIR":
		return cmp.Or(d.entry.Project, "."), true
	case "workspaceFolderBasename":
		return filepath.Base(d.entry.Project), d.entry.Project != ""
	case "userHome", "HOME":
		return d.Home, true
	case "pathSeparator", "/":
		return string(filepath.Separator), true
	}
	return "", false
}

// lookUp returns the value of a placeholder, if one is to be had.
func (d *draft) lookUp(p placeholder, q Question) (string, bool) {
	if value, ok := d.predefined(p.name); ok && p.kind == "env" {
		return value, true
	}
	switch value := d.answer(q, d.guarded); {
	case value != "":
		return value, true
	case p.fallback != nil:
		return *p.fallback, true
	case p.kind == "input" && d.file.Inputs[p.name].Default != "":
		return d.file.Inputs[p.name].Default, true
	}
	return "", false
}

// answer returns the owner's answer, or else the variable that is asked for.
// Guarded text gets only a secret one, which no preview will show.
func (s Surroundings) answer(q Question, guarded bool) string {
	answer := strings.TrimSpace(s.Answers[q.ID])
	if name, isVariable := strings.CutPrefix(q.ID, variablePrefix); isVariable && answer == "" {
		if value := s.Getenv(name); !guarded || isSecret(name, value) {
			return value
		}
	}
	return answer
}
