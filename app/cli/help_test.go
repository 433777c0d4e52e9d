package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"wicket/store"
)

func output(t *testing.T, root *cobra.Command, args ...string) string {
	t.Helper()
	var out strings.Builder
	root.SetOut(&out)
	root.SetErr(new(strings.Builder))
	root.SetArgs(args)
	if err := root.Execute(); err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	return out.String()
}

func TestEveryCommandsHelpHasAnExampleOfIt(t *testing.T) {
	root := Tree()
	var walk func(*cobra.Command)
	walk = func(cmd *cobra.Command) {
		path := cmd.CommandPath()
		_, section, _ := strings.Cut(output(t, root, append(strings.Fields(path)[1:], "--help")...), "\nExamples:\n")
		if section, _, _ = strings.Cut(section, "\n\n"); cmd.Short == "" || !strings.Contains(section, path) {
			t.Errorf("`%s` needs a summary, and a line in examples.txt", path)
		}
		for _, child := range cmd.Commands() {
			walk(child)
		}
	}
	walk(root)
}

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	invocation = regexp.MustCompile(`(?m)^(?:[^#\n]*\| |nohup |\w+=\S+ )?wicket( .*?)?(?: +[#|<>&].*)?$`)
)

func TestExamplesAndTheManualUseRealCommandsAndFlags(t *testing.T) {
	script := examples
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
			script += block[1]
		}
	}
	// The manual's stand-ins for a number, and for a file that the shell makes.
	script = strings.NewReplacer("\\\n", "", " PORT", " 8000", "<(", "FILE #").Replace(script)
	lines := invocation.FindAllStringSubmatch(script, -1)
	if len(lines) < strings.Count(examples, "\n") {
		t.Fatalf("found only %d commands", len(lines))
	}
	for _, line := range lines {
		if err := accepts(line[1]); err != nil {
			t.Errorf("%s: %v", line[0], err)
		}
	}
}

// accepts parses a command line, and runs nothing.
func accepts(line string) error {
	words, err := shellquote.Split(line)
	if err != nil {
		return err
	}
	cmd, rest, err := Tree().Find(words)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	if err != nil {
		return err
	}
	if cmd.HasSubCommands() {
		return cobra.NoArgs(cmd, cmd.Flags().Args())
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}

func TestCompletion(t *testing.T) {
	// The last word is cobra's directive: 0 for files, 4 for none, and 16 for folders.
	for line, want := range map[string]string{
		"serve":                   "serve server :4",
		"tool set a b --auth ":    "none host-only strict :4",
		"server add --transport ": "http sse :4",
		"audit list --outcome ":   strings.ReplaceAll(listed(store.Outcomes), ",", "") + " :4",
		"client install cu":       "cursor :4",
		"help serv":               "serve server :4",
		"secret show ":            ":4",
		"grant add --for ":        ":4",
		"restore ":                ":0",
		"lock --passphrase-file ": ":0",
		"status --home ":          ":16",
	} {
		root := Tree()
		complete(root)
		got := output(t, root, slices.Insert(strings.Split(line, " "), 0, cobra.ShellCompNoDescRequestCmd)...)
		if got = strings.Join(strings.Fields(got), " "); got != want {
			t.Errorf("%q completes to %q, want %q", line, got, want)
		}
	}
}

func TestAnUnknownWordIsBadUsage(t *testing.T) {
	t.Setenv("WICKET_HOME", t.TempDir())
	for _, line := range []string{"nonsense", "secret nonsense", "help nonsense", "help secret nonsense", "completion nonsense", "status --nonsense"} {
		if code := Run(t.Context(), "0", strings.Fields(line)); code != exitUsage {
			t.Errorf("`wicket %s` exits with %d, want %d", line, code, exitUsage)
		}
	}
}
