package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// MakeBackupsDir makes the folder of all backups. Backups hold keys, and some people keep
// their home folder in a repository, so it tells git to ignore all that is in it.
func MakeBackupsDir(dir string) error {
	if err := MakePrivateDir(dir); err != nil {
		return err
	}
	ignoreFile := filepath.Join(dir, ".gitignore")
	if info, err := os.Stat(ignoreFile); err == nil && info.Size() > 0 {
		return nil
	}
	return os.WriteFile(ignoreFile, []byte("*\n"), privateFileMode)
}

// MakePrivateDir makes a folder and any above it. Each belongs to the owner of
// the folder that it is in, so that a run under sudo leaves none that is root's.
func MakePrivateDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := MakePrivateDir(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, privateDirMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	copyOwnerOfFolder(folder)
	return folder.Close()
}

func copyOwnerOfFolder(file *os.File) {
	if parent, err := os.Stat(filepath.Dir(file.Name())); err == nil {
		copyOwner(file, parent)
	}
}

// LockBackups lets one Ambit process at a time change configs and their backups.
func LockBackups(dir string) (unlock func()) {
	// If the folder cannot be made, writing the backup says why.
	if dir == "" || MakeBackupsDir(dir) != nil {
		return func() {}
	}
	return lockBackupsDir(dir)
}

// WriteBackup writes a new file that only its owner can read. Its error names no file.
func WriteBackup(name string, data []byte) error {
	if err := MakePrivateDir(filepath.Dir(name)); err != nil {
		return rootCause(err)
	}
	file, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, privateFileMode)
	if err != nil {
		return rootCause(err)
	}
	copyOwnerOfFolder(file)
	if err := writeAndClose(file, data); err != nil {
		_ = os.Remove(name)
		return rootCause(err)
	}
	return nil
}

// List returns the names in a folder, which has none if it does not exist.
func List(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fileError(dir, err)
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, nil
}
