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
	for _, found := range gapsIn(text, maxTries) {
		closer := closerOf(text[found.opener])
		// Where several brackets are missing, putting one in cannot show that it was the right place.
		if missing > 1 || parsesWithCloser(text, found, closer) {
			const cause = `the %q on line %d is not closed; going by the indentation, a %q is missing after this line`
			opener := string(text[found.opener])
			return errorAt(text, found.end, fmt.Sprintf(cause, opener, lineAt(text, found.opener), closer))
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

// token is a string, or any other byte that is no space and in no comment.
type token struct {
	start int
	// previousEnd is the offset after the token before it.
	previousEnd int
	// indent is that of its line.
	indent     int
	startsLine bool
}

func tokensOf(text []byte) iter.Seq[token] {
	return func(yield func(token) bool) {
		var current token
		for current.start = skipJSONSpace(text, 0); current.start < len(text); {
			before := text[current.previousEnd:current.start]
			current.startsLine = current.previousEnd == 0 || bytes.IndexByte(before, '\n') >= 0
			if current.startsLine {
				current.indent = indentAt(text, current.start)
			}
			if !yield(current) {
				return
			}
			current.previousEnd = tokenEnd(text, current.start)
			current.start = skipJSONSpace(text, current.previousEnd)
		}
	}
}

// gapsIn returns the first places where a line is indented too little to be inside the innermost open bracket.
func gapsIn(text []byte, limit int) []gap {
	var gaps []gap
	var open []token
	isIndented := false
	for next := range tokensOf(text) {
		character := text[next.start]
		isCloser := character == '}' || character == ']'
		isIndented = isIndented || len(open) > 0 && next.indent > open[0].indent
		// The outermost bracket is left out, since the parser's own error names it.
		if next.startsLine && isIndented && len(open) > 1 && len(gaps) < limit {
			innermost := open[len(open)-1]
			if next.indent < innermost.indent || next.indent == innermost.indent && !isCloser {
				gaps = append(gaps, gap{opener: innermost.start, end: next.previousEnd})
			}
		}
		open = afterToken(open, next, character)
	}
	return gaps
}

// afterToken returns the brackets that are open after a token, which starts with character.
func afterToken(open []token, next token, character byte) []token {
	switch character {
	case '{', '[':
		return append(open, next)
	case '}', ']':
		return open[:max(0, len(open)-1)]
	}
	return open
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
