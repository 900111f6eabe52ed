package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
)

func (a *app) recordCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "record <capability> [note]",
		Short:             "Record a deficit: work needed this capability, and it was missing",
		Args:              requireArgument("a capability"),
		ValidArgsFunction: a.completeIDs(isCapability),
	}
	input := func(args []string) ops.RecordDeficitInput {
		return ops.RecordDeficitInput{Capability: args[0], Note: joinArgs(args[1:])}
	}
	return bind(a, command, ops.RecordDeficit, input, (*page).deficit)
}

func (p *page) deficit(deficit api.Deficit) {
	p.Paragraph(
		bold("Recorded that %s was missing", deficit.Name),
		plain("(%s in the last 30 days).", words.Count(deficit.Count, "time")),
	)
	p.suggestCommand("next")
}
