package configedit

import (
	"errors"
	"slices"

	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/edit"
)

// ErrOvertaken is the error for a repair of a value that an earlier repair has changed.
var ErrOvertaken = errors.New("another fix changes the same value")

// Repair works out the repair of a problem, which must have one.
func (e *Editor) Repair(problem setup.Problem) error {
	repair := problem.Repair
	e = e.For(repair.Runtime)
	change, err := e.open(problem.File)
	if err != nil {
		return err
	}
	switch {
	case repair.MoveTo != "":
		return e.move(change, repair.MoveTo)
	case repair.RemovesTrailingCommas:
		return e.removeTrailingCommas(change)
	}
	// The value that goes may be a key, or may stand beside one.
	change.masking.HidesRemoved = change.masking.HidesRemoved || repair.NeedsShell
	e.hideKeysOf(change)
	if err := e.checkUntouched(change, repair.Edits); err != nil {
		return err
	}
	for _, valueEdit := range repair.Edits {
		err := e.edit(problem.File, func(config *edit.File) (*edit.File, error) {
			switch {
			case valueEdit.NewKey != "":
				return config.Rename(valueEdit.Path, valueEdit.NewKey)
			case valueEdit.JSON.Reveal() == "":
				return config.Remove(valueEdit.Path)
			}
			return config.Set(valueEdit.Path, doc.ParseValue(valueEdit.JSON.Reveal()))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// checkUntouched returns ErrOvertaken unless the values that some edits are about are as they were read.
func (e *Editor) checkUntouched(change *Change, edits []setup.ValueEdit) error {
	config, err := e.parse(change.File)
	if err != nil {
		return err
	}
	isTouched := func(valueEdit setup.ValueEdit) bool {
		return config.Root.At(valueEdit.Path...).JSON("", "") != valueEdit.OldJSON.Reveal()
	}
	if slices.ContainsFunc(edits, isTouched) {
		return ErrOvertaken
	}
	return nil
}

func (e *Editor) removeTrailingCommas(change *Change) error {
	for {
		edits := len(change.versions)
		if err := e.edit(change.File, (*edit.File).RemoveTrailingComma); err != nil || len(change.versions) == edits {
			return err
		}
	}
}

// move moves a file. Neither change has a diff, since that would be the whole file.
func (e *Editor) move(source *Change, destination string) error {
	target, err := e.open(destination)
	if err != nil {
		return err
	}
	if target.After != nil && !SameContent(target.After, source.After) {
		return doc.ErrorInFile(destination, errors.New("another file is there already"))
	}
	target.After = source.After
	target.WrittenByAmbit = true
	source.After = nil
	source.WrittenByAmbit = true
	return nil
}
