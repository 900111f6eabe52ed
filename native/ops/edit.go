package ops

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"ambit/core/api"
	"ambit/native/files"
	"ambit/readers/configedit"
)

// edit is the changes of one operation to runtimes' files. Every such change is written through it.
type edit struct {
	changes []configedit.Change
	// backups holds the name of each changed file's backup, once that is made.
	backups map[string]string
	// manualSteps is what the person must still do.
	manualSteps []string
	dryRun      bool
}

func newEdit(dryRun bool, editors ...*configedit.Editor) *edit {
	e := &edit{backups: map[string]string{}, manualSteps: []string{}, dryRun: dryRun}
	for _, editor := range editors {
		e.changes = append(e.changes, editor.Changes()...)
		e.manualSteps = append(e.manualSteps, editor.ManualSteps...)
	}
	return e
}

func (e *edit) answer() api.Edits {
	answer := api.Edits{DryRun: e.dryRun, Edits: []api.Edit{}, ManualSteps: e.manualSteps}
	for _, change := range e.changes {
		answer.Edits = append(answer.Edits, api.Edit{
			File:   change.File,
			Diff:   change.Diff(),
			Backup: e.backups[change.File],
		})
	}
	return answer
}

// apply backs the files up and then writes them, unless this is a dry run.
func (e *edit) apply() error {
	if e.dryRun {
		return nil
	}
	if err := e.backUp(); err != nil {
		return err
	}
	return e.write()
}

func (e *edit) backUp() error {
	for _, change := range e.changes {
		if change.Before == nil || change.WrittenByAmbit {
			continue
		}
		backup, err := files.Backup(change.File+configedit.BackupMark, change.Before)
		if err != nil {
			e.removeBackups()
			return fmt.Errorf("%s was not changed, since its backup could not be written: %w",
				change.File, errors.Unwrap(err))
		}
		e.backups[change.File] = backup
	}
	return nil
}

func (e *edit) removeBackups() {
	for _, backup := range e.backups {
		_ = os.Remove(backup) // a backup that stays does no harm
	}
	clear(e.backups)
}

// write writes all the files, or else puts back those that it had written.
func (e *edit) write() error {
	for i, change := range e.changes {
		if err := files.Replace(change.File, change.Before, change.After); err != nil {
			return errors.Join(err, e.restore(e.changes[:i]))
		}
		if change.After == nil && filepath.Base(change.File) == "SKILL.md" {
			_ = os.Remove(filepath.Dir(change.File)) // this fails, as it should, unless the skill's folder is empty
		}
	}
	return nil
}

// restore keeps the backups if any file cannot be put back.
func (e *edit) restore(written []configedit.Change) error {
	var errs []error
	for _, change := range written {
		errs = append(errs, files.Replace(change.File, change.After, change.Before))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	e.removeBackups()
	return nil
}
