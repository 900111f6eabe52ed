package health

import (
	"slices"
	"testing"
	"time"
)

const day = 24 * time.Hour

var start = time.Unix(1_800_000_000, 0)

// withRuns adds a run for each character of runs: "+" passes, "-" fails and "?" asks for a sign-in.
func withRuns(record Record, runs string, at time.Time) Record {
	for _, run := range runs {
		result := Result{At: at, Outcome: Passed}
		switch run {
		case '-':
			result.Outcome = Failed
		case '?':
			result.Outcome = Skipped
			result.Cause = NeedsSignIn
		}
		record = record.WithResult(result)
	}
	return record
}

func TestLifecycle(t *testing.T) {
	tests := []struct {
		name      string
		runs      string
		elapsed   time.Duration
		laterRuns string // after the time has elapsed
		want      Lifecycle
	}{
		{name: "one pass", runs: "+", want: Verified},
		{name: "one failure", runs: "-", want: Broken},
		{name: "a failure after many passes", runs: "++++++-", want: Broken},
		{name: "one pass after a failure", runs: "-+", want: Recovering},
		{name: "four passes after a failure", runs: "-++++", want: Recovering},
		{name: "five passes after a failure", runs: "-+++++", want: Verified},
		{name: "a new failure restarts the count", runs: "-++++-+", want: Recovering},
		{name: "a sign-in request after a pass", runs: "+?", want: Configured},
		{name: "a sign-in request after a failure", runs: "-?", want: Configured},
		{name: "a sign-in request is not a pass", runs: "-++?++", want: Recovering},
		{name: "a sign-in request does not restart the count", runs: "-++?+++", want: Verified},
		{name: "a pass of 30 days ago", runs: "+", elapsed: 30 * day, want: Verified},
		{name: "an older pass", runs: "+", elapsed: 30*day + time.Second, want: Configured},
		{name: "a failure of 30 days ago", runs: "-", elapsed: 30 * day, want: Broken},
		{name: "an older failure", runs: "-", elapsed: 31 * day, want: Configured},
		{name: "a pass 30 days after a failure", runs: "-", elapsed: 30 * day, laterRuns: "+", want: Recovering},
		{name: "a pass 31 days after a failure", runs: "-", elapsed: 31 * day, laterRuns: "+", want: Verified},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			now := start.Add(test.elapsed)
			record := withRuns(Record{}, test.runs, start)
			record = withRuns(record, test.laterRuns, now)
			if got := record.Lifecycle(now); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestNilRecordShowsNothing(t *testing.T) {
	var record *Record
	if got := record.Lifecycle(start); got != Configured {
		t.Errorf("got %s, want %s", got, Configured)
	}
	if record.HasFinding(SlowStart) {
		t.Error("a nil record has a finding")
	}
}

func TestRecordKeepsTheLatestTenRuns(t *testing.T) {
	full := withRuns(Record{}, "-+++++++++", start)
	next := withRuns(full, "?", start)
	if len(next.Runs) != 10 || next.Runs[0].Outcome != Passed || next.Runs[9].Outcome != Skipped {
		t.Errorf("got the runs %v", next.Runs)
	}
}

func TestRecordsWithOnePastDoNotShareRuns(t *testing.T) {
	past := withRuns(Record{}, "+++", start)
	failed := withRuns(past, "-", start)
	withRuns(past, "+", start)
	if got := failed.Lifecycle(start); got != Broken {
		t.Errorf("got %s, want %s", got, Broken)
	}
}

func TestRecordKeepsTheLastToolList(t *testing.T) {
	search := []Tool{{Name: "search"}}
	fetch := []Tool{{Name: "fetch"}}
	tests := []struct {
		name   string
		result Result
		want   []Tool
	}{
		{"a failure leaves the list", Result{Outcome: Failed}, search},
		{"a new list replaces it", Result{Outcome: Passed, Tools: fetch}, fetch},
		{"an empty list replaces it", Result{Outcome: Passed, Tools: []Tool{}}, nil},
	}
	for _, test := range tests {
		if got := (Record{Tools: search}).WithResult(test.result).Tools; !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestIsEvidence(t *testing.T) {
	tests := []struct {
		result Result
		want   bool
	}{
		{Pass("passed"), true},
		{Fail(Timeout, "failed"), true},
		{Skip(NeedsSignIn, "requires a sign-in"), true},
		{Skip(Remote, "on another machine"), false},
		{Skip(Off, "turned off"), false},
	}
	for _, test := range tests {
		if got := test.result.IsEvidence(); got != test.want {
			t.Errorf("%s: got %t, want %t", test.result.Detail, got, test.want)
		}
	}
}
