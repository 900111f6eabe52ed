package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"ambit/core/api"
	"ambit/native/fake"
)

// logsStart is recent enough for the logs to be replayed.
var logsStart = time.Now().AddDate(0, 0, -20)

// writeLogs generates about size bytes of Claude Code's logs, and returns what they add up to.
func (h testHome) writeLogs(seed uint64, size int) fake.LogTotals {
	h.t.Helper()
	totals, err := fake.WriteClaudeLogs(h.dir, seed, size, logsStart)
	must(h.t, err)
	return totals
}

func (h testHome) readAnswer(command string, answer any) {
	h.t.Helper()
	printed, err := h.command(command, "--json").Output()
	must(h.t, err)
	must(h.t, json.Unmarshal(printed, answer))
}

func (h testHome) expectTotals(want fake.LogTotals) {
	h.t.Helper()
	var usage api.Usage
	var work api.Work
	h.readAnswer("usage", &usage)
	h.readAnswer("work", &work)
	got := fake.LogTotals{
		Tokens:    usage.Totals.Tokens,
		Responses: usage.Totals.Responses,
		Calls:     work.Calls,
		Failures:  work.Failures,
	}
	if got != want {
		h.t.Fatalf("the totals are %+v, not %+v", got, want)
	}
}

func TestTotalsOfGeneratedLogsAreExact(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		home := newTestHome(t)
		home.expectTotals(home.writeLogs(seed, 2e6))
		// The same seed writes the same files again, and then more.
		home.expectTotals(home.writeLogs(seed, 4e6))
		file := findStored(home.dir, fake.PrivateMarker)
		if file != "" {
			t.Error(file, "holds text of a conversation")
		}
	}
}

func TestKillingAReadOfTheLogsLeavesTheTotalsRight(t *testing.T) {
	t.Parallel()
	const rounds = 6
	// So many lines fill several transactions, some of which end in the middle of the file.
	const shortLines = 16_000
	const shortLine = `{"type":"assistant","requestId":"r","message":{"id":"%d","usage":{"input_tokens":1}}}` + "\n"
	var log strings.Builder
	for i := range shortLines {
		fmt.Fprintf(&log, shortLine, i)
	}
	home := newTestHome(t)
	home.write(".claude/projects/app/long.jsonl", log.String())
	want := home.writeLogs(1, 2e6)
	want.Input += shortLines
	want.Responses += shortLines

	fullTime := home.timeRun("usage")
	for round := range rounds {
		must(t, os.RemoveAll(home.path(".local")))
		home.killAfter(fullTime*time.Duration(round+1)/rounds, "usage")
		home.expectTotals(want)
	}
}
