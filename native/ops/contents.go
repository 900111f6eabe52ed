package ops

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ambit/core/proposal"
	"ambit/native/files"
	"ambit/native/store"
	"ambit/readers/configedit"
)

// A proposal.Change holds masked text and a hash. This file keeps the contents that the hash stands for.

// contentsDir returns the folder of all proposals' contents, or "" where there is no home for one.
func contentsDir(c *Call) string {
	dir := configedit.BackupsDir(new(c.machine()))
	if dir == "" {
		return ""
	}
	return dir + "/proposals"
}

func storedChanges(changes []configedit.Change) []configedit.StoredChange {
	var stored []configedit.StoredChange
	for _, change := range changes {
		stored = append(stored, change.Stored())
	}
	return stored
}

// hashOfContents is keyed, so that nobody can try guesses of a password against it.
func hashOfContents(key store.Key, changes []configedit.StoredChange) string {
	var text strings.Builder
	for _, change := range changes {
		fmt.Fprintf(&text, "%q %t %d %t %d\n", change.File,
			change.Before == nil, len(change.Before), change.After == nil, len(change.After))
		text.Write(change.Before)
		text.Write(change.After)
	}
	return key.Seal(text.String())
}

// saveContents returns the hash of some changes. The caller must hold the
// lock on the backups until a proposal has that hash, or they may be pruned.
func saveContents(c *Call, changes []configedit.StoredChange) (string, error) {
	if contentsDir(c) == "" {
		return "", errors.New("there is no home folder for the backups; set HOME or XDG_STATE_HOME")
	}
	key, err := EnsureKey(c.Source)
	if err != nil {
		return "", err
	}
	hash := hashOfContents(key, changes)
	// An earlier proposal may have the same contents, and must not lose them for a moment.
	if _, err := loadContents(c, hash); err == nil {
		return hash, nil
	}
	return hash, files.SaveChanges(path.Join(contentsDir(c), hash), files.ChangeSet{Changes: changes})
}

// loadContents returns the changes with a hash, if they are still as they were saved.
func loadContents(c *Call, hash string) ([]configedit.StoredChange, error) {
	key, err := EnsureKey(c.Source)
	if err != nil {
		return nil, err
	}
	dir := path.Join(contentsDir(c), path.Base(hash))
	set, isThere, err := files.LoadChanges(dir)
	switch {
	case err != nil:
		return nil, err
	case !isThere:
		return nil, fmt.Errorf("the proposal's files are gone from %s, and nothing was changed", dir)
	case hashOfContents(key, set.Changes) != hash:
		const message = "the proposal's files in %s are not those that it was drafted with, and nothing was changed"
		return nil, fmt.Errorf(message, dir)
	}
	return set.Changes, nil
}

// pruneContents removes the contents of the proposals that were rejected or undone, and those that an
// applied one was drafted with. It leaves all others, which may be another database's.
func pruneContents(c *Call, db *store.Store) error {
	proposals, err := db.Proposals()
	if err != nil || contentsDir(c) == "" {
		return err
	}
	var known, needed []string
	for _, p := range proposals {
		if p.Change == nil {
			continue
		}
		known = append(known, p.Change.Contents, p.Contents)
		switch {
		case p.IsOpen():
			needed = append(needed, p.Change.Contents)
		case p.State == proposal.Applied:
			needed = append(needed, p.Contents)
		}
	}
	names, err := files.List(contentsDir(c))
	for _, name := range names {
		if slices.Contains(known, name) && !slices.Contains(needed, name) {
			err = errors.Join(err, files.RemoveChanges(path.Join(contentsDir(c), name)))
		}
	}
	return err
}

// reapplying returns the planner that makes stored changes in the files as they are now.
func reapplying(c *Call, changes []configedit.StoredChange) editPlanner {
	return func() (*configedit.Editor, error) {
		editor := configedit.New(c.machine(), "")
		for _, change := range changes {
			if err := editor.Reapply(change); err != nil {
				return editor, err
			}
		}
		return editor, nil
	}
}
