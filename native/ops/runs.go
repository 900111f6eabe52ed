package ops

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"ambit/core/ledger"
	"ambit/native/spool"
	"ambit/native/store"
	"ambit/readers/logs"
)

// This file has the operations by which a runtime that has no hooks reports its own work.

// RunID is the answer of each of them. It starts with the runtime's name and a
// colon, so that nothing need be kept between calls.
type RunID struct {
	Run string `json:"run"`
}

// BeginRunInput is the input of BeginRun.
type BeginRunInput struct {
	Runtime string `json:"runtime,omitempty" jsonschema:"your name"`
}

// BeginRun starts the record of a run.
var BeginRun = &Operation[BeginRunInput, RunID]{
	Info: Info{Name: "run_begin", Effect: Records, OwnSetupOnly: true},
	Run: func(_ context.Context, c *Call, in BeginRunInput) (RunID, error) {
		const randomLength = 10
		id := cmp.Or(in.Runtime, c.Actor) + ":" + strings.ToLower(rand.Text()[:randomLength])
		return recordInRun(c, id, ledger.SpoolEntry{Kind: ledger.SessionStarted})
	},
}

// EndRun ends the record of a run.
var EndRun = &Operation[RunID, RunID]{
	Info: Info{Name: "run_end", Effect: Records, OwnSetupOnly: true},
	Run: func(_ context.Context, c *Call, in RunID) (RunID, error) {
		return recordInRun(c, in.Run, ledger.SpoolEntry{Kind: ledger.SessionEnded})
	},
}

// RecordWorkInput is the input of RecordWork.
type RecordWorkInput struct {
	Run        string  `json:"run"`
	Kind       string  `json:"kind,omitempty" jsonschema:"tool, failure, wait or spend"`
	Tool       string  `json:"tool,omitempty"`
	Capability string  `json:"capability,omitempty"`
	Seconds    float64 `json:"seconds,omitempty" jsonschema:"of a wait for the person"`
	Spend      float64 `json:"spend,omitempty" jsonschema:"dollars, which count against the capability's budget"`
}

// entryKind is "" for a word that names no kind.
func (in RecordWorkInput) entryKind() ledger.EntryKind {
	switch in.Kind {
	case "", "tool":
		return ledger.CallSucceeded
	case "failure":
		return ledger.CallFailed
	case "wait":
		return ledger.PromptCompleted
	case "spend":
		return ledger.MoneySpent
	}
	return ""
}

// RecordWork records something that happened in a run.
var RecordWork = &Operation[RecordWorkInput, RunID]{
	Info: Info{Name: "work_event", Effect: Records, OwnSetupOnly: true},
	Check: func(in RecordWorkInput) error {
		if in.entryKind() == "" {
			return errors.New("kind is tool, failure, wait or spend")
		}
		return errors.Join(checkNotNegative("seconds", in.Seconds), checkNotNegative("spend", in.Spend))
	},
	Run: runRecordWork,
}

func runRecordWork(_ context.Context, c *Call, in RecordWorkInput) (RunID, error) {
	const largest = 1e6
	entry := ledger.SpoolEntry{
		Kind:    in.entryKind(),
		Tool:    logs.Name(cmp.Or(in.Tool, "a tool")),
		Millis:  int(min(in.Seconds, largest) * 1000),
		Dollars: min(in.Spend, largest),
	}
	if in.Capability != "" || in.Spend > 0 {
		use, err := c.Use(in.Capability)
		if err != nil {
			return RunID{}, err
		}
		entry.Capability = use.Capability
	}
	// A call or a wait that cost money is a spend too.
	if in.Spend > 0 && entry.Kind != ledger.MoneySpent {
		spend := entry
		spend.Kind = ledger.MoneySpent
		if _, err := recordInRun(c, in.Run, spend); err != nil {
			return RunID{}, err
		}
	}
	return recordInRun(c, in.Run, entry)
}

func recordInRun(c *Call, run string, entry ledger.SpoolEntry) (RunID, error) {
	entry.Session = logs.Name(run)
	entry.Runtime, _, _ = strings.Cut(entry.Session, ":")
	return RunID{Run: entry.Session}, recordEntry(c, entry)
}

// recordEntry adds to the ledger, unless the person has switched that off.
func recordEntry(c *Call, entry ledger.SpoolEntry) error {
	if spool.IsDisabled(c.machine()) {
		return nil
	}
	entry.At = time.Now()
	entry.Project = c.AssembledSetup().ProjectRoot
	return c.Source.WithStore(func(db *store.Store) error { return db.AddEntry(entry) })
}
