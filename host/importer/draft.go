package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"wicket/host/clientfile"
)

// A draft is one entry on its way to being a server. Until its values have their names in
// the vault, each is a mark in its texts: its index between two NULs, which no config can forge.
type draft struct {
	Surroundings
	file    *clientfile.File
	entry   clientfile.Entry
	guarded bool

	values    []value
	templates Templates
	inherited []string // variables that a script expects of the client's environment
}

// A value is bound for the vault.
type value struct {
	label, text string
	question    *Question // instead of the text, where that is missing
}

var mark = regexp.MustCompile(`\x00([^\x00]*)\x00`)

func marked(name string) string { return "\x00" + name + "\x00" }

func (d *draft) mark(v value) string {
	d.values = append(d.values, v)
	return marked(strconv.Itoa(len(d.values) - 1))
}

// replaceMarks replaces each mark in a text with what it makes of the mark's value.
func (d *draft) replaceMarks(text string, with func(value) string) string {
	return mark.ReplaceAllStringFunc(text, func(match string) string {
		i, _ := strconv.Atoi(strings.Trim(match, "\x00"))
		return with(d.values[i])
	})
}

// convert returns one text of the entry with its placeholders resolved and its secrets marked.
func (d *draft) convert(field clientfile.Field, name, text string) string {
	// Only secrets that are written in the file are written back to it: a placeholder stays one.
	template := d.extract(name, text, placeholders(text))
	resolved := d.resolve(field, name, template)
	if template != text {
		d.templates[field] = template
	} else if !isArgument(field) {
		resolved = d.merge(name, resolved)
	}
	return d.extract(name, resolved, d.leftToServer(field, name, resolved))
}

func isArgument(field clientfile.Field) bool {
	return field == clientfile.Command || strings.HasPrefix(string(field), string(clientfile.Args))
}

// extract marks the secrets of a text, apart from any that overlap a placeholder or a mark.
func (d *draft) extract(name, text string, avoid []placeholder) string {
	var chosen []find
	taken := make([]bool, len(text))
	take := func(start, end int) { copy(taken[start:], slices.Repeat([]bool{true}, end-start)) }
	for _, p := range avoid {
		take(p.start, p.end)
	}
	for _, m := range mark.FindAllStringIndex(text, -1) {
		take(m[0], m[1])
	}
	for _, f := range scan(name, text) {
		if !slices.Contains(taken[f.start:f.end], true) {
			take(f.start, f.end)
			chosen = append(chosen, f)
		}
	}
	slices.SortFunc(chosen, func(a, b find) int { return a.start - b.start })
	var result strings.Builder
	done := 0
	for _, f := range chosen {
		result.WriteString(text[done:f.start] + d.mark(value{label: f.label, text: text[f.start:f.end]}))
		done = f.end
	}
	return result.String() + text[done:]
}

// isServers reports whether it is the server that expands a placeholder in its arguments, as
// a shell does with its script and mcp-remote with the variables of its own entry.
func (d *draft) isServers(p placeholder, field clientfile.Field, name, text string) bool {
	if p.kind != "env" || !isArgument(field) || strings.HasPrefix(text[p.start:], "${env:") {
		return false
	}
	_, own := d.entry.Env[p.name]
	_, clients := d.predefined(p.name)
	// ${NAME} in both places is one variable of the client's, which it expands in both.
	return own && !strings.Contains(d.entry.Env[p.name], text[p.start:p.end]) || name == script && !clients
}

func (d *draft) leftToServer(field clientfile.Field, name, text string) []placeholder {
	return slices.DeleteFunc(placeholders(text), func(p placeholder) bool { return !d.isServers(p, field, name, text) })
}

func (d *draft) resolve(field clientfile.Field, name, text string) string {
	var result strings.Builder
	all, done := placeholders(text), 0
	// A placeholder stands for a secret if any plain word in its place would be one.
	filled := []byte(text)
	for _, p := range all {
		copy(filled[p.start:], strings.Repeat("a", p.end-p.start))
	}
	secrets := scan(name, string(filled))
	for _, p := range all {
		if d.isServers(p, field, name, text) {
			d.inherited = append(d.inherited, p.name)
			continue
		}
		q, label := d.question(p, string(field), name), p.name
		if p.kind == standIn {
			label = cmp.Or(name, "value")
		}
		q.Secret = q.Secret || slices.ContainsFunc(secrets, func(f find) bool { return f.start <= p.start && p.start < f.end })
		_, predefined := d.predefined(p.name)
		found, ok := d.lookUp(p, q)
		switch {
		case !ok:
			found = d.mark(value{label: label, question: &q})
		// What reads as a reference to the vault must not become one.
		case strings.Contains(found, "${"), !predefined && (isSecret(p.name, found) || q.Secret && isSecret("secret", found)):
			found = d.mark(value{label: label, text: found})
		}
		result.WriteString(text[done:p.start] + found)
		done = p.end
	}
	return result.String() + text[done:]
}

// merge makes one value of a variable or header that is wholly secret, such as Bearer ${env:TOKEN}.
func (d *draft) merge(name, text string) string {
	complete := true
	whole := d.replaceMarks(text, func(v value) string {
		complete = complete && v.question == nil
		return v.text
	})
	if complete && whole != text && namesSecret(name) {
		return d.mark(value{label: name, text: whole})
	}
	return text
}
