package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ambit/core/words"
	"ambit/native/term"
)

// approvalDialog stands above the input, into which its answer is typed.
type approvalDialog struct {
	Menu
	// initial is the option that is selected while the input names none.
	initial int
	// wasMoved is set if an arrow key has chosen the option, since the person last typed.
	wasMoved bool
}

// move reports whether the key was an arrow, which moves the selection.
func (d *approvalDialog) move(key tea.KeyPressMsg) bool {
	switch key.Code {
	case tea.KeyUp:
		d.Selected = max(0, d.Selected-1)
	case tea.KeyDown:
		d.Selected = min(len(d.Options)-1, d.Selected+1)
	default:
		return false
	}
	d.wasMoved = true
	return true
}

// follow selects the option whose key or label the person has typed, and reports whether there is one.
func (d *approvalDialog) follow(typed string) bool {
	typed = strings.ToLower(strings.TrimSpace(typed))
	if typed == "yes" {
		typed = "y"
	}
	isTyped := func(option Option) bool { return option.Key == typed || option.Label == typed }
	named := slices.IndexFunc(d.Options, isTyped)
	d.wasMoved = false
	switch {
	case named >= 0:
		d.Selected = named
	case typed == "":
		d.Selected = d.initial
	default:
		// Any other text refuses, as the last option does.
		d.Selected = len(d.Options) - 1
	}
	return named >= 0
}

// draw wraps each option, since a person must see all that an answer would allow.
func (d *approvalDialog) draw(p *term.Page, _ int) {
	p.Paragraph(term.Bold.Of(d.Title))
	for _, note := range d.Notes {
		p.Paragraph(note)
	}
	labelWidth := widestLabel(d.Options)
	var keys []string
	for i, option := range d.Options {
		marker, style := selectionMark(i == d.Selected)
		label := style.Of(fmt.Sprintf(" %-*s ", labelWidth, option.Label))
		p.ListItem(term.Join(" ", marker, term.Bold.Of(option.Key), label), term.Dim.Of(option.Detail))
		keys = append(keys, option.Key)
	}
	p.Paragraph(term.Dim.Of("Type " + words.List(keys, "or") + " and press Enter, or say what to do instead."))
}
