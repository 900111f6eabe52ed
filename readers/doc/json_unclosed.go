package doc

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/tailscale/hujson"
)

// This file finds where a closing bracket is missing. A parser notices that only at the end of the text, and
// blames the outermost bracket. The indentation shows where the writer meant an object or a list to end.

// gap is a place where the indentation ends an object or a list, and no bracket does.
type gap struct {
	opener int
	// end is the offset after the last token before the gap.
	end int
}

// explainUnclosed returns the error for a text with more opening brackets than closing ones, or nil if the
// indentation does not show where one is missing.
func explainUnclosed(text []byte) *Error {
	const maxTries = 5
	missing := len(openBrackets(text))
	if missing == 0 {
		return nil
	}
	tries := 0
	for found := range gapsIn(text) {
		closer := closerOf(text[found.opener])
		// Where several brackets are missing, putting one in cannot show that it was the right place.
		if missing > 1 || parsesWithCloser(text, found, closer) {
			const cause = `the %q on line %d is not closed; going by the indentation, a %q is missing after this line`
			opener := string(text[found.opener])
			return errorAt(text, found.end, fmt.Sprintf(cause, opener, lineAt(text, found.opener), closer))
		}
		tries++
		if tries == maxTries {
			break
		}
	}
	return nil
}

func closerOf(opener byte) string {
	if opener == '[' {
		return "]"
	}
	return "}"
}

// parsesWithCloser reports whether the text is JSON once the closer is in the gap. A comma may have gone with it.
func parsesWithCloser(text []byte, found gap, closer string) bool {
	before := bytes.TrimSuffix(text[:found.end], []byte(","))
	after := bytes.TrimPrefix(text[skipJSONSpace(text, found.end):], []byte(","))
	_, err := hujson.Parse(slices.Concat(before, []byte(closer+","), after, []byte("\n")))
	return err == nil
}

// gapsIn yields each place where a line is indented too little to be inside the innermost open bracket.
func gapsIn(text []byte) iter.Seq[gap] {
	type opener struct{ offset, indent int }
	return func(yield func(gap) bool) {
		var open []opener
		indent := 0
		isIndented := false
		end := 0
		for start := skipJSONSpace(text, 0); start < len(text); start = skipJSONSpace(text, end) {
			token := text[start]
			isCloser := token == '}' || token == ']'
			startsLine := end == 0 || bytes.IndexByte(text[end:start], '\n') >= 0
			if startsLine {
				previousIndent := indent
				indent = indentAt(text, start)
				isIndented = isIndented || end > 0 && indent > previousIndent
			}
			// The outermost bracket is left out, since the parser's own error names it.
			if startsLine && isIndented && len(open) > 1 {
				innermost := open[len(open)-1]
				isOutside := indent < innermost.indent || indent == innermost.indent && !isCloser
				if isOutside && !yield(gap{opener: innermost.offset, end: end}) {
					return
				}
			}
			end = tokenEnd(text, start)
			switch {
			case token == '{' || token == '[':
				open = append(open, opener{offset: start, indent: indent})
			case isCloser && len(open) > 0:
				open = open[:len(open)-1]
			}
		}
	}
}

// tokenEnd returns the offset after the string that opens at start, or else after that one byte.
func tokenEnd(text []byte, start int) int {
	if text[start] == '"' {
		return start + len(jsonStringAt(text, start))
	}
	return start + 1
}

// indentAt returns the width of the space at the start of the line that offset is on.
func indentAt(text []byte, offset int) int {
	const tabWidth = 4
	line := lastLine(text[:offset])
	space := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
	return len(space) + (tabWidth-1)*bytes.Count(space, []byte("\t"))
}
