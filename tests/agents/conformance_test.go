package agents

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEveryTestInTheConformanceTableExists(t *testing.T) {
	var tests strings.Builder
	for _, pattern := range []string{"store/*_test.go", "host/*/*_test.go", "tests/*/*_test.go", "tests/browser/*.spec.ts"} {
		files, _ := filepath.Glob("../../" + pattern)
		for _, file := range files {
			text, err := os.ReadFile(file)
			succeed(t, err)
			tests.Write(text)
		}
	}
	manual, err := os.ReadFile("../../docs/conformance.md")
	succeed(t, err)
	rows := regexp.MustCompile(`(?m)^\| (\d+|WebUI) \|.*`).FindAllString(string(manual), -1)
	wantSame(t, "the requirements", len(rows), 10+3+9)
	for _, row := range rows {
		names := regexp.MustCompile("`(Test\\w+)`|(\"[^\"]+\")").FindAllStringSubmatch(row, -1)
		if len(names) == 0 {
			t.Errorf("no test is named in %s", row)
		}
		for _, name := range names {
			declaration := "func " + name[1] + "("
			if name[1] == "" {
				declaration = "test(" + name[2]
			}
			if !strings.Contains(tests.String(), declaration) {
				t.Errorf("there is no test %s", name[0])
			}
		}
	}
}
