package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"wicket/host"
	"wicket/host/agent"
)

func (c *cli) modelCommands() *cobra.Command {
	list := list(c, "List the models", "model.list", "No models. Find a local one with `wicket model detect`.", "NAME\tURL\tID\tKEY\tCONTEXT",
		func(m agent.Model) []string { return []string{m.Name, m.URL, m.ID, m.Key, strconv.Itoa(m.Context)} })
	check := command("check NAME", "Ask a model's endpoint which models it has", 1, func(args []string) error {
		ids, err := await[[]string](c, "Asking "+args[0], "model.check", host.Named{Name: args[0]})
		if err != nil {
			return err
		}
		return printTable(c, ids, "The endpoint answers, and lists no model.", "ID", func(id string) []string { return []string{id} })
	})
	return group("model", "Set up the language models that chat uses", c.addModelCommand(), list, check, c.detectCommand(),
		c.byName("remove", "Remove a model; its chats stay", "model.remove", "Removed %s."))
}

func (c *cli) addModelCommand() *cobra.Command {
	var m agent.Model
	cmd := command("add NAME --url URL", "Add or replace a model at an OpenAI-compatible endpoint", 1, func(args []string) error {
		if m.Name = args[0]; m.URL == "" {
			return usagef("give --url, such as http://127.0.0.1:8080/v1; `wicket model detect` finds local servers")
		}
		return c.change("model.set", host.NewModel{Model: m}, "Model %[1]s is set. Try it with `wicket chat --model %[1]s Hello`.", m.Name)
	})
	flags := cmd.Flags()
	flags.StringVar(&m.URL, "url", "", "the endpoint's base `URL`")
	flags.StringVar(&m.ID, "id", "", "the endpoint's own `name` for the model")
	flags.StringVar(&m.Key, "key", "", "the `entry` that holds its API key")
	flags.IntVar(&m.Context, "context", 0, "its context, in `tokens` (default 16384)")
	flags.IntVar(&m.Patience, "patience", 0, "how many `seconds` it may stay silent (default 120)")
	return cmd
}

func (c *cli) detectCommand() *cobra.Command {
	var where host.Detection
	cmd := command("detect", "Look for llama.cpp, Ollama and LM Studio on this machine", 0, func([]string) error {
		servers, err := fetch[[]host.LocalServer](c, "model.detect", where)
		if err != nil {
			return err
		}
		return printTable(c, servers, "No local server answers. Start one, or give its --port.", "SERVER\tURL\tIDS",
			func(s host.LocalServer) []string { return []string{s.Name, s.URL, strings.Join(s.Models, ", ")} })
	})
	cmd.Flags().Uint16Var(&where.Port, "port", 0, "look at this `port`, and not at the usual ones")
	return cmd
}
