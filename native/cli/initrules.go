package cli

import (
	"github.com/spf13/cobra"

	"ambit/native/ops"
)

func (a *app) initRulesCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "init-rules [file]",
		Short: "Tell agents to ask Ambit first, in CLAUDE.md, AGENTS.md or .cursorrules",
		Args:  cobra.MaximumNArgs(1),
	}
	addDryRunFlag(command, &dryRun)
	input := func(args []string) ops.InitRulesInput {
		return ops.InitRulesInput{File: joinArgs(args), DryRun: dryRun}
	}
	return bind(a, command, ops.InitRules, input, (*page).editResult)
}
