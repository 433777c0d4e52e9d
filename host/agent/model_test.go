package agent

import (
	"strings"
	"testing"
)

func TestCompleteTakesAURLAsItIsPasted(t *testing.T) {
	for given, want := range map[string]string{
		"http://127.0.0.1:8080":                         "http://127.0.0.1:8080/v1",
		"http://localhost:11434/v1/":                    "http://localhost:11434/v1",
		"https://models.example/ai/v2/chat/completions": "https://models.example/ai/v2",
	} {
		if m, err := (Model{Name: "m", URL: " " + given + "\n", Key: "key"}).Complete(); err != nil || m.URL != want {
			t.Errorf("%q became %q, %v; want %q", given, m.URL, err, want)
		}
	}
}

func TestCompleteRefuses(t *testing.T) {
	for _, each := range []struct {
		model Model
		says  string
	}{
		{Model{URL: "http://models.example/v1", Key: "key"}, "in the clear"},
		{Model{URL: "https://me:secret@models.example/v1"}, "in the vault"},
		{Model{URL: "https://models.example/v1?key=secret"}, "in the vault"},
		{Model{URL: "models.example"}, "must look like"},
		{Model{URL: "https://models.example", Context: 100}, "the context"},
		{Model{URL: "https://models.example", Patience: -1}, "the patience"},
	} {
		each.model.Name = "m"
		if _, err := each.model.Complete(); err == nil || !strings.Contains(err.Error(), each.says) {
			t.Errorf("%+v: got %v, want %q", each.model, err, each.says)
		}
	}
}
