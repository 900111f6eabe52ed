package ops

import (
	"context"
	"fmt"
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

// undo takes a proposal's writes out again, and leaves it in state. reason is for the audit trail.
func undo(c *Call, in RollbackInput, state proposal.Stage, reason string) (api.ApplyResult, error) {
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
	edit, err := runEdit(c, in.DryRun, func() (*configedit.Editor, error) {
		editor := configedit.New(c.machine(), applied.Runtime)
		for _, write := range slices.Backward(applied.Written) {
			if err := editor.Undo(write); err != nil {
				return editor, err
			}
		}
		return editor, nil
	})
	if err != nil || in.DryRun {
		return newApplyResult(applied, edit), err
	}
	applied.State = state
	err = recordRollback(c, applied.ID, reason, func(stored *proposal.Proposal) {
		stored.State = state
		forgetPrunedBackups(stored.Written)
	})
	return newApplyResult(applied, edit), err
}

func forgetPrunedBackups(written []proposal.UndoRecord) {
	for i, write := range written {
		if !pathStatus(write.Backup).Exists {
			written[i].Backup = ""
		}
	}
}

func recordRollback(c *Call, id, reason string, change func(stored *proposal.Proposal)) error {
	event := ledger.Event{At: time.Now(), Actor: c.Actor, Action: ledger.RolledBack, Detail: reason}
	return c.Source.WithStore(func(db *store.Store) error {
		return db.UpdateProposals([]string{id}, event, func(stored *proposal.Proposal) error {
			change(stored)
			return nil
		})
	})
}
