package configedit

import (
	"bytes"
	"fmt"
	"strings"

	"ambit/core/portable"
	"ambit/core/proposal"
	"ambit/core/tree"
	"ambit/core/words"
	"ambit/readers/edit"
	"ambit/readers/host"
	"ambit/readers/runtimes"
)

// Add works out one step of a proposal. The undo record has no File if there is
// nothing to write. manualAction is what the person must do besides, or instead.
func (e *Editor) Add(way tree.Way) (written proposal.UndoRecord, manualAction string, err error) {
	if way.Run != "" {
		return proposal.UndoRecord{}, "Run: " + way.Run, nil
	}
	if !way.ChangesConfig() {
		return proposal.UndoRecord{}, way.Note, nil
	}
	setting := settingFor(e.runtime, way)
	switch {
	case setting.Text == "":
		return proposal.UndoRecord{}, e.runtime.Name + " has no place for this; choose another runtime or option.", nil
	case way.Hosted:
		return proposal.UndoRecord{}, "Put this in " + setting.File + ": " + setting.Text, nil
	case way.Server != nil:
		return e.addProposedServer(*way.Server)
	}
	written, err = e.addFile(setting)
	return written, "", err
}

func (e *Editor) addProposedServer(server tree.Server) (written proposal.UndoRecord, manualAction string, err error) {
	written, err = e.addServer(server, firstFreeName(server.Name))
	if err != nil {
		return proposal.UndoRecord{}, "", err
	}
	if written.Name == "" {
		return proposal.UndoRecord{}, server.Name + " is in that runtime already; turn it on if it is off.", nil
	}
	if variables := portable.FromCatalog(server).Variables(); len(variables) > 0 && !e.runtime.PassesVariables() {
		manualAction = fmt.Sprintf("%s reads no variables, so put your %s where the entry marks the place.",
			e.runtime.Name, words.List(variables, "and"))
	}
	return written, manualAction, nil
}

// addFile creates a skill's or an agent's file. It never replaces one.
func (e *Editor) addFile(setting runtimes.Setting) (proposal.UndoRecord, error) {
	change, err := e.open(e.scan.Absolute(setting.File))
	if err != nil {
		return proposal.UndoRecord{}, err
	}
	content := []byte(strings.TrimSuffix(setting.Text, "\n") + "\n")
	switch {
	case bytes.Equal(change.After, content):
		return proposal.UndoRecord{}, nil
	case change.After != nil:
		return proposal.UndoRecord{}, fmt.Errorf("%s already exists, and was not changed",
			change.File)
	}
	change.setContent(content)
	return proposal.UndoRecord{File: change.File, Digest: proposal.Digest(content)}, nil
}

// Preview fills in what each step of a draft would write.
func Preview(m host.Machine, draft *proposal.Draft) {
	e := New(m, draft.Runtime)
	// Several steps may change one file, and each shows only its own part of the diff.
	editsShown := map[string]int{}
	for i := range draft.Steps {
		step := &draft.Steps[i]
		if len(step.Edits) > 0 {
			e.previewRules(step)
			continue
		}
		written, manualAction, err := e.Add(step.Way)
		if err != nil {
			step.ManualAction = err.Error() + ". " + e.ManualCommand(step.Way.Server)
			continue
		}
		step.File = written.File
		step.ManualAction = manualAction
		for _, change := range e.changes {
			if change.File == written.File {
				step.Diff = change.masking.Diff(change.versions[editsShown[change.File]:]...)
				editsShown[change.File] = len(change.versions) - 1
			}
		}
	}
}

// Undo works out how to take back one thing that a proposal added. It refuses
// where the person has since made something else of it.
func (e *Editor) Undo(written proposal.UndoRecord) error {
	change, err := e.open(written.File)
	if err != nil || change.After == nil {
		return err
	}
	if len(written.Edits) > 0 {
		return e.undoRules(change, written)
	}
	if written.Name != "" {
		return e.undoServer(change, written)
	}
	if proposal.Digest(change.After) != written.Digest {
		return fmt.Errorf("%s was edited after it was written, and was not changed; remove it by hand", change.File)
	}
	change.setContent(nil)
	change.WrittenByAmbit = true
	return nil
}

func (e *Editor) undoServer(change *Change, written proposal.UndoRecord) error {
	config, err := e.parse(change.File)
	if err != nil {
		return err
	}
	found := serverPath(config.Root, written.Key, written.Name)
	if found == nil {
		e.Leave(fmt.Sprintf("%s no longer has an entry %q. If you renamed it, remove it by hand.",
			change.File, written.Name))
		return nil
	}
	if entry := config.Root.At(found...); identityOf(entry) != written.Digest {
		return fmt.Errorf("%s:%d: %q now runs something else, and was not changed",
			change.File, entry.Line(), written.Name)
	}
	return e.removeServer(change.File, written.Key, written.Name, e.originalOf(written))
}

// originalOf returns a file as it was before a proposal wrote to it.
func (e *Editor) originalOf(written proposal.UndoRecord) *edit.File {
	original := absentFile(written.File)
	if written.Backup == "" {
		return original
	}
	data, err := e.scan.ReadFile(written.Backup)
	if err != nil {
		data, err = e.scan.ReadFile(movedBackup(e.scan.Machine, written.File, written.Backup))
	}
	if err != nil {
		// The backup has gone, but that there was one shows that the file is the person's.
		original.Data = []byte{}
		return original
	}
	if backup, err := edit.Open(data, syntaxOf(written.File)); err == nil {
		return backup
	}
	return original
}
