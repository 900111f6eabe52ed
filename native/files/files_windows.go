package files

import (
	"io/fs"
	"os"
)

// copyOwner does nothing on Windows, where a new file inherits its folder's permissions.
func copyOwner(*os.File, fs.FileInfo) {}

// lockDir does nothing on Windows, which has no lock on a folder.
func lockDir(string) (unlock func()) { return func() {} }

// tryLockFile does nothing on Windows, which has no flock.
func tryLockFile(string) (unlock func(), err error) { return func() {}, nil }
