package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"ambit/core/words"
	"ambit/native/term"
)

// This file draws what is not yet in the transcript. It draws no line across the
// window, since a terminal that is made narrower would wrap that and leave pieces behind.

// maxLiveHeight is the most rows that an inline screen draws. The rest of the window is room for printing.
func (m *model) maxLiveHeight() int { return max(1, m.height*5/6) }

func (m *model) View() tea.View {
	if m.height == 0 || m.isFinished {
		return tea.NewView("")
	}
	above := m.activityRows()
	entry, cursor := m.entryRows()
	below := m.rowsOf(m.drawFooter)
	controls := lastRows(slices.Concat(above, entry, below), m.maxLiveHeight())

	var streamed []string
	if strings.TrimSpace(m.streamed) != "" {
		streamed = append([]string{""}, m.rowsOf(Markdown(m.streamed))...)
	}
	rows := slices.Concat(lastRows(streamed, m.maxLiveHeight()-len(controls)), controls)
	if m.isFullScreen {
		rows = slices.Concat(m.transcript.visibleRows(m.canvas, streamed, m.height-len(controls)), controls)
	}

	view := tea.NewView(strings.Join(rows, "\n"))
	if cursor != nil {
		cursor.Y = max(0, cursor.Y+len(rows)-len(below)-len(entry))
		view.Cursor = cursor
	}
	if m.isFullScreen {
		view.AltScreen = true
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

func (m *model) rowsOf(draw Block) []string { return wrapRows(m.canvas.Lines(draw), m.canvas.Width) }

// activityRows returns what is above the input: a blank row, the activity, and the messages that wait.
func (m *model) activityRows() []string {
	rows := m.rowsOf(func(p *term.Page) {
		if m.activity.isBusy() && m.dialog == nil {
			m.activity.draw(p)
		}
		for _, message := range m.queued {
			p.Line(term.Dim.Of(words.Shorten("Next: "+words.OneLine(message.Typed), max(1, p.Width-2))))
		}
	})
	if rows != nil {
		rows = append(rows, "")
	}
	return append([]string{""}, rows...)
}

// entryRows returns the dialog and the input, as far as each is shown, and the cursor within those rows.
func (m *model) entryRows() ([]string, *tea.Cursor) {
	var rows []string
	if m.dialog != nil {
		rows = m.dialogRows()
	}
	if m.prompt.Status == nil || m.dialog != nil && !m.showsApproval() {
		return rows, nil
	}
	cursor := m.input.area.Cursor()
	cursor.Y += len(rows)
	for row := range strings.SplitSeq(m.input.area.View(), "\n") {
		rows = append(rows, strings.TrimRight(row, " "))
	}
	return rows, cursor
}

func (m *model) dialogRows() []string {
	// These are the blank row above a dialog, and the status line.
	const otherRows = 2
	frame := lipgloss.NewStyle().Border(lipgloss.ThickBorder(), false, false, false, true).PaddingLeft(1)
	if m.canvas.UseColour && m.showsApproval() {
		frame = frame.BorderForeground(lipgloss.Yellow)
	}
	inside := m.canvas
	inside.Width -= frame.GetHorizontalFrameSize()
	lines := inside.Lines(func(p *term.Page) { m.dialog.draw(p, m.maxLiveHeight()-otherRows) })
	return strings.Split(frame.Render(strings.Join(wrapRows(lines, inside.Width), "\n")), "\n")
}

func (m *model) drawFooter(p *term.Page) {
	switch {
	case m.isAboutToLeave:
		p.Paragraph(term.Yellow.Of("Press Ctrl+C again to leave."))
	case m.dialog == nil && m.input.completions != nil:
		m.input.drawCompletions(p)
	case m.isFullScreen && m.transcript.scrolledUp > 0:
		p.Paragraph(term.Yellow.Of("There is more below. PgDn scrolls down."))
	case m.prompt.Status != nil:
		drawStatus(p, m.prompt.Status())
	}
}

// drawStatus puts as many parts on a row as fit, and breaks none.
func drawStatus(p *term.Page, parts []term.Text) {
	separator := term.Dim.Of(" · ")
	var row term.Text
	for _, part := range parts {
		if row != nil && row.Width()+separator.Width()+part.Width() >= p.Width {
			p.Line(row)
			row = nil
		}
		if row != nil {
			row = append(row, separator...)
		}
		row = append(row, part...)
	}
	p.Line(row)
}
