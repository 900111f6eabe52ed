package configedit

import (
	"fmt"
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/proposal"
	"ambit/readers/doc"
	"ambit/readers/edit"
)

// undoRules puts a file back as its backup has it, if nothing else has changed it. Otherwise it undoes each edit.
func (e *Editor) undoRules(change *Change, written proposal.UndoRecord) error {
	e.noteUndone(change.File, "rules", written.Digest)
	var backup []byte
	var backupErr error
	if written.Backup != "" {
		backup, backupErr = e.scan.ReadFile(written.Backup)
	}
	isOnlyChange := proposal.Digest(change.After) == written.Digest && backupErr == nil
	if isOnlyChange && backup != nil {
		change.setContent(backup)
		return nil
	}
	for _, ruleEdit := range slices.Backward(written.Edits) {
		var err error
		if ruleEdit.Key == nil {
			e.undoTextEdit(change, ruleEdit, backup)
		} else {
			err = e.undoValueEdit(ruleEdit, e.originalOf(written))
		}
		if err != nil {
			return err
		}
	}
	if len(change.After) == 0 && written.Backup == "" {
		change.After = nil
	}
	return nil
}

func (e *Editor) undoTextEdit(change *Change, ruleEdit permission.Edit, backup []byte) {
	if ruleEdit.Removes == "" {
		change.setContent(edit.RemoveParagraph(change.After, ruleEdit.Value))
		return
	}
	for line := range strings.Lines(string(doc.Decode(backup))) {
		if !isRemoved(ruleEdit, line) {
			continue
		}
		if paragraph := strings.TrimSpace(line) + "\n"; !edit.HasParagraph(change.After, paragraph) {
			change.setContent(edit.AppendParagraph(change.After, paragraph))
		}
		return
	}
	e.leaveLostRule(ruleEdit)
}

func (e *Editor) undoValueEdit(ruleEdit permission.Edit, original *edit.File) error {
	was := original.Root.At(ruleEdit.Key...)
	switch {
	case ruleEdit.Removes != "":
		index := slices.IndexFunc(was.Items(), func(item *doc.Node) bool { return isRemoved(ruleEdit, item.Text()) })
		if index < 0 {
			e.leaveLostRule(ruleEdit)
			return nil
		}
		restored := permission.Edit{Key: ruleEdit.Key, IsList: true, Value: was.Items()[index].JSON("", "")}
		return e.edit(ruleEdit.File, func(config *edit.File) (*edit.File, error) { return addRule(config, restored) })
	case was != nil && !ruleEdit.IsList:
		return e.edit(ruleEdit.File, func(config *edit.File) (*edit.File, error) {
			if pathOfAdded(config.Root, ruleEdit) == nil {
				return config, nil
			}
			return config.Set(ruleEdit.Key, was)
		})
	}
	_, err := e.remove(ruleEdit.File, original, func(root *doc.Node) []string { return pathOfAdded(root, ruleEdit) })
	return err
}

func (e *Editor) leaveLostRule(removal permission.Edit) {
	step := fmt.Sprintf("The rules that were folded in %s could not be put back, because their backup is gone.",
		removal.File)
	if !slices.Contains(e.ManualSteps, step) {
		e.leave(step)
	}
}
