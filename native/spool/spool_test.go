package spool_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ambit/core/ledger"
	"ambit/native/spool"
	"ambit/native/store"
	"ambit/readers/host"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func open(t *testing.T, m host.Machine) *store.Store {
	db, err := store.Open(filepath.Join(m.Home, "graph.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return db
}

// calls drains the spool, and counts the calls of each tool.
func calls(t *testing.T, m host.Machine, db *store.Store) map[string]int {
	must(t, spool.Drain(m, db))
	l, err := db.LoadLedger(time.Time{}, store.WholeLedger)
	must(t, err)
	counts := map[string]int{}
	for _, use := range l.ToolUsage {
		counts[use.Tool] += use.Calls
	}
	return counts
}

func ran(tool string) ledger.SpoolEntry {
	return ledger.SpoolEntry{At: time.Now(), Kind: ledger.CallSucceeded, Runtime: "codex", Session: "one", Tool: tool}
}

func TestWritersBesideReadersLoseAndRepeatNothing(t *testing.T) {
	const writers, each, drainers = 16, 500, 3
	m := host.Machine{Home: t.TempDir()}
	var writing, reading sync.WaitGroup
	var done atomic.Bool
	for range drainers {
		db := open(t, m)
		reading.Go(func() {
			for ; !done.Load(); time.Sleep(time.Millisecond) {
				must(t, spool.Drain(m, db))
			}
		})
	}
	for writer := range writers {
		writing.Go(func() {
			for i := range each {
				must(t, spool.Append(m, ran(fmt.Sprint(writer, "-", i))))
			}
		})
	}
	writing.Wait()
	done.Store(true)
	reading.Wait()
	counts := calls(t, m, open(t, m))
	if len(counts) != writers*each {
		t.Errorf("%d of %d entries arrived", len(counts), writers*each)
	}
	for tool, count := range counts {
		if count != 1 {
			t.Fatalf("%s arrived %d times", tool, count)
		}
	}
}

func TestASpoolThatWasRemovedIsReadFromItsStart(t *testing.T) {
	m := host.Machine{Home: t.TempDir()}
	db := open(t, m)
	must(t, spool.Append(m, ran("before")))
	must(t, spool.Append(m, ran("before")))
	calls(t, m, db)
	must(t, os.Remove(spool.Files(m)[0]))
	must(t, spool.Append(m, ran("after")))
	if counts := calls(t, m, db); counts["before"] != 2 || counts["after"] != 1 {
		t.Error(counts)
	}
}
