package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/graph"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) graphCommand() *cobra.Command {
	formats := []string{"text", "dot", "mermaid"}
	renderers := map[string]func(*page, api.Graph){
		"text":    (*page).graph,
		"dot":     (*page).dot,
		"mermaid": (*page).mermaid,
	}
	var format string
	command := &cobra.Command{
		Use:     "graph",
		Short:   "Every capability, with its providers or what it lacks",
		Example: "ambit graph --format dot | dot -Tsvg > map.svg",
		Args:    onlySubcommands,
		RunE: func(command *cobra.Command, _ []string) error {
			render, isKnown := renderers[format]
			if !isKnown {
				hint := cmp.Or(words.DidYouMean(format, formats), "; write "+words.List(formats, "or"))
				return fmt.Errorf("no format %q%s", format, hint)
			}
			a.forProgram = format != "text"
			if a.forProgram && a.json {
				return errors.New("--json and --format each say how to print; give one of them")
			}
			_, err := callAndShow(a, command, ops.Graph, ops.NoInput{}, render)
			return err
		},
	}
	command.Flags().StringVar(&format, "format", "text", "print as `FORMAT`: text, dot or mermaid")
	completeFormats := cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("format", completeFormats) // the flag exists
	command.AddCommand(
		simpleCommand(a, "combos", "Composed capabilities and near misses", ops.Combos, (*page).combos),
		simpleCommand(a, "fragility", "Sole providers and keystones", ops.Fragility, (*page).fragility),
	)
	return declareOperations(command, ops.Graph)
}

func (p *page) graph(answer api.Graph) {
	p.Paragraph(stateLegend(false))
	for _, era := range answer.Eras {
		p.Heading(fmt.Sprintf("%d %s", era.Number, era.Name))
		var rows []term.Row
		for _, capability := range answer.Nodes {
			if capability.Era != era.Number {
				continue
			}
			// A fixed width lines up the tables of all eras.
			name := fmt.Sprintf("%-22s", capability.ID.Name())
			rows = append(rows, term.Row{withStateMark(capability.State, name), explainState(capability)})
		}
		p.Table(rows...)
	}
	p.suggestCommand("next")
}

// explainState says why a capability is in its state.
func explainState(capability api.Node) term.Text {
	const maxProviders = 3
	providers := words.ShortList(mapStrings(capability.Providers, providerLabel), maxProviders)
	switch {
	case capability.State == graph.Next:
		return dim("%s to set up", formatMinutes(capability.Minutes))
	case capability.State == graph.Blocked && providers != "":
		return dim("has %s; needs %s", providers, listNames(capability.Missing))
	case capability.State == graph.Blocked:
		return dim("needs %s", listNames(capability.Missing))
	}
	reachedBy := term.Plain.Of(cmp.Or(providers, "composed"))
	if capability.BlockedByFailure {
		return spaced(reachedBy, term.Yellow.Of("(requires something failing)"))
	}
	return spaced(reachedBy, lifecycleMark(capability.Lifecycle))
}

func providerLabel(provider api.Provider) string {
	if provider.Basis == setup.BasisGuess {
		return string(provider.ID) + " (a guess)"
	}
	return string(provider.ID)
}

func (p *page) combos(combos api.Combos) {
	p.Heading("Composed capabilities")
	var rows []term.Row
	for _, combo := range combos.Composed {
		explanation := plain("from %s", listNames(combo.Requires))
		if combo.State != graph.Reached {
			explanation = dim("needs %s", listNames(combo.Missing))
		}
		rows = append(rows, term.Row{withStateMark(combo.State, combo.Name), explanation})
	}
	p.Table(rows...)
	if len(combos.NearMisses) == 0 {
		p.suggestCommand("next")
		return
	}
	p.nearMisses(combos.NearMisses)
	p.suggestCommand("goal", shortID(combos.NearMisses[0].ID))
}

func (p *page) nearMisses(misses []api.Combo) {
	p.Heading("Near misses")
	var rows []term.Row
	for _, miss := range misses {
		explanation := dim("needs %s, then a provider", listNames(miss.Missing))
		if miss.Provided {
			explanation = plain("needs only %s", listNames(miss.Missing))
		}
		rows = append(rows, term.Row{withStateMark(miss.State, miss.Name), explanation})
	}
	p.Table(rows...)
}

func (p *page) fragility(fragility api.Fragility) {
	p.Heading("Sole providers")
	p.soleProviders(fragility.SoleProviders)
	if len(fragility.SoleProviders) == 0 {
		p.Indented(2, plain("None: no capability depends on a single entry or credential."))
	}
	p.Heading("Keystones")
	var rows []term.Row
	for _, keystone := range fragility.Keystones {
		rows = append(rows, term.Row{
			withStateMark(keystone.State, keystone.Name),
			plain("%2d depend on it, %d of them reached", len(keystone.Dependents), keystone.Reached),
		})
	}
	p.Table(rows...)
	if len(fragility.SoleProviders) > 0 {
		p.suggestCommand("impact", shortID(fragility.SoleProviders[0].ID))
	} else {
		p.suggestCommand("next")
	}
}
