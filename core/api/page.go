package api

import (
	"slices"
	"time"

	"ambit/core/advice"
	"ambit/core/calendar"
	"ambit/core/history"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/tree"
)

const (
	// timelineSnapshots is how many of the latest snapshots the page's timeline covers.
	timelineSnapshots = 60
	// usageChartDays is how many days the page's chart of model usage covers.
	usageChartDays = 30
)

// Page is everything that the page shows, in one answer.
type Page struct {
	Chart     Chart          `json:"chart"`
	Setup     Setup          `json:"setup"`
	Tally     Tally          `json:"tally"`
	Faults    []Fault        `json:"faults"`
	Proposals []ProposalView `json:"proposals"`
	Briefing  string         `json:"briefing"`
	Ledger    LedgerSummary  `json:"account"`
	Rejected  Rejected       `json:"rejected"`
	// Permissions and Comparison are the answers of those names.
	Permissions Permissions `json:"permissions"`
	Comparison  Comparison  `json:"comparison"`
	// Writable is true if the page may decide proposals and turn servers on and off.
	Writable bool `json:"changeable"`
	// Modes counts, by mode, the actions of the capabilities that are reached or have a grant.
	Modes map[tree.Mode]int `json:"modes"`
	// Details has an item for each capability.
	Details  []CapabilityDetail `json:"details"`
	Timeline []TimelinePoint    `json:"timeline"`
	// Project is the folder of the project whose own entries are on the map, if any.
	Project string `json:"project"`
	// Home is the folder that the page shows as "~".
	Home string `json:"home"`
	// Warnings say what the page lacks of the database and the logs. Setup has the problems in the configs.
	Warnings []string `json:"warnings"`
	// RecordsUnread is set if the ledger, the audit trail and the proposals are unknown, and not empty.
	RecordsUnread bool `json:"records_unread"`
}

// CapabilityDetail is what the page's side panel shows of a capability, in addition to what the Chart has.
type CapabilityDetail struct {
	ID          node.ID    `json:"id"`
	Description string     `json:"description"`
	Minutes     int        `json:"minutes"`
	Providers   []Provider `json:"providers"`
	Ways        []Snippet  `json:"ways"`
	// Evidence says why the capability is worth reaching, or worth extending to a service of the project.
	Evidence []advice.Evidence `json:"evidence"`
	// Limits says which settings keep a runtime or a server from the capability, or from some of its actions.
	Limits []string `json:"limits"`
	// MissingPrerequisites lists the prerequisites that are not reached, in the order in which to set them up.
	MissingPrerequisites []node.ID `json:"first"`
	// Faults lists the failed checks that keep the capability from being used.
	Faults    []Check         `json:"faults"`
	Authority CapabilityModes `json:"authority"`
}

// TimelinePoint is one point on the timeline: the map after a change, or where the timeline starts.
type TimelinePoint struct {
	Change  history.Change `json:"change"`
	Reached []node.ID      `json:"reached"`
	Next    []node.ID      `json:"next"`
}

// LedgerSummary is the ledger as the page shows it.
type LedgerSummary struct {
	// Days lists the last 30 dates, oldest first.
	Days []string `json:"days"`
	// Series has a list for each row of Models, with one sum for each day on which that model was used.
	Series         [][]UsageRow  `json:"series"`
	Models         Usage         `json:"models"`
	Attention      Attention     `json:"attention"`
	Opportunities  Opportunities `json:"opportunities"`
	UncoveredTools []ToolSummary `json:"uncovered"`
	NeverCalled    []Ref         `json:"never_called"`
	Audit          Audit         `json:"audit"`
	// WeekChanges lists the changes to the map in the last seven days.
	WeekChanges []history.Change `json:"week"`
}

// DecideRequest is the page's request to approve or reject proposals.
type DecideRequest struct {
	Approve bool `json:"approve"`
	// Hashes maps the id of each proposal to the hash of the version that the page showed.
	Hashes map[string]string `json:"hashes"`
}

// ToggleRequest is the page's request to turn a declared server on or off.
type ToggleRequest struct {
	Runtime setup.RuntimeID `json:"runtime"`
	File    string          `json:"file"`
	Name    string          `json:"name"`
	On      bool            `json:"on"`
}

// Page gathers everything that the page shows. snapshots is the setup's history, if it has one.
func (m *Map) Page(snapshots []history.Snapshot, home string) Page {
	modes := m.allModes()
	details := each(m.advisor().StepsFor(m.graph.Capabilities), m.capabilityDetail)
	for i := range details {
		index := slices.IndexFunc(modes, func(of CapabilityModes) bool { return of.ID == details[i].ID })
		details[i].Authority = modes[index]
	}
	return Page{
		Chart:       m.Chart(),
		Setup:       m.Setup(),
		Tally:       m.tally(),
		Faults:      m.faults(),
		Proposals:   each(m.records.Proposals, m.ProposalView),
		Briefing:    m.briefingWith(modes).Text,
		Ledger:      m.ledgerSummary(snapshots),
		Rejected:    m.rejected(),
		Permissions: m.Permissions(),
		Comparison:  m.Compare(),
		Modes:       m.authorityOf(where(modes, isReachedOrGranted)).Modes,
		Details:     details,
		Timeline:    m.timeline(m.narrowSnapshots(snapshots)),
		Project:     m.graph.ActiveProject,
		Home:        home,
		Warnings:    []string{},
	}
}

func (m *Map) capabilityDetail(step advice.Step) CapabilityDetail {
	c := step.Capability
	return CapabilityDetail{
		ID:                   c.ID,
		Description:          c.Description,
		Minutes:              step.Minutes,
		Providers:            describeProviders(c, c.Providers),
		Ways:                 m.snippetsOf(step.Ways),
		Evidence:             listOf(step.Evidence),
		Limits:               m.limitsOn(c),
		MissingPrerequisites: each(m.graph.MissingPrerequisites(c), capabilityID),
		Faults:               m.faultsOf(c),
	}
}

// timeline returns a point for the first of the latest snapshots, and for each
// later one that changed something. It is empty if none did.
func (m *Map) timeline(snapshots []history.Snapshot) []TimelinePoint {
	var points []TimelinePoint
	start := max(0, len(snapshots)-timelineSnapshots)
	for i := start; i < len(snapshots); i++ {
		previous := snapshots[max(0, i-1)]
		change := history.Compare(previous, snapshots[i])
		if i > start && change.IsEmpty() {
			continue
		}
		reached := each(snapshots[i].Frontier.Reached, func(c history.ReachedCapability) node.ID { return c.ID })
		next := each(m.graph.NextIfReached(reached), capabilityID)
		points = append(points, TimelinePoint{Change: change, Reached: reached, Next: next})
	}
	if len(points) < 2 {
		return []TimelinePoint{}
	}
	return points
}

func (m *Map) ledgerSummary(snapshots []history.Snapshot) LedgerSummary {
	now := m.records.Now
	weekAgo := now.AddDate(0, 0, -7)
	suggestions := m.ruleSuggestions()
	models := m.Usage(UsageQuery{By: ByModel})
	return LedgerSummary{
		Days:           datesUpTo(now, usageChartDays),
		Series:         each(models.Rows, func(row UsageRow) []UsageRow { return m.dailyUsageOf(row.Name) }),
		Models:         models,
		Attention:      m.attentionWith(suggestions),
		Opportunities:  m.opportunitiesWith(suggestions),
		UncoveredTools: m.uncoveredTools(),
		NeverCalled:    m.neverCalledServers(m.useByRuntime()),
		Audit:          m.Audit(""),
		WeekChanges:    m.History(snapshots, weekAgo, time.Time{}).Changes,
	}
}

// datesUpTo returns a number of consecutive dates, of which the last is that of now.
func datesUpTo(now time.Time, days int) []string {
	var dates []string
	for daysAgo := days - 1; daysAgo >= 0; daysAgo-- {
		dates = append(dates, calendar.StartOfDay(now, -daysAgo).Format(time.DateOnly))
	}
	return dates
}

func (m *Map) dailyUsageOf(model string) []UsageRow {
	uses := where(m.records.TokenUsage, func(use ledger.TokenUsage) bool { return modelOfUse(&use) == model })
	rows, _ := m.sumTokens(uses, ByDay)
	return rows
}
