package api

import (
	"slices"

	"ambit/core/ledger"
	"ambit/core/setup"
)

// Absence says why an answer has no data, so that it is not mistaken for a count of zero.
type Absence struct {
	// Missing is the explanation. It is empty if the answer has data.
	Missing string `json:"missing,omitempty"`
	// Start is the command that starts recording the data.
	Start string `json:"start,omitempty"`
}

// explainNoData returns the given reason and command, unless the real reason is that the ledger was not read.
func (m *Map) explainNoData(reason, command string) Absence {
	if m.records.Given {
		return Absence{Missing: "With --config, neither the logs nor the ledger are read.", Start: "ambit usage"}
	}
	if m.records.Off {
		return Absence{
			Missing: "AMBIT_NO_LEDGER is set, so nothing is read or recorded.",
			Start:   "unset AMBIT_NO_LEDGER",
		}
	}
	return Absence{Missing: reason, Start: command}
}

// connectLedgerCommand returns the command that installs the ledger's hooks. It
// names the runtime that was used last, or the preferred one if no log tells.
func (m *Map) connectLedgerCommand() string {
	runtime := string(m.preferredRuntime())
	uses := where(m.records.Used, func(use ledger.Used) bool { return use.Runtime != string(setup.Ambit) })
	if len(uses) > 0 {
		latest := slices.MaxFunc(uses, func(x, y ledger.Used) int { return x.At.Compare(y.At) })
		runtime = latest.Runtime
	}
	return "ambit connect " + runtime + " --ledger"
}
