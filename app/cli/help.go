package cli

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// examples has a shell line for each example. The command that a line runs is the one whose help shows it.
//
//go:embed examples.txt
var examples string

// addHelp adds cobra's help and completion commands, and has them refuse an unknown word as ours do.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error {
		topic, rest, err := root.Find(args)
		if err == nil && topic.HasSubCommands() {
			return cobra.NoArgs(topic, rest)
		}
		return err
	}
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args, completion.RunE = nil, runGroup
}

// showExamples adds examples to every command's help. They are looked up only then, so they cost other runs nothing.
func showExamples(root *cobra.Command) {
	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if lines := examplesOf(cmd); len(lines) > 0 {
			cmd.Example = "  " + strings.Join(lines, "\n  ")
		}
		help(cmd, args)
	})
}

// examplesOf returns a command's own examples. One that holds others also gets the first of theirs, up to three in all.
func examplesOf(cmd *cobra.Command) (lines []string) {
	for line := range strings.Lines(examples) {
		if _, words, ok := strings.Cut(line, "wicket"); ok {
			if found, _, _ := cmd.Root().Find(strings.Fields(words)); found == cmd {
				lines = append(lines, strings.TrimSpace(line))
			}
		}
	}
	for _, child := range cmd.Commands() {
		if len(lines) < 3 {
			theirs := examplesOf(child)
			lines = slices.Concat(lines, theirs[:min(len(theirs), 1)])
		}
	}
	return lines
}
