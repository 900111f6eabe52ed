package cli

import (
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) compareCommand() *cobra.Command {
	return simpleCommand(a, "compare", "The capabilities and servers of each runtime", ops.Compare, (*page).comparison)
}

func (p *page) comparison(comparison api.Comparison) {
	if len(comparison.Runtimes) == 0 {
		p.Paragraph(bold("There is no runtime to compare."))
		p.suggestCommand("where")
		return
	}
	byReach := slices.Clone(comparison.Runtimes)
	slices.SortStableFunc(byReach, func(x, y api.ComparedRuntime) int { return y.Reached - x.Reached })
	counts := mapStrings(byReach, func(runtime api.ComparedRuntime) string {
		return runtime.Name + " " + strconv.Itoa(runtime.Reached)
	})
	p.Paragraph(bold("Capabilities reached:"), plain("%s.", words.List(counts, "and")))
	namesWidth := p.namesWidth(comparison)
	for _, runtimes := range p.columnsThatFit(comparison.Runtimes, namesWidth) {
		p.BlankLine()
		p.Table(comparisonRows("Capability", namesWidth, runtimes, comparison.Capabilities)...)
		if len(comparison.Servers) > 0 {
			p.BlankLine()
			p.Table(comparisonRows("Server", namesWidth, runtimes, comparison.Servers)...)
		}
	}
	p.BlankLine()
	p.Indented(2, presenceLegend(comparison))
	p.suggestChange("next", "--in", string(byReach[len(byReach)-1].ID))
}

// namesWidth is the width of the first column, which is the same in every table. A longer name gets a line of its own.
func (p *page) namesWidth(comparison api.Comparison) int {
	width := 0
	for _, row := range slices.Concat(comparison.Capabilities, comparison.Servers) {
		if length := len(rowLabel(row)); length <= p.MaxColumnWidth() {
			width = max(width, length)
		}
	}
	return width
}

// columnsThatFit splits the runtimes into groups, each of which makes a table no wider than the page.
func (p *page) columnsThatFit(runtimes []api.ComparedRuntime, namesWidth int) [][]api.ComparedRuntime {
	const gap = 2
	var groups [][]api.ComparedRuntime
	room := 0
	for _, runtime := range runtimes {
		width := gap + len(runtime.ID)
		if width > room {
			groups = append(groups, nil)
			room = p.Width - gap - namesWidth
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], runtime)
		room -= width
	}
	return groups
}

func rowLabel(row api.ComparisonRow) string {
	if row.ID.Kind() == node.Capability {
		return row.Name
	}
	return row.ID.Name()
}

// comparisonRows returns a row of headings, and then one for each capability or server.
func comparisonRows(
	title string, namesWidth int, runtimes []api.ComparedRuntime, compared []api.ComparisonRow,
) []term.Row {
	headings := term.Row{bold("%-*s", namesWidth, title)}
	for _, runtime := range runtimes {
		headings = append(headings, term.Bold.Of(string(runtime.ID)))
	}
	rows := []term.Row{headings}
	for _, item := range compared {
		row := term.Row{term.Plain.Of(rowLabel(item))}
		for _, runtime := range runtimes {
			mark, _ := presenceMark(item.Presence[runtime.ID])
			if item.Drift[runtime.ID] != "" {
				mark = spaced(mark, driftMark())
			}
			row = append(row, mark)
		}
		rows = append(rows, row)
	}
	return rows
}

func presenceMark(presence api.Presence) (mark term.Text, meaning string) {
	switch presence {
	case api.Present:
		return term.Green.Of("●"), "has it"
	case api.Partial:
		return term.Yellow.Of("◐"), "lacks an action"
	case api.Failing:
		return term.Red.Of("!"), "failing"
	case api.NotLoaded:
		return term.Yellow.Of("x"), "in a rejected file"
	case api.TurnedOff:
		return dim("-"), "turned off"
	}
	return dim("·"), "does not have it"
}

func driftMark() term.Text { return term.Yellow.Of("≠") }

// presenceLegend explains the marks that the tables have.
func presenceLegend(comparison api.Comparison) term.Text {
	isShown := map[api.Presence]bool{}
	for _, row := range slices.Concat(comparison.Capabilities, comparison.Servers) {
		for _, presence := range row.Presence {
			isShown[presence] = true
		}
	}
	var items []term.Text
	inOrder := []api.Presence{api.Present, api.Partial, api.Failing, api.NotLoaded, api.TurnedOff, api.Absent}
	for _, presence := range inOrder {
		if mark, meaning := presenceMark(presence); isShown[presence] {
			items = append(items, spaced(mark, term.Dim.Of(meaning)))
		}
	}
	if slices.ContainsFunc(comparison.Servers, func(row api.ComparisonRow) bool { return len(row.Drift) > 0 }) {
		items = append(items, spaced(driftMark(), dim("differs from another copy")))
	}
	return term.Join("  ", items...)
}
