package store

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/ncruces/go-sqlite3"

	"ambit/core/ledger"
)

// The tables responses and calls hold a row for each response and tool call, only so that none is
// counted twice. Reports read the tables token_sums and call_sums, which hold one row for each line
// and minute and so are far smaller.

const secondsPerMinute = 60

// line is what a sum counts: one model's tokens or one tool's calls, in one session.
// It is a row of the table lines.
type line struct {
	ledger.Source
	kind string
	// name is the model's or the tool's.
	name string
}

// The kinds of line.
const (
	modelLine      = "model"
	loggedToolLine = "tool"   // calls that were found in a runtime's log
	hookedToolLine = "hooked" // calls that a hook reported
)

// sumKey identifies a row of token_sums or call_sums.
type sumKey struct {
	lineID int64
	// minute is in Unix minutes.
	minute int64
}

// compare orders keys as the tables' primary key does. Rows written in that order touch few pages at a time.
func (k sumKey) compare(other sumKey) int {
	return cmp.Or(cmp.Compare(k.minute, other.minute), cmp.Compare(k.lineID, other.lineID))
}

type tokenSum struct {
	responses int64
	tokens    ledger.Tokens
}

type callSum struct {
	calls    int64
	failures int64
}

// batch is one transaction on the ledger. It collects the changes to the sums in memory, so that each
// row is written once.
type batch struct {
	*Store
	lineIDs   map[line]int64
	tokenSums map[sumKey]tokenSum
	callSums  map[sumKey]callSum
}

// inBatch runs change, and writes the sums that it collected, in one transaction.
func (s *Store) inBatch(change func(*batch) error) error {
	err := s.transaction(func() error {
		b := &batch{
			Store:     s,
			lineIDs:   map[line]int64{},
			tokenSums: map[sumKey]tokenSum{},
			callSums:  map[sumKey]callSum{},
		}
		if err := change(b); err != nil {
			return err
		}
		if err := b.writeTokenSums(); err != nil {
			return err
		}
		return b.writeCallSums()
	})
	return s.explain(err)
}

// keyFor returns the key of the sum that counts a line at a time.
func (b *batch) keyFor(counted line, at time.Time) (sumKey, error) {
	minute := at.Unix() / secondsPerMinute
	if id, ok := b.lineIDs[counted]; ok {
		return sumKey{lineID: id, minute: minute}, nil
	}
	id, err := b.ensureLine(counted)
	if err != nil {
		return sumKey{}, err
	}
	b.lineIDs[counted] = id
	return sumKey{lineID: id, minute: minute}, nil
}

// ensureLine returns the id of a line, and inserts the line if it is new.
func (s *Store) ensureLine(l line) (int64, error) {
	const insertSQL = `INSERT OR IGNORE INTO lines (runtime, session, kind, name, project) VALUES (?, ?, ?, ?, ?)`
	inserted, err := s.execChanges(insertSQL, l.Runtime, l.Session, l.kind, l.name, l.Project)
	if err != nil {
		return 0, err
	}
	if inserted {
		return s.conn.LastInsertRowID(), nil
	}
	const selectSQL = `SELECT id FROM lines WHERE runtime = ? AND session = ? AND kind = ? AND name = ?`
	var id int64
	err = s.query(selectSQL, []any{l.Runtime, l.Session, l.kind, l.name}, func(row *sqlite3.Stmt) error {
		id = row.ColumnInt64(0)
		return nil
	})
	return id, err
}

// addTokens adds one response's tokens to a sum if sign is 1, and takes them back if sign is -1.
func (b *batch) addTokens(key sumKey, sign int64, tokens ledger.Tokens) {
	sum := b.tokenSums[key]
	sum.responses += sign
	sum.tokens = sum.tokens.AddScaled(tokens, sign)
	b.tokenSums[key] = sum
}

func (b *batch) addCalls(key sumKey, added callSum) {
	sum := b.callSums[key]
	sum.calls += added.calls
	sum.failures += added.failures
	b.callSums[key] = sum
}

func (b *batch) writeTokenSums() error {
	const sql = `INSERT INTO token_sums VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
		ON CONFLICT DO UPDATE SET
			count = count + ?3,
			input = input + ?4,
			output = output + ?5,
			cache_read = cache_read + ?6,
			cache_write = cache_write + ?7,
			thoughts = thoughts + ?8,
			long_write = long_write + ?9`
	for _, key := range slices.SortedFunc(maps.Keys(b.tokenSums), sumKey.compare) {
		sum := b.tokenSums[key]
		tokens := sum.tokens
		err := b.exec(sql, key.minute, key.lineID, sum.responses,
			tokens.Input, tokens.Output, tokens.CacheRead, tokens.CacheWrite, tokens.Reasoning, tokens.LongWrite)
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) writeCallSums() error {
	const sql = `INSERT INTO call_sums VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT DO UPDATE SET count = count + ?3, failures = failures + ?4`
	for _, key := range slices.SortedFunc(maps.Keys(b.callSums), sumKey.compare) {
		sum := b.callSums[key]
		if err := b.exec(sql, key.minute, key.lineID, sum.calls, sum.failures); err != nil {
			return err
		}
	}
	return nil
}

// columnTokens reads the six token counts that start at the column first.
func columnTokens(row *sqlite3.Stmt, first int) ledger.Tokens {
	return ledger.Tokens{
		Input:      row.ColumnInt64(first),
		Output:     row.ColumnInt64(first + 1),
		CacheRead:  row.ColumnInt64(first + 2),
		CacheWrite: row.ColumnInt64(first + 3),
		Reasoning:  row.ColumnInt64(first + 4),
		LongWrite:  row.ColumnInt64(first + 5),
	}
}
