package cli

import (
	"github.com/spf13/cobra"

	"ambit/native/ops"
)

func (a *app) initRulesCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "init-rules [file]",
		Short: "Write the ask-first habit into CLAUDE.md, AGENTS.md or .cursorrules, once",
		Args:  cobra.MaximumNArgs(1),
	}
	addDryRunFlag(command, &dryRun)
	input := func(args []string) ops.InitRulesInput {
		return ops.InitRulesInput{File: joinArgs(args), DryRun: dryRun}
	}
	return bind(a, command, ops.InitRules, input, (*page).editResult)
}
