package api

import (
	"time"

	"ambit/core/grant"
	"ambit/core/ledger"
	"ambit/core/permission"
	"ambit/core/proposal"
	"ambit/core/setup"
)

// Records is what the database holds beside check results. The zero value holds
// nothing, and a caller loads only as much as its question needs.
type Records struct {
	Now time.Time
	// Person is the login name.
	Person    string
	Grants    grant.List
	Budgets   []ledger.Budget
	Deficits  []ledger.Event
	Proposals []proposal.Proposal
	ledger.Ledger
	Prices ledger.Prices
	Trail  []ledger.Event
	// Calls are those of the logs, for a question that replays them. They are nil where the logs were not read.
	Calls []permission.LoggedCall
	// GateRuns has the time at which each runtime last ran the gate.
	GateRuns map[setup.RuntimeID]time.Time
	// Given is set for configs that the person named, of which there are no records.
	Given bool
	// Unread is set if the database could not be read, so that what it holds is unknown and not empty.
	Unread bool
}

// WithRecords returns a map of the same setup with other records. Call it before In.
func (m *Map) WithRecords(records Records) *Map {
	changed := *m
	changed.records = records
	withDemand := *m.graph
	// The end lies a little ahead, because another process may have just recorded something.
	withDemand.Demand = changed.demand(records.Now.Add(-ledger.DeficitWindow), records.Now.Add(time.Minute))
	changed.graph = &withDemand
	return &changed
}
