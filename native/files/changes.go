package files

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ambit/readers/configedit"
)

// A set of changes is kept in a folder of its own. That has each file as it was before, such as
// "1.before", as it is after, and an index. A file that is absent on one side has no copy for that side.

const indexName = "index.json"

// ChangeSet is the changes of one edit.
type ChangeSet struct {
	// Edit is the id of an edit that is complete only once a proposal has that id. It is empty for any other.
	Edit    string                    `json:"edit,omitempty"`
	Changes []configedit.StoredChange `json:"changes"`
}

func copyNames(dir string, i int) (before, after string) {
	name := filepath.Join(dir, fmt.Sprint(i+1))
	return name + ".before", name + ".after"
}

// SaveChanges writes a set into a folder that only its owner can read, in place of any that is there.
// The index comes last, so a folder without one holds nothing.
func SaveChanges(dir string, set ChangeSet) error {
	if err := RemoveChanges(dir); err != nil {
		return err
	}
	for i, change := range set.Changes {
		before, after := copyNames(dir, i)
		if err := saveCopy(before, change.Before); err != nil {
			return fileError(dir, err)
		}
		if err := saveCopy(after, change.After); err != nil {
			return fileError(dir, err)
		}
	}
	index, _ := json.MarshalIndent(set, "", "  ") // every field can be marshalled
	unfinished := filepath.Join(dir, indexName+".new")
	if err := WriteBackup(unfinished, index); err != nil {
		return fileError(dir, err)
	}
	unlock := lockDir(dir)
	defer unlock()
	return fileError(dir, os.Rename(unfinished, filepath.Join(dir, indexName)))
}

func saveCopy(name string, data []byte) error {
	if data == nil {
		return nil
	}
	return WriteBackup(name, data)
}

// LoadChanges reads a set. It reports false if the folder holds none.
func LoadChanges(dir string) (set ChangeSet, isThere bool, err error) {
	index, err := Read(filepath.Join(dir, indexName))
	if index == nil || err != nil {
		return set, false, err
	}
	if err := json.Unmarshal(index, &set); err != nil {
		return set, false, fmt.Errorf("%s is damaged: %w", filepath.Join(dir, indexName), err)
	}
	for i := range set.Changes {
		before, after := copyNames(dir, i)
		var errOfBefore, errOfAfter error
		set.Changes[i].Before, errOfBefore = Read(before)
		set.Changes[i].After, errOfAfter = Read(after)
		if err := errors.Join(errOfBefore, errOfAfter); err != nil {
			return set, false, err
		}
	}
	return set, true, nil
}

// RemoveChanges removes a set. Its index goes first, so that no part of a set is ever taken for the whole.
func RemoveChanges(dir string) error {
	if err := os.Remove(filepath.Join(dir, indexName)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return fileError(dir, err)
	}
	return fileError(dir, os.RemoveAll(dir))
}

// RemoveTemporaryFiles removes what a Replace that was killed has left beside a file.
func RemoveTemporaryFiles(name string) {
	dir, base := filepath.Split(followLinks(name))
	names, _ := List(dir) // a folder that cannot be listed was not written to
	for _, other := range names {
		number, isBeside := strings.CutPrefix(strings.TrimSuffix(other, ".tmp"), "."+base+".")
		if isBeside && strings.HasSuffix(other, ".tmp") && strings.Trim(number, "0123456789") == "" {
			_ = os.Remove(filepath.Join(dir, other)) // one that stays does no harm to the config
		}
	}
}
