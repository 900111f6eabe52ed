package store

import (
	"encoding/json"
	"time"

	"github.com/ncruces/go-sqlite3"

	"ambit/core/history"
)

// RecordSnapshot stores a snapshot, unless the project's last snapshot has the same frontier.
// It reports whether it stored the snapshot.
func (s *Store) RecordSnapshot(snapshot history.Snapshot) (bool, error) {
	encoded, err := json.Marshal(snapshot.Frontier)
	if err != nil {
		return false, err
	}
	frontier := string(encoded)

	// Most runs change nothing, so compare before taking the write lock.
	unchanged, err := s.isLastFrontier(snapshot.Project, frontier)
	if err != nil || unchanged {
		return false, s.explain(err)
	}
	recorded := false
	err = s.transaction(func() error {
		// Another process may have stored the same snapshot before this one got the lock.
		unchanged, err := s.isLastFrontier(snapshot.Project, frontier)
		if err != nil || unchanged {
			return err
		}
		recorded = true
		const sql = `INSERT INTO snapshots (taken_at, project, frontier) VALUES (?, ?, ?)`
		return s.exec(sql, snapshot.At.UnixMilli(), snapshot.Project, frontier)
	})
	if err != nil {
		return false, s.explain(err)
	}
	return recorded, nil
}

// isLastFrontier reports whether frontier is the JSON of the project's last snapshot.
func (s *Store) isLastFrontier(project, frontier string) (bool, error) {
	const sql = `SELECT frontier FROM snapshots WHERE project = ? ORDER BY id DESC LIMIT 1`
	same := false
	err := s.query(sql, []any{project}, func(row *sqlite3.Stmt) error {
		same = string(row.ColumnRawText(0)) == frontier
		return nil
	})
	return same, err
}

// HasSnapshots reports whether any snapshot was taken in project.
func (s *Store) HasSnapshots(project string) (bool, error) {
	found := false
	err := s.query(`SELECT 1 FROM snapshots WHERE project = ? LIMIT 1`, []any{project}, func(*sqlite3.Stmt) error {
		found = true
		return nil
	})
	return found, s.explain(err)
}

// Snapshots returns the snapshots that were taken in project or outside any project, oldest first.
func (s *Store) Snapshots(project string) ([]history.Snapshot, error) {
	const sql = `SELECT taken_at, project, frontier FROM snapshots WHERE project IN ('', ?) ORDER BY id`
	snapshots, err := queryAll(s, sql, []any{project}, scanSnapshot)
	return snapshots, s.explain(err)
}

func scanSnapshot(row *sqlite3.Stmt) (history.Snapshot, error) {
	snapshot := history.Snapshot{At: time.UnixMilli(row.ColumnInt64(0)), Project: row.ColumnText(1)}
	err := columnJSON(row, 2, &snapshot.Frontier)
	return snapshot, err
}
