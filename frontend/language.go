package frontend

import (
	"embed"

	"github.com/go-json-experiment/json"
)

//go:embed src/language/*.json
var catalogues embed.FS

// Phrases returns the translations into a language such as "pt", by English phrase. It returns nil where there are none.
func Phrases(language string) (phrases map[string]string) {
	if text, err := catalogues.ReadFile("src/language/" + language + ".json"); err == nil {
		_ = json.Unmarshal(text, &phrases) // a test reads each one
	}
	return phrases
}
