package lsfa

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Mode is where a request would like to be answered. The first two also name a front.
type Mode string

// The modes.
const (
	Window   Mode = "form"
	Terminal Mode = "terminal"
	Auto     Mode = "auto"
	Headless Mode = "headless"
	Manual   Mode = "manual"
)

// A Section is a titled group of fields.
type Section struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Fields    []string `json:"fields"`
	Collapsed bool     `json:"collapsed,omitzero"`
}

// A Profile is a layout that is registered here. It has no key with which to name another.
type Profile struct {
	Name     string    `json:"name"`
	Locale   string    `json:"locale"`
	Theme    string    `json:"theme"`
	Sections []Section `json:"sections"`
}

var builtinProfiles = []Profile{
	{Name: "account_v1", Sections: []Section{accountSection, {"server", "Server", []string{"imap_host", "imap_port"}, false}}},
	{Name: "account_smtp_v1", Sections: []Section{accountSection,
		{"incoming", "Incoming mail", []string{"imap_host", "imap_port"}, false}, {"outgoing", "Outgoing mail", []string{"smtp_host", "smtp_port"}, false}}},
}

var accountSection = Section{"account", "Account", []string{"email", "password"}, false}

type presentation struct {
	Mode    Mode   `json:"mode"`
	Locale  string `json:"locale,omitzero"`
	Theme   string `json:"theme,omitzero"`
	Profile string `json:"profile,omitzero"`
	Layout  *struct {
		Sections []Section `json:"sections"`
	} `json:"layout,omitzero"`
}

// UnmarshalJSONFrom takes a mode alone as well.
func (p *presentation) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '"' {
		return json.UnmarshalDecode(decoder, &p.Mode)
	}
	type object presentation
	p.Mode = "missing"
	return json.UnmarshalDecode(decoder, (*object)(p))
}

var (
	locale      = regexp.MustCompile(`^([A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,8})?$`)
	sectionID   = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,63}$`)
	profileName = regexp.MustCompile(`^[a-z][a-z0-9_.-]{0,63}$`)
)

func (p presentation) check() *fault {
	if p.Profile != "" && p.Layout != nil {
		return faultf("invalid_layout", "a presentation has a profile or a layout, and not both")
	}
	return cmp.Or(oneOf("the presentation's mode", p.Mode, Auto, Window, Terminal, Headless, Manual), checkLook(p.Locale, p.Theme))
}

func checkLook(language, theme string) *fault {
	if !locale.MatchString(language) {
		return faultf("malformed_request", "locale is a language tag, such as pt-BR")
	}
	return oneOf("theme", theme, "system", "light", "dark", "high_contrast")
}

// checkSections checks that sections name each of the fields once, and nothing else.
func checkSections(sections []Section, fields []string) *fault {
	if len(sections) < 1 || len(sections) > 32 {
		return faultf("invalid_layout", "a layout has 1 to 32 sections")
	}
	var ids, placed []string
	for i, s := range sections {
		if !sectionID.MatchString(s.ID) || slices.Contains(ids, s.ID) || !fits(s.Title, 160) || len(s.Fields) == 0 {
			return faultf("invalid_layout", "section %d needs a lower-case id of its own, a title of at most 160 characters, and a field", i+1)
		}
		ids = append(ids, s.ID)
		for _, name := range s.Fields {
			if !slices.Contains(fields, name) {
				return faultf("invalid_layout", "section %s names %.64q, which is not a field", s.ID, name)
			}
			if slices.Contains(placed, name) {
				return faultf("invalid_layout", "field %s is in the layout twice", name)
			}
			placed = append(placed, name)
		}
	}
	for _, name := range fields {
		if !slices.Contains(placed, name) {
			return faultf("invalid_layout", "field %s is missing from the layout", name)
		}
	}
	return nil
}

// arrange returns how to show a request. With no sections, its fields follow one another.
func (r *Registry) arrange(request Request) (Profile, *fault) {
	var look Profile
	var fields []string
	for _, f := range request.Fields {
		fields = append(fields, f.Name)
	}
	p := request.Presentation
	switch profiles := r.Profiles(); {
	case p.Layout != nil:
		look.Sections = p.Layout.Sections
	case p.Profile != "":
		i := slices.IndexFunc(profiles, func(known Profile) bool { return known.Name == p.Profile })
		if i < 0 {
			return look, faultf("unknown_profile", "there is no profile %.64q; the list of operations names those that there are", p.Profile)
		}
		look = profiles[i]
	}
	look.Locale, look.Theme = cmp.Or(p.Locale, look.Locale), cmp.Or(p.Theme, look.Theme)
	if p.Layout == nil && p.Profile == "" {
		return look, nil
	}
	return look, checkSections(look.Sections, fields)
}
