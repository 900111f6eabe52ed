package api

import (
	"time"

	"ambit/core/graph"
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
	Chart     Chart   `json:"chart"`
	Setup     Setup   `json:"setup"`
	Tally     Tally   `json:"tally"`
	Faults    []Fault `json:"faults"`
	Proposals []Card  `json:"proposals"`
	Briefing  string  `json:"briefing"`
	Account   Account `json:"account"`
	// Changeable is true if the page may decide proposals and turn servers on and off.
	Changeable bool `json:"changeable"`
	// Modes counts, by mode, the actions of the capabilities that are reached or have a grant.
	Modes map[tree.Mode]int `json:"modes"`
	// Details has an item for each capability.
	Details  []Detail `json:"details"`
	Timeline []Moment `json:"timeline"`
	// Project is the folder of the project whose own entries are on the map, if any.
	Project string `json:"project"`
	// Home is the folder that the page shows as "~".
	Home string `json:"home"`
}

// Detail is what the page's side panel shows of a capability, in addition to what the Chart has.
type Detail struct {
	ID          node.ID    `json:"id"`
	Description string     `json:"description"`
	Minutes     int        `json:"minutes"`
	Providers   []Provider `json:"providers"`
	Ways        []Snippet  `json:"ways"`
	// First lists the prerequisites that are not reached, in the order in which to set them up.
	First []node.ID `json:"first"`
	// Faults lists the failed checks that keep the capability from being used.
	Faults    []Check  `json:"faults"`
	Authority Standing `json:"authority"`
}

// Moment is one point on the timeline: the map after a change, or where the timeline starts.
type Moment struct {
	Change  history.Change `json:"change"`
	Reached []node.ID      `json:"reached"`
	Next    []node.ID      `json:"next"`
}

// Account is the ledger as the page shows it.
type Account struct {
	// Days lists the last 30 dates, oldest first.
	Days []string `json:"days"`
	// Series has a list for each row of Models, with one sum for each day on which that model was used.
	Series        [][]Sum       `json:"series"`
	Models        Usage         `json:"models"`
	Attention     Attention     `json:"attention"`
	Opportunities Opportunities `json:"opportunities"`
	Uncovered     []ToolWork    `json:"uncovered"`
	NeverCalled   []Ref         `json:"never_called"`
	Audit         Audit         `json:"audit"`
	// Week lists the changes to the map in the last seven days.
	Week []history.Change `json:"week"`
}

// Verdicts is the page's request to approve or reject proposals.
type Verdicts struct {
	Approve bool `json:"approve"`
	// Hashes maps the id of each proposal to the hash of the version that the page showed.
	Hashes map[string]string `json:"hashes"`
}

// Toggle is the page's request to turn a declared server on or off.
type Toggle struct {
	Runtime setup.RuntimeID `json:"runtime"`
	File    string          `json:"file"`
	Name    string          `json:"name"`
	On      bool            `json:"on"`
}

// Page gathers everything that the page shows. snapshots is the setup's history, if it has one.
func (m *Map) Page(snapshots []history.Snapshot, home string) Page {
	authority, _ := m.Authority("") // It fails only for an unknown name.
	return Page{
		Chart:     m.Chart(),
		Setup:     m.Setup(),
		Tally:     m.tally(),
		Faults:    m.faults(),
		Proposals: each(m.records.Proposals, m.Card),
		Briefing:  m.Briefing().Text,
		Account:   m.ledgerSummary(snapshots),
		Modes:     authority.Modes,
		Details:   each(m.graph.Capabilities, m.capabilityDetail),
		Timeline:  m.timeline(snapshots),
		Project:   m.graph.Project,
		Home:      home,
	}
}

func (m *Map) capabilityDetail(c *graph.Capability) Detail {
	return Detail{
		ID:          c.ID,
		Description: c.Description,
		Minutes:     c.Minutes,
		Providers:   describeProviders(c, c.Providers),
		Ways:        m.snippetsFor(c),
		First:       each(m.graph.Missing(c), capabilityID),
		Faults:      m.faultsOf(c),
		Authority:   m.standing(c),
	}
}

// timeline returns a point for the first of the latest snapshots, and for each
// later one that changed something. It is empty if none did.
func (m *Map) timeline(snapshots []history.Snapshot) []Moment {
	var points []Moment
	start := max(0, len(snapshots)-timelineSnapshots)
	for i := start; i < len(snapshots); i++ {
		previous := snapshots[max(0, i-1)]
		change := history.Compare(previous, snapshots[i])
		if i > start && change.Empty() {
			continue
		}
		reached := each(snapshots[i].Frontier.Reached, func(reach history.Reach) node.ID { return reach.ID })
		next := each(m.graph.NextAfter(reached), capabilityID)
		points = append(points, Moment{Change: change, Reached: reached, Next: next})
	}
	if len(points) < 2 {
		return []Moment{}
	}
	return points
}

func (m *Map) ledgerSummary(snapshots []history.Snapshot) Account {
	now := m.records.Now
	weekAgo := now.AddDate(0, 0, -7)
	models, _ := m.Usage("model") // It fails only for an unknown grouping.
	return Account{
		Days:          datesUpTo(now, usageChartDays),
		Series:        each(models.Rows, func(row Sum) []Sum { return m.dailyUsageOf(row.Name) }),
		Models:        models,
		Attention:     m.Attention(),
		Opportunities: m.Opportunities(),
		Uncovered:     m.uncoveredTools(),
		NeverCalled:   m.neverCalledServers(),
		Audit:         m.Audit(""),
		Week:          m.History(snapshots, weekAgo, time.Time{}).Changes,
	}
}

// datesUpTo returns a number of consecutive dates, of which the last is that of now.
func datesUpTo(now time.Time, days int) []string {
	var dates []string
	for daysAgo := days - 1; daysAgo >= 0; daysAgo-- {
		dates = append(dates, now.AddDate(0, 0, -daysAgo).Format(time.DateOnly))
	}
	return dates
}

func (m *Map) dailyUsageOf(model string) []Sum {
	uses := where(m.records.Used, func(use ledger.Used) bool { return modelOfUse(use) == model })
	return m.sumUsage(uses, m.dateOfUse)
}
