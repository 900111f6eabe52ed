package term

// gutter is the number of spaces before each column of a table.
const gutter = 2

// Row is the cells of one line of a table. It has at least one cell. With one empty cell it is a blank line.
type Row []Text

// Table writes rows in aligned columns, and wraps the last cell of each. After
// a cell that is too wide for its column, the row goes on in a new line.
func (p *Page) Table(rows ...Row) {
	widths := p.columnWidths(rows)
	for _, row := range rows {
		p.writeRow(row.withoutEmptyEnd(), widths)
	}
}

// MaxColumnWidth is the widest that a column gets, so that one wide cell does not push every row's later cells aside.
func (p *Page) MaxColumnWidth() int { return p.Width * 3 / 8 }

// columnWidths returns the width of each column but the last, which takes the rest of the line.
func (p *Page) columnWidths(rows []Row) []int {
	var widths []int
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if width := cell.Width(); width <= p.MaxColumnWidth() {
				widths[i] = max(widths[i], width)
			}
		}
	}
	return widths
}

// withoutEmptyEnd drops the empty cells at the end of a row, so that its line does not end in padding.
func (r Row) withoutEmptyEnd() Row {
	for len(r) > 1 && len(r[len(r)-1]) == 0 {
		r = r[:len(r)-1]
	}
	return r
}

func (p *Page) writeRow(row Row, widths []int) {
	last := len(row) - 1
	if last == 0 && len(row[0]) == 0 {
		p.buffer.WriteByte('\n')
		return
	}
	column := gutter
	p.writeSpaces(column)
	for i, cell := range row[:last] {
		p.write(cell)
		column += widths[i] + gutter
		spare := widths[i] - cell.Width()
		if spare >= 0 {
			p.writeSpaces(spare + gutter)
		} else {
			p.buffer.WriteByte('\n')
			p.writeSpaces(column)
		}
	}
	p.writeWrapped(column, row[last])
}
