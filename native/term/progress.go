package term

import (
	"os"

	"golang.org/x/term"
)

// IsTerminal reports whether stream, a reader or a writer, is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// ShowProgress replaces the terminal's current line with as much of text as fits,
// and flushes the page. It is for showing progress.
func (p *Page) ShowProgress(text Text) {
	p.buffer.WriteString("\r")
	p.writeSpaces(p.progressWidth)
	p.buffer.WriteString("\r")
	// Writing to the last column may move the cursor to the next line, which could not be overwritten.
	usableWidth := p.Width - 1
	line := text.Wrap(usableWidth)[0]
	p.progressWidth = min(line.Width(), usableWidth)
	if line.Width() <= usableWidth {
		p.write(line)
	}
	_ = p.Flush() // a command does not fail because its progress cannot be shown
}
