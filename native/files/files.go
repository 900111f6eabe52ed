// Package files reads and replaces a person's config files safely. A crash
// leaves either the old file or the new one, and a backup of the old one.
package files

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"ambit/readers/doc"
)

// Modes for the files and folders that Ambit creates, which only their owner may use.
const (
	privateFileMode = 0o600
	privateDirMode  = 0o700
)

// Read returns the bytes of a file. They are nil if the file does not exist, and never nil for an empty file.
func Read(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, fileError(name, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: it is not a regular file", name)
	case info.Size() > doc.MaxSize:
		return nil, fmt.Errorf("%s: %s", name, doc.TooLargeError().Cause)
	}
	data, err := os.ReadFile(name)
	if data == nil {
		data = []byte{}
	}
	return data, fileError(name, err)
}

// RemoveEmptyDir removes a folder if it is empty. A link to a folder stays.
func RemoveEmptyDir(dir string) {
	info, err := os.Lstat(dir)
	if err == nil && info.IsDir() {
		_ = os.Remove(dir) // this fails, as it should, unless the folder is empty
	}
}

// fileError returns the root cause of err after the name that the person knows
// the file by, without any system call or temporary name. It is nil if err is.
func fileError(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, rootCause(err))
}

func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// writeAndClose returns only when data is on the disk.
func writeAndClose(file *os.File, data []byte) error {
	defer file.Close()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Sync()
}

// AppendJSON is Append for a value, which it writes as one line of JSON.
func AppendJSON(name string, value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return Append(name, append(line, '\n'))
}

// Append adds data to one of Ambit's own files, which it creates if need be. It
// uses a single write, so that the data of other writers cannot come in between.
func Append(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), privateDirMode); err != nil {
		return err
	}
	// Without O_NONBLOCK, opening would hang if a pipe stood in the file's place.
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY|syscall.O_NONBLOCK, privateFileMode)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(data)
	return err
}
