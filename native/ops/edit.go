package ops

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"

	"ambit/core/api"
	"ambit/native/files"
	"ambit/readers/configedit"
	"ambit/readers/host"
)

// edit is the changes of one operation to runtimes' files. Every such change is written through it.
type edit struct {
	changes []configedit.Change
	// backups holds, by changed file, what is done to its backups, once the new one is written.
	backups map[string]configedit.BackupPlan
	// manualSteps is what the person must still do.
	manualSteps []string
	dryRun      bool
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

// runEdit plans an edit and writes it, unless this is a dry run.
func runEdit(c *Call, dryRun bool, plan editPlanner) (*edit, error) {
	e, err := beginEdit(dryRun, plan)
	defer e.end()
	if err != nil || dryRun {
		return e, err
	}
	if err := e.backUp(); err != nil {
		return e, err
	}
	return e, e.write(c)
}

// beginEdit plans an edit and locks its files. If another program was writing a file that the
// plan rests on, it waits and plans again. The edit is never nil, and the caller must end it.
func beginEdit(dryRun bool, plan editPlanner) (*edit, error) {
	const maxPlans = 5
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
		if err := e.lock(editor); err != nil {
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

// lock keeps out other Ambit processes, and the runtime if it has a lock of its own.
func (e *edit) lock(editor *configedit.Editor) error {
	if len(e.changes) == 0 {
		return nil
	}
	e.unlocks = append(e.unlocks, files.LockBackups(editor.BackupsDir()))
	for _, change := range e.changes {
		if change.WrittenByAmbit {
			continue
		}
		unlock, err := files.Lock(change.File, editor.Lock())
		if err != nil {
			return err
		}
		e.unlocks = append(e.unlocks, unlock)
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
		if (current == nil) != (read.Before == nil) || !bytes.Equal(current, read.Before) {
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

// write writes all the files, or else puts back those that it had written.
func (e *edit) write(c *Call) error {
	for i, change := range e.changes {
		if err := files.Replace(change.File, change.Before, change.After); err != nil {
			return errors.Join(err, e.restore(e.changes[:i]))
		}
		if change.After == nil && ownsItsFolder(new(c.machine()), change.File) {
			files.RemoveEmptyDir(path.Dir(change.File))
		}
	}
	c.warn(e.pruneBackups())
	return nil
}

// ownsItsFolder reports whether a file's folder means nothing without it, as a skill's folder
// or a project's ".qwen" does. An empty folder in the home may show that a runtime is installed.
func ownsItsFolder(m *host.Machine, file string) bool {
	parent := path.Dir(path.Dir(file))
	return path.Base(file) == "SKILL.md" || parent == m.ProjectRoot() && parent != m.Home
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
	e.removeNewBackups()
	return nil
}
