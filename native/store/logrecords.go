package store

import (
	"cmp"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"ambit/core/ledger"
)

// AddLogRecords counts the responses and calls that the ledger does not have yet, and stores the cursors
// of the logs that they came from, in one transaction.
func (s *Store) AddLogRecords(records ledger.LogRecords, cursors []Cursor) error {
	// Successive batches touch the same pages, so keep those in memory and checkpoint them seldom.
	if err := s.conn.Exec("PRAGMA cache_size = -24000; PRAGMA wal_autocheckpoint = 10000"); err != nil {
		return s.explain(err)
	}
	// Rows written in the order of their keys touch few pages at a time.
	responseOrder := indexesByKey(len(records.Responses), func(i int) int64 { return records.Responses[i].Key })
	callOrder := indexesByKey(len(records.Calls), func(i int) int64 { return records.Calls[i].Key })
	return s.inBatch(func(b *batch) error {
		for _, i := range responseOrder {
			if err := b.addResponse(records.Responses[i]); err != nil {
				return err
			}
		}
		for _, i := range callOrder {
			if err := b.addLoggedCall(records.Calls[i]); err != nil {
				return err
			}
		}
		for _, cursor := range cursors {
			if err := s.setCursor(cursor); err != nil {
				return err
			}
		}
		return nil
	})
}

// indexesByKey returns the indexes below count, sorted by key. Indexes with equal keys keep their order.
func indexesByKey(count int, key func(index int) int64) []int {
	indexes := make([]int, count)
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(a, b int) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), a-b)
	})
	return indexes
}

const (
	insertResponseSQL  = `INSERT OR IGNORE INTO responses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
	replaceResponseSQL = `REPLACE INTO responses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
)

// addResponse counts a response, unless it is a copy of one that is already counted.
func (b *batch) addResponse(response ledger.Response) error {
	key, err := b.keyFor(line{Source: response.Source, kind: modelLine, name: response.Model}, response.At)
	if err != nil {
		return err
	}
	inserted, err := b.writeResponse(insertResponseSQL, response, key)
	if err != nil {
		return err
	}
	if inserted {
		b.addTokens(key, 1, response.Tokens)
		return nil
	}

	stored, storedKey, err := b.storedResponse(response.Key)
	if err != nil {
		return err
	}
	switch response.RelationTo(stored) {
	case ledger.Replacement:
		b.addTokens(storedKey, -1, stored.Tokens)
		b.addTokens(key, 1, response.Tokens)
		_, err := b.writeResponse(replaceResponseSQL, response, key)
		return err
	case ledger.Distinct:
		// Two different responses share a key. Every copy of the later one moves on by the same
		// step, which is odd and so never 0.
		response.Key += response.RequestKey | 1
		return b.addResponse(response)
	default:
		return nil
	}
}

// writeResponse runs insertResponseSQL or replaceResponseSQL, and reports whether a row was written.
func (s *Store) writeResponse(sql string, r ledger.Response, key sumKey) (bool, error) {
	return s.execChanges(sql, r.Key, r.RequestKey, r.InSubagentLog, key.lineID, key.minute,
		r.Input, r.Output, r.CacheRead, r.CacheWrite, r.Reasoning, r.LongWrite)
}

// storedResponse returns the response that is stored under responseKey, and the sum that counts it.
func (s *Store) storedResponse(responseKey int64) (ledger.Response, sumKey, error) {
	const sql = `SELECT request, side, line, minute, input, output, cache_read, cache_write, thoughts, long_write
		FROM responses WHERE key = ?`
	var response ledger.Response
	var key sumKey
	err := s.query(sql, []any{responseKey}, func(row *sqlite3.Stmt) error {
		response.RequestKey = row.ColumnInt64(0)
		response.InSubagentLog = row.ColumnBool(1)
		key.lineID = row.ColumnInt64(2)
		key.minute = row.ColumnInt64(3)
		response.Tokens = columnTokens(row, 4)
		return nil
	})
	return response, key, err
}

// addLoggedCall counts a tool call, its failure, or both. A log gives the failure on a later line
// than the call, and that line names no tool.
func (b *batch) addLoggedCall(call ledger.Call) error {
	if call.Tool != "" {
		if err := b.countCallOnce(call); err != nil {
			return err
		}
	}
	if call.Failed {
		return b.countFailureOnce(call.Key)
	}
	return nil
}

func (b *batch) countCallOnce(call ledger.Call) error {
	key, err := b.keyFor(line{Source: call.Source, kind: loggedToolLine, name: call.Tool}, call.At)
	if err != nil {
		return err
	}
	inserted, err := b.execChanges(`INSERT OR IGNORE INTO calls VALUES (?, ?, ?, 0)`, call.Key, key.lineID, key.minute)
	if inserted {
		b.addCalls(key, callSum{calls: 1})
	}
	return err
}

func (b *batch) countFailureOnce(callKey int64) error {
	const sql = `UPDATE calls SET failed = 1 WHERE key = ? AND NOT failed RETURNING line, minute`
	return b.query(sql, []any{callKey}, func(row *sqlite3.Stmt) error {
		key := sumKey{lineID: row.ColumnInt64(0), minute: row.ColumnInt64(1)}
		b.addCalls(key, callSum{failures: 1})
		return nil
	})
}
