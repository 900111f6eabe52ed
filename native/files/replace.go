package files

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace atomically changes a file's contents from before to after. It refuses
// a file that no longer holds before. On either side, nil stands for no file.
// The file keeps its mode and owner, and a link to it stays a link.
func Replace(name string, before, after []byte) error {
	target := followLinks(name)
	if after == nil {
		if err := checkUnchanged(name, target, before); err != nil {
			return err
		}
		return fileError(name, os.Remove(target))
	}

	// Any error here means a new file, or comes up again when the file is written.
	existing, _ := os.Stat(target)
	const ownerMayWrite = 0o200
	if existing != nil && existing.Mode().Perm()&ownerMayWrite == 0 {
		return fmt.Errorf("%s is read-only, and was not changed", name)
	}
	temporary, err := writeTemporaryFile(target, existing, after)
	if err != nil {
		return fileError(name, err)
	}
	defer os.Remove(temporary)

	unlock := lockDir(filepath.Dir(target))
	defer unlock()
	if err := checkUnchanged(name, target, before); err != nil {
		return err
	}
	return fileError(name, os.Rename(temporary, target))
}

// followLinks returns the path that name leads to. Unlike filepath.EvalSymlinks,
// it also follows a link to a file that does not exist yet.
func followLinks(name string) string {
	const maxLinks = 40
	for range maxLinks {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
			name = filepath.Join(dir, filepath.Base(name))
		}
		destination, err := os.Readlink(name)
		if err != nil {
			break
		}
		if !filepath.IsAbs(destination) {
			destination = filepath.Join(filepath.Dir(name), destination)
		}
		name = destination
	}
	return name
}

// checkUnchanged returns an error unless the file at target holds expected. name is what the person calls the file.
func checkUnchanged(name, target string, expected []byte) error {
	current, err := Read(target)
	if err != nil {
		return err
	}
	createdOrRemoved := (current == nil) != (expected == nil)
	if createdOrRemoved || !bytes.Equal(current, expected) {
		return fmt.Errorf("%s changed while Ambit worked on it, and was not changed; try again", name)
	}
	return nil
}

// writeTemporaryFile writes data to a new file beside target, and returns its
// path. The file gets the mode and owner of existing, unless that is nil.
func writeTemporaryFile(target string, existing fs.FileInfo, data []byte) (string, error) {
	dir := filepath.Dir(target)
	if err := os.MkdirAll(dir, privateDirMode); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, "."+filepath.Base(target)+".*.tmp")
	if err != nil {
		return "", err
	}
	if existing != nil {
		copyOwner(file, existing)
		_ = file.Chmod(existing.Mode().Perm()) // not every file system has modes
	}
	if err := writeAndClose(file, data); err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}
