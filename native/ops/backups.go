package ops

import (
	"errors"
	"fmt"
	"os"
	"path"

	"ambit/native/files"
	"ambit/readers/configedit"
)

// backUp saves each file of the edit as it is now.
func (e *edit) backUp() error {
	for _, change := range e.changes {
		if err := e.backUpFile(change); err != nil {
			e.removeNewBackups()
			return fmt.Errorf("%s was not changed, since its backup could not be written: %w", change.File, err)
		}
	}
	return nil
}

func (e *edit) backUpFile(change configedit.Change) error {
	if change.BackupDir == "" && change.Before != nil {
		return errors.New("there is no home folder; set HOME or XDG_STATE_HOME")
	}
	if change.BackupDir == "" {
		return nil
	}
	names, err := files.List(change.BackupDir)
	if err != nil {
		return err
	}
	plan := change.PlanBackups(names)
	if plan.Write != "" {
		if err := files.WriteBackup(path.Join(change.BackupDir, plan.Write), change.Before); err != nil {
			return err
		}
	}
	e.backups[change.File] = plan
	return nil
}

// backupOf returns the path of the backup that holds a file's old contents, or "".
func (e *edit) backupOf(file string) string {
	for _, change := range e.changes {
		name := e.backups[file].Write
		if change.File == file && change.Before != nil && name != "" {
			return path.Join(change.BackupDir, name)
		}
	}
	return ""
}

func (e *edit) removeNewBackups() {
	for _, change := range e.changes {
		if name := e.backups[change.File].Write; name != "" {
			_ = os.Remove(path.Join(change.BackupDir, name)) // a backup that stays does no harm
		}
	}
	clear(e.backups)
}

// pruneBackups removes the backups that no undo needs now that the edit is written.
func (e *edit) pruneBackups() error {
	var errs []error
	for _, change := range e.changes {
		plan := e.backups[change.File]
		for oldName, newName := range plan.Rename {
			errs = append(errs, os.Rename(path.Join(change.BackupDir, oldName), path.Join(change.BackupDir, newName)))
		}
		for _, name := range plan.Remove {
			errs = append(errs, os.Remove(path.Join(change.BackupDir, name)))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("an old backup was not removed: %w", err)
	}
	return nil
}
