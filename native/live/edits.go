package live

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/native/discover"
	"ambit/native/files"
	"ambit/readers/configedit"
)

// Edit is the changes of one command, which a dry run only shows.
type Edit struct {
	api.Edits
	changes []configedit.Change
}

// NewEdit takes what editors have worked out.
func NewEdit(dryRun bool, editors ...*configedit.Editor) *Edit {
	e := &Edit{Edits: api.Edits{DryRun: dryRun, Edits: []api.Edit{}, Left: []string{}}}
	for _, editor := range editors {
		e.changes, e.Left = append(e.changes, editor.Changes()...), append(e.Left, editor.Left...)
	}
	for _, change := range e.changes {
		e.Edits.Edits = append(e.Edits.Edits, api.Edit{File: change.File, Diff: change.Diff})
	}
	return e
}

// Make backs the files up and then writes them, unless this is a dry run.
func (e *Edit) Make() error {
	if e.DryRun {
		return nil
	}
	if err := e.backUp(); err != nil {
		return err
	}
	return e.write()
}

func (e *Edit) backUp() (err error) {
	for i, change := range e.changes {
		if change.Before != nil && !change.AllAmbits {
			if e.Edits.Edits[i].Backup, err = files.Backup(change.File+configedit.BackupMark, change.Before); err != nil {
				e.dropBackups()
				return fmt.Errorf("%s was left as it is, since its backup could not be written: %w", change.File, errors.Unwrap(err))
			}
		}
	}
	return nil
}

func (e *Edit) dropBackups() {
	for _, edit := range e.Edits.Edits {
		if edit.Backup != "" {
			_ = os.Remove(edit.Backup)
		}
	}
}

// write writes all the files, or puts back those that it had.
func (e *Edit) write() error {
	for i, change := range e.changes {
		err := files.Replace(change.File, change.Before, change.After)
		if err == nil {
			if change.After == nil && filepath.Base(change.File) == "SKILL.md" {
				_ = os.Remove(filepath.Dir(change.File)) // only if it is empty
			}
			continue
		}
		var undoErr error
		for _, done := range e.changes[:i] {
			undoErr = errors.Join(undoErr, files.Replace(done.File, done.After, done.Before))
		}
		if undoErr == nil {
			e.dropBackups()
		}
		return errors.Join(err, undoErr)
	}
	return nil
}

// declaration finds a server's by its runtime, file and name.
func (s *Setup) declaration(runtime setup.RuntimeID, file, name string) (*setup.Entry, *setup.Declaration) {
	for _, entry := range s.Assembled().Entries {
		if i := slices.IndexFunc(entry.Declared, func(d *setup.Declaration) bool {
			return d.Kind == node.Server && d.Runtime == runtime && d.File == file && d.Name == name
		}); i >= 0 {
			return entry, entry.Declared[i]
		}
	}
	return nil, nil
}

// Switch turns a declared server on or off. It changes nothing else, and makes no entry.
func (s *Setup) Switch(runtime setup.RuntimeID, file, name string, on bool) error {
	_, d := s.declaration(runtime, file, name)
	switch {
	case d == nil || !d.Switch:
		return fmt.Errorf("no server %q that Ambit can switch is declared there", name)
	case d.Enabled() == on:
		return nil
	}
	editor := configedit.New(s.machine, runtime)
	if err := editor.Switch(d, on); err != nil {
		return err
	}
	if len(editor.Changes()) == 0 {
		return fmt.Errorf("%s is not off by a switch that Ambit can move: %s", name, d.Off)
	}
	if err := NewEdit(false, editor).Make(); err != nil {
		return err
	}
	return s.Note(discover.Person(s.machine), ledger.Switched, name, fmt.Sprintf("%s in %s", map[bool]string{true: "on", false: "off"}[on], runtime))
}
