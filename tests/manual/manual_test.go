// Package manual tests that the README and the docs agree with each other, and with the tree.
package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	project = os.DirFS("../..")

	fence       = regexp.MustCompile("(?s)```.*?```")
	link        = regexp.MustCompile(`\]\(([^):]+)\)`) // one with a colon leaves the project
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	ownImport   = regexp.MustCompile(`(?m)^(?:import |\t)"wicket/(.+)"$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(project, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func glob(t *testing.T, patterns ...string) (names []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, _ := fs.Glob(project, pattern)
		if len(found) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		names = append(names, found...)
	}
	return names
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(text string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, page := range glob(t, "*.md", "docs/*.md") {
		for _, match := range link.FindAllStringSubmatch(fence.ReplaceAllString(read(t, page), ""), -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := fs.Stat(project, target); err != nil {
				t.Errorf("%s links to %s, which is not there", page, match[1])
			} else if anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s links to %s, which is no heading", page, match[1])
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := read(t, "README.md")
	for _, page := range glob(t, "docs/*.md") {
		if !strings.Contains(readme, "]("+page+") |") {
			t.Errorf("the README's table lacks %s", page)
		}
	}
}

func TestTheArchitectureListsEveryPackage(t *testing.T) {
	page := read(t, "docs/architecture.md")
	var folders []string
	for _, file := range glob(t, "app/*/*.go", "host/*/*.go", "tests/*/*.go") {
		folders = append(folders, path.Dir(file))
	}
	for _, folder := range slices.Compact(folders) {
		if !strings.Contains(page, "`"+folder+"`") {
			t.Errorf("docs/architecture.md lacks %s", folder)
		}
	}
}

func TestImportsRunDownTheArchitecturesTable(t *testing.T) {
	rows := strings.Split(read(t, "docs/architecture.md"), "\n| ")[1:]
	row := func(folder string) int {
		return slices.IndexFunc(rows, func(row string) bool {
			packages, _, _ := strings.Cut(row, " | ")
			return strings.Contains(packages, "`"+folder+"`")
		})
	}
	for _, file := range glob(t, "app/*/*.go", "frontend/*.go", "host/*.go", "host/*/*.go", "store/*.go") {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		for _, match := range ownImport.FindAllStringSubmatch(read(t, file), -1) {
			if row(match[1]) < row(path.Dir(file)) {
				t.Errorf("%s imports %s, which is above it in docs/architecture.md", file, match[1])
			}
		}
	}
}

func TestTheMCPletsAreShownWhole(t *testing.T) {
	for _, file := range []string{"examples/go/main.go", "examples/typescript/notes.ts"} {
		if !strings.Contains(read(t, "docs/mcplets.md"), "\n"+read(t, file)+"```") {
			t.Errorf("docs/mcplets.md does not have %s as it is now", file)
		}
	}
}
