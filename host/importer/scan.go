package importer

import (
	"cmp"
	"regexp"
	"strings"

	"wicket/host/redact"
)

// A find is a part of a text that is a secret.
type find struct {
	start, end int
	label      string // what the text calls it
}

const quotedOr = `(?:"([^"]*)"|'([^']*)'|`

var (
	// assignment is a text that is all one NAME=VALUE, --flag=VALUE or Header: VALUE.
	assignment = regexp.MustCompile(`(?s)^(-{0,2}[A-Za-z_][\w.-]*)(?:=|: *)([^=].*)$`)
	// pairFlag takes one header or variable.
	pairFlag = regexp.MustCompile(`^(-H|--headers?|-e|--env)$`)
	// In each of pairs the first group is a name, and whichever other one matched is its value.
	pairs = []*regexp.Regexp{
		regexp.MustCompile(`[?&]([\w.-]+)=([^&#\s"']+)`),                              // a URL's query
		regexp.MustCompile(`; *([A-Za-z][\w ]*)=` + quotedOr + `([^;]+))`),            // a connection string
		regexp.MustCompile(`(?:^|[\s"'])([\w.-]+)=` + quotedOr + `([^\s;"']+))`),      // a script's variable or flag
		regexp.MustCompile(`(?:^|\s)(--[\w-]+) +` + quotedOr + `([^\s;"'-][^\s;]*))`), // a script's flag
		regexp.MustCompile(`"([\w.-]+)"\s*:\s*"((?:[^"\\]|\\.)+)"`),                   // JSON
		regexp.MustCompile(`["']([\w-]+): *([^"']+)["']`),                             // a script's header
	}
	scheme = regexp.MustCompile(`^(?i:Bearer|Basic|Token) +`)
	bearer = regexp.MustCompile(`\bBearer +([^\s"']{8,})`)
	// A password runs to the last @, since people do not escape the ones within it.
	// It may hold a quote where the text is all one URL. A proxy's address, and Oracle's and MySQL's, have no scheme.
	password = regexp.MustCompile(`^[\w+]+://[^\s:/@]*:(\S+)@[\w.\[(/-]|://[^\s:/@]*:([^\s"']+)@[\w.\[(/-]|^\w+:(\S+)@(?:tcp|unix)\(|` +
		`(?:^|=)[\w.-]+[:/]([^\s/]+)@[\w.-]+:\d+(?:/|$)`)
	port      = regexp.MustCompile(`^\d+[/?]`)
	loneUser  = regexp.MustCompile(`://([^\s:/@]+):?@`)
	urlPath   = regexp.MustCompile(`(?:^|[^+])https?://[^/\s]+(/[^\s?#"']*)`) // and not git+https, whose hashes are commits
	pathParts = regexp.MustCompile(`[^/]+`)
)

// scan returns what may be secret in a text that goes by a name, or by "". Where finds overlap, the earlier is the better.
func scan(name, text string) (finds []find) {
	add := func(start, end int, label string) { finds = append(finds, find{start, end, cmp.Or(label, "token")}) }
	addValue := func(name string, start, end int) {
		if from := start + len(scheme.FindString(text[start:end])); from < end && isSecret(name, text[start:end]) {
			add(from, end, name)
		}
	}
	finds = logins(name, text)
	// In --env=KEY=VALUE, which can look random as a whole, it is the innermost name that tells.
	start := 0
	for depth := 0; depth < 2 && name != script && !namesSecret(name); depth++ {
		parts := assignment.FindStringSubmatchIndex(text[start:])
		if parts == nil || strings.HasPrefix(text[start+parts[4]:], "//") {
			break
		}
		// A ; parts a connection string, but not the value in --header 'Cookie: a=1; b=2' or -e 'PASSWORD=a;b'.
		inner := text[start : start+parts[3]]
		if text[0] != '-' && strings.Contains(text, ";") && (!pairFlag.MatchString(name) || !namesSecret(inner)) {
			break
		}
		name, start = inner, start+parts[4]
	}
	if start > 0 {
		addValue(name, start, len(text))
	} else if isSecret(name, text) {
		add(0, len(text), name) // with its scheme, if it has one
	}
	for _, m := range password.FindAllStringSubmatchIndex(text, -1) {
		if start, end := matched(m[2:]); !port.MatchString(text[start:end]) {
			add(start, end, "password")
		}
	}
	for _, pair := range pairs {
		for _, m := range pair.FindAllStringSubmatchIndex(text, -1) {
			start, end := matched(m[4:])
			addValue(text[m[2]:m[3]], start, end)
		}
	}
	for _, m := range loneUser.FindAllStringSubmatchIndex(text, -1) {
		addValue("", m[2], m[3])
	}
	for _, m := range urlPath.FindAllStringSubmatchIndex(text, -1) {
		for _, part := range pathParts.FindAllStringIndex(text[m[2]:m[3]], -1) {
			if segment := text[m[2]+part[0] : m[2]+part[1]]; isRandom(segment) || uuid.MatchString(segment) {
				add(m[2]+part[0], m[2]+part[1], "key")
			}
		}
	}
	for _, pattern := range []*regexp.Regexp{bearer, issued} {
		for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
			if redact.Unguessable(text[m[2]:m[3]]) && !filePath.MatchString(text) {
				add(m[2], m[3], "token")
			}
		}
	}
	return finds
}

// script is the name of a text that a shell will split into words.
const script = "$ "

// matched returns the first group that took part in a match.
func matched(groups []int) (start, end int) {
	for groups[0] < 0 {
		groups = groups[2:]
	}
	return groups[0], groups[1]
}
