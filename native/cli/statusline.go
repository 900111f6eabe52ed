package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/native/gate"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) statuslineCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "statusline",
		Short: "One segment for a status bar: what fails or waits, else what is proven",
		Args:  onlySubcommands,
		RunE: func(command *cobra.Command, _ []string) error {
			a.loader.Preload()
			// With --config, stdin may be a config.
			if !term.IsTerminal(a.stdin) && len(a.configs) == 0 {
				a.machine.Dir = cmp.Or(gate.StatuslineDir(a.stdin), a.machine.Dir)
			}
			a.forProgram = true
			_, err := callAndShow(a, command, ops.Statusline, ops.NoInput{}, (*page).statusline)
			return err
		},
	}
	return declareOperations(command, ops.Statusline)
}

func (p *page) statusline(statusline api.Statusline) { p.Line(term.Plain.Of(statusline.Text)) }
