package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"ambit/readers/runtimes"
)

// Lock takes the lock that a runtime holds while it writes a config. It waits for a short time if the runtime has it.
func Lock(name string, lock runtimes.Lock) (unlock func(), err error) {
	for start := time.Now(); time.Since(start) < maxWait; time.Sleep(pollInterval) {
		unlock, err = tryLock(name, lock)
		if !errors.Is(err, errLocked) {
			return unlock, fileError(name, err)
		}
	}
	return nil, fmt.Errorf("%s is locked by the program that it belongs to, and was not changed; try again", name)
}

var errLocked = errors.New("it is locked")

func tryLock(name string, lock runtimes.Lock) (unlock func(), err error) {
	if lock.FolderExpiry > 0 {
		return tryLockFolder(name+".lock", lock)
	}
	if lockFile := lock.Files[filepath.Base(name)]; lockFile != "" {
		return TryLockFile(filepath.Join(filepath.Dir(name), lockFile))
	}
	return func() {}, nil
}

// tryLockFolder takes a lock that is held by whoever made the folder.
func tryLockFolder(folder string, lock runtimes.Lock) (unlock func(), err error) {
	err = os.Mkdir(folder, privateDirMode)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// The config's own folder is missing, so its runtime cannot be writing it.
		return func() {}, nil
	case errors.Is(err, fs.ErrExist):
		removeIfExpired(folder, lock)
		return nil, errLocked
	case err != nil:
		return nil, err
	}
	unlock = func() { _ = os.RemoveAll(folder) } // one that stays expires
	if lock.FolderHoldsFile {
		if err := os.WriteFile(filepath.Join(folder, "ambit"), nil, privateFileMode); err != nil {
			unlock()
			return nil, err
		}
	}
	return unlock, nil
}

// removeIfExpired removes the lock of a process that has died, as the runtime itself would.
func removeIfExpired(folder string, lock runtimes.Lock) {
	info, err := os.Lstat(folder)
	if err != nil || !info.IsDir() || time.Since(info.ModTime()) < lock.FolderExpiry {
		return
	}
	// If this fails, the lock stays taken, and the caller says so.
	if lock.FolderHoldsFile {
		_ = os.RemoveAll(folder)
	} else {
		_ = os.Remove(folder)
	}
}
