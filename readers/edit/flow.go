package edit

import (
	"slices"
	"strings"

	"ambit/readers/doc"
)

// This file adds to and removes from values in flow style: objects and lists in brackets.

func (f *File) insideBrackets(flow *span) string {
	return f.text[flow.valueStart+1 : flow.end-1]
}

// commaAfter returns the offset of the comma after a member or item, or -1.
func (f *File) commaAfter(child *span) int {
	next := f.nextToken(child.end)
	if !f.isOneOf(next, ",") {
		return -1
	}
	return next
}

// addToFlow adds a member after the last one of parent, or an item if key is doc.ListEnd.
func (f *File) addToFlow(parent *span, key string, value *doc.Node) []splice {
	if len(parent.children) == 0 {
		return f.addToEmptyFlow(parent, key, value)
	}
	last := parent.children[len(parent.children)-1]
	if !f.startsLine(last.start) {
		return insertAt(last.end, ", "+f.inlineEntry(key, value))
	}
	line := f.entryOnNewLine(key, value, f.indentAt(last.start))
	comma := f.commaAfter(last)
	if comma >= 0 {
		// The file puts a comma after its last entry, so the new one gets one too.
		return insertAt(f.skipTrailingComments(comma+1), line+",")
	}
	return slices.Concat(
		insertAt(last.end, ","),
		insertAt(f.skipTrailingComments(last.end), line),
	)
}

func (f *File) addToEmptyFlow(parent *span, key string, value *doc.Node) []splice {
	inside := f.insideBrackets(parent)
	afterComments := parent.valueStart + 1 + len(strings.TrimRight(inside, " \t\n"))
	outerIndent := f.indentAt(parent.start)
	line := f.entryOnNewLine(key, value, outerIndent+f.indentStep())
	closesOnLaterLine := f.lineEnd(afterComments) < parent.end
	switch {
	case closesOnLaterLine:
		return insertAt(f.lineEnd(afterComments), line)
	case strings.Contains(inside, "\n"):
		return insertAt(afterComments, line)
	case f.isMultilineJSON() && strings.TrimSpace(inside) == "":
		return insertAt(afterComments, line+"\n"+outerIndent)
	}
	return insertAt(afterComments, f.inlineEntry(key, value))
}

// inlineEntry writes a member or item on one line.
func (f *File) inlineEntry(key string, value *doc.Node) string {
	return f.withKey(key, f.syntax.Inline(value))
}

// entryOnNewLine writes a line end, and then a member or item. In JSON it may take several lines.
func (f *File) entryOnNewLine(key string, value *doc.Node, indent string) string {
	if f.syntax == doc.JSON {
		return "\n" + indent + f.withKey(key, value.JSON(indent, f.indentStep()))
	}
	return "\n" + indent + f.inlineEntry(key, value)
}

func (f *File) withKey(key, value string) string {
	if key == doc.ListEnd {
		return value
	}
	return f.syntax.Pair(key, value)
}

// skipTrailingComments returns the end of the comments that follow offset on its line, which stay with that line.
func (f *File) skipTrailingComments(offset int) int {
	for f.startsComment(f.skipBlanks(offset)) {
		offset = f.commentEnd(f.skipBlanks(offset))
	}
	return offset
}

// removeFromFlow removes a member or item with one comma, and with its line if nothing else is on it.
func (f *File) removeFromFlow(parent, child *span) []splice {
	previous := parent.childBefore(child)
	comma := f.commaAfter(child)
	removal := splice{from: child.start, to: max(child.end, comma+1)}
	restOfLine := strings.TrimSpace(f.text[removal.to:f.lineEnd(removal.to)])
	startsLine := f.startsLine(child.start)
	endsLine := restOfLine == "" || strings.ContainsAny(restOfLine[:1], "]}")
	followsComma := previous != nil && strings.TrimSpace(f.text[previous.end:child.start]) == ","
	switch {
	case startsLine && endsLine:
		removal.from = f.lineStart(child.start) - 1
	case followsComma && !startsLine:
		return []splice{{from: previous.end, to: child.end}}
	case comma >= 0:
		removal.to = f.skipBlanks(removal.to)
	}
	if comma >= 0 || previous == nil {
		return []splice{removal}
	}
	// The entry before becomes the last, and so loses its comma.
	previousComma := f.commaAfter(previous)
	return []splice{{from: previousComma, to: previousComma + 1}, removal}
}

// childBefore returns the member or item before child, or nil. child may come from another scan of the same text.
func (s *span) childBefore(child *span) *span {
	i := slices.IndexFunc(s.children, func(other *span) bool { return other.start == child.start })
	if i <= 0 {
		return nil
	}
	return s.children[i-1]
}
