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

func (a *app) graph() *cobra.Command {
	formats := []string{"text", "dot", "mermaid"}
	renderers := map[string]func(*page, api.Graph){"text": (*page).graph, "dot": (*page).dot, "mermaid": (*page).mermaid}
	var format string
	command := &cobra.Command{
		Use:     "graph",
		Short:   "Every capability, with its providers or what it lacks",
		Example: "ambit graph --format dot | dot -Tsvg > map.svg",
		Args:    onlySubcommands,
		RunE: func(command *cobra.Command, _ []string) error {
			if renderers[format] == nil {
				hint := cmp.Or(words.DidYouMean(format, formats), "; write "+words.List(formats, "or"))
				return fmt.Errorf("no format %q%s", format, hint)
			}
			a.bare = format != "text"
			if a.bare && a.json {
				return errors.New("--json and --format each say how to print; give one of them")
			}
			_, err := answer(a, command, ops.Graph, ops.NoInput{}, renderers[format])
			return err
		},
	}
	command.Flags().StringVar(&format, "format", "text", "print as `FORMAT`: text, dot or mermaid")
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	command.AddCommand(
		bindPlain(a, "combos", "Composed capabilities and near misses", ops.Combos, (*page).combos),
		bindPlain(a, "fragility", "Sole providers and keystones", ops.Fragility, (*page).fragility),
	)
	return calling(command, ops.Graph)
}

func (p *page) graph(g api.Graph) {
	p.Paragraph(legend(false))
	for _, era := range g.Eras {
		p.Heading(fmt.Sprintf("%d %s", era.Number, era.Name))
		var rows []term.Row
		for _, n := range g.Nodes {
			if n.Era == era.Number {
				rows = append(rows, term.Row{marked(n.State, fmt.Sprintf("%-22s", n.ID.Name())), standing(n)})
			}
		}
		p.Table(rows...)
	}
	p.typeNext("next")
}

// standing says why a capability is in its state.
func standing(n api.Node) term.Text {
	const most = 3
	providers := words.ShortList(mapped(n.Providers, func(provider api.Provider) string {
		if provider.Basis == setup.BasisGuess {
			return string(provider.ID) + " (a guess)"
		}
		return string(provider.ID)
	}), most)
	switch {
	case n.State == graph.Next:
		return dim("%s to set up", duration(n.Minutes))
	case n.State == graph.Blocked && providers != "":
		return dim("has %s; needs %s", providers, names(n.Missing))
	case n.State == graph.Blocked:
		return dim("needs %s", names(n.Missing))
	case n.BlockedByFailure:
		return term.Join(" ", term.Plain.Of(cmp.Or(providers, "composed")), term.Yellow.Of("(requires something failing)"))
	}
	return term.Join(" ", term.Plain.Of(cmp.Or(providers, "composed")), lifecycleMark(n.Lifecycle))
}

func (p *page) combos(c api.Combos) {
	p.Heading("Composed capabilities")
	var rows []term.Row
	for _, combo := range c.Composed {
		standing := plain("from %s", names(combo.Requires))
		if combo.State != graph.Reached {
			standing = dim("needs %s", names(combo.Missing))
		}
		rows = append(rows, term.Row{marked(combo.State, combo.Name), standing})
	}
	p.Table(rows...)
	if len(c.NearMisses) == 0 {
		p.typeNext("next")
		return
	}
	p.Heading("Near misses")
	rows = nil
	for _, miss := range c.NearMisses {
		standing := dim("needs %s, then a provider", names(miss.Missing))
		if miss.Provided {
			standing = plain("needs only %s", names(miss.Missing))
		}
		rows = append(rows, term.Row{marked(miss.State, miss.Name), standing})
	}
	p.Table(rows...)
	p.typeNext("goal", typed(c.NearMisses[0].ID))
}

func (p *page) fragility(f api.Fragility) {
	p.Heading("Sole providers")
	p.soleProviders(f.SoleProviders)
	if len(f.SoleProviders) == 0 {
		p.Indented(2, plain("None: no capability hangs on one entry or credential."))
	}
	p.Heading("Keystones")
	var rows []term.Row
	for _, keystone := range f.Keystones {
		rows = append(rows, term.Row{marked(keystone.State, keystone.Name), plain("%2d depend on it, %d of them reached", len(keystone.Dependents), keystone.Reached)})
	}
	p.Table(rows...)
	if len(f.SoleProviders) > 0 {
		p.typeNext("impact", typed(f.SoleProviders[0].ID))
	} else {
		p.typeNext("next")
	}
}
