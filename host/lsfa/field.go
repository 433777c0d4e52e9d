package lsfa

import (
	"cmp"
	"net/mail"
	"net/netip"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/idna"
)

// A Field is one value that an operation needs, as a request declares it.
type Field struct {
	Name        string         `json:"name"`
	Type        string         `json:"type"`
	Sensitivity string         `json:"sensitivity"`
	Required    bool           `json:"required,omitzero"`
	Default     jsontext.Value `json:"default,omitzero"`
}

// The sensitivities. Secret is a type as well.
const (
	public  = "public"
	private = "private"
	secret  = "secret"
)

// Values are what the owner gave, as text, by field. A field that was left out has none.
type Values map[string]string

// A fieldType reads what was typed.
type fieldType struct {
	limit   int
	read    func(text string) (value string, ok bool)
	problem string
}

var types = map[string]fieldType{
	"text":             {65536, oneLine, "Use one line, with no control characters."},
	"opaque_reference": {256, oneLine, "Use one line, with no control characters."},
	"multiline":        {65536, anyText, "This holds a character that cannot be stored."},
	secret:             {65536, anyText, "This holds a character that cannot be stored."},
	"email":            {254, readEmail, "Give an address such as ana@example.com."},
	"email_list":       {65536, readEmails, "Give 1 to 100 addresses, with commas between them."},
	"hostname":         {253, readHostname, "Give a host name such as mail.example.com, with no port or path."},
	"integer":          {32, readInteger, "Give a whole number."},
	"boolean":          {8, readBoolean, "Answer yes or no."},
	"safe_local_path":  {4096, readPath, "Give a path with no .. in it."},
}

// read returns a value in its usual spelling, or what is wrong with it.
func (f Field) read(text string) (value, problem string) {
	switch t := types[f.Type]; {
	case strings.TrimSpace(text) == "" && f.Required:
		return "", "This is required."
	case strings.TrimSpace(text) == "":
		return "", ""
	case !fits(text, t.limit):
		return "", "This is too long."
	default:
		if value, ok := t.read(text); ok {
			return value, ""
		}
		return "", t.problem
	}
}

func anyText(text string) (string, bool) { return text, !strings.ContainsRune(text, 0) }

func oneLine(text string) (string, bool) {
	text = strings.TrimSpace(text)
	return text, !strings.ContainsFunc(text, unicode.IsControl)
}

func readEmail(text string) (string, bool) {
	text = strings.TrimSpace(text)
	parsed, err := mail.ParseAddress(text)
	return text, err == nil && parsed.Address == text && fits(text, 254)
}

const listSeparator = ", "

func readEmails(text string) (string, bool) {
	list := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	bad := slices.ContainsFunc(list, func(address string) bool { _, ok := readEmail(address); return !ok })
	return strings.Join(list, listSeparator), !bad && len(list) >= 1 && len(list) <= 100
}

var hostnames = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.VerifyDNSLength(true))

// readHostname returns the name in ASCII, in which one that only looks like another no longer does.
func readHostname(text string) (string, bool) {
	text = strings.TrimSpace(text)
	if address, err := netip.ParseAddr(text); err == nil {
		return address.String(), address.Zone() == ""
	}
	name, err := hostnames.ToASCII(strings.TrimSuffix(text, "."))
	return name, err == nil && utf8.ValidString(text) && !strings.HasSuffix(name, ".")
}

func readInteger(text string) (string, bool) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	return strconv.FormatInt(n, 10), err == nil && n > -1<<53 && n < 1<<53
}

func readBoolean(text string) (string, bool) { return text, text == "true" || text == "false" }

// readPath checks only the spelling. Whatever used the path would have to check where it leads.
func readPath(text string) (string, bool) {
	text, ok := oneLine(text)
	clean := filepath.Clean(text)
	ok = ok && clean == strings.TrimSpace(clean) // a space at either end would not be seen
	return clean, ok && !slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return r == '/' || r == '\\' }), "..")
}

// suggestion returns a field's default as the owner would type it.
func (f Field) suggestion() (text string, ok bool) {
	var err error
	switch f.Type {
	case "integer", "boolean":
		text = string(f.Default)
	case "email_list":
		var list []string
		err = json.Unmarshal(f.Default, &list)
		text = strings.Join(list, listSeparator)
	default:
		err = json.Unmarshal(f.Default, &text)
	}
	text, _ = f.read(text)
	return text, err == nil && text != ""
}

var fieldName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]{0,63}$`)

func checkFields(fields []Field) *fault {
	if len(fields) < 1 || len(fields) > 64 {
		return faultf("malformed_request", "there must be 1 to 64 fields")
	}
	for i, f := range fields {
		if !fieldName.MatchString(f.Name) {
			return faultf("malformed_request", "field %d needs a name of letters, digits, dots, hyphens and underscores", i+1)
		}
		if slices.ContainsFunc(fields[:i], func(other Field) bool { return other.Name == f.Name }) {
			return faultf("malformed_request", "field %s is given twice", f.Name)
		}
		if problem := f.check(); problem != nil {
			return problem
		}
	}
	return nil
}

func (f Field) check() *fault {
	switch _, known := types[f.Type]; {
	case !known:
		return faultf("malformed_request", "field %s has no type that LSFA knows", f.Name)
	case f.Type == secret && f.Sensitivity != secret:
		return faultf("malformed_request", "field %s is of type secret, so its sensitivity is secret", f.Name)
	case f.Default == nil:
	case f.Sensitivity != public:
		return faultf("default_not_allowed", "field %s is not public, so it cannot have a default", f.Name)
	default:
		if _, ok := f.suggestion(); !ok {
			return faultf("malformed_request", "the default of field %s is not a valid %s", f.Name, f.Type)
		}
	}
	return oneOf("the sensitivity of field "+f.Name, cmp.Or(f.Sensitivity, "none"), public, private, secret)
}
