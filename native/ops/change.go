package ops

import (
	"cmp"
	"context"
	"time"

	"ambit/core/api"
	"ambit/core/proposal"
	"ambit/core/words"
	"ambit/native/store"
	"ambit/readers/configedit"
	"ambit/readers/plan"
)

// This file takes a plan into the files as a proposal, which a person approves by typing its command.

// changeInfo is the Info of an operation that calls runChange.
func changeInfo(name string) Info {
	return Info{Name: name, Effect: ChangesConfig, OwnSetupOnly: true, MayBeNarrowed: true, NeedsNoConfig: true}
}

// ChangeOptions are what the input of every change has.
type ChangeOptions struct {
	DryRun bool `json:"dry_run,omitempty"`
	// SkipsCheck is set to keep a server that is added, without starting it.
	SkipsCheck bool `json:"no_check,omitempty"`
}

// planner fills in a plan. The call has the configs as they are at that moment.
type planner func(*Call, *plan.Plan) error

func newPlan(c *Call) *plan.Plan { return plan.New(c.machine(), c.Whole().AssembledSetup()) }

// runChange makes a change at once, as a proposal that is approved by the person who typed it.
func runChange(ctx context.Context, c *Call, options ChangeOptions, fill planner) (api.Change, error) {
	if c.DatabaseErr != nil && !options.DryRun {
		return api.Change{}, c.DatabaseErr
	}
	var planned *plan.Plan
	edit, err := beginEdit(c, editKind{isDryRun: options.DryRun, isRecorded: true}, func() (*configedit.Editor, error) {
		// If a file has changed under the first plan, so may the map have.
		if planned != nil {
			c = c.reloaded()
		}
		planned = newPlan(c)
		return planned.Editor, fill(c, planned)
	})
	defer edit.end()
	if err != nil {
		return api.Change{}, err
	}
	answer := api.Change{
		Title:       planned.Title,
		ApplyResult: newApplyResult(proposal.Proposal{}, edit),
		Runs:        append([]string{}, planned.Runs...),
		Stops:       []api.Loss{},
		KeysNeeded:  append([]api.KeyNeed{}, planned.KeysNeeded...),
	}
	if len(edit.changes) == 0 {
		answer.Title = ""
		return answer, nil
	}
	answer.Stops = c.LossesTo(c.WithChanges(edit.changes).Map)
	if options.DryRun {
		return answer, nil
	}
	if answer.Proposal, err = commitChange(c, edit, planned); err != nil {
		return api.Change{}, err
	}
	edit.end()
	answer.ApplyResult = newApplyResult(proposal.Proposal{ID: answer.Proposal}, edit)
	answer.ApplyResult, err = checkChange(ctx, c, answer.ApplyResult, planned.Added, options.SkipsCheck)
	return answer, err
}

// commitChange writes the files, and records them as one applied proposal with one entry in the audit trail.
func commitChange(c *Call, edit *edit, planned *plan.Plan) (id string, err error) {
	draft, err := draftOf(c, planned)
	if err != nil {
		return "", err
	}
	now := time.Now()
	progress := proposal.Progress{
		State:     proposal.Applied,
		DraftedBy: c.Actor,
		Drafted:   now,
		DecidedBy: c.Actor,
		Decided:   now,
		Applied:   now,
		Contents:  draft.Change.Contents,
		Edit:      edit.id,
	}
	err = edit.commit(c, func(db *store.Store) (err error) {
		id, err = db.AddAppliedProposal(draft, progress)
		return err
	})
	return id, err
}

// draftOf saves the contents of a plan, and returns its draft. The caller must hold the lock on the backups.
func draftOf(c *Call, planned *plan.Plan) (proposal.Draft, error) {
	draft := shownDraftOf(planned)
	var err error
	draft.Change.Contents, err = saveContents(c, storedChanges(planned.Changes()))
	return draft, err
}

// shownDraftOf returns what a person is shown of a plan.
func shownDraftOf(planned *plan.Plan) proposal.Draft {
	draft := proposal.Draft{
		Title:        words.Printable(planned.Title),
		Steps:        []proposal.Step{},
		Irreversible: []string{},
		Unlocks:      []string{},
		Change: &proposal.Change{
			Runs:        append([]string{}, planned.Runs...),
			Added:       append([]proposal.AddedServer{}, planned.Added...),
			ManualSteps: append([]string{}, planned.ManualSteps...),
		},
	}
	for _, change := range planned.Changes() {
		draft.Runtime = cmp.Or(draft.Runtime, change.Runtime())
		title := "Edit"
		switch {
		case change.Before == nil:
			title = "Create"
		case change.After == nil:
			title = "Remove"
		}
		draft.Steps = append(draft.Steps, proposal.Step{Title: title, File: change.File, Diff: change.Diff()})
	}
	if len(planned.Added) > 0 {
		draft.Irreversible = append(draft.Irreversible, "Its check runs the command, or reaches the address.")
	}
	return draft
}

// checkChange follows a change that is written: it keeps the project's trust, and checks the servers that were added.
func checkChange(
	ctx context.Context, before *Call, answer api.ApplyResult, added []proposal.AddedServer, skipsCheck bool,
) (api.ApplyResult, error) {
	before.warn(keepTrust(before, added))
	if skipsCheck {
		added = nil
	}
	return checkAdded(ctx, before, answer, added)
}
