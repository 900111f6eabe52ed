package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ambit/core/words"
	"ambit/native/term"
)

// dialog is a question to the person. It takes the place of the input, unless it is an approval.
type dialog interface {
	// draw takes at most maxRows rows, if it can.
	draw(p *term.Page, maxRows int)
}

// Menu is a choice among options.
type Menu struct {
	Title string
	// Notes are paragraphs under the title.
	Notes   []term.Text
	Options []Option
	// Selected is the index of the option that Enter takes at first.
	Selected int
}

// Option is one line of a Menu.
type Option struct {
	// Key is a letter that stands for the option in an approval.
	Key    string
	Label  string
	Detail string
}

type menuDialog struct {
	Menu
	// filter is what the person has typed. Selected counts among the options that have it.
	filter string
	chosen int
}

// matching returns the indexes of the options whose labels have the filter.
func (d *menuDialog) matching() []int {
	var indexes []int
	for i, option := range d.Options {
		if strings.Contains(strings.ToLower(option.Label), strings.ToLower(d.filter)) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// press reports whether the key answers the dialog.
func (d *menuDialog) press(key tea.KeyPressMsg) bool {
	matching := d.matching()
	switch {
	case key.Code == tea.KeyUp:
		d.Selected = max(0, d.Selected-1)
	case key.Code == tea.KeyDown:
		d.Selected = max(0, min(len(matching)-1, d.Selected+1))
	case key.Code == tea.KeyEnter && len(matching) > 0:
		d.chosen = matching[d.Selected]
		return true
	default:
		d.filter = edited(d.filter, key)
		d.Selected = 0
	}
	return false
}

// edited returns a line after a key: a character, Backspace, or Ctrl+U, which empties it.
func edited(line string, key tea.KeyPressMsg) string {
	characters := []rune(line)
	switch key.String() {
	case "backspace":
		return string(characters[:max(0, len(characters)-1)])
	case "ctrl+u":
		return ""
	}
	return line + key.Text
}

func (d *menuDialog) draw(p *term.Page, maxRows int) {
	const (
		maxShown = 10
		// These are the title, the line that counts further options, and the hint.
		otherRows = 3
	)
	p.Paragraph(term.Bold.Of(d.Title), term.Cyan.Of(d.filter))
	for _, note := range d.Notes {
		p.Paragraph(note)
	}
	var options []Option
	for _, i := range d.matching() {
		options = append(options, d.Options[i])
	}
	if options == nil {
		p.Line(term.Dim.Of("  Nothing matches."))
	}
	drawOptions(p, options, d.Selected, max(1, min(maxShown, maxRows-otherRows-len(d.Notes))))
	p.Paragraph(term.Dim.Of("Arrows choose · typing narrows · Enter takes it · Esc backs out"))
}

// drawOptions draws up to maxShown options around the selected one, a row each.
func drawOptions(p *term.Page, options []Option, selected, maxShown int) {
	labelWidth := min(widestLabel(options), p.Width/2)
	first := max(0, selected-maxShown+1)
	end := min(len(options), first+maxShown)
	for i, option := range options[first:end] {
		marker, style := selectionMark(first+i == selected)
		label := style.Of(words.Shorten(option.Label, max(1, p.Width-len("> …"))))
		var detail term.Text
		if room := p.Width - max(labelWidth, label.Width()) - len(">   …"); room > 0 && option.Detail != "" {
			padding := strings.Repeat(" ", max(0, labelWidth-label.Width())+1)
			detail = term.Dim.Of(padding + words.Shorten(option.Detail, room))
		}
		p.Line(marker, label, detail)
	}
	if end < len(options) {
		p.Line(term.Dim.Of(fmt.Sprintf("  and %d more", len(options)-end)))
	}
}

func widestLabel(options []Option) int {
	width := 0
	for _, option := range options {
		width = max(width, term.Plain.Of(option.Label).Width())
	}
	return width
}

func selectionMark(isSelected bool) (term.Text, term.Style) {
	if isSelected {
		return term.Cyan.Of("›"), term.Cyan
	}
	return term.Plain.Of(" "), term.Plain
}
