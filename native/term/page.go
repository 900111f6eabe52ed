package term

import (
	"bytes"
	"io"
	"os"
	"strconv"
	"strings"

	"ambit/core/words"

	"golang.org/x/term"
)

// Widths of a page, in columns.
const (
	defaultWidth = 80
	minWidth     = 40
	maxWidth     = 110
)

// Page collects output until Flush writes it all at once.
type Page struct {
	// Width is the number of columns to fill.
	Width int

	out       io.Writer
	buffer    bytes.Buffer
	useColour bool
	home      string
	// progressWidth is the width of the line that ShowProgress last wrote.
	progressWidth int
}

// NewPage returns a page that writes to out. home is the folder that may be shown as "~".
func NewPage(out io.Writer, env map[string]string, home string) *Page {
	page := &Page{out: out, home: home}
	var width int
	if file, ok := out.(*os.File); ok && IsTerminal(file) {
		page.useColour = WantsColour(env) && enableColour(file)
		width = terminalWidth(file)
	} else {
		width = environmentWidth(env)
	}
	page.Width = max(minWidth, min(width, maxWidth))
	return page
}

// WantsColour reports whether the environment lets a terminal have colour.
func WantsColour(env map[string]string) bool { return env["NO_COLOR"] == "" && env["TERM"] != "dumb" }

// Canvas is a part of a terminal that a program draws by itself.
type Canvas struct {
	Width     int
	UseColour bool
	// Home is the folder that may be shown as "~".
	Home string
}

// Lines returns what render puts on a page as wide as the canvas. A line that cannot be wrapped may be wider.
func (c Canvas) Lines(render func(*Page)) []string {
	page := &Page{Width: min(c.Width, maxWidth), useColour: c.UseColour, home: c.Home}
	render(page)
	if page.buffer.Len() == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(page.buffer.String(), "\n"), "\n")
}

func terminalWidth(terminal *os.File) int {
	width, _, err := term.GetSize(int(terminal.Fd()))
	if err != nil || width <= 0 {
		return defaultWidth
	}
	return width
}

func environmentWidth(env map[string]string) int {
	width, err := strconv.Atoi(env["COLUMNS"])
	if err != nil {
		return defaultWidth
	}
	return width
}

// Flush writes out all that the page has collected.
func (p *Page) Flush() error {
	_, err := p.buffer.WriteTo(p.out)
	return err
}

// AbbreviateHome returns text with "~" in place of the page's home folder.
func (p *Page) AbbreviateHome(text string) string { return words.AbbreviateHome(text, p.home) }

// Paragraph writes texts as a paragraph, wrapped to the page.
func (p *Page) Paragraph(texts ...Text) { p.Indented(0, texts...) }

// Indented writes texts as a paragraph whose lines all start at a column.
func (p *Page) Indented(column int, texts ...Text) {
	text := Join(" ", texts...)
	if len(text) == 0 {
		return
	}
	p.writeSpaces(column)
	p.writeWrapped(column, text)
}

// ListItem writes texts as a paragraph after a bullet, and indents later lines past the bullet.
func (p *Page) ListItem(bullet Text, texts ...Text) {
	p.write(bullet)
	p.writeSpaces(1)
	p.writeWrapped(bullet.Width()+1, Join(" ", texts...))
}

// Line writes texts on one line, however long.
func (p *Page) Line(texts ...Text) {
	p.write(Join(" ", texts...))
	p.buffer.WriteByte('\n')
}

// BlankLine writes a blank line, unless the page is empty or already ends in one.
func (p *Page) BlankLine() {
	if p.buffer.Len() > 0 && !bytes.HasSuffix(p.buffer.Bytes(), []byte("\n\n")) {
		p.buffer.WriteByte('\n')
	}
}

// Heading starts a section.
func (p *Page) Heading(title string) {
	p.BlankLine()
	p.Paragraph(Bold.Of(title))
}

// CodeBlock writes lines that start at a column. They are meant to be copied, and so are never wrapped.
func (p *Page) CodeBlock(column int, code string, style Style) {
	for line := range strings.SplitSeq(code, "\n") {
		if line != "" {
			p.writeSpaces(column)
		}
		p.write(style.Of(line))
		p.buffer.WriteByte('\n')
	}
}

// write adds text to the current line. Neighbouring spans of one style share their escape codes.
func (p *Page) write(text Text) {
	for i, span := range text {
		styled := p.useColour && span.style != Plain
		startsStyle := i == 0 || text[i-1].style != span.style
		endsStyle := i == len(text)-1 || text[i+1].style != span.style
		if styled && startsStyle {
			p.buffer.WriteString("\x1b[" + string(span.style) + "m")
		}
		p.buffer.WriteString(span.text)
		if styled && endsStyle {
			p.buffer.WriteString("\x1b[0m")
		}
	}
}

func (p *Page) writeSpaces(count int) { p.buffer.WriteString(strings.Repeat(" ", max(0, count))) }

// writeWrapped finishes the current line, which has reached column, with text.
// What does not fit goes on further lines that start at the same column.
func (p *Page) writeWrapped(column int, text Text) {
	for i, line := range text.Wrap(p.Width - column) {
		if i > 0 {
			p.writeSpaces(column)
		}
		p.write(line)
		p.buffer.WriteByte('\n')
	}
}
