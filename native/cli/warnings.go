package cli

import (
	"ambit/native/ops"
	"ambit/native/source"
	"ambit/native/spool"
)

// warnOfUnreadFiles names the first few files that could not be read.
func (a *app) warnOfUnreadFiles(loaded *source.Loaded) {
	lines := ops.UnreadConfigs(loaded.Errors())
	if len(lines) == 0 {
		return
	}
	if !loaded.NothingReadable() {
		lines = append(lines, "Everything else was read.")
	}
	a.warn(lines...)
}

func (a *app) warnIfNoConfig(loaded *source.Loaded, op ops.Info) {
	if loaded.IsEmpty() && !op.NeedsNoConfig && !loaded.HasProposals() {
		a.warn(`No agent config was found. "ambit where" lists the places, and --demo shows a sample.`)
	}
}

// warnIfNoSnapshot warns of a fault in the database. It is silent if the operation
// failed with the same fault, because Main prints that error.
func (a *app) warnIfNoSnapshot(loaded *source.Loaded, operationErr error) {
	if loaded.SnapshotErr == nil {
		return
	}
	fault := loaded.SnapshotErr.Error()
	if operationErr != nil && operationErr.Error() == fault {
		return
	}
	if loaded.DatabaseErr == nil {
		a.warn(fault, "The map is complete, but this run is not in the history.")
		return
	}
	a.warn(fault, "The map is complete, but has no check results, and this run is not in the history.")
}

// usesLedger reports whether an answer depends on the ledger. Spending counts only if a budget is set.
func usesLedger(needs source.Needs, loaded *source.Loaded) bool {
	if needs.Ledger != nil {
		return true
	}
	return needs.Spending && len(loaded.Budgets().Budgets) > 0
}

func (a *app) warnIfLedgerOff() {
	if !a.demo && spool.IsDisabled(a.machine) {
		a.warn(source.LedgerOffWarning)
	}
}

// readNothing reports whether files were given, and none of them could be read.
func (a *app) readNothing(loaded *source.Loaded) bool {
	return len(a.configs) > 0 && loaded.NothingReadable()
}

// failIfUnread returns errReported if a file that was given does not exist, or none of them could be read.
func (a *app) failIfUnread(loaded *source.Loaded) error {
	if loaded.HasMissingFile || a.readNothing(loaded) {
		return errReported
	}
	return nil
}
