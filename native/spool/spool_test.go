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

func checkNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func openStore(t *testing.T, m host.Machine) *store.Store {
	// With the race detector on a busy machine, one drain can outlast the usual wait for a lock.
	db, err := store.OpenWithTimeout(filepath.Join(m.Home, "graph.db"), 5*time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return db
}

// drainAndCount drains the spool, and counts the calls of each tool.
func drainAndCount(t *testing.T, m host.Machine, db *store.Store) map[string]int {
	checkNoError(t, spool.Drain(m, db))
	recorded, err := db.LoadLedger(time.Time{}, store.WholeLedger)
	checkNoError(t, err)
	counts := map[string]int{}
	for _, usage := range recorded.ToolUsage {
		counts[usage.Tool] += usage.Calls
	}
	return counts
}

func successfulCall(tool string) ledger.SpoolEntry {
	return ledger.SpoolEntry{At: time.Now(), Kind: ledger.CallSucceeded, Runtime: "codex", Session: "one", Tool: tool}
}

func TestWritersBesideReadersLoseAndRepeatNothing(t *testing.T) {
	const (
		writers          = 16
		entriesPerWriter = 500
		drainers         = 3
	)
	m := host.Machine{Home: t.TempDir()}
	var writing, reading sync.WaitGroup
	var done atomic.Bool
	for range drainers {
		db := openStore(t, m)
		reading.Go(func() {
			for !done.Load() {
				checkNoError(t, spool.Drain(m, db))
				time.Sleep(time.Millisecond)
			}
		})
	}
	for writer := range writers {
		writing.Go(func() {
			for i := range entriesPerWriter {
				checkNoError(t, spool.Append(m, successfulCall(fmt.Sprint(writer, "-", i))))
			}
		})
	}
	writing.Wait()
	done.Store(true)
	reading.Wait()
	counts := drainAndCount(t, m, openStore(t, m))
	if len(counts) != writers*entriesPerWriter {
		t.Errorf("%d of %d entries arrived", len(counts), writers*entriesPerWriter)
	}
	for tool, count := range counts {
		if count != 1 {
			t.Fatalf("%s arrived %d times", tool, count)
		}
	}
}

func TestASpoolThatWasRemovedIsReadFromItsStart(t *testing.T) {
	m := host.Machine{Home: t.TempDir()}
	db := openStore(t, m)
	checkNoError(t, spool.Append(m, successfulCall("before")))
	checkNoError(t, spool.Append(m, successfulCall("before")))
	drainAndCount(t, m, db)
	checkNoError(t, os.Remove(spool.Files(m)[0]))
	checkNoError(t, spool.Append(m, successfulCall("after")))
	counts := drainAndCount(t, m, db)
	if counts["before"] != 2 || counts["after"] != 1 {
		t.Errorf("got the calls %v, want 2 before and 1 after", counts)
	}
}
