package importer

import (
	"regexp"
	"slices"
	"strings"

	"wicket/host/redact"
)

var (
	wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	nonWord   = regexp.MustCompile(`[^a-z0-9]+`)

	// These match a name as words returns it.
	passwordName = regexp.MustCompile(`(password|passwd|passphrase|[a-z]pwd|-pwd|^pwd|(^|-)pass|(^|-)pw)(-\d+)?$`)
	secretName   = regexp.MustCompile(`(token|secret|password|apikey|accesskey)(-|$)|(^|-)(api|access|private)-key(-|$)|` +
		`(^|-)(key|keys|pat|credentials?|auth|authorization|auth-header|cookies?|bearer|jwt|sig|signature|session|mnemonic)(-\d+)?$`)
	// A name that ends so says something about a secret, or names a thing.
	plainName = regexp.MustCompile(`(^|-)(ids?|uuid|ref|sha|commit|hash|digest|version|model|name|user|username|email|account|org|project|tenant|` +
		`bucket|path|file|dir|folder|root|url|uri|endpoint|host|domain|port|region|type|mode|method|scopes?|limit|ttl|expiry|timeout|env|var|` +
		`(project|space|sort|partition|primary|public|publishable|cache|issue)-keys?)$|^(no|use|with|skip|enable|disable|allow|require|max)-`)

	setting  = regexp.MustCompile(`(?i)^(true|false|yes|no|on|off|none|null|auto|basic|bearer|oauth2?|\d{1,5})$`)
	filePath = regexp.MustCompile(`^((~|\.\.?|[A-Za-z]:)[/\\]|\\\\|/([a-z][a-z0-9_.-]*|Users|Volumes|Library|Applications)(/|$))|^[\w./-]+\.(json|pem|key|p12|txt)$`)

	// issued matches keys that say what they are.
	issued = regexp.MustCompile(`\b((?:(?:gh[pousr]|github_pat|[sr]k_live|[sr]k_test|ntn|hf|npm|sbp|lin_api|figd|wkt)_|(?:sk|glpat|xox[a-z]|xapp|tvly|pplx)-|AIza)[\w-]{16,}|` +
		`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)`)
	token = regexp.MustCompile(`^[\w+/=.~:%-]{20,}$`)
	run   = regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	uuid  = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
)

// words spells apiKey, --api-key and API_KEY alike: api-key.
func words(name string) string {
	return strings.Trim(nonWord.ReplaceAllString(strings.ToLower(wordBreak.ReplaceAllString(name, "$1-$2")), "-"), "-")
}

// namesSecret reports whether a variable, header or flag with this name is likely to hold a secret.
func namesSecret(name string) bool {
	name = words(name)
	return !plainName.MatchString(name) && (passwordName.MatchString(name) || secretName.MatchString(name))
}

// isSecret reports whether the whole of a value is a secret, going by its name, if it has one, and by how it looks.
// Where in doubt it says yes: a harmless value in the vault still reaches its server.
func isSecret(name, value string) bool {
	switch value = strings.TrimSpace(value); {
	case value == "":
		return false
	case strings.HasPrefix(value, "-----BEGIN") && strings.Contains(value, "PRIVATE KEY"):
		return true
	case namesSecret(name) && passwordName.MatchString(words(name)):
		return name != "PWD" || !filePath.MatchString(value)
	case filePath.MatchString(value):
		return false
	case namesSecret(name):
		return !setting.MatchString(value)
	case issued.FindString(value) == value:
		return redact.Unguessable(value)
	}
	return !plainName.MatchString(words(name)) && isRandom(value)
}

// isRandom reports whether a value looks drawn at random, and is no image's name or file's path.
func isRandom(value string) bool {
	if !token.MatchString(value) || strings.HasPrefix(value, "-") || strings.Contains(value, "/") && strings.ContainsAny(value, ".:") {
		return false
	}
	return slices.ContainsFunc(run.FindAllString(value, -1), func(run string) bool {
		return strings.ContainsAny(run, "0123456789") && redact.Unguessable(run)
	})
}
