package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/clientfile"
	"wicket/host/confirm"
	"wicket/host/importer"
	"wicket/host/textfile"
)

func (c *cli) importCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "import [FILE...]",
		Short: "Take servers and their secrets from clients' config files",
		Long: "Adds the servers of a config file, and puts their secrets in the vault. Nothing is started, and the file is left alone.\n" +
			"With no FILE it looks for the files of every app that it knows. With - it reads a README's snippet from stdin.",
		RunE: func(_ *cobra.Command, args []string) (err error) {
			in := host.Import{Terminal: thisTerminal(), Sources: make([]host.Source, len(args))}
			for i, arg := range args {
				if in.Sources[i], err = source(arg); err != nil {
					return err
				}
			}
			return c.asOwner(func(o owner) error { return o.importServers(in, dryRun) })
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only show what would be imported")
	return cmd
}

func source(arg string) (source host.Source, err error) {
	if arg == "-" {
		source.Text, err = textfile.Read(os.Stdin, "the snippet", clientfile.MaxSize)
	} else {
		source.Path, err = filepath.Abs(arg)
	}
	return source, err
}

// thisTerminal lets the host, which may have been started elsewhere, see what this command does.
func thisTerminal() host.Terminal {
	terminal := host.Terminal{Env: map[string]string{}}
	terminal.Folder, _ = os.Getwd()
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); utf8.ValidString(variable) && !strings.HasPrefix(name, "WICKET_") {
			terminal.Env[name] = value
		}
	}
	return terminal
}

func (o owner) importServers(in host.Import, dryRun bool) (err error) {
	searched := len(in.Sources) == 0
	if searched {
		if in.Sources, err = o.findSources(in.Terminal); err != nil {
			return err
		}
	}
	var result host.Imported
	if err := o.await("Reading the configs", "import.preview", in, &result); err != nil {
		return err
	}
	if dryRun || len(result.Servers) == 0 {
		o.printImport(result)
		return o.report(result, "%s", when(len(result.Servers) == 0, "Found no servers. ")+"Nothing was imported.")
	}
	previewed := searched && o.attended() && (countNew(result) > 0 || len(result.Questions) > 0)
	if previewed {
		o.printImport(result)
		if err := o.agree("Import these servers?"); err != nil {
			return err
		}
	}
	if result, err = o.applyImport(in, result); err != nil {
		return err
	}
	if !previewed || len(result.Questions) > 0 {
		o.printImport(result)
	}
	if countNew(result) == 0 {
		return o.report(result, "No new servers.")
	}
	return o.report(result, "Imported %s. Next: `wicket client install APP`, or `wicket server review NAME`.", plural(countNew(result), "server"))
}

// findSources lists the config files that exist, and returns those that can be read.
func (o owner) findSources(terminal host.Terminal) (sources []host.Source, _ error) {
	var configs []host.Config
	if err := o.await("Looking for configs", "import.find", host.Search{Terminal: terminal}, &configs); err != nil {
		return nil, err
	}
	for _, config := range configs {
		if config.Error != "" {
			fmt.Fprintln(os.Stderr, "Left out:", confirm.Visible(config.Error))
			continue
		}
		o.say("Found %s of %s in %s", plural(config.Servers, "server"), config.Title, config.Path)
		sources = append(sources, host.Source{Path: config.Path})
	}
	return sources, nil
}

// applyImport asks a preview's questions, if anyone is there, and imports.
func (o owner) applyImport(in host.Import, preview host.Imported) (result host.Imported, err error) {
	in.Answers = map[string]string{}
	for _, question := range preview.Questions {
		if !o.attended() {
			break
		}
		prompt := oneLine(fmt.Sprintf("For %s: %s (or Enter to set it later)", question.Server, question.Prompt))
		if question.Secret {
			in.Answers[question.ID], err = o.askHidden(prompt)
		} else {
			in.Answers[question.ID], err = o.ask(prompt+": ", readLine)
		}
		if err != nil {
			return result, err
		}
	}
	return result, o.await("Importing", "import.apply", in, &result)
}

func countNew(result host.Imported) int {
	return len(slices.DeleteFunc(slices.Clone(result.Servers), func(s host.ImportedServer) bool { return s.State != importer.New }))
}

func (c *cli) printImport(result host.Imported) {
	for i, s := range result.Servers {
		if s.Path != "" && (i == 0 || s.Path != result.Servers[i-1].Path) {
			c.say("%s", s.Path)
		}
		c.say("  %s: %s%s%s", s.Entry, s.State, when(s.Name != "" && s.Name != s.Entry, ", as "+s.Name), when(s.Project != "", ", for "+s.Project))
		if s.State == importer.New {
			c.say("    %s", s.Command)
			if len(s.Secrets) > 0 {
				c.say("    secrets: %s", strings.Join(s.Secrets, ", "))
			}
		}
		if s.Reason != "" {
			c.say("    %s", s.Reason)
		}
	}
}
