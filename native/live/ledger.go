package live

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"ambit/core/ledger"
	"ambit/curated"
	"ambit/native/discover"
	"ambit/native/logs"
	"ambit/native/spool"
	"ambit/native/store"
	"ambit/readers/host"
)

// Reading says how to bring the ledger up to date.
type Reading struct {
	// Since is how far back the answers look. The zero time is all the way.
	Since time.Time
	// Parts is how much the answers need.
	Parts store.Parts
	// Progress hears of the bytes read, and Skipped of a log that could not be. Either may be nil.
	Progress func(done, total int64)
	Skipped  func(error)
}

// CatchUp reads what is new in the logs into the database.
func CatchUp(ctx context.Context, m host.Machine, r Reading) error {
	if path := discover.Database(m); spool.Off(m) || !store.Exists(path) && !logs.Found(m) {
		return nil
	}
	db, err := store.Open(discover.Database(m))
	if err != nil {
		return err
	}
	defer db.Close()
	if r.Progress == nil {
		r.Progress = func(int64, int64) {}
	}
	skipped, err := logs.Read(ctx, m, db, r.Progress)
	for _, reason := range skipped {
		if r.Skipped != nil {
			r.Skipped(reason)
		}
	}
	return err
}

// Account gives the map the whole ledger, with the logs as they are now.
func (s *Setup) Account(ctx context.Context, r Reading) error {
	if s.Given {
		return nil
	}
	if err := cmp.Or(s.Trouble, CatchUp(ctx, s.machine, r)); err != nil {
		return err
	}
	return s.recallParts(r.Since, r.Parts)
}

// Recall gives the map the whole ledger as it is stored.
func (s *Setup) Recall(since time.Time) error { return s.recallParts(since, store.Everything) }

func (s *Setup) recallParts(since time.Time, parts store.Parts) error {
	s.records.Prices = curated.Prices()
	if s.Given || !store.Exists(discover.Database(s.machine)) {
		*s.Map = *s.WithRecords(s.records)
		return nil
	}
	return s.withStore(func(db *store.Store) (err error) {
		if s.records.Ledger, err = db.Ledger(since, parts); err == nil && since.Before(time.Now().Add(-2*ledger.Recent)) {
			s.records.Deficits, err = db.Events(ledger.Deficit, since)
		}
		s.records.Off = spool.Off(s.machine)
		*s.Map = *s.WithRecords(s.records)
		return err
	})
}

// Trail gives the map the latest of the audit trail that a query matches.
func (s *Setup) Trail(query string, since time.Time, most int) error {
	if s.Given || s.Trouble != nil || !store.Exists(discover.Database(s.machine)) {
		return s.Trouble
	}
	return s.withStore(func(db *store.Store) (err error) {
		s.records.Trail, err = db.Trail(since, most, func(e ledger.Event) bool { return e.Matches(query) })
		*s.Map = *s.WithRecords(s.records)
		return err
	})
}

// Enter records what a runtime without hooks reports.
func (s *Setup) Enter(entry ledger.Entry) error {
	if entry.At, entry.Project = time.Now(), s.machine.ProjectRoot(); spool.Off(s.machine) {
		return nil
	}
	return s.withStore(func(db *store.Store) error { return db.Enter(entry) })
}

// SetBudget replaces a capability's budget. One with no Period is removed.
func (s *Setup) SetBudget(by string, b ledger.Budget) error {
	event := ledger.Event{At: time.Now(), Actor: by, Action: ledger.Budgeted, Target: string(b.Capability), Detail: "cleared"}
	if b.Period != "" {
		event.Detail = fmt.Sprintf("$%.2f a %s", b.Amount, b.Period)
	}
	return s.change(func(db *store.Store) error { return db.SetBudget(b, event) })
}

// LongestPeriod is how far back a budget can look.
func LongestPeriod() time.Time { return time.Now().AddDate(0, -1, -1) }
