package edit

import (
	"strings"

	"ambit/readers/doc"
)

// splice replaces what is between two offsets of a file's text.
type splice struct {
	from, to int
	text     string
}

func insertAt(offset int, text string) []splice {
	return []splice{{from: offset, to: offset, text: text}}
}

// apply makes splices, which must be in order, and refuses a result that does not read back as want.
func (f *File) apply(splices []splice, want *doc.Node) (*File, error) {
	data := make([]byte, 0, len(f.Data))
	copied := 0
	for _, change := range splices {
		isInText := 0 <= change.from && change.from <= change.to && change.to <= len(f.text)
		if !isInText || f.fileOffset(change.from) < copied {
			return nil, errUnsafe
		}
		data = append(data, f.Data[copied:f.fileOffset(change.from)]...)
		data = append(data, f.encode(change.text)...)
		copied = f.fileOffset(change.to)
	}
	data = append(data, f.Data[copied:]...)
	after, err := Open(data, f.syntax)
	if err != nil || !doc.Equal(after.Root, want) {
		return nil, errUnsafe
	}
	return after, nil
}

// overwrite writes value in place of the one at target.
func (f *File) overwrite(target *span, value *doc.Node) []splice {
	text := f.syntax.Inline(value)
	if f.isMultilineJSON() {
		text = value.JSON(f.indentAt(target.start), f.indentStep())
	}
	return []splice{{from: target.valueStart, to: target.end, text: text}}
}

// appendLines adds lines after the last line that holds anything, with separator between.
func (f *File) appendLines(lines, separator string) []splice {
	contentEnd := len(strings.TrimRight(f.text, " \t\n"))
	if contentEnd == 0 {
		return insertAt(0, lines+"\n")
	}
	return insertAt(f.lineEnd(contentEnd), separator+lines)
}

// deleteLines removes the lines from one offset to another, with the line end before them, which is the one that
// adding them brought. The file's first line takes the line end after it.
func (f *File) deleteLines(from, to int) splice {
	if f.startsLine(from) {
		from = f.lineStart(from)
	}
	to = f.lineEnd(to)
	if from == 0 {
		return splice{from: 0, to: min(to+1, len(f.text))}
	}
	return splice{from: from - 1, to: to}
}
