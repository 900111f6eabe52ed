package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/manifest"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) exportCommand() *cobra.Command {
	var in ops.ExportInput
	command := &cobra.Command{
		Use:     "export [file]",
		Short:   "Write your setup as one file with no key in it, for a second machine or a team",
		Example: "ambit export > agents.json\nambit export --in codex codex.json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				in.File = args[0]
			}
			// With no file named, the manifest itself is the output.
			if in.File == "" || in.File == "-" {
				in.File = ""
				a.json = true
			}
			_, err := callAndShow(a, command, ops.Export, in, func(p *page, written manifest.Manifest) {
				p.exported(in.File, written)
			})
			return err
		},
	}
	command.Flags().StringVar(&in.File, "out", "", "write to `FILE`, and not to stdout")
	return declareOperations(command, ops.Export)
}

func (p *page) exported(file string, written manifest.Manifest) {
	var servers, items int
	for _, runtime := range written.Runtimes {
		servers += len(runtime.Servers)
		items += len(runtime.Items)
	}
	p.Paragraph(bold("Wrote %s.", file), plain("It has %s and %s, with a variable in place of each key.",
		words.Count(servers, "server entry"), words.Count(items, "other item")))
	if len(written.LeftOut) > 0 {
		p.Heading("Left out")
		for _, note := range written.LeftOut {
			p.Indented(2, term.Plain.Of(note))
		}
	}
	p.suggestCommand("diff", file)
}
