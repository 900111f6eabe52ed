package ops

import (
	"context"
	"slices"

	"ambit/core/api"
	"ambit/core/proposal"
	"ambit/native/files"
	"ambit/readers/plan"
)

// This file stores a plan as a proposal that waits for a person, and applies it later.

// fileChange stores a plan as a proposal that waits for a person.
func fileChange(c *Call, planned *plan.Plan, purpose string) (api.ProposalView, error) {
	if c.DatabaseErr != nil {
		return api.ProposalView{}, c.DatabaseErr
	}
	unlock := files.LockBackups(planned.BackupsDir())
	defer unlock()
	draft, err := draftOf(c, planned)
	if err != nil {
		return api.ProposalView{}, err
	}
	draft.Purpose = api.SanitizeText(purpose)
	for _, reached := range c.WithChanges(planned.Changes()).Whole().ReachedOnlyHere(c.Whole()) {
		draft.Unlocks = append(draft.Unlocks, reached.Name)
	}
	return fileDraft(c, draft)
}

// applyChange writes an approved proposal.Change.
func applyChange(ctx context.Context, c *Call, approved proposal.Proposal, in ApplyInput) (api.ApplyResult, error) {
	changes, err := loadContents(c, approved.Change.Contents)
	if err != nil {
		return api.ApplyResult{}, err
	}
	edit, err := beginEdit(c, editKind{isDryRun: in.DryRun, isRecorded: true}, reapplying(c, changes))
	defer edit.end()
	if err != nil {
		return api.ApplyResult{}, err
	}
	edit.manualSteps = approved.Change.ManualSteps
	if in.DryRun || len(edit.changes) == 0 {
		return withDraftedDiffs(newApplyResult(approved, edit), approved), nil
	}
	written, err := saveContents(c, storedChanges(edit.changes))
	if err != nil {
		return api.ApplyResult{}, err
	}
	err = commitApproved(c, edit, approved, func(stored *proposal.Proposal) { stored.Contents = written })
	if err != nil {
		return api.ApplyResult{}, err
	}
	edit.end()
	answer := withDraftedDiffs(newApplyResult(approved, edit), approved)
	return checkChange(ctx, c, answer, approved.Change.Added, in.SkipsCheck)
}

// withDraftedDiffs shows the diffs that the person approved. Only the plan knew which of their values are keys.
func withDraftedDiffs(answer api.ApplyResult, approved proposal.Proposal) api.ApplyResult {
	for i, written := range answer.Edits.Edits {
		index := slices.IndexFunc(approved.Steps, func(step proposal.Step) bool { return step.File == written.File })
		if index >= 0 {
			answer.Edits.Edits[i].Diff = approved.Steps[index].Diff
		}
	}
	return answer
}
