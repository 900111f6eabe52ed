package edit

import (
	"strings"

	"ambit/readers/doc"
)

func (f *File) lineStart(offset int) int {
	return strings.LastIndexByte(f.text[:offset], '\n') + 1
}

// lineEnd returns the offset of the next "\n", or of the end of the text.
func (f *File) lineEnd(offset int) int {
	line, _, _ := strings.Cut(f.text[offset:], "\n")
	return offset + len(line)
}

// column is how many bytes of its line come before offset.
func (f *File) column(offset int) int {
	return offset - f.lineStart(offset)
}

// startsLine reports whether only space comes before offset on its line.
func (f *File) startsLine(offset int) bool {
	return strings.TrimSpace(f.text[f.lineStart(offset):offset]) == ""
}

// skipBlanks returns the first offset, from the given one on, that is not a space or a tab.
func (f *File) skipBlanks(offset int) int {
	return len(f.text) - len(strings.TrimLeft(f.text[offset:], " \t"))
}

// indentAt returns the indent of the line that offset is on.
func (f *File) indentAt(offset int) string {
	start := f.lineStart(offset)
	return f.text[start:f.skipBlanks(start)]
}

// indentStep is the file's own unit of indentation: the first indent of a line that is no comment or list item.
func (f *File) indentStep() string {
	for line := range strings.Lines(f.text) {
		content := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(content)]
		if indent != "" && content != "" && !strings.ContainsAny(content[:1], "\n#/*-") {
			return indent
		}
	}
	return "  "
}

// isMultilineJSON reports whether the file is JSON that is written over several lines, as an empty one will be.
func (f *File) isMultilineJSON() bool {
	if f.syntax != doc.JSON {
		return false
	}
	return len(f.Root.Members()) == 0 || strings.Contains(strings.TrimSpace(f.text), "\n")
}
