package load

import (
	"fmt"
	"slices"
	"time"

	"ambit/core/api"
	"ambit/core/history"
	"ambit/core/proposal"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/curated"
	"ambit/readers/configedit"
	"ambit/readers/host"
)

// SampleMachine is the made-up machine that the sample setup is on.
func SampleMachine() host.Machine {
	return host.Machine{
		FS:   curated.SampleFS(),
		Home: "~",
		Dir:  "~/shop",
		Env:  map[string]string{"PATH": "/usr/bin", "GITHUB_TOKEN": "sample", "DB_PASSWORD": "sample"},
	}
}

// Sample is the built-in sample setup, with all that its database would hold.
// Its snippets are for runtime, if that is not empty.
func (l *Loader) Sample(runtime setup.RuntimeID) *api.Map {
	found := Discover(SampleMachine())
	found.Evidence = curated.SampleEvidence()
	records := sampleRecords(found.Evidence.Now)
	// The proposal is drafted on a map for no runtime, so that it is the same whichever one is asked for.
	options := withFilesOf(SampleMachine(), api.Options{Sample: true})
	sample := l.mapWith(host.Machine{}, found, options)
	records.Proposals = []proposal.Proposal{sampleProposal(sample.WithRecords(records), records.Now)}
	if runtime != "" {
		options.For = runtime
		sample = l.mapWith(host.Machine{}, found, options)
	}
	return sample.WithRecords(records)
}

// SampleHistory maps the sample as it was at each stage of its past.
func (l *Loader) SampleHistory() []history.Snapshot {
	stages := curated.SampleStages()
	found := Discover(SampleMachine())
	snapshots := make([]history.Snapshot, len(stages))
	// The sample is the last stage. Each earlier stage is the next one without what that added.
	for i, stage := range slices.Backward(stages) {
		frontier := l.Map(host.Machine{}, found, "").Frontier("")
		snapshots[i] = history.Snapshot{At: stage.At, Frontier: frontier}
		found.Declarations = slices.DeleteFunc(slices.Clone(found.Declarations), func(d setup.Declaration) bool {
			return slices.Contains(stage.Added, d.Kind.ID(d.Name))
		})
	}
	return snapshots
}

// CheckInSample returns an error unless runtime is empty or one of the sample's.
func (l *Loader) CheckInSample(runtime setup.RuntimeID) error {
	if runtime == "" {
		return nil
	}
	var ids []string
	for _, found := range Discover(SampleMachine()).Runtimes {
		ids = append(ids, string(found.ID))
	}
	if slices.Contains(ids, string(runtime)) {
		return nil
	}
	return fmt.Errorf("the sample has no %s; write %s", runtime, words.List(ids, "or"))
}

func sampleProposal(sample *api.Map, now time.Time) proposal.Proposal {
	const purpose = "The checkout fix is ready, and I have no way to deploy a preview of it."
	draft, _ := sample.DraftProposal("hosting", 0, purpose) // the sample is fixed, and so this cannot fail
	configedit.Preview(SampleMachine(), &draft)
	return proposal.Proposal{
		ID:       "p1",
		Draft:    draft,
		Hash:     proposal.Digest(draft.JSON()),
		Progress: proposal.Progress{State: proposal.Waiting, DraftedBy: "agent", Drafted: now},
	}
}
