package store

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Key is the secret for hashing text that the database must recognise but not contain, such as a
// server's command line. The key is in a file of its own, so that someone with a copy of the
// database cannot test guesses at that text.
type Key []byte

const keySize = 32

// KeyFile returns the path of the key that belongs to the database at path.
func KeyFile(path string) string { return path + ".key" }

// ReadKey returns the key of the database at path.
func ReadKey(path string) (Key, error) {
	file := KeyFile(path)
	info, err := os.Stat(file)
	isLinkLoop := errors.Is(err, syscall.ELOOP)
	if err != nil && !isLinkLoop {
		return nil, err
	}
	if isLinkLoop || !info.Mode().IsRegular() || info.Size() != keySize {
		return nil, fmt.Errorf(
			`%s is not Ambit's key; move it aside, then run "ambit verify" and "ambit trust" again`, file)
	}
	return os.ReadFile(file)
}

// EnsureKey returns the database's key, and creates the key if there is none.
func (s *Store) EnsureKey() (Key, error) {
	var key Key
	// The database's lock keeps two processes from each creating a key.
	err := s.transaction(func() error {
		var err error
		key, err = ReadKey(s.path)
		if errors.Is(err, fs.ErrNotExist) {
			key, err = createKey(KeyFile(s.path))
		}
		return err
	})
	return key, s.explain(err)
}

// createKey writes a random key to file. It renames a temporary file, so that no reader sees half a key.
func createKey(file string) (Key, error) {
	key := make(Key, keySize)
	_, _ = rand.Read(key) // never returns an error
	temporary, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+"-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(temporary.Name())
	_, writeErr := temporary.Write(key)
	syncErr := temporary.Sync()
	closeErr := temporary.Close()
	if err := errors.Join(writeErr, syncErr, closeErr); err != nil {
		return nil, err
	}
	return key, os.Rename(temporary.Name(), file)
}

// Seal returns the HMAC-SHA256 of text under the key, in hex.
func (k Key) Seal(text string) string {
	hash := hmac.New(sha256.New, k)
	hash.Write([]byte(text))
	return hex.EncodeToString(hash.Sum(nil))
}
