package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) canCommand() *cobra.Command {
	var in ops.CanInput
	var asExitCode bool
	command := &cobra.Command{
		Use:               "can <capability[/action]>",
		Short:             "ALLOW, CONFIRM or DENY, and why",
		Args:              cobra.MatchAll(requireArgument("a capability"), cobra.ExactArgs(1)),
		ValidArgsFunction: a.completeIDs(isCapability),
		RunE: func(command *cobra.Command, args []string) error {
			in.Capability = args[0]
			can, err := callAndShow(a, command, ops.Can, in, (*page).can)
			if !asExitCode {
				return err
			}
			return a.exitCodeOf(can.Decision, err)
		},
	}
	flags := command.Flags()
	flags.StringVar(&in.Target, "target", "", "the `TARGET` that it would be done to: a file, a URL or a branch")
	flags.Float64Var(&in.Spend, "spend", 0, "what it would cost, in `USD`, for a capability with a budget")
	flags.BoolVar(&asExitCode, "exit-code", false, "exit 0 for ALLOW, 1 for CONFIRM and 2 for DENY")
	return declareOperations(command, ops.Can)
}

// exitCodeOf returns the result of --exit-code. An error gets the code of DENY, because
// its usual code of 1 would be taken for CONFIRM.
func (a *app) exitCodeOf(decision authority.Decision, err error) error {
	const (
		exitConfirm = exitCode(1)
		exitDeny    = exitCode(2)
	)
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

func (p *page) can(answer api.Can) {
	p.Paragraph(decisionStyle(answer.Decision).Of(answer.Word), plain("%s.", p.AbbreviateHome(answer.Reason)))
	var looser []string
	for _, predicted := range answer.Runtimes {
		if predicted.IsLooserThan(answer.Decision) {
			looser = append(looser, predicted.Name)
		}
	}
	if looser != nil {
		p.BlankLine()
		p.Paragraph(
			term.Red.Of("It gets further than that in "+words.List(looser, "and")+"."),
			dim(`"ambit permissions" shows why.`),
		)
	}
	if answer.Lift != "" {
		p.BlankLine()
		p.Line(dim("To change that:"), term.Cyan.Of(answer.Lift))
	}
}
