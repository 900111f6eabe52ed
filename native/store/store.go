// Package store keeps what cannot be recomputed, in one SQLite file: checks, trust, grants,
// proposals, snapshots, the audit trail and the ledger. It never deletes or replaces that file,
// whatever state the file is in.
package store

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// defaultLockTimeout is how long to wait for another process to release the database.
const defaultLockTimeout = 5 * time.Second

// Store is an open database.
type Store struct {
	conn *sqlite3.Conn
	path string
	// statements caches each prepared statement under its SQL text.
	statements  map[string]*sqlite3.Stmt
	lockTimeout time.Duration
	// writeFailure is why the database is open only for reading. It is nil if it can be written.
	writeFailure error
}

// Exists reports whether there may be a file at path. A caller that only reads asks this first,
// because Open creates a missing database. A path that cannot be examined counts as existing, so
// that Open reports the reason.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil || errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.ELOOP)
}

// Open opens the database at path, creating and upgrading it as needed. On a full disk or
// in a read-only folder it opens it for reading, and each write then fails with that cause.
func Open(path string) (*Store, error) { return OpenWithTimeout(path, defaultLockTimeout) }

// OpenWithTimeout is Open for a caller that can wait only so long for another process's lock.
func OpenWithTimeout(path string, lockTimeout time.Duration) (*Store, error) {
	if path == "" {
		return nil, errors.New("there is no home folder for the database; set AMBIT_DB")
	}
	s := &Store{path: path, statements: map[string]*sqlite3.Stmt{}, lockTimeout: lockTimeout}
	err := s.open()
	if err == nil {
		return s, nil
	}
	s.Close()
	if isWriteFailure(err) && s.openReadOnly() == nil {
		s.writeFailure = err
		return s, nil
	}
	s.Close()
	return nil, s.explain(err)
}

func (s *Store) open() error {
	if err := createPrivateFile(s.path); err != nil {
		return err
	}
	if err := checkJournalFiles(s.path); err != nil {
		return err
	}
	absolute, err := filepath.Abs(s.path)
	if err != nil {
		return err
	}
	uri := URI(absolute)
	// The option modeof gives the write-ahead log the same permissions as the database.
	s.conn, err = sqlite3.Open(uri + "?modeof=" + strings.TrimPrefix(uri, "file:"))
	if err != nil {
		return err
	}
	if err := s.conn.BusyTimeout(s.lockTimeout); err != nil {
		return err
	}
	if err := s.conn.Exec("PRAGMA synchronous = NORMAL"); err != nil {
		return err
	}
	return s.migrate()
}

// URI returns path as an SQLite "file:" URI, to which the caller can append "?" and options.
func URI(path string) string {
	return "file:" + strings.ReplaceAll(url.QueryEscape(path), "+", "%20")
}

// createPrivateFile creates an empty file that only its owner can read, unless one is at path.
func createPrivateFile(path string) error {
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return errors.New("it is not a regular file")
		}
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// checkJournalFiles refuses a journal of the database at path that is not a regular file.
// SQLite would wait for ever on a pipe in that place.
func checkJournalFiles(path string) error {
	for _, suffix := range []string{"-journal", "-wal", "-shm"} {
		info, err := os.Stat(path + suffix)
		isSpecial := err == nil && !info.Mode().IsRegular()
		if isSpecial || errors.Is(err, syscall.ELOOP) {
			return fmt.Errorf("its journal %s is not a regular file; move that aside", filepath.Base(path)+suffix)
		}
	}
	return nil
}

// Close releases the database. It returns no error, because every write is already committed.
func (s *Store) Close() {
	for _, statement := range s.statements {
		_ = statement.Close()
	}
	clear(s.statements)
	if s.conn != nil {
		_ = s.conn.Close()
		s.conn = nil
	}
}

var errDamaged = errors.New("the database is damaged and was not changed; move it aside to start a new one")

// explain rewrites err so that it names the database file and says what to do. It passes nil through.
func (s *Store) explain(err error) error {
	if s.writeFailure != nil && errors.Is(err, sqlite3.READONLY) {
		err = s.writeFailure
	}
	var pathErr *os.PathError
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sqlite3.NOTADB), errors.Is(err, sqlite3.CORRUPT):
		err = errDamaged
	case errors.Is(err, sqlite3.BUSY):
		err = errors.New("another process has locked the database; try again")
	case errors.Is(err, sqlite3.FULL):
		err = errors.New("the disk is full")
	case errors.Is(err, sqlite3.IOERR):
		err = errors.New("the disk failed a read or a write; check that it has room, or set AMBIT_DB")
	case errors.Is(err, sqlite3.READONLY), errors.Is(err, sqlite3.CANTOPEN):
		err = errors.New("the database cannot be written; check its permissions, or set AMBIT_DB")
	case errors.As(err, &pathErr):
		err = fmt.Errorf("%w; set AMBIT_DB to a file that can be written", pathErr.Err)
	}
	return fmt.Errorf("%s: %w", s.path, err)
}
