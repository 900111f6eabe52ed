package store

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"ambit/core/history"
)

func TestConcurrentWritersRecordOneSnapshot(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% name", "graph.db")
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			db, err := Open(path)
			if err != nil {
				t.Error(err)
				return
			}
			defer db.Close()
			snapshot := history.Snapshot{At: time.Now(), Frontier: history.Frontier{CuratedDigest: "1"}}
			if _, err := db.RecordSnapshot(snapshot); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()

	snapshots, err := mustOpen(t, path).Snapshots("")
	if len(snapshots) != 1 {
		t.Errorf("%d snapshots, %v", len(snapshots), err)
	}
	for _, file := range []string{path, path + "-wal"} {
		info, err := os.Stat(file)
		if err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s is not private: %v, %v", file, info, err)
		}
	}
}

func TestForeignOrNewerDatabaseIsLeftUnchanged(t *testing.T) {
	cases := []struct{ sql, wantError string }{
		{sql: "CREATE TABLE theirs (x)", wantError: "another program's"},
		{sql: "PRAGMA application_id = 0x616d6274; PRAGMA user_version = 999", wantError: "a newer Ambit"},
	}
	for _, test := range cases {
		path := createDatabase(t, test.sql)
		before := mustRead(t, path)
		_, err := Open(path)
		if err == nil || !strings.Contains(err.Error(), test.wantError) {
			t.Errorf("after %q: got the error %v, want %q", test.sql, err, test.wantError)
		}
		if !bytes.Equal(before, mustRead(t, path)) {
			t.Errorf("after %q: Open changed the file", test.sql)
		}
	}
}

// createDatabase runs sql in a new SQLite file, and returns the file's path.
func createDatabase(t *testing.T, sql string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "graph.db")
	conn, err := sqlite3.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := conn.Exec(sql); err != nil {
		t.Fatal(err)
	}
	if err := conn.Close(); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustOpen(t *testing.T, path string) *Store {
	t.Helper()
	db, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return db
}

func mustRead(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
