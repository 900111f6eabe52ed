package term

import "strings"

// Diff writes the hunks of a unified diff in colour, starting at a column.
func (p *Page) Diff(column int, hunks string) {
	for line := range strings.SplitSeq(hunks, "\n") {
		style := Dim
		switch {
		case strings.HasPrefix(line, "+"):
			style = Green
		case strings.HasPrefix(line, "-"):
			style = Red
		case strings.HasPrefix(line, " "):
			style = Plain
		}
		p.CodeBlock(column, ExpandTabs(line), style)
	}
}
