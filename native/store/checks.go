package store

import (
	"time"

	"github.com/ncruces/go-sqlite3"

	"ambit/core/health"
	"ambit/core/ledger"
	"ambit/core/node"
)

// Evidence returns the check record of every subject, and the seals that are trusted in project.
func (s *Store) Evidence(project string) (health.Evidence, error) {
	return s.readEvidence(project, `SELECT subject, seal, record FROM evidence`)
}

// EvidenceOn is Evidence with the check records of one subject alone.
func (s *Store) EvidenceOn(subject node.ID, project string) (health.Evidence, error) {
	return s.readEvidence(project, `SELECT subject, seal, record FROM evidence WHERE subject = ?`, string(subject))
}

func (s *Store) readEvidence(project, selectRecords string, args ...any) (health.Evidence, error) {
	var evidence health.Evidence
	err := s.query(selectRecords, args, func(row *sqlite3.Stmt) error {
		subject := health.Subject{ID: node.ID(row.ColumnText(0)), Seal: row.ColumnText(1)}
		record := &health.Record{}
		evidence.Add(subject, record)
		return columnJSON(row, 2, record)
	})
	if err != nil {
		return evidence, s.explain(err)
	}
	evidence.Trusted, err = queryAll(s, `SELECT seal FROM trust WHERE project = ?`, []any{project}, scanText)
	return evidence, s.explain(err)
}

// RecordRuns adds check runs to the evidence and the audit trail. A failed run of a device or service
// opens an incident, and any other run of it closes that incident.
func (s *Store) RecordRuns(runs []health.SubjectResult) error {
	err := s.transaction(func() error {
		for _, run := range runs {
			if err := s.recordRun(run); err != nil {
				return err
			}
		}
		return nil
	})
	return s.explain(err)
}

func (s *Store) recordRun(run health.SubjectResult) error {
	if err := s.updateEvidence(run); err != nil {
		return err
	}
	const sql = `INSERT INTO checks (at, subject, seal, result) VALUES (?, ?, ?, ?)`
	if err := s.exec(sql, run.At.UnixMilli(), string(run.ID), run.Seal, asJSON{run.Result}); err != nil {
		return err
	}
	event := ledger.Event{
		At:     run.At,
		Actor:  "ambit",
		Action: ledger.Checked,
		Target: string(run.ID),
		Detail: eventDetail(string(run.Outcome), string(run.Cause)),
	}
	if err := s.insertEvent(event); err != nil {
		return err
	}
	return s.updateIncident(run)
}

// updateEvidence adds the result of a run to its subject's record.
func (s *Store) updateEvidence(run health.SubjectResult) error {
	const selectSQL = `SELECT record FROM evidence WHERE subject = ? AND seal = ?`
	var record health.Record
	err := s.query(selectSQL, []any{string(run.ID), run.Seal}, func(row *sqlite3.Stmt) error {
		return columnJSON(row, 0, &record)
	})
	if err != nil {
		return err
	}
	const replaceSQL = `REPLACE INTO evidence (subject, seal, record) VALUES (?, ?, ?)`
	return s.exec(replaceSQL, string(run.ID), run.Seal, asJSON{record.WithResult(run.Result)})
}

// updateIncident opens or closes the incident of a run's subject, if that is a device or a service.
func (s *Store) updateIncident(run health.SubjectResult) error {
	kind := run.ID.Kind()
	if kind != node.Device && kind != node.Service {
		return nil
	}
	if run.Outcome == health.Failed {
		const openSQL = `INSERT OR IGNORE INTO incidents (subject, opened_at, detail) VALUES (?, ?, ?)`
		return s.exec(openSQL, string(run.ID), run.At.UnixMilli(), run.Detail)
	}
	const closeSQL = `UPDATE incidents SET closed_at = ? WHERE subject = ? AND closed_at IS NULL`
	return s.exec(closeSQL, run.At.UnixMilli(), string(run.ID))
}

// CheckRuns returns up to limit check runs of subjects, newest first. Nil subjects means every subject.
func (s *Store) CheckRuns(subjects []node.ID, limit int) ([]health.SubjectResult, error) {
	const sql = `SELECT subject, result FROM checks
		WHERE ?1 = 'null' OR subject IN (SELECT value FROM json_each(?1)) ORDER BY id DESC LIMIT ?2`
	runs, err := queryAll(s, sql, []any{asJSON{subjects}, int64(limit)}, scanRun)
	return runs, s.explain(err)
}

func scanRun(row *sqlite3.Stmt) (health.SubjectResult, error) {
	run := health.SubjectResult{Subject: health.Subject{ID: node.ID(row.ColumnText(0))}}
	err := columnJSON(row, 1, &run.Result)
	return run, err
}

// Incidents returns the open incidents and then the closed ones, each newest first.
func (s *Store) Incidents() ([]health.Incident, error) {
	const sql = `SELECT subject, opened_at, closed_at, detail, by_hand FROM incidents
		ORDER BY closed_at IS NOT NULL, id DESC`
	incidents, err := queryAll(s, sql, nil, scanIncident)
	return incidents, s.explain(err)
}

func scanIncident(row *sqlite3.Stmt) (health.Incident, error) {
	incident := health.Incident{
		ID:             node.ID(row.ColumnText(0)),
		Opened:         time.UnixMilli(row.ColumnInt64(1)),
		Detail:         row.ColumnText(3),
		ClosedManually: row.ColumnBool(4),
	}
	if row.ColumnType(2) != sqlite3.NULL {
		incident.Closed = time.UnixMilli(row.ColumnInt64(2))
	}
	return incident, nil
}

// ResolveIncident closes the open incident of a device or service, given by name or id, and reports whether
// there was one.
func (s *Store) ResolveIncident(name string, at time.Time) (bool, error) {
	const sql = `UPDATE incidents SET closed_at = ?2, by_hand = 1
		WHERE subject IN (?1, 'service:' || ?1, 'device:' || ?1) AND closed_at IS NULL`
	found, err := s.execChanges(sql, name, at.UnixMilli())
	return found, s.explain(err)
}

// SetTrusted replaces the seals that are trusted in project.
func (s *Store) SetTrusted(project string, seals []string, at time.Time) error {
	const insertSQL = `INSERT OR IGNORE INTO trust (project, seal, at) VALUES (?, ?, ?)`
	err := s.transaction(func() error {
		if err := s.exec(`DELETE FROM trust WHERE project = ?`, project); err != nil {
			return err
		}
		for _, seal := range seals {
			if err := s.exec(insertSQL, project, seal, at.UnixMilli()); err != nil {
				return err
			}
		}
		return nil
	})
	return s.explain(err)
}
