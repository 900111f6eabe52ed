package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"ambit/core/api"
	"ambit/core/proposal"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/store"
	"ambit/readers/configedit"
	"ambit/readers/runtimes"
)

// ApplyInput is the input of Apply.
type ApplyInput struct {
	ID string `json:"id"`
	// To is the runtime to write to, if not the one that the proposal was drafted for.
	To setup.RuntimeID `json:"to,omitempty"`
	ChangeOptions
}

// Apply writes an approved proposal, checks the servers that it added, and undoes it if one is broken.
var Apply = &Operation[ApplyInput, api.ApplyResult]{
	Info:  Info{Name: "apply", Effect: ChangesConfig, OwnSetupOnly: true},
	Check: func(in ApplyInput) error { return runtimes.Check(in.To) },
	Run:   runApply,
}

// application is a proposal on its way into a runtime's files.
type application struct {
	proposal.Proposal
	runtime setup.RuntimeID
	editor  *configedit.Editor
	written []proposal.UndoRecord
	// toCheck are the servers among written that need nothing more from the person.
	toCheck []proposal.AddedServer
}

func runApply(ctx context.Context, c *Call, in ApplyInput) (api.ApplyResult, error) {
	approved, err := findApplicable(c, in)
	if err != nil {
		return api.ApplyResult{}, err
	}
	if approved.Change != nil {
		return applyChange(ctx, c, approved, in)
	}
	a := &application{Proposal: approved, runtime: cmp.Or(in.To, approved.Runtime)}
	edit, err := beginEdit(c, editKind{isDryRun: in.DryRun, isRecorded: true}, func() (*configedit.Editor, error) {
		err := a.plan(c)
		return a.editor, err
	})
	defer edit.end()
	if err != nil {
		return api.ApplyResult{}, a.withManualCommands(err)
	}
	if in.DryRun || len(a.written) == 0 {
		return newApplyResult(approved, edit), nil
	}
	if err := a.write(c, edit); err != nil {
		return api.ApplyResult{}, a.withManualCommands(err)
	}
	// A check may take long, and the runtime must not wait for its config meanwhile.
	edit.end()
	if in.SkipsCheck {
		a.toCheck = nil
	}
	return checkAdded(ctx, c, newApplyResult(approved, edit), a.toCheck)
}

func newApplyResult(p proposal.Proposal, edit *edit) api.ApplyResult {
	return api.ApplyResult{
		ID:        p.ID,
		State:     p.State,
		Edits:     edit.answer(),
		Checks:    []api.Check{},
		Unchecked: []string{},
		Changed:   []api.Ref{},
	}
}

// findApplicable refuses a proposal whose approval is not good, before any file is looked at. A dry run needs none.
func findApplicable(c *Call, in ApplyInput) (proposal.Proposal, error) {
	if c.DatabaseErr != nil {
		return proposal.Proposal{}, c.DatabaseErr
	}
	found, err := c.Proposal(in.ID)
	if err != nil {
		return found, err
	}
	if found.IsHeldCall() {
		return found, fmt.Errorf("%s is a call, not a change; once it is approved, the agent can repeat it", found.ID)
	}
	if found.Command != nil {
		return found, fmt.Errorf(`%s is a command, not a change; run it with "ambit exec --approval %[1]s"`, found.ID)
	}
	if found.Change != nil && in.To != "" && in.To != found.Runtime {
		return found, fmt.Errorf("%s names its own files, and cannot go to another runtime", found.ID)
	}
	if found.ChangesRules() && in.To != "" && in.To != found.Runtime {
		return found, fmt.Errorf("%s has rules for %s, and cannot go to another runtime", found.ID, found.Runtime)
	}
	if in.DryRun {
		return found, nil
	}
	key, err := EnsureKey(c.Source)
	if err != nil {
		return found, err
	}
	unsaved := found
	return found, unsaved.SpendApproval(time.Now(), key.Seal)
}

// plan works out the proposal's steps from the files as they are now.
func (a *application) plan(c *Call) error {
	a.editor = configedit.New(c.machine(), a.runtime)
	a.written = nil
	a.toCheck = nil
	if a.ChangesRules() {
		err := c.CheckRuleSteps(a.Proposal)
		if err != nil {
			return err
		}
		a.written, err = a.editor.EditRules(a.RuleEdits())
		return err
	}
	for _, step := range a.Steps {
		write, byHand, err := a.editor.Add(step.Way)
		if err != nil {
			return err
		}
		if write.File != "" {
			a.written = append(a.written, write)
		}
		if byHand != "" {
			a.editor.ManualSteps = append(a.editor.ManualSteps, byHand)
		} else if write.Name != "" {
			a.toCheck = append(a.toCheck, proposal.AddedServer{Runtime: a.runtime, File: write.File, Name: write.Name})
		}
	}
	return nil
}

// withManualCommands adds to an error how to add each server without Ambit.
func (a *application) withManualCommands(err error) error {
	for _, step := range a.Steps {
		if command := a.editor.ManualCommand(step.Way.Server); command != "" {
			err = errors.Join(err, errors.New(command))
		}
	}
	return err
}

func (a *application) write(c *Call, edit *edit) error {
	return commitApproved(c, edit, a.Proposal, func(stored *proposal.Proposal) {
		for i, write := range a.written {
			a.written[i].Backup = edit.backupOf(write.File)
		}
		stored.Written = a.written
	})
}

// commitApproved writes an edit, and spends the proposal's approval. addUndo adds to its record how to undo the edit.
func commitApproved(c *Call, edit *edit, approved proposal.Proposal, addUndo func(stored *proposal.Proposal)) error {
	var changedFiles []string
	for _, change := range edit.changes {
		changedFiles = append(changedFiles, change.File)
	}
	detail := words.List(changedFiles, "and")
	return edit.commit(c, func(db *store.Store) error {
		return spendApprovalIn(db, c.Actor, approved.ID, detail, func(stored *proposal.Proposal) error {
			if stored.Hash != approved.Hash {
				return fmt.Errorf("%s changed while it was applied", approved.ID)
			}
			stored.Edit = edit.id
			addUndo(stored)
			return nil
		})
	})
}
