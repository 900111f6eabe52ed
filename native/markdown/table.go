package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extensionast "github.com/yuin/goldmark/v2/extension/ast"

	"ambit/native/term"
)

// gutter is the number of spaces between two columns.
const gutter = 2

// escapePipesInCells escapes each "|" inside the code of a table's row. Models seldom do that themselves,
// and the parser would end the cell there and drop the row's last cells.
func escapePipesInCells(text string) string {
	var escaped strings.Builder
	fence := ""
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		fence = fenceAfter(fence, trimmed)
		if fence == "" && strings.HasPrefix(line, "|") {
			line = escapePipesInCode(line)
		}
		escaped.WriteString(line)
	}
	return escaped.String()
}

func escapePipesInCode(row string) string {
	// Every second part lies between two backticks.
	parts := strings.Split(row, "`")
	for i := 1; i < len(parts)-1; i += 2 {
		unescaped := strings.ReplaceAll(parts[i], `\|`, "|")
		parts[i] = strings.ReplaceAll(unescaped, "|", `\|`)
	}
	return strings.Join(parts, "`")
}

func (r renderer) table(table ast.Node, width int) []term.Text {
	rows := r.rowsUnder(table)
	widths := columnWidths(rows, width)
	var lines []term.Text
	for _, row := range rows {
		lines = append(lines, rowLines(row, widths)...)
	}
	return lines
}

func (r renderer) rowsUnder(parent ast.Node) []term.Row {
	var rows []term.Row
	for child := range parent.Children() {
		switch child.(type) {
		case *extensionast.TableHeader:
			rows = append(rows, r.row(child, term.Bold))
		case *extensionast.TableRow:
			rows = append(rows, r.row(child, term.Plain))
		default:
			rows = append(rows, r.rowsUnder(child)...)
		}
	}
	return rows
}

func (r renderer) row(node ast.Node, style term.Style) term.Row {
	var row term.Row
	for cell := range node.Children() {
		row = append(row, term.Join(" ", r.inlineLines(cell, style)...))
	}
	return row
}

// columnWidths narrows the widest column until the table fits, or until no column can spare any more.
func columnWidths(rows []term.Row, available int) []int {
	const minWidth = 8
	var widths []int
	total := -gutter
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], min(cell.Width(), available))
		}
	}
	for _, width := range widths {
		total += width + gutter
	}
	for ; total > available && slices.Max(widths) > minWidth; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

// rowLines wraps each cell within its column.
func rowLines(row term.Row, widths []int) []term.Text {
	var lines []term.Text
	column := 0
	for i, cell := range row {
		for number, part := range cell.Wrap(widths[i]) {
			if number == len(lines) {
				lines = append(lines, nil)
			}
			padding := column - lines[number].Width()
			if i > 0 {
				padding = max(padding, 1)
			}
			lines[number] = slices.Concat(lines[number], spaces(padding), part)
		}
		column += widths[i] + gutter
	}
	return lines
}
