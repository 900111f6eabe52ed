package tui

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ambit/native/term"
)

// Field asks for one line of text.
type Field struct {
	Title string
	Note  string
	// Default is the answer if the person types nothing.
	Default string
	// IsHidden shows a dot for each character.
	IsHidden bool
}

type fieldDialog struct {
	Field
	typed string
}

func (d *fieldDialog) text() string { return cmp.Or(strings.TrimSpace(d.typed), d.Default) }

func (d *fieldDialog) paste(text string) { d.typed += strings.TrimSpace(text) }

// press reports whether the key answers the dialog.
func (d *fieldDialog) press(key tea.KeyPressMsg) bool {
	d.typed = edited(d.typed, key)
	return key.Code == tea.KeyEnter
}

func (d *fieldDialog) draw(p *term.Page, _ int) {
	const maxDots = 40
	p.Paragraph(term.Bold.Of(d.Title))
	p.Paragraph(term.Dim.Of(p.AbbreviateHome(d.Note)))
	shown := d.typed
	if d.IsHidden {
		shown = strings.Repeat("•", min(len(d.typed), maxDots))
	}
	var placeholder term.Text
	if d.typed == "" {
		placeholder = term.Dim.Of(d.Default)
	}
	p.Line(term.Cyan.Of("›"), term.Join("", term.Plain.Of(shown+"▏"), placeholder))
}
