package files

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// copyOwner does nothing on Windows, where a new file inherits its folder's permissions.
func copyOwner(*os.File, fs.FileInfo) {}

// lockDir does nothing on Windows, which has no lock on a folder.
func lockDir(string) (unlock func()) { return func() {} }

// lockBackupsDir locks a file in the folder, since Windows has no lock on a folder itself.
func lockBackupsDir(dir string) (unlock func()) {
	file, err := os.OpenFile(filepath.Join(dir, ".lock"), os.O_CREATE|os.O_RDWR, privateFileMode)
	if err != nil {
		return func() {}
	}
	_ = windows.LockFileEx(windows.Handle(file.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, new(windows.Overlapped))
	return func() { _ = file.Close() }
}

// TryLockFile does nothing on Windows, which has no flock.
func TryLockFile(string) (unlock func(), err error) { return func() {}, nil }
