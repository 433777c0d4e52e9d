package cli

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"wicket/host"
	"wicket/host/confirm"
	"wicket/host/lsfa"
)

// capture asks for every field, and shows the summary. A section that the caller collapsed is shown like any other.
func (g *filling) capture() (err error) {
	defer func() {
		if err != nil {
			g.review = lsfa.Review{}
		}
	}()
	inputs := g.form.Inputs
	if len(g.values) == 0 {
		for _, in := range inputs {
			g.values[in.Name] = in.Value
		}
		g.line("Enter keeps a value in brackets. Ctrl+C cancels the form.")
	}
	for _, in := range g.inOrder() {
		g.heading(in)
		if err := g.field(in, ""); err != nil {
			return err
		}
	}
	for len(g.review.Problems) > 0 { // those that show only once every field has a value
		in := inputs[max(0, slices.IndexFunc(inputs, func(in lsfa.Input) bool { return g.review.Problems[in.Name] != "" }))]
		if err := g.field(in, g.review.Problems[in.Name]); err != nil {
			return err
		}
	}
	g.checked = len(g.review.SendsTo) == 0
	g.tell("")
	printSummary(g, g.review.Summary)
	return nil
}

func (g *filling) inOrder() []lsfa.Input {
	var names []string
	for _, section := range g.form.Sections {
		names = append(names, section.Fields...)
	}
	return slices.SortedStableFunc(slices.Values(g.form.Inputs), func(a, b lsfa.Input) int {
		return slices.Index(names, a.Name) - slices.Index(names, b.Name)
	})
}

// heading prints the title of the section that starts with an input, if one does.
func (g *filling) heading(in lsfa.Input) {
	for _, section := range g.form.Sections {
		if section.Fields[0] == in.Name && g.form.Arranged {
			g.tell("\n%s", quoted("", section.Title))
		} else if section.Fields[0] == in.Name {
			g.tell("\n%s", g.phrase(section.Title))
		}
	}
}

// field asks for a value until the host finds no problem with it.
func (g *filling) field(in lsfa.Input, problem string) error {
	for {
		if problem != "" && in.Fixed {
			return errors.New(problem)
		} else if problem != "" {
			g.tell("  ! %s", g.phrase(problem))
		}
		typed, err := g.ask(in)
		if err != nil {
			return err
		}
		if typed == "-" && !in.Required {
			g.values[in.Name] = ""
		} else if typed != "" {
			g.values[in.Name] = typed
		}
		g.review = lsfa.Review{}
		if err := g.client.Call(g.shown, "form.review", host.FormStep{ID: g.form.ID, Values: g.values}, &g.review); err != nil {
			return err
		}
		if problem = g.review.Problems[in.Name]; problem == "" {
			return nil
		}
	}
}

// ask returns what was typed for an input, as the host spells it. Nothing means that its value stays.
func (g *filling) ask(in lsfa.Input) (string, error) {
	label, value := "  "+g.phrase(in.Label), g.values[in.Name]
	if in.Fixed {
		printRows(g, []confirm.Row{confirm.Text(g.phrase(in.Label), value)})
		return "", nil
	}
	if in.Sensitivity == "secret" && value != "" {
		value = "••••••••"
	}
	label += when(in.Type == "boolean", " (y/n)") + when(!in.Required, " ("+g.phrase("optional; - leaves it out")+")")
	prompt := label + when(value != "", " ["+oneLine(value)+"]") + ": "
	switch {
	case in.Sensitivity == "secret":
		secret, err := g.readSecret(g.shown, prompt)
		g.drain(g.ctx, err)
		return secret, err
	case in.Type == "multiline":
		return g.askLines(prompt)
	}
	for i, choice := range in.Choices {
		g.tell("    %d) %s  %s", i+1, choice.Value, oneLine(choice.Detail))
	}
	typed, err := g.read(g.shown, prompt, false)
	typed = strings.TrimSpace(typed)
	named := slices.ContainsFunc(in.Choices, func(choice lsfa.Choice) bool { return choice.Value == typed })
	if n, _ := strconv.Atoi(typed); !named && n >= 1 && n <= len(in.Choices) {
		typed = in.Choices[n-1].Value
	} else if in.Type == "boolean" {
		typed = cmp.Or(booleans[strings.ToLower(typed)], typed)
	}
	return typed, err
}

var booleans = map[string]string{
	"y": "true", "yes": "true", "s": "true", "sí": "true", "si": "true", "sim": "true", "o": "true", "oui": "true",
	"n": "false", "no": "false", "non": "false", "não": "false",
}

func (g *filling) askLines(prompt string) (string, error) {
	g.tell("%s%s", prompt, g.phrase("End with a line that holds only a full stop."))
	var lines []string
	for {
		line, err := g.read(g.shown, "  > ", false)
		if err != nil || line == "." {
			return strings.Join(lines, "\n"), err
		}
		lines = append(lines, line)
	}
}
