//go:build unix

package files

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives file the owner and group of source. Under sudo, a new file would otherwise be root's.
func copyOwner(file *os.File, source fs.FileInfo) {
	if stat, ok := source.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}

// lockDir keeps another Ambit process from replacing a file in dir between this
// one's last comparison of that file and its rename. Where a folder cannot be
// locked, the caller goes on without the lock.
func lockDir(dir string) (unlock func()) {
	folder, err := os.Open(dir)
	if err != nil {
		return func() {}
	}
	_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX)
	return func() {
		_ = folder.Sync() // so that the rename survives a power cut
		_ = folder.Close()
	}
}

func lockBackupsDir(dir string) (unlock func()) { return lockDir(dir) }

// TryLockFile takes the flock on a file, or fails if another process has it. Without the file there is no lock.
func TryLockFile(name string) (unlock func(), err error) {
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return func() {}, nil
	}
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = file.Close() }
	if errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		unlock()
		return nil, errLocked
	}
	return unlock, nil
}
