package importer

import (
	"encoding/hex"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"wicket/host/clientfile"
	"wicket/host/upstream"
	"wicket/store"
)

// An Origin remembers which server an entry became. By it the entry is still known after its
// secrets have been rotated in the vault, or where its placeholders would now resolve otherwise.
type Origin struct {
	Fingerprint string              `json:"fingerprint"` // of the entry
	Server      string              `json:"server"`
	Launch      string              `json:"launch"` // of the server, in case another has taken its name
	Templates   Templates           `json:"templates"`
	Wanted      map[string]Question `json:"wanted"` // by vault entry, those that had no value
}

// Templates are the texts of an entry that hold secrets, each with a mark that names its vault entry.
type Templates map[clientfile.Field]string

// Fill returns the texts with the values that the vault has now. It leaves out a text if one of them is gone.
func (t Templates) Fill(value func(entry string) (string, bool)) map[clientfile.Field]string {
	texts := map[clientfile.Field]string{}
	for field, template := range t {
		complete := true
		text := mark.ReplaceAllStringFunc(template, func(match string) string {
			text, ok := value(strings.Trim(match, "\x00"))
			if complete = complete && ok; field == clientfile.URL {
				return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
			}
			return text
		})
		if complete {
			texts[field] = text
		}
	}
	return texts
}

func fingerprint(entry clientfile.Entry) string { return digest(entry) }

// launch is equal for servers that run the same thing for the same project, whatever the owner has since allowed them.
func launch(s upstream.Server) string {
	return digest([]any{s.Command, s.Args, s.Env, s.Secrets, s.PassEnv, s.Cwd, s.URL, s.Headers, s.OAuth, s.Project})
}

func digest(value any) string {
	text, _ := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // of plain data
	sum := store.Digest(text)
	return hex.EncodeToString(sum[:])
}
