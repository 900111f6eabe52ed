package web

import (
	"context"
	"fmt"
	"sync"
	"time"

	"ambit/core/words"
	"ambit/native/source"
)

// logFollower reads the agents' logs in the background, so that no request waits for a long first read.
type logFollower struct {
	mutex sync.Mutex
	// failures are those of the latest read.
	failures []error
}

func (f *logFollower) follow(ctx context.Context, setup *source.Source) {
	const pause = 15 * time.Second
	for ctx.Err() == nil {
		f.readOnce(ctx, setup)
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

func (f *logFollower) readOnce(ctx context.Context, setup *source.Source) {
	var failures []error
	addFailure := func(err error) { failures = append(failures, err) }
	if err := setup.SyncLedger(ctx, source.LogObserver{Skipped: addFailure}); err != nil {
		addFailure(err)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.failures = failures
}

// warnings returns one warning if the latest read failed in part, and otherwise none.
func (f *logFollower) warnings() []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.failures) == 0 {
		return nil
	}
	const warning = "Tokens and costs are incomplete, after %s in reading the logs: %v"
	return []string{fmt.Sprintf(warning, words.Count(len(f.failures), "error"), f.failures[0])}
}
