package ops

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"ambit/core/proposal"
	"ambit/native/files"
	"ambit/native/store"
	"ambit/readers/configedit"
)

// Before an edit writes its first file, it saves all its changes as a journal, which it removes after
// its last. A journal that is there while nobody holds the lock is that of a process that was killed.

// journalDir returns "" where there is no home for backups.
func journalDir(s *Session) string {
	dir := configedit.BackupsDir(&s.Source.Machine)
	if dir == "" {
		return ""
	}
	return dir + "/unfinished"
}

// RecoverEdit undoes an edit that was killed before it was complete, and warns that it did.
func RecoverEdit(s *Session) {
	if _, err := os.Stat(journalDir(s)); err != nil {
		return
	}
	unlock := files.LockBackups(configedit.BackupsDir(&s.Source.Machine))
	defer unlock()
	s.warn(recoverEdit(s))
}

// recoverEdit is for a caller that holds the lock on the backups.
func recoverEdit(s *Session) error {
	dir := journalDir(s)
	if dir == "" {
		return nil
	}
	journal, isThere, err := files.LoadChanges(dir)
	if err == nil && isThere {
		err = recoverFrom(s, journal)
	}
	if err != nil {
		return fmt.Errorf("a change was interrupted, and could not be undone: %w. "+
			"The files as they were before it are in %s; remove that folder once they are as you want them", err, dir)
	}
	return files.RemoveChanges(dir)
}

func recoverFrom(s *Session, journal files.ChangeSet) error {
	for _, change := range journal.Changes {
		unlock, err := lockAfterCrash(s, change)
		if err != nil {
			return err
		}
		defer unlock()
		files.RemoveTemporaryFiles(change.File)
	}
	isComplete, err := isEditComplete(s, journal)
	if err != nil || isComplete {
		return err
	}
	editor := configedit.New(s.Source.Machine, "")
	for _, change := range slices.Backward(journal.Changes) {
		if err := editor.Reapply(change.Inverse()); err != nil {
			return err
		}
	}
	undone := editor.Changes()
	for _, change := range undone {
		if err := replaceFile(s, change); err != nil {
			return err
		}
	}
	if len(undone) > 0 {
		s.warn(errors.New("an earlier change was interrupted, and is now undone in every file; run its command again"))
	}
	return nil
}

// lockAfterCrash does not wait long for a lock that the killed process may have left.
// A runtime holds one for milliseconds.
func lockAfterCrash(s *Session, change configedit.StoredChange) (unlock func(), err error) {
	lock := configedit.New(s.Source.Machine, change.Runtime).Lock()
	lock.FolderExpiry = min(lock.FolderExpiry, time.Second)
	return files.Lock(change.File, lock)
}

// isEditComplete reports whether a proposal records the edit or, for one that none does, whether every file is written.
func isEditComplete(s *Session, journal files.ChangeSet) (isComplete bool, err error) {
	if journal.Edit == "" {
		return !slices.ContainsFunc(journal.Changes, func(change configedit.StoredChange) bool {
			current, err := files.Read(change.File)
			return err != nil || !configedit.SameContent(current, change.After)
		}), nil
	}
	err = s.Source.WithStore(func(db *store.Store) error {
		proposals, err := db.Proposals()
		isComplete = slices.ContainsFunc(proposals, func(p proposal.Proposal) bool { return p.Edit == journal.Edit })
		return err
	})
	return isComplete, err
}
