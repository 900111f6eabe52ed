package api

import "ambit/core/ledger"

// Audit answers: who did what?
type Audit struct {
	Origin
	NoData
	// Events has the newest first.
	Events []ledger.Event `json:"events"`
}

// Audit lists the events of the audit trail that match query.
func (m *Map) Audit(query string) Audit {
	search := ledger.Query{Text: query, Home: m.options.Home, Zone: m.records.Now.Location()}
	events := where(m.records.Trail, search.Matches)
	audit := Audit{Origin: m.origin(), Events: events}
	if len(events) == 0 && query == "" {
		audit.NoData = NoData{
			NoDataReason: "The audit trail is empty. " +
				"It records checks, grants, proposals, approvals, the gate's questions and refusals, and runs.",
			StartCommand: "ambit verify",
		}
	}
	return audit
}
