package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) can() *cobra.Command {
	var in ops.CanInput
	var asExitCode bool
	command := &cobra.Command{
		Use:               "can <capability[/action]>",
		Short:             "ALLOW, CONFIRM or DENY, and why",
		Args:              cobra.MatchAll(needs("a capability"), cobra.ExactArgs(1)),
		ValidArgsFunction: a.completeIDs(isCapability),
		RunE: func(command *cobra.Command, args []string) error {
			in.Capability = args[0]
			can, err := answer(a, command, ops.Can, in, (*page).can)
			if !asExitCode {
				return err
			}
			return a.exitCodeOf(can.Decision, err)
		},
	}
	flags := command.Flags()
	flags.StringVar(&in.Target, "target", "", "the `TARGET` that it would be done to, for grants with a scope")
	flags.Float64Var(&in.Spend, "spend", 0, "what it would cost, in `USD`, for a capability with a budget")
	flags.BoolVar(&asExitCode, "exit-code", false, "exit 0 for ALLOW, 1 for CONFIRM and 2 for DENY")
	return calling(command, ops.Can)
}

// exitCodeOf gives an error the code of DENY, because its usual 1 would read as CONFIRM.
func (a *app) exitCodeOf(decision authority.Decision, err error) error {
	const exitConfirm, exitDeny = exit(1), exit(2)
	switch {
	case errors.Is(err, errReported):
		return exitDeny
	case err != nil:
		a.warn(err.Error())
		return exitDeny
	case decision == authority.Allow:
		return nil
	case decision == authority.Ask:
		return exitConfirm
	}
	return exitDeny
}

func (a *app) record() *cobra.Command {
	command := &cobra.Command{
		Use:               "record <capability> [note]",
		Short:             "File a deficit: work needed this capability and did not have it",
		Args:              needs("a capability"),
		ValidArgsFunction: a.completeIDs(isCapability),
	}
	input := func(args []string) ops.RecordDeficitInput {
		return ops.RecordDeficitInput{Capability: args[0], Note: joined(args[1:])}
	}
	return bind(a, command, ops.RecordDeficit, input, (*page).deficit)
}

func (p *page) can(c api.Can) {
	style := map[authority.Decision]term.Style{authority.Allow: term.Green, authority.Ask: term.Yellow, authority.Deny: term.Red}[c.Decision]
	p.Paragraph(style.Of(c.Word), plain("%s.", p.AbbreviateHome(c.Reason)))
	if c.Lift != "" {
		p.BlankLine()
		p.Line(dim("To change that:"), term.Cyan.Of(c.Lift))
	}
}

func (p *page) deficit(d api.Deficit) {
	p.Paragraph(bold("Filed against %s,", d.Name), plain("which makes %d in 30 days.", d.Count))
	p.typeNext("next")
}
