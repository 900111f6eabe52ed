package store

import (
	"maps"
	"slices"
	"time"

	"github.com/ncruces/go-sqlite3"

	"ambit/core/ledger"
	"ambit/core/node"
)

// LedgerParts says how much of the ledger to read.
type LedgerParts uint8

// The parts of the ledger that can be read.
const (
	// WholeLedger is the waits, spends, tokens and tool calls.
	WholeLedger LedgerParts = iota
	// FailuresAndWaits is the waits and the tool calls with failures, which every ranking of next steps needs.
	FailuresAndWaits
	// CostsAndWaits is the waits, spends and tokens, without the tool calls.
	CostsAndWaits
)

// LoadLedger reads the given parts of the ledger, from a time on.
func (s *Store) LoadLedger(since time.Time, parts LedgerParts) (ledger.Ledger, error) {
	records := ledger.Ledger{Since: since}
	var err error
	records.Waits, err = s.readWaits(since)
	if err != nil {
		return records, s.explain(err)
	}
	if parts != FailuresAndWaits {
		records.Spending, err = s.readSpends(since)
		if err != nil {
			return records, s.explain(err)
		}
		records.TokenUsage, err = s.readTokenUse(since)
		if err != nil {
			return records, s.explain(err)
		}
	}
	if parts != CostsAndWaits {
		records.ToolUsage, err = s.readToolUse(since, parts)
	}
	return records, s.explain(err)
}

func (s *Store) readWaits(since time.Time) ([]ledger.Wait, error) {
	const sql = `SELECT runtime, session, project, at, tool, capability, took FROM waits WHERE at >= ? ORDER BY at`
	return queryAll(s, sql, []any{since}, func(row *sqlite3.Stmt) (ledger.Wait, error) {
		return ledger.Wait{
			Source:     scanSource(row),
			At:         columnTime(row, 3),
			Tool:       row.ColumnText(4),
			Capability: node.ID(row.ColumnText(5)),
			Duration:   time.Duration(row.ColumnInt64(6)) * time.Millisecond,
		}, nil
	})
}

func (s *Store) readSpends(since time.Time) ([]ledger.Spend, error) {
	const sql = `SELECT at, capability, dollars FROM spends WHERE at >= ?`
	return queryAll(s, sql, []any{since}, func(row *sqlite3.Stmt) (ledger.Spend, error) {
		return ledger.Spend{
			At:         columnTime(row, 0),
			Capability: node.ID(row.ColumnText(1)),
			Dollars:    row.ColumnFloat(2),
		}, nil
	})
}

func (s *Store) readTokenUse(since time.Time) ([]ledger.TokenUsage, error) {
	const sql = `SELECT minute, line, count, input, output, cache_read, cache_write, thoughts, long_write
		FROM token_sums WHERE minute >= ? AND count > 0 ORDER BY minute`
	var uses []ledger.TokenUsage
	err := s.querySums(sql, since, func(counted *line, at time.Time, row *sqlite3.Stmt) {
		uses = append(doubleIfFull(uses), ledger.TokenUsage{
			Source:    counted.Source,
			At:        at,
			Model:     counted.name,
			Responses: row.ColumnInt(2),
			Tokens:    columnTokens(row, 3),
		})
	})
	return uses, err
}

// readToolUse returns the sums of tool calls. A log and the hooks may both have recorded a session,
// and then only the one that recorded more calls counts. The log wins a tie.
func (s *Store) readToolUse(since time.Time, parts LedgerParts) ([]ledger.ToolUsage, error) {
	sql := `SELECT minute, line, count, failures FROM call_sums WHERE minute >= ?`
	if parts == FailuresAndWaits {
		sql += ` AND failures > 0`
	}
	var uses []ledger.ToolUsage
	var isHooked []bool // for each of uses
	hookedMinusLogged := map[string]int{}
	err := s.querySums(sql, since, func(counted *line, at time.Time, row *sqlite3.Stmt) {
		use := ledger.ToolUsage{
			Source:   counted.Source,
			At:       at,
			Tool:     counted.name,
			Calls:    row.ColumnInt(2),
			Failures: row.ColumnInt(3),
		}
		hooked := counted.kind == hookedToolLine
		uses = append(doubleIfFull(uses), use)
		isHooked = append(isHooked, hooked)
		if hooked {
			hookedMinusLogged[use.Session] += use.Calls
		} else {
			hookedMinusLogged[use.Session] -= use.Calls
		}
	})
	if err != nil {
		return nil, err
	}
	if parts == FailuresAndWaits {
		if err := s.recountCalls(since, hookedMinusLogged); err != nil {
			return nil, err
		}
	}

	kept := uses[:0]
	for i, use := range uses {
		hooksRecordedMore := hookedMinusLogged[use.Session] > 0
		if isHooked[i] == hooksRecordedMore {
			kept = append(kept, use)
		}
	}
	return kept, nil
}

// recountCalls corrects hookedMinusLogged, which was counted from the failing rows alone, for the
// sessions that both a log and the hooks have recorded. It reads no sums if there is no such session,
// because they are ordered by time and so all of the period must be scanned.
func (s *Store) recountCalls(since time.Time, hookedMinusLogged map[string]int) error {
	sessions, err := s.sessionsRecordedTwice(slices.Collect(maps.Keys(hookedMinusLogged)))
	if err != nil || len(sessions) == 0 {
		return err
	}
	const sql = `SELECT session, sum(iif(kind = ?, calls, -calls))
		FROM (SELECT line, sum(count) AS calls FROM call_sums WHERE minute >= ? GROUP BY line)
		JOIN lines ON lines.id = line
		WHERE session IN (SELECT value FROM json_each(?))
		GROUP BY session`
	args := []any{hookedToolLine, since.Unix() / secondsPerMinute, asJSON{sessions}}
	return s.query(sql, args, func(row *sqlite3.Stmt) error {
		hookedMinusLogged[row.ColumnText(0)] = row.ColumnInt(1)
		return nil
	})
}

// sessionsRecordedTwice returns those of sessions that have tool calls both from a log and from hooks.
func (s *Store) sessionsRecordedTwice(sessions []string) ([]string, error) {
	if len(sessions) == 0 {
		return nil, nil
	}
	const sql = `SELECT value FROM json_each(?)
		WHERE EXISTS (SELECT 1 FROM lines WHERE session = value AND kind = ?)
			AND EXISTS (SELECT 1 FROM lines WHERE session = value AND kind = ?)`
	args := []any{asJSON{sessions}, hookedToolLine, loggedToolLine}
	return queryAll(s, sql, args, func(row *sqlite3.Stmt) (string, error) { return row.ColumnText(0), nil })
}

// querySums runs a query whose one parameter is the first minute to read, and whose rows start with
// a minute and a line id. It calls readRow with that line and minute.
func (s *Store) querySums(sql string, since time.Time, readRow func(*line, time.Time, *sqlite3.Stmt)) error {
	lines := map[int64]*line{}
	return s.query(sql, []any{since.Unix() / secondsPerMinute}, func(row *sqlite3.Stmt) error {
		id := row.ColumnInt64(1)
		counted, ok := lines[id]
		if !ok {
			var err error
			counted, err = s.readLine(id)
			if err != nil {
				return err
			}
			lines[id] = counted
		}
		readRow(counted, time.Unix(row.ColumnInt64(0)*secondsPerMinute, 0), row)
		return nil
	})
}

func (s *Store) readLine(id int64) (*line, error) {
	const sql = `SELECT runtime, session, project, kind, name FROM lines WHERE id = ?`
	var found line
	err := s.query(sql, []any{id}, func(row *sqlite3.Stmt) error {
		found = line{Source: scanSource(row), kind: row.ColumnText(3), name: row.ColumnText(4)}
		return nil
	})
	return &found, err
}

// scanSource reads the runtime, session and project with which a row starts.
func scanSource(row *sqlite3.Stmt) ledger.Source {
	return ledger.Source{
		Runtime: row.ColumnText(0),
		Session: row.ColumnText(1),
		Project: row.ColumnText(2),
	}
}

// doubleIfFull doubles the capacity of a full slice. On its own, append grows a long slice by a
// quarter, and would copy a large ledger many times.
func doubleIfFull[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list))
}
