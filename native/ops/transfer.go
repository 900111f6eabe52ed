package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ambit/core/api"
	"ambit/core/manifest"
	"ambit/core/node"
	"ambit/core/proposal"
	"ambit/core/words"
	"ambit/native/files"
	"ambit/readers/export"
)

// This file has the operations that carry a setup to another machine.

func exported(c *Call) manifest.Manifest {
	return export.Export(c.machine(), c.Whole().AssembledSetup(), c.Source.In)
}

// ExportInput is the input of Export.
type ExportInput struct {
	// File, if set, is where to write the manifest.
	File string `json:"file,omitempty"`
}

// Export describes the setup as one file with no key and no home folder in it.
var Export = &Operation[ExportInput, manifest.Manifest]{
	Info: Info{Name: "export", Effect: WritesFile, OwnSetupOnly: true, MayBeNarrowed: true},
	Run: func(_ context.Context, c *Call, in ExportInput) (manifest.Manifest, error) {
		described := exported(c)
		if in.File == "" {
			return described, nil
		}
		data, err := api.Encode(described)
		if err != nil {
			return described, err
		}
		old, err := files.Read(in.File)
		if err != nil {
			return described, err
		}
		// A slip of the hand must not replace a config.
		if _, err := export.Parse(in.File, old); len(old) > 0 && err != nil {
			return described, fmt.Errorf("%s is there already, and is no exported setup; name another file", in.File)
		}
		return described, files.Replace(in.File, old, data)
	},
}

// ManifestInput is an exported setup.
type ManifestInput struct {
	Text string `json:"setup" jsonschema:"the text of a file that ambit export wrote"`
	// File is what to call it in an error.
	File string `json:"-"`
}

func (in ManifestInput) diff(c *Call) (api.Diff, error) {
	if in.File == "" {
		in.File = "setup"
	}
	file, err := export.Parse(in.File, []byte(in.Text))
	if err != nil {
		return api.Diff{}, err
	}
	return c.Diff(exported(c), file), nil
}

// Diff says what is missing, extra or different here, beside an exported setup.
var Diff = &Operation[ManifestInput, api.Diff]{
	Info: Info{Name: "diff", Effect: Reads, OwnSetupOnly: true, NeedsNoConfig: true},
	Run:  func(_ context.Context, c *Call, in ManifestInput) (api.Diff, error) { return in.diff(c) },
}

// ImportInput is the input of Import.
type ImportInput struct {
	ManifestInput
	DryRun bool `json:"dry_run,omitempty"`
}

// Import drafts a proposal for each entry that is missing or different here. It removes nothing.
var Import = &Operation[ImportInput, api.Import]{
	Info: Info{Name: "import", Effect: ChangesLimits, OwnSetupOnly: true, MayBeNarrowed: true, NeedsNoConfig: true},
	Run: func(_ context.Context, c *Call, in ImportInput) (api.Import, error) {
		diff, err := in.diff(c)
		if err != nil {
			return api.Import{}, err
		}
		answer := api.Import{
			Origin:      diff.Origin,
			DryRun:      in.DryRun,
			Proposals:   []api.ProposalView{},
			ManualSteps: []string{},
		}
		for _, group := range groupByEntry(diff.Differences) {
			if err := importEntry(c, group, &answer); err != nil {
				return answer, err
			}
		}
		return answer, nil
	},
}

// groupByEntry keeps the extras of an entry apart from its other differences.
func groupByEntry(differences []api.Difference) [][]manifest.Difference {
	var groups [][]manifest.Difference
	for _, difference := range differences {
		index := slices.IndexFunc(groups, func(group []manifest.Difference) bool {
			areBothOrNeitherExtra := (group[0].Kind == manifest.Extra) == (difference.Kind == manifest.Extra)
			return group[0].ID == difference.ID && areBothOrNeitherExtra
		})
		if index < 0 {
			index = len(groups)
			groups = append(groups, nil)
		}
		groups[index] = append(groups[index], difference.Difference)
	}
	return groups
}

// importEntry adds to answer the proposal for one entry, or else what the person must do about it.
func importEntry(c *Call, differences []manifest.Difference, answer *api.Import) error {
	id := differences[0].ID
	if differences[0].Kind == manifest.Extra {
		step := fmt.Sprintf("%s is not in the file, and stays.", id)
		if id.Kind() == node.Server {
			step += fmt.Sprintf(` "ambit remove %s --in %s" takes it out.`,
				words.ShellQuote(id.Name()), differences[0].Runtime)
		}
		answer.ManualSteps = append(answer.ManualSteps, step)
		return nil
	}
	planned := newPlan(c)
	err := planned.Import(differences)
	if err == nil && len(planned.Changes()) == 0 {
		err = errors.New(string(id) + " differs in a way that Ambit cannot change: " + differences[0].Detail)
	}
	// An entry that cannot be imported does not hold up the others.
	if err != nil {
		answer.ManualSteps = append(answer.ManualSteps, err.Error()+".")
		return nil //nolint:nilerr // the error is in the answer
	}
	view := api.ProposalView{Proposal: proposal.Proposal{Draft: shownDraftOf(planned)}, EarlierDecisions: []string{}}
	if !answer.DryRun {
		view, err = fileChange(c, planned, "")
	}
	answer.Proposals = append(answer.Proposals, view)
	return err
}
