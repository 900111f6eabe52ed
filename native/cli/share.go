package cli

import (
	"github.com/spf13/cobra"

	"ambit/native/ops"
)

func (a *app) shareCommand() *cobra.Command {
	in := ops.Share.Defaults
	command := &cobra.Command{
		Use:   "share",
		Short: "Write the map as one HTML file that opens offline",
		Args:  onlySubcommands,
	}
	command.Flags().BoolVar(&in.Redact, "redact", false, "replace the names of your entries with their categories")
	command.Flags().StringVar(&in.File, "out", in.File, "write to `FILE`")
	return bind(a, command, ops.Share, func([]string) ops.ShareInput { return in }, (*page).shared)
}

func (p *page) shared(shared ops.Shared) {
	kilobytes := (shared.Bytes + 500) / 1000
	p.Paragraph(bold("Wrote %s", p.AbbreviateHome(shared.File)), plain("(%d KB). It opens offline.", kilobytes))
	if shared.Redacted {
		p.Paragraph(plain("It holds the states of the map, and each entry only as its category."))
		return
	}
	p.Paragraph(
		plain("It holds the states of the map and the names of your entries, and no command, URL, path or credential."),
		plain("Names that look like a host or an account are left out. --redact takes out the others too."),
	)
}
