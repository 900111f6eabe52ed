package gate

import (
	"os"
	"path/filepath"
	"time"

	"ambit/core/setup"
	"ambit/native/files"
	"ambit/native/spool"
	"ambit/readers/host"
)

// The time at which a runtime last ran the gate is the time of an empty file. Setting that takes one system call.

func lastRunsDir(m host.Machine) string { return filepath.Join(m.StateDir(), "gate-runs") }

// noteRun records that a runtime has just run the gate, unless recording is off.
func noteRun(m host.Machine, runtime setup.RuntimeID) error {
	if spool.IsDisabled(m) || m.StateDir() == "" {
		return nil
	}
	file := filepath.Join(lastRunsDir(m), string(runtime))
	now := time.Now()
	if os.Chtimes(file, now, now) == nil {
		return nil
	}
	// A gate that is all that a person uses of Ambit leaves no folder behind.
	if _, err := os.Stat(m.StateDir()); err != nil {
		return err
	}
	return files.Append(file, nil)
}

// LastRuns returns the time at which each runtime last ran the gate.
func LastRuns(m host.Machine) map[setup.RuntimeID]time.Time {
	runs := map[setup.RuntimeID]time.Time{}
	entries, _ := os.ReadDir(lastRunsDir(m)) // there is no folder until the gate has run
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			runs[setup.RuntimeID(entry.Name())] = info.ModTime()
		}
	}
	return runs
}
