package files

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// isOpenForWriting asks the kernel for a lease to read a file, which it refuses while any process can write
// that file. Closing the file ends the lease. Network file systems give none, and may say so in the same way.
func isOpenForWriting(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN) && !isOnNetwork(file)
}

func isOnNetwork(file *os.File) bool {
	var system unix.Statfs_t
	if err := unix.Fstatfs(int(file.Fd()), &system); err != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return true
	}
	return false
}
