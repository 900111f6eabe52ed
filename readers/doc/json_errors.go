package doc

import (
	"bytes"
	"fmt"
	"strings"
)

// explainJSON words a hujson error for a person. The library's message is never passed on, because it can quote
// a value.
func explainJSON(text []byte, err error) *Error {
	var line, column int
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column); scanErr != nil {
		return &Error{Line: 1, Cause: "this is not valid JSON"}
	}
	_, message, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
	offset := offsetOf(text, line, column)
	endsEarly := strings.HasSuffix(message, "unexpected EOF") && !strings.HasPrefix(message, "invalid")
	if endsEarly {
		offset = len(trimTrailingSpace(text))
	}
	cause := badTokenCause(text[offset:], message)
	if cause != "" {
		return errorAt(text, offset, cause)
	}
	if unclosed := explainUnclosed(text); unclosed != nil && unclosed.Line <= lineAt(text, offset) {
		return unclosed
	}
	return errorAt(text, offset, badStructureCause(text, offset, message))
}

// offsetOf turns a line and a column in bytes, both counted from 1, into an offset.
func offsetOf(text []byte, line, column int) int {
	lineStart := 0
	for range line - 1 {
		lineStart += bytes.IndexByte(text[lineStart:], '\n') + 1
	}
	return min(lineStart+column-1, len(text))
}

// badTokenCause explains an error at the start of rest, if what stands there is no JSON token. Otherwise it
// returns "".
func badTokenCause(rest []byte, message string) string {
	switch {
	case bytes.HasPrefix(rest, []byte(conflictMarker)):
		return conflictCause
	case strings.HasPrefix(message, `invalid literal: "`):
		return badStringCause(jsonStringAt(rest, 0))
	case strings.HasPrefix(message, "invalid literal"), bytes.HasPrefix(rest, []byte("'")):
		return "names and text need double quotes in JSON"
	case bytes.HasPrefix(rest, []byte("#")):
		return `"#" does not start a comment in JSON; remove the line`
	case mentions(message, "parsing string"):
		return "the file ends inside a string; a closing quote is missing"
	case mentions(message, "comment"):
		return "this comment is not closed"
	}
	return ""
}

func badStringCause(literal []byte) string {
	switch {
	case bytes.ContainsRune(literal, '\n'):
		return "this string is not closed on its line"
	case bytes.ContainsFunc(literal, func(r rune) bool { return r < ' ' }):
		return `this string holds a tab or control character; write it as an escape such as \t`
	}
	return `this string has a lone backslash; in a Windows path write \\ or /`
}

// badStructureCause explains an error at offset, where a token is missing or out of place.
func badStructureCause(text []byte, offset int, message string) string {
	found := string(text[offset:min(offset+1, len(text))])
	foundCloser := found == "}" || found == "]"
	if mentions(message, "after top-level value") {
		if foundCloser {
			return fmt.Sprintf("one %q too many; remove it", found)
		}
		return `there is more text after the end of the config; look for a "}" that closes it too early`
	}
	open := openBrackets(text[:offset])
	if len(open) == 0 {
		return missingTokenCause(message, found, nil)
	}
	innermost := open[len(open)-1]
	foundWrongCloser := foundCloser && mentions(message, "expecting")
	if foundWrongCloser || mentions(message, "unexpected EOF") {
		opener := string(text[innermost.offset])
		return fmt.Sprintf("the %q on line %d is not closed", opener, lineAt(text, innermost.offset))
	}
	return missingTokenCause(message, found, innermost.lastKey)
}

// maxQuotedKey is the length of the longest key that an error quotes.
const maxQuotedKey = 64

// missingTokenCause says what was expected in place of the character that was found.
func missingTokenCause(message, found string, lastKey []byte) string {
	canQuoteKey := len(lastKey) > 0 && len(lastKey) <= maxQuotedKey
	switch {
	case mentions(message, "after object value") && canQuoteKey:
		return fmt.Sprintf(`expected "," after the %s entry`, lastKey)
	case mentions(message, "after object value", "after array value"):
		return `expected "," before this`
	case mentions(message, "after object name"):
		return `expected ":" after the name`
	case mentions(message, "object name"):
		return "expected a name in double quotes"
	case found == ",":
		return `expected a value before this ","`
	}
	return "expected a value here"
}
