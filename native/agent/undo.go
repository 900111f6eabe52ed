package agent

import (
	"bytes"
	"errors"
	"fmt"

	"ambit/native/chatlog"
	"ambit/native/files"
)

// writeWithCheckpoint saves the checkpoint first, so that no crash leaves an edit that cannot be undone.
func (a *Agent) writeWithCheckpoint(file string, before, after []byte) error {
	checkpoint := chatlog.NewCheckpoint(file, before, after)
	saved := checkpoint
	if a.holdsSecret(checkpoint.Removed) || a.holdsSecret(checkpoint.Inserted) {
		saved = chatlog.Checkpoint{ID: checkpoint.ID, File: file, IsWithheld: true}
	}
	a.save(chatlog.Record{Checkpoint: &saved})
	if err := writeFile(file, before, after); err != nil {
		a.save(chatlog.Record{Undone: checkpoint.ID})
		return err
	}
	a.checkpoints = append(a.checkpoints, checkpoint)
	return nil
}

// holdsSecret takes part of a UTF-16 file, whose text it cannot tell, to hold one.
func (a *Agent) holdsSecret(lines []byte) bool {
	return bytes.IndexByte(lines, 0) >= 0 || a.Plane.Mask(string(lines)) != string(lines)
}

// Undone is an edit that was taken back.
type Undone struct {
	File string
	// Diff is the masked change that the undo made.
	Diff string
	// IsRemoved is set if the edit had made the file, which is gone again.
	IsRemoved bool
}

// Undo takes back the latest edit. If that would lose a later change, it leaves the file alone and gives the edit up.
func (a *Agent) Undo() (Undone, error) {
	if len(a.checkpoints) == 0 {
		return Undone{}, errors.New("there is no edit to undo; what a command changes has no checkpoint")
	}
	last := len(a.checkpoints) - 1
	checkpoint := a.checkpoints[last]
	name := a.displayPath(checkpoint.File)
	current, restored, err := a.restore(checkpoint)
	isFinal := errors.Is(err, chatlog.ErrChanged) || errors.Is(err, chatlog.ErrWithheld)
	if err != nil && !isFinal {
		return Undone{}, err
	}
	a.checkpoints = a.checkpoints[:last]
	a.save(chatlog.Record{Undone: checkpoint.ID})
	if err != nil {
		return Undone{}, fmt.Errorf("%s stays as it is, because %w; /undo goes on with the edit before", name, err)
	}
	a.tellModel("The person undid your edit of " + name + ".")
	diff := diffHunks(a.maskedText(current), a.maskedText(restored))
	return Undone{File: name, Diff: diff, IsRemoved: restored == nil}, nil
}

func (a *Agent) restore(checkpoint chatlog.Checkpoint) (current, restored []byte, err error) {
	bounds := a.Plane.Bounds
	file := checkpoint.File
	// A step may have put a link in the file's place.
	if bounds.RealPath(file) != file || bounds.CheckAccess(file, bounds.Project, true) != nil {
		return nil, nil, chatlog.ErrChanged
	}
	current, err = files.Read(file)
	if err != nil {
		return nil, nil, err
	}
	restored, err = checkpoint.Undo(current)
	if err != nil || current == nil {
		return nil, nil, err
	}
	return current, restored, files.Replace(file, current, restored)
}
