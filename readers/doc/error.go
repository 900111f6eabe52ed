package doc

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Error says where a text stops making sense, and why.
type Error struct {
	Line      int
	Column    int // 0 where the parser gives none
	Cause     string
	overLimit bool // the text is past MaxSize or MaxDepth, which no repair can change
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

// ErrorInFile puts a file's name before an error about it, with the line and column if the error has them.
func ErrorInFile(file string, err error) error {
	var parseErr *Error
	if !errors.As(err, &parseErr) {
		return fmt.Errorf("%s: %w", file, err)
	}
	if parseErr.Column > 0 {
		return fmt.Errorf("%s:%d:%d: %s", file, parseErr.Line, parseErr.Column, parseErr.Cause)
	}
	return fmt.Errorf("%s:%d: %s", file, parseErr.Line, parseErr.Cause)
}

// TooLargeError returns the error for a text over MaxSize.
func TooLargeError() *Error {
	return &Error{Line: 1, Cause: "the file is larger than 64 MiB, so it was not read", overLimit: true}
}

func tooDeep(line int) *Error {
	return &Error{Line: line, Cause: "the file nests more than 200 levels deep, so it was not read", overLimit: true}
}

// What a merge conflict starts with, and the causes that more than one syntax has.
const (
	conflictMarker     = "<<<<<<<"
	conflictCause      = "a merge conflict is still marked here; resolve it"
	loneBackslashCause = `this string has a lone backslash; put a Windows path in 'single quotes'`
)

func errorAt(text []byte, offset int, cause string) *Error {
	before := text[:min(offset, len(text))]
	return &Error{
		Line:   lineAt(text, len(before)),
		Column: 1 + utf8.RuneCount(lastLine(before)),
		Cause:  cause,
	}
}

// isPast reports whether the parser got further before this error than before other.
// One column is no progress, since a repair may have put a brace before the text.
func (e *Error) isPast(other *Error) bool {
	if e.Line != other.Line {
		return e.Line > other.Line
	}
	return e.Column > other.Column+1
}

// mentions reports whether a library's error message holds any of phrases.
func mentions(message string, phrases ...string) bool {
	for _, phrase := range phrases {
		if strings.Contains(message, phrase) {
			return true
		}
	}
	return false
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:offset], []byte("\n"))
}

func lastLine(text []byte) []byte {
	return text[bytes.LastIndexByte(text, '\n')+1:]
}

func trimTrailingSpace(text []byte) []byte {
	return bytes.TrimRight(text, " \t\n")
}

// lineCounter turns offsets into lines. It counts only from the last offset that it was given.
type lineCounter struct {
	text     []byte
	offset   int
	newlines int // before offset
}

func (c *lineCounter) at(offset int) int {
	if offset >= c.offset {
		c.newlines += bytes.Count(c.text[c.offset:offset], []byte("\n"))
	} else {
		c.newlines -= bytes.Count(c.text[offset:c.offset], []byte("\n"))
	}
	c.offset = offset
	return c.newlines + 1
}
