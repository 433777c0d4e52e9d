package frontend

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// inspect visits each node of the Go files that match a pattern, but for tests and the files named.
func inspect(t *testing.T, pattern string, visit func(ast.Node), except ...string) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") || slices.Contains(except, filepath.Base(path)) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			visit(node)
		}
	}
}

func literal(node ast.Node) (text string) {
	if basic, ok := node.(*ast.BasicLit); ok && basic.Kind == token.STRING {
		text, _ = strconv.Unquote(basic.Value)
	}
	return text
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

func wantTranslated(t *testing.T, phrases []string, canaries ...string) {
	t.Helper()
	for _, canary := range canaries {
		if !slices.Contains(phrases, canary) {
			t.Errorf("the search missed %q", canary)
		}
	}
	placeholders := func(text string) []string { return slices.Sorted(slices.Values(placeholder.FindAllString(text, -1))) }
	for _, language := range []string{"es", "fr", "pt"} {
		catalogue := Phrases(language)
		for _, phrase := range phrases {
			if got := catalogue[phrase]; phrase != "" && (got == "" || !slices.Equal(placeholders(got), placeholders(phrase))) {
				t.Errorf("%s.json has %q for %q", language, got, phrase)
			}
		}
	}
}

// In host/lsfa, what the owner reads in a form starts with a capital, and what an agent reads does not.
func TestEveryPhraseOfAFormIsTranslated(t *testing.T) {
	phrases := []string{"low", "medium", "high", "irreversible"}
	inspect(t, "../host/lsfa/*.go", func(node ast.Node) {
		if text := literal(node); text != "" && text[0] >= 'A' && text[0] <= 'Z' && text != "Wicket was locked" && !strings.HasPrefix(text, "HTTP ") {
			phrases = append(phrases, text)
		}
	}, "endpoint.go", "install.go") // which hold HTTP's words, and a change of policy
	wantTranslated(t, phrases, "Store a secret", "IMAP port", "This is required.", "This is permanent.", "Incoming mail")
}

func TestEveryPhraseOfTheTerminalIsTranslated(t *testing.T) {
	var phrases []string
	inspect(t, "../app/cli/*.go", func(node ast.Node) {
		switch node := node.(type) {
		case *ast.CallExpr:
			if method, ok := node.Fun.(*ast.SelectorExpr); ok && (method.Sel.Name == "phrase" || method.Sel.Name == "line") {
				phrases = append(phrases, literal(node.Args[0]))
			}
		case *ast.KeyValueExpr: // an option
			if key, ok := node.Key.(*ast.Ident); ok && key.Name == "name" {
				phrases = append(phrases, literal(node.Value))
			}
		}
	})
	wantTranslated(t, append(phrases, "passkey", "PIN", "passphrase"), "Done.", "It expires at {time}.", "fill in")
}
