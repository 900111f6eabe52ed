package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/manifest"
	"ambit/core/words"
	"ambit/native/discover"
	"ambit/native/ops"
	"ambit/native/term"
	"ambit/readers/scan"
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

// readManifest reads a file, or stdin for "-".
func (a *app) readManifest(name string) (ops.ManifestInput, error) {
	given := discover.ReadConfig(name, a.stdin)
	if given.Err != nil {
		cause := scan.Unreadable(name, given.Err).Problem.Message
		return ops.ManifestInput{}, failure{fmt.Errorf("%s: %s", name, cause)}
	}
	return ops.ManifestInput{Text: string(given.Data), File: cmp.Or(given.Path, "(stdin)")}, nil
}

func (a *app) diffCommand() *cobra.Command {
	var failsIfDifferent bool
	command := &cobra.Command{
		Use:   "diff <file>",
		Short: "What is missing, extra or different here, beside an exported setup",
		Args:  cobra.MatchAll(requireArgument(`a file that "ambit export" wrote`), cobra.ExactArgs(1)),
		RunE: func(command *cobra.Command, args []string) error {
			in, err := a.readManifest(args[0])
			if err != nil {
				return err
			}
			diff, err := callAndShow(a, command, ops.Diff, in, func(p *page, diff api.Diff) {
				p.differences(diff, in.File, args[0])
			})
			if err == nil && failsIfDifferent && len(diff.Differences) > 0 {
				return errReported
			}
			return err
		},
	}
	command.Flags().BoolVar(&failsIfDifferent, "exit-code", false, "exit 1 if there is a difference")
	return declareOperations(command, ops.Diff)
}

// differences calls the exported setup by the name of its file. argument is how the person gave it, which may be "-".
func (p *page) differences(diff api.Diff, file, argument string) {
	if len(diff.Differences) == 0 {
		p.Paragraph(bold("This machine has the same setup as %s.", file))
		return
	}
	p.Paragraph(bold("%s from %s.", words.Count(len(diff.Differences), "difference"), file))
	styles := map[manifest.Kind]term.Style{
		manifest.Missing: term.Red,
		manifest.Changed: term.Yellow,
		manifest.Extra:   term.Dim,
	}
	for i, difference := range diff.Differences {
		if i == 0 || diff.Differences[i-1].Runtime != difference.Runtime {
			p.Heading("In " + difference.RuntimeName)
		}
		p.Indented(2, styles[difference.Kind].Of(string(difference.Kind)), term.Bold.Of(string(difference.ID)))
		p.Indented(4, term.Plain.Of(difference.Detail))
		if len(difference.Costs) > 0 {
			p.Indented(4, plain("That costs %s.", words.List(mapStrings(difference.Costs, refName), "and")))
		}
	}
	canBeImported := func(difference api.Difference) bool { return difference.Kind != manifest.Extra }
	if slices.ContainsFunc(diff.Differences, canBeImported) {
		p.suggestCommand("import", argument)
	}
}

func (a *app) importCommand() *cobra.Command {
	var in ops.ImportInput
	command := &cobra.Command{
		Use:   "import <file>",
		Short: "Draft the proposals that close the gap to an exported setup",
		Args:  cobra.MatchAll(requireArgument(`a file that "ambit export" wrote`), cobra.ExactArgs(1)),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if in.ManifestInput, err = a.readManifest(args[0]); err == nil {
				_, err = callAndShow(a, command, ops.Import, in, (*page).imported)
			}
			return err
		},
	}
	command.Flags().BoolVar(&in.DryRun, "dry-run", false, "show the proposals, and store none")
	return declareOperations(command, ops.Import)
}

func (p *page) imported(answer api.Import) {
	count := words.Count(len(answer.Proposals), "proposal")
	switch {
	case len(answer.Proposals) == 0:
		p.Paragraph(bold("There is nothing to draft."))
	case answer.DryRun:
		p.Paragraph(bold("This would draft %s.", count), plain("Nothing was stored."))
	default:
		p.Paragraph(bold("Drafted %s.", count),
			plain("Read each command before you approve it, since your agents will run it."))
	}
	for _, view := range answer.Proposals {
		p.BlankLine()
		p.Paragraph(term.Bold.Of(view.ID), term.Bold.Of(view.Title))
		p.commandLines(view.Change.Runs)
		p.proposalSteps(view)
	}
	p.manualSteps(answer.ManualSteps)
	if len(answer.Proposals) > 0 && !answer.DryRun {
		ids := mapStrings(answer.Proposals, func(view api.ProposalView) string { return view.ID })
		p.suggestChange(append([]string{"approve"}, ids...)...)
	}
}
