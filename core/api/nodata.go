package api

import (
	"slices"

	"ambit/core/ledger"
	"ambit/core/setup"
)

// NoData says why an answer has no data, so that it is not mistaken for a count of zero.
type NoData struct {
	// NoDataReason is the explanation. It is empty if the answer has data.
	NoDataReason string `json:"missing,omitempty"`
	// StartCommand is the command that starts recording the data.
	StartCommand string `json:"start,omitempty"`
}

// explainNoData returns the given reason and command, unless the real reason is that the ledger was not read.
func (m *Map) explainNoData(reason, command string) NoData {
	if m.records.Given {
		return NoData{
			NoDataReason: "With --config, neither the logs nor the ledger are read.",
			StartCommand: "ambit usage",
		}
	}
	if m.records.Disabled {
		return NoData{
			NoDataReason: "AMBIT_NO_LEDGER is set, so nothing is read or recorded.",
			StartCommand: "unset AMBIT_NO_LEDGER",
		}
	}
	return NoData{NoDataReason: reason, StartCommand: command}
}

// connectLedgerCommand returns the command that installs the ledger's hooks. It
// names the runtime that was used last, or the preferred one if no log tells.
func (m *Map) connectLedgerCommand() string {
	runtime := string(m.preferredRuntime())
	isFromLog := func(usage ledger.TokenUsage) bool { return usage.Runtime != string(setup.AmbitRuntime) }
	uses := where(m.records.TokenUsage, isFromLog)
	if len(uses) > 0 {
		latest := slices.MaxFunc(uses, func(x, y ledger.TokenUsage) int { return x.At.Compare(y.At) })
		runtime = latest.Runtime
	}
	return "ambit connect " + runtime + " --ledger"
}
