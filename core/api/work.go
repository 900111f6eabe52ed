package api

import (
	"cmp"
	"slices"
	"time"

	"ambit/core/authority"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/setup"
)

// Work answers: what have agents been doing?
type Work struct {
	Origin
	Absence
	Calls    int `json:"tool_runs"`
	Failures int `json:"failures"`
	// Runs lists the sessions, the most recently active first.
	Runs  []Run      `json:"runs"`
	Tools []ToolWork `json:"tools"`
}

// Run sums what happened in one session of an agent.
type Run struct {
	ID       string    `json:"id"`
	Runtime  string    `json:"runtime"`
	Project  string    `json:"project"`
	First    time.Time `json:"first"`
	Last     time.Time `json:"last"`
	Calls    int       `json:"tool_runs"`
	Failures int       `json:"failures"`
	Asked    int       `json:"interruptions"`
	Tokens   int64     `json:"total_tokens"`
	Cost     *float64  `json:"cost_usd"`
}

// ToolWork sums the calls of one tool.
type ToolWork struct {
	Name     string `json:"name"`
	Calls    int    `json:"tool_runs"`
	Failures int    `json:"failures"`
	// Capability is empty for a tool that belongs to no capability.
	Capability node.ID `json:"capability"`
}

// Work sums the ledger by session and by tool.
func (m *Map) Work() Work {
	work := Work{Origin: m.origin(), Runs: m.sumSessions(), Tools: m.sumTools()}
	for _, session := range work.Runs {
		work.Calls += session.Calls
		work.Failures += session.Failures
	}
	if len(work.Runs) == 0 {
		const reason = "No run is on record in this time, from a log or a hook."
		work.Absence = m.explainNoData(reason, m.connectLedgerCommand())
	}
	return work
}

// sessionIndex collects sessions in the order in which the ledger first mentions them.
type sessionIndex struct {
	inOrder []*Run
	byID    map[string]*Run
}

// observe records that a session was active at a time, and returns the session.
func (x *sessionIndex) observe(source ledger.Source, at time.Time) *Run {
	session := x.byID[source.Session]
	if session == nil {
		session = &Run{ID: source.Session, Runtime: source.Runtime, First: at, Last: at}
		x.byID[source.Session] = session
		x.inOrder = append(x.inOrder, session)
	}
	session.Project = cmp.Or(session.Project, source.Project)
	if at.Before(session.First) {
		session.First = at
	}
	if at.After(session.Last) {
		session.Last = at
	}
	return session
}

// sumSessions sums the ledger by session, the most recently active first.
func (m *Map) sumSessions() []Run {
	index := sessionIndex{byID: map[string]*Run{}}
	for _, use := range m.records.Used {
		index.observe(use.Source, use.At)
	}
	for _, use := range m.records.Tools {
		session := index.observe(use.Source, use.At)
		session.Calls += use.Calls
		session.Failures += use.Failures
	}
	for _, wait := range m.records.Waits {
		session := index.observe(wait.Source, wait.At)
		session.Asked++
	}
	for _, sum := range m.sumUsage(m.records.Used, sessionOfUse) {
		session := index.byID[sum.Name]
		session.Tokens = sum.Total
		session.Cost = sum.Cost
	}
	sessions := each(index.inOrder, func(session *Run) Run { return *session })
	slices.SortStableFunc(sessions, func(x, y Run) int { return y.Last.Compare(x.Last) })
	return sessions
}

// sumTools sums the ledger by tool, the most used first.
func (m *Map) sumTools() []ToolWork {
	tools := []ToolWork{}
	indexByName := map[string]int{}
	for _, use := range m.records.Tools {
		i, ok := indexByName[use.Tool]
		if !ok {
			i = len(tools)
			indexByName[use.Tool] = i
			tools = append(tools, ToolWork{Name: use.Tool, Capability: m.capabilityOfTool(use.Tool)})
		}
		tools[i].Calls += use.Calls
		tools[i].Failures += use.Failures
	}
	slices.SortStableFunc(tools, func(x, y ToolWork) int { return cmp.Compare(y.Calls, x.Calls) })
	return tools
}

// uncoveredTools returns the tools that agents used and that belong to no
// capability, apart from those that a runtime uses for its own bookkeeping.
func (m *Map) uncoveredTools() []ToolWork {
	return where(m.sumTools(), func(tool ToolWork) bool {
		return tool.Capability == "" && !m.options.Runtimes.IsBookkeepingTool(tool.Name)
	})
}

// neverCalledServers returns the active servers that have no recorded call. A
// server counts only if every runtime that loads it has recorded calls of some
// tool, because otherwise its calls may just not have been recorded.
func (m *Map) neverCalledServers() []Ref {
	hasRecords := map[string]bool{}
	toolNames := map[string]bool{}
	for _, use := range m.records.Tools {
		hasRecords[use.Runtime] = true
		toolNames[use.Tool] = true
	}
	wasCalled := map[node.ID]bool{}
	for tool := range toolNames {
		if server, _ := authority.MatchServer(m.graph.Entries, "", parseToolName(tool)); server != nil {
			wasCalled[server.ID] = true
		}
	}

	isUnrecorded := func(d *setup.Declaration) bool { return d.Enabled() && !hasRecords[string(d.Runtime)] }
	refs := []Ref{}
	for _, server := range where(m.graph.Entries, m.isActiveServer) {
		if !wasCalled[server.ID] && !slices.ContainsFunc(server.Declared, isUnrecorded) {
			refs = append(refs, entryRef(server))
		}
	}
	return refs
}
