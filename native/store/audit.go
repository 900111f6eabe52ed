package store

import (
	"errors"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"ambit/core/ledger"
)

// RecordEvent adds an event to the audit trail.
func (s *Store) RecordEvent(event ledger.Event) error {
	return s.explain(s.insertEvent(event))
}

func (s *Store) insertEvent(event ledger.Event) error {
	const sql = `INSERT INTO audit (at, actor, action, target, detail, span) VALUES (?, ?, ?, ?, ?, ?)`
	return s.exec(sql, event.At, event.Actor, string(event.Action), event.Target, event.Detail, asJSON{event.Span})
}

// eventDetail joins a summary and its reason, which may be empty, for an event's Detail.
func eventDetail(summary, reason string) string {
	return strings.TrimSuffix(summary+": "+reason, ": ")
}

// changeWithEvent runs change and adds event to the audit trail, in one transaction.
func (s *Store) changeWithEvent(event ledger.Event, change func() error) error {
	err := s.transaction(func() error {
		if err := change(); err != nil {
			return err
		}
		return s.insertEvent(event)
	})
	return s.explain(err)
}

// Events returns the events of one action since a time, newest first.
func (s *Store) Events(action ledger.Action, since time.Time) ([]ledger.Event, error) {
	const sql = `SELECT at, actor, action, target, detail, span FROM audit
		WHERE action = ? AND at >= ? ORDER BY at DESC, id DESC`
	events, err := queryAll(s, sql, []any{string(action), since}, scanEvent)
	return events, s.explain(err)
}

// errLimitReached ends a query early. It never leaves this package.
var errLimitReached = errors.New("enough rows")

// SearchEvents returns up to limit events since a time that satisfy matches, newest first.
// A limit of 0 returns them all.
func (s *Store) SearchEvents(since time.Time, limit int, matches func(ledger.Event) bool) ([]ledger.Event, error) {
	const sql = `SELECT at, actor, action, target, detail, span FROM audit WHERE at >= ? ORDER BY at DESC, id DESC`
	var events []ledger.Event
	err := s.query(sql, []any{since}, func(row *sqlite3.Stmt) error {
		event, err := scanEvent(row)
		if err != nil || !matches(event) {
			return err
		}
		events = append(events, event)
		if len(events) == limit {
			return errLimitReached
		}
		return nil
	})
	if errors.Is(err, errLimitReached) {
		return events, nil
	}
	return events, s.explain(err)
}

func scanEvent(row *sqlite3.Stmt) (ledger.Event, error) {
	event := ledger.Event{
		At:     columnTime(row, 0),
		Actor:  row.ColumnText(1),
		Action: ledger.Action(row.ColumnText(2)),
		Target: row.ColumnText(3),
		Detail: row.ColumnText(4),
	}
	err := columnJSON(row, 5, &event.Span)
	return event, err
}
