package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/grant"
	"ambit/core/graph"
	"ambit/core/tree"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) authorityCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "authority [capability]",
		Short: "What an agent may do unasked, what it must ask for, and what it may not",
		Example: "ambit authority grant version-control/push_branch confirm\n" +
			"ambit authority grant payments/issue_refund confirm --ttl 2h",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeIDs(isCapability),
	}
	command.AddCommand(a.grantCommand(), a.revokeCommand())
	input := func(args []string) ops.AuthorityInput { return ops.AuthorityInput{Capability: joinArgs(args)} }
	return bind(a, command, ops.Authority, input, (*page).authority)
}

func (a *app) grantCommand() *cobra.Command {
	var in ops.GrantInput
	command := &cobra.Command{
		Use:               "grant <capability[/action]> <autonomous|confirm|forbidden>",
		Short:             "Set the mode of a capability or action",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.completeIDs(isCapability),
	}
	flags := command.Flags()
	flags.StringVar(&in.Scope, "scope", "",
		"only for this `TARGET` and what is under it: a folder, server, repository or branch")
	flags.StringVar(&in.TTL, "ttl", "", "only for this `TIME`, such as 2h or 7d")
	addByFlag(command, &in.By)
	input := func(args []string) ops.GrantInput {
		in.Capability = args[0]
		in.Mode = tree.Mode(args[1])
		return in
	}
	return bind(a, command, ops.Grant, input, (*page).authority)
}

func (a *app) revokeCommand() *cobra.Command {
	var scope string
	command := &cobra.Command{
		Use:   "revoke <capability[/action]>",
		Short: "Remove a grant, so that the default applies again",
		Args:  cobra.ExactArgs(1),
	}
	command.Flags().StringVar(&scope, "scope", "", "the grant with this `TARGET`")
	input := func(args []string) ops.RevokeInput { return ops.RevokeInput{Capability: args[0], Scope: scope} }
	return bind(a, command, ops.Revoke, input, (*page).authority)
}

func (p *page) authority(answer api.Authority) {
	autonomous := words.Count(answer.Modes[tree.Autonomous], "action")
	p.Paragraph(bold("%s autonomous, %d to confirm, %d forbidden",
		autonomous, answer.Modes[tree.Confirm], answer.Modes[tree.Forbidden]))
	if answer.Looser > 0 {
		finding := fmt.Sprintf("Your agents' own settings let %d of them get further than that.", answer.Looser)
		p.Paragraph(term.Red.Of(finding))
	}
	p.BlankLine()
	rows := []term.Row{{nil, dim("granted"), dim("what really happens")}}
	for _, capability := range answer.Capabilities {
		hasDetails := len(capability.Actions) > 0 || len(capability.Grants) > 0
		if hasDetails || len(answer.Capabilities) == 1 {
			rows = append(rows, p.capabilityModeRows(capability)...)
		}
	}
	p.Table(rows...)
	p.BlankLine()
	p.Paragraph(dim("Where the gate is live, it enforces your grants and what is forbidden. " +
		"A default of confirm adds no prompt there."))
	switch {
	case answer.Looser > 0:
		p.suggestCommand("permissions")
	case len(answer.Capabilities) > 0:
		p.suggestCommand("can", shortID(answer.Capabilities[0].ID))
	}
}

// capabilityModeRows returns a row for a capability, and one for each of its actions.
func (p *page) capabilityModeRows(capability api.CapabilityModes) []term.Row {
	notes := mapStrings(capability.Grants, p.grantNote)
	if capability.State != graph.Reached {
		notes = append(notes, "not reached")
	}
	rows := []term.Row{modeRow(term.Bold.Of(shortID(capability.ID)), capability.Mode, notes)}
	for _, action := range capability.Actions {
		row := modeRow(plain("  %s", action.Name), action.Mode, mapStrings(action.Grants, p.grantNote))
		row[2] = term.Join("; ", append([]term.Text{row[2]}, realOutcomes(action)...)...)
		rows = append(rows, row)
	}
	return rows
}

func modeRow(name term.Text, mode tree.Mode, notes []string) term.Row {
	return term.Row{name, modeStyle(mode).Of(string(mode)), term.Dim.Of(strings.Join(notes, "; "))}
}

// realOutcomes has a clause for each thing that happens to an action in some runtimes, the loosest first.
func realOutcomes(action api.UseMode) []term.Text {
	phrases := []string{"runs unasked", "unknown", "stopped by the sandbox", "asks", "refused"}
	namesByPhrase := map[string][]string{}
	isLooser := map[string]bool{}
	for _, predicted := range action.Runtimes {
		phrase := phrases[predicted.Strictness()]
		namesByPhrase[phrase] = append(namesByPhrase[phrase], predicted.Name)
		isLooser[phrase] = slices.Contains(action.LooserIn, predicted.Runtime)
	}
	var clauses []term.Text
	for _, phrase := range phrases {
		names := words.List(namesByPhrase[phrase], "and")
		if isLooser[phrase] {
			clauses = append(clauses, term.Red.Of("looser: "+phrase+" in "+names))
		} else if names != "" {
			clauses = append(clauses, dim("%s in %s", phrase, names))
		}
	}
	return clauses
}

func modeStyle(mode tree.Mode) term.Style {
	switch mode {
	case tree.Autonomous:
		return term.Green
	case tree.Confirm:
		return term.Yellow
	case tree.Forbidden:
		return term.Red
	}
	return term.Plain
}

func (p *page) grantNote(given grant.Grant) string {
	note := "granted by " + given.By
	if given.Scope != "" {
		note = fmt.Sprintf("%s in %s, by %s", given.Mode, p.AbbreviateHome(given.Scope), given.By)
	}
	if !given.Expires.IsZero() {
		note += " until " + formatTime(given.Expires)
	}
	return note
}
