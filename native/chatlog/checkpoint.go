package chatlog

import (
	"bytes"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"ambit/core/proposal"
	"ambit/readers/edit"
)

// Checkpoint is what it takes to undo one edit. It holds only the lines that changed,
// since the rest of the file may have secrets that no saved chat should.
type Checkpoint struct {
	ID   string `json:"id"`
	File string `json:"file"`
	// IsNewFile is set if the edit made the file. Undoing it then needs no text.
	IsNewFile bool `json:"new_file,omitempty"`
	// IsWithheld is set in a saved checkpoint that has no text, because its lines may hold a secret.
	IsWithheld bool `json:"withheld,omitempty"`
	// Offset is where Removed stood, and Inserted now does.
	Offset   int    `json:"offset"`
	Removed  []byte `json:"removed,omitempty"`
	Inserted []byte `json:"inserted,omitempty"`
	// Before and After are digests of the whole file.
	Before string `json:"before"`
	After  string `json:"after"`
}

// NewCheckpoint describes the change of a file from before, which is nil for a new file, to after.
func NewCheckpoint(file string, before, after []byte) Checkpoint {
	checkpoint := Checkpoint{
		ID:        rand.Text(),
		File:      file,
		IsNewFile: before == nil,
		Before:    proposal.Digest(before),
		After:     proposal.Digest(after),
	}
	if checkpoint.IsNewFile {
		return checkpoint
	}
	oldLines := slices.Collect(strings.Lines(string(before)))
	newLines := slices.Collect(strings.Lines(string(after)))
	head, tail := edit.CommonEnds(oldLines, newLines)
	checkpoint.Offset = len(strings.Join(oldLines[:head], ""))
	checkpoint.Removed = []byte(strings.Join(oldLines[head:len(oldLines)-tail], ""))
	checkpoint.Inserted = []byte(strings.Join(newLines[head:len(newLines)-tail], ""))
	return checkpoint
}

// ErrChanged is the error for an edit that cannot be undone without losing a later change.
var ErrChanged = errors.New("it has changed since the edit")

// ErrWithheld is the error for a checkpoint that IsWithheld.
var ErrWithheld = errors.New("the lines of the edit may hold a secret, and were not saved with the chat")

// Undo returns a file's content without the edit. For both, nil stands for no file.
// A later change to other lines is kept, if the edit's own lines can still be told from all others.
func (c Checkpoint) Undo(current []byte) ([]byte, error) {
	digest := proposal.Digest(current)
	isAsEdited := current != nil && digest == c.After
	switch {
	case c.IsWithheld:
		return nil, ErrWithheld
	case c.IsNewFile && (isAsEdited || current == nil):
		return nil, nil
	case c.IsNewFile || current == nil:
		return nil, ErrChanged
	case digest == c.Before:
		return current, nil
	case isAsEdited && c.Offset >= 0 && c.Offset+len(c.Inserted) <= len(current):
		return c.restoreAt(current, c.Offset), nil
	}
	start := bytes.Index(current, c.Inserted)
	isUnique := len(c.Inserted) > 0 && start >= 0 && start == bytes.LastIndex(current, c.Inserted)
	if !isUnique || !isWholeLines(current, start, start+len(c.Inserted)) {
		return nil, ErrChanged
	}
	return c.restoreAt(current, start), nil
}

func isWholeLines(data []byte, start, end int) bool {
	return (start == 0 || data[start-1] == '\n') && (end == len(data) || data[end-1] == '\n')
}

// restoreAt never returns nil, which would stand for no file.
func (c Checkpoint) restoreAt(current []byte, offset int) []byte {
	restored := slices.Concat(current[:offset], c.Removed, current[offset+len(c.Inserted):])
	if restored == nil {
		return []byte{}
	}
	return restored
}
