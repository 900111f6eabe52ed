package cli

import (
	"fmt"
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

func (a *app) authority() *cobra.Command {
	command := &cobra.Command{
		Use:   "authority [capability]",
		Short: "What an agent may do unasked, what it must ask for, and what it may not",
		Example: "ambit authority grant version-control/push_branch confirm\n" +
			"ambit authority grant payments/issue_refund confirm --ttl 2h",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeIDs(isCapability),
	}
	command.AddCommand(a.grant(), a.revoke())
	input := func(args []string) ops.AuthorityInput { return ops.AuthorityInput{Capability: joined(args)} }
	return bind(a, command, ops.Authority, input, (*page).authority)
}

func (a *app) grant() *cobra.Command {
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
	byFlag(command, &in.By)
	input := func(args []string) ops.GrantInput {
		in.Capability = args[0]
		in.Mode = tree.Mode(args[1])
		return in
	}
	return bind(a, command, ops.Grant, input, (*page).authority)
}

func byFlag(command *cobra.Command, by *string) {
	command.Flags().StringVar(by, "by", "", "the `NAME` to record, in place of your login name")
}

func (a *app) revoke() *cobra.Command {
	var scope string
	command := &cobra.Command{
		Use:   "revoke <capability[/action]>",
		Short: "Remove a grant, so that the default holds again",
		Args:  cobra.ExactArgs(1),
	}
	command.Flags().StringVar(&scope, "scope", "", "the grant with this `TARGET`")
	input := func(args []string) ops.RevokeInput { return ops.RevokeInput{Capability: args[0], Scope: scope} }
	return bind(a, command, ops.Revoke, input, (*page).authority)
}

func modeText(mode tree.Mode) term.Text {
	return map[tree.Mode]term.Style{tree.Autonomous: term.Green, tree.Confirm: term.Yellow, tree.Forbidden: term.Red}[mode].Of(string(mode))
}

func (p *page) authority(a api.Authority) {
	p.Paragraph(bold("%s autonomous, %d to confirm, %d forbidden", words.Count(a.Modes[tree.Autonomous], "action"), a.Modes[tree.Confirm], a.Modes[tree.Forbidden]))
	p.BlankLine()
	var rows []term.Row
	for _, c := range a.Capabilities {
		if len(c.Actions)+len(c.Grants) == 0 && len(a.Capabilities) > 1 {
			continue
		}
		for i, permit := range append([]api.UseMode{c.UseMode}, c.Actions...) {
			name, notes := plain("  %s", permit.Name), mapped(permit.Grants, p.grantNote)
			if i == 0 {
				name = term.Bold.Of(typed(c.ID))
			}
			if i == 0 && c.State != graph.Reached {
				notes = append(notes, "not reached")
			}
			rows = append(rows, term.Row{name, modeText(permit.Mode), term.Dim.Of(strings.Join(notes, "; "))})
		}
	}
	p.Table(rows...)
	p.BlankLine()
	p.Paragraph(dim("The gate enforces your grants and what is forbidden. A default of confirm adds no prompt there."))
	if len(a.Capabilities) > 0 {
		p.typeNext("can", typed(a.Capabilities[0].ID))
	}
}

func (p *page) grantNote(g grant.Grant) string {
	note := "granted by " + g.By
	if g.Scope != "" {
		note = fmt.Sprintf("%s in %s, by %s", g.Mode, p.AbbreviateHome(g.Scope), g.By)
	}
	if !g.Expires.IsZero() {
		note += " until " + minute(g.Expires)
	}
	return note
}
