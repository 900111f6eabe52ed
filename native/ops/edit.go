package ops

import (
	"crypto/rand"
	"errors"
	"fmt"
	"path"
	"slices"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/files"
	"ambit/native/store"
	"ambit/readers/configedit"
)

// edit is the changes of one operation to runtimes' files. Every such change is written through it.
type edit struct {
	changes []configedit.Change
	// backups holds, by changed file, what is done to its backups, once the new one is written.
	backups map[string]configedit.BackupPlan
	// manualSteps is what the person must still do.
	manualSteps []string
	dryRun      bool
	// id is set for an edit that is complete once a proposal records that id.
	id string
	// keepsJournal is set if files are left half changed, for the next command to put back.
	keepsJournal bool
	// unlocks releases the locks that are held until the edit ends.
	unlocks []func()
}

func newEdit(dryRun bool, editors ...*configedit.Editor) *edit {
	e := &edit{backups: map[string]configedit.BackupPlan{}, manualSteps: []string{}, dryRun: dryRun}
	for _, editor := range editors {
		e.changes = append(e.changes, editor.Changes()...)
		e.manualSteps = append(e.manualSteps, editor.ManualSteps...)
	}
	return e
}

// editPlanner works out an edit from the files as they are. It returns its editor even with an error.
type editPlanner func() (*configedit.Editor, error)

// editKind is how an edit is made.
type editKind struct {
	isDryRun bool
	// isRecorded is set for the edit of a proposal, which is complete only once the database says so.
	isRecorded bool
}

// runEdit plans an edit that belongs to no proposal, and writes it unless this is a dry run.
func runEdit(c *Call, dryRun bool, plan editPlanner) (*edit, error) {
	e, err := beginEdit(c, editKind{isDryRun: dryRun}, plan)
	defer e.end()
	if err != nil || dryRun {
		return e, err
	}
	return e, e.commit(c, nil)
}

// beginEdit plans an edit and locks its files. If another program was writing a file that the
// plan rests on, it waits and plans again. The edit is never nil, and the caller must end it.
func beginEdit(c *Call, kind editKind, plan editPlanner) (*edit, error) {
	const maxPlans = 5
	dryRun := kind.isDryRun
	for plans := 1; ; plans++ {
		editor, planErr := plan()
		if dryRun {
			return newEdit(dryRun, editor), planErr
		}
		e := newEdit(dryRun, editor)
		if planErr != nil {
			// A file that does not parse may be half written, so it is still read again.
			e = newEdit(dryRun)
		}
		if kind.isRecorded {
			e.id = rand.Text()
		}
		if err := e.lock(c, editor); err != nil {
			return e, err
		}
		changed, err := findChangedFile(editor)
		switch {
		case err != nil:
			return e, err
		case changed == "":
			return e, planErr
		case plans == maxPlans:
			return e, fmt.Errorf("%s keeps changing, and was not changed by Ambit; try again", changed)
		}
		e.end()
	}
}

// lock keeps out other Ambit processes, and each runtime that has a lock of its own.
// It writes the journal before it takes those, since they too must be cleared after a crash.
func (e *edit) lock(c *Call, editor *configedit.Editor) error {
	if len(e.changes) == 0 {
		return nil
	}
	e.unlocks = append(e.unlocks, files.LockBackups(editor.BackupsDir()))
	if err := e.startJournal(c); err != nil {
		return err
	}
	for _, change := range e.changes {
		if change.WrittenByAmbit {
			continue
		}
		unlock, err := files.Lock(change.File, change.Lock)
		if err != nil {
			return err
		}
		e.unlocks = append(e.unlocks, unlock)
	}
	return nil
}

func (e *edit) startJournal(c *Call) error {
	dir := journalDir(c.Session)
	if dir == "" {
		return nil
	}
	if err := recoverEdit(c.Session); err != nil {
		return err
	}
	e.unlocks = append(e.unlocks, func() {
		if !e.keepsJournal {
			c.warn(files.RemoveChanges(dir))
		}
	})
	if err := files.SaveChanges(dir, files.ChangeSet{Edit: e.id, Changes: storedChanges(e.changes)}); err != nil {
		return fmt.Errorf("%s was not changed, since its backup could not be written: %w", e.changes[0].File, err)
	}
	return nil
}

// end releases the edit's locks. It may be called again.
func (e *edit) end() {
	for _, unlock := range slices.Backward(e.unlocks) {
		unlock()
	}
	e.unlocks = nil
}

// findChangedFile returns a file that is no longer as an editor read it, or "".
func findChangedFile(editor *configedit.Editor) (string, error) {
	for _, read := range editor.FilesRead() {
		current, err := files.ReadSettled(read.File)
		if err != nil {
			return "", err
		}
		if !configedit.SameContent(current, read.Before) {
			return read.File, nil
		}
	}
	return "", nil
}

func (e *edit) answer() api.Edits {
	answer := api.Edits{DryRun: e.dryRun, Edits: []api.Edit{}, ManualSteps: e.manualSteps}
	for _, change := range e.changes {
		answer.Edits = append(answer.Edits, api.Edit{
			File:   change.File,
			Diff:   change.Diff(),
			Backup: e.backupOf(change.File),
		})
	}
	return answer
}

// commit backs up and writes all the files, and then calls record, if that is set.
// If any of that fails, it puts back the files that it had written.
func (e *edit) commit(c *Call, record func(*store.Store) error) error {
	if err := e.backUp(); err != nil {
		return err
	}
	for i, change := range e.changes {
		if err := replaceFile(c.Session, change); err != nil {
			return errors.Join(err, e.restore(e.changes[:i]))
		}
	}
	if record != nil {
		err := c.Source.WithStore(func(db *store.Store) error {
			err := record(db)
			if err == nil && len(e.changes) > 0 {
				c.warn(pruneContents(c, db))
			}
			return err
		})
		if err != nil {
			return errors.Join(err, e.restore(e.changes))
		}
	}
	c.warn(e.pruneBackups())
	return nil
}

// replaceFile makes one change. A file that goes takes the folders with it that mean nothing without it, such
// as a skill's or a project's ".qwen". An empty folder in the home may show that a runtime is installed.
func replaceFile(s *Session, change configedit.Change) error {
	if err := files.Replace(change.File, change.Before, change.After); err != nil || change.After != nil {
		return err
	}
	m := s.Source.Machine
	dir := path.Dir(change.File)
	if path.Base(change.File) == "SKILL.md" {
		files.RemoveEmptyDir(dir)
	}
	root := m.ProjectRoot()
	for ; dir != root && words.IsWithin(dir, root) && !words.IsWithin(m.Home, root); dir = path.Dir(dir) {
		files.RemoveEmptyDir(dir)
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
		e.keepsJournal = true
		return err
	}
	e.removeNewBackups()
	return nil
}
