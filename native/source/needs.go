package source

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/permission"
	"ambit/curated"
	"ambit/native/logs"
	"ambit/native/spool"
	"ambit/native/store"
)

// Needs says what an operation needs loaded. The zero value is the whole map,
// with its check results, grants, budgets and proposals.
type Needs struct {
	Level Level
	// Ledger, if set, loads tokens, tool calls, waits and spends.
	Ledger *LedgerNeeds
	// Spending loads what has been spent of each budget, if there is any budget.
	Spending bool
	// Trail, if set, loads part of the audit trail.
	Trail *TrailNeeds
	// CallsSince, if set, loads the logged calls from then on, into memory alone.
	CallsSince time.Time
	// History loads the snapshots.
	History bool
}

// LedgerNeeds is the part of the ledger that an operation needs.
type LedgerNeeds struct {
	// Since is how far back it looks. The zero time is all the way.
	Since time.Time
	Parts store.LedgerParts
	// AsStored leaves out what the agents' logs have gained since they were last read.
	AsStored bool
}

// TrailNeeds is the part of the audit trail that an operation needs: the latest events that match.
type TrailNeeds struct {
	Query string
	Since time.Time
	// Limit is the most events to load. Zero is no limit.
	Limit int
}

// LogObserver hears of the reading of the agents' logs. Either function may be nil.
type LogObserver struct {
	// Progress gets the bytes read so far, and how many there are to read.
	Progress func(done, total int64)
	// Skipped gets the reason why a log could not be read.
	Skipped func(error)
}

func (o LogObserver) progress(done, total int64) {
	if o.Progress != nil {
		o.Progress(done, total)
	}
}

func (o LogObserver) reportSkipped(reasons []error) {
	for _, reason := range reasons {
		if o.Skipped != nil {
			o.Skipped(reason)
		}
	}
}

// With loads what needs asks for beyond the map.
func (l *Loaded) With(ctx context.Context, needs Needs, observer LogObserver) (loaded *Loaded, err error) {
	loaded = l
	if needs.History {
		loaded, err = loaded.withSnapshots()
		if err != nil {
			return nil, err
		}
	}
	// The sample comes with all its records, and given files have none.
	if l.source.Demo {
		return loaded, nil
	}
	if !l.source.IsOwnSetup() {
		return loaded.withShippedPrices(needs), nil
	}
	if needs.Spending && needs.Ledger == nil {
		needs.Ledger = l.ledgerForBudgets()
	}
	if needs.Ledger != nil {
		loaded, err = loaded.withLedger(ctx, *needs.Ledger, observer)
		if err != nil {
			return nil, err
		}
		loaded.hasLedger = true
		l.source.announce(loaded)
	}
	if !needs.CallsSince.IsZero() && !spool.IsDisabled(l.source.Machine) {
		loaded, err = loaded.withCalls(ctx, needs, observer)
		if err != nil {
			return nil, err
		}
	}
	if needs.Trail != nil {
		return loaded.withTrail(*needs.Trail)
	}
	return loaded, nil
}

// WithPrices loads the models' prices and, unlike the ledger, reads no log.
func (l *Loaded) WithPrices() (*Loaded, error) {
	records := l.records
	records.Prices = curated.Prices()
	err := l.source.WithStore(func(db *store.Store) (err error) {
		records.Prices.Imported, err = db.ImportedPrices()
		return err
	})
	return l.withRecords(records), err
}

func (l *Loaded) withShippedPrices(needs Needs) *Loaded {
	if needs.Ledger == nil {
		return l
	}
	records := l.records
	records.Prices = curated.Prices()
	return l.withRecords(records)
}

// ledgerForBudgets is nil where there is no budget. Only a budget on models is spent through the token logs.
func (l *Loaded) ledgerForBudgets() *LedgerNeeds {
	if len(l.records.Budgets) == 0 {
		return nil
	}
	countsTokens := slices.ContainsFunc(l.records.Budgets, func(budget ledger.Budget) bool {
		return budget.Capability == node.HostedInference
	})
	// The longest period of a budget is a calendar month.
	return &LedgerNeeds{Since: time.Now().AddDate(0, -1, -1), AsStored: !countsTokens}
}

func (l *Loaded) withLedger(ctx context.Context, needs LedgerNeeds, observer LogObserver) (*Loaded, error) {
	if l.DatabaseErr != nil {
		return nil, l.DatabaseErr
	}
	s := l.source
	find := l.logSearch()
	if needs.AsStored {
		find = func() logs.List { return nil }
	}
	records := l.records
	records.Prices = curated.Prices()
	if !s.hasDatabase() && len(find()) == 0 {
		return l.withRecords(records), nil
	}
	err := s.withLogsStored(ctx, find, observer, func(db *store.Store) (err error) {
		if err := readLedger(s.Machine, db, needs, &records); err != nil {
			return err
		}
		records.Prices.Imported, err = db.ImportedPrices()
		if err != nil {
			return err
		}
		// Every map has the recent deficits. A comparison of two periods needs older ones too.
		if needs.Since.Before(time.Now().Add(-2 * ledger.DeficitWindow)) {
			records.Deficits, err = db.Events(ledger.Deficit, needs.Since)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return l.withRecords(records), nil
}

func (l *Loaded) withCalls(ctx context.Context, needs Needs, observer LogObserver) (*Loaded, error) {
	calls, skipped, err := logs.ReadCalls(ctx, l.source.Machine, needs.CallsSince, observer.progress)
	// The ledger is read from the same logs, and has told of the ones that it could not read.
	if needs.Ledger == nil {
		observer.reportSkipped(skipped)
	}
	if err != nil {
		return nil, err
	}
	records := l.records
	records.Calls = append([]permission.LoggedCall{}, calls...)
	return l.withRecords(records), nil
}

// SyncLedger reads what is new in the agents' logs into the database.
func (s *Source) SyncLedger(ctx context.Context, observer LogObserver) error {
	find := sync.OnceValue(s.findLogs)
	if len(find()) == 0 {
		return nil
	}
	return s.withLogsStored(ctx, find, observer, func(*store.Store) error { return nil })
}

// findLogs finds none where recording is switched off.
func (s *Source) findLogs() logs.List {
	if spool.IsDisabled(s.Machine) {
		return nil
	}
	return logs.Find(s.Machine)
}

// logSearch returns the search for logs that began while the map was loaded, or else a new one.
func (l *Loaded) logSearch() func() logs.List {
	if l.foundLogs != nil {
		return l.foundLogs
	}
	return sync.OnceValue(l.source.findLogs)
}

// withLogsStored is WithStore for a database that is first brought up to date with some logs.
// It calls find as late as it can, since the search may still be going on.
func (s *Source) withLogsStored(
	ctx context.Context, find func() logs.List, observer LogObserver, use func(*store.Store) error,
) error {
	ctx, stopReading := context.WithCancel(ctx)
	defer stopReading()
	var reading *logs.Reading
	// A new database has no cursors, so the logs need not wait while it is made.
	if !s.hasDatabase() {
		reading = find().StartReading(ctx, nil)
	}
	return s.WithStore(func(db *store.Store) error {
		if reading == nil {
			cursors, err := db.Cursors()
			if err != nil {
				return err
			}
			reading = find().StartReading(ctx, cursors)
		}
		skipped, err := reading.StoreIn(db, observer.progress)
		observer.reportSkipped(skipped)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		return use(db)
	})
}

func (l *Loaded) withTrail(needs TrailNeeds) (*Loaded, error) {
	if l.DatabaseErr != nil {
		return nil, l.DatabaseErr
	}
	if !l.source.hasDatabase() {
		return l, nil
	}
	records := l.records
	query := ledger.Query{Text: needs.Query, Home: l.source.Machine.Home, Zone: time.Local}
	matches := func(event ledger.Event) bool {
		return query.Matches(event) && (l.in == "" || event.Concerns(string(l.in)))
	}
	err := l.source.WithStore(func(db *store.Store) (err error) {
		records.Trail, err = db.SearchEvents(needs.Since, needs.Limit, matches)
		return err
	})
	if err != nil {
		return nil, err
	}
	return l.withRecords(records), nil
}
