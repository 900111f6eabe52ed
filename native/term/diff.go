package term

import "strings"

// Diff writes the hunks of a unified diff in colour, starting at a column.
func (p *Page) Diff(column int, hunks string) {
	for line := range strings.Lines(hunks) {
		text := ExpandTabs(strings.TrimSuffix(line, "\n"))
		p.CodeBlock(column, text, diffLineStyle(line))
	}
}

func diffLineStyle(line string) Style {
	switch line[0] {
	case '+':
		return Green
	case '-':
		return Red
	case '@', '\\':
		return Dim
	}
	return Plain
}
