package ops

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/proposal"
	"ambit/native/store"
	"ambit/readers/configedit"
)

// RollbackInput is the input of Rollback.
type RollbackInput struct {
	ID     string `json:"id"`
	DryRun bool   `json:"dry_run,omitempty"`
}

// Rollback undoes an applied proposal, and keeps every edit made since.
var Rollback = &Operation[RollbackInput, api.ApplyResult]{
	Info: Info{Name: "rollback", Effect: ChangesConfig, OwnSetupOnly: true},
	Run: func(_ context.Context, c *Call, in RollbackInput) (api.ApplyResult, error) {
		answer, err := undo(c, in, proposal.RolledBack, "")
		if err != nil || in.DryRun {
			return answer, err
		}
		after := c.reloaded()
		answer.Changed = c.ReachedOnlyHere(after.Map)
		return answer, after.RecordSnapshot()
	},
}

// undo takes a proposal's writes out again, and leaves it in state. failure is the reason for the state Failed.
func undo(c *Call, in RollbackInput, state proposal.Stage, failure string) (api.ApplyResult, error) {
	if c.DatabaseErr != nil {
		return api.ApplyResult{}, c.DatabaseErr
	}
	applied, err := c.Proposal(in.ID)
	if err != nil {
		return api.ApplyResult{}, err
	}
	if applied.State != proposal.Applied || applied.Command != nil {
		return api.ApplyResult{}, fmt.Errorf("%s is %s, and has written nothing to undo", applied.ID, applied.State)
	}
	plan, err := undoPlanner(c, applied)
	if err != nil {
		return api.ApplyResult{}, err
	}
	edit, err := beginEdit(c, editKind{isDryRun: in.DryRun, isRecorded: true}, plan)
	defer edit.end()
	if err != nil || in.DryRun {
		return newApplyResult(applied, edit), err
	}
	event := ledger.Event{At: time.Now(), Actor: c.Actor, Action: ledger.RolledBack, Detail: failure}
	err = edit.commit(c, func(db *store.Store) error {
		return db.UpdateProposals([]string{applied.ID}, event, func(stored *proposal.Proposal) error {
			stored.State = state
			stored.Failure = failure
			stored.Edit = edit.id
			edit.forgetPrunedBackups(stored.Written)
			return nil
		})
	})
	applied.State = state
	return newApplyResult(applied, edit), err
}

func undoPlanner(c *Call, applied proposal.Proposal) (editPlanner, error) {
	if applied.Change != nil {
		changes, err := loadContents(c, applied.Contents)
		var inverses []configedit.StoredChange
		for _, change := range changes {
			inverses = append(inverses, change.Inverse())
		}
		return reapplying(c, inverses), err
	}
	return func() (*configedit.Editor, error) {
		editor := configedit.New(c.machine(), applied.Runtime)
		for _, write := range slices.Backward(applied.Written) {
			if err := editor.Undo(write); err != nil {
				return editor, err
			}
		}
		return editor, nil
	}, nil
}

// forgetPrunedBackups clears the paths of the backups that are gone, or that go or are renamed with this edit.
func (e *edit) forgetPrunedBackups(written []proposal.UndoRecord) {
	for i, write := range written {
		plan := e.backups[write.File]
		name := path.Base(write.Backup)
		if !pathStatus(write.Backup).Exists || slices.Contains(plan.Remove, name) || plan.Rename[name] != "" {
			written[i].Backup = ""
		}
	}
}
