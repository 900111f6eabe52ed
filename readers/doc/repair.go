package doc

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// The characters that word processors and web pages put into text.
const (
	curlyDoubleQuotes = "“”„‟″"
	curlySingleQuotes = "‘’"
	curlyQuotes       = curlyDoubleQuotes + curlySingleQuotes
	unusualSpaces     = "\u00a0\u2007\u202f\u3000"
	invisibles        = "\u200b\u2060\ufeff"
)

// repair is a text with one kind of damage undone. Its lines keep their numbers.
type repair struct {
	text    []byte
	liberty LibertyKind
	line    int // where the damage starts
}

// repairs yields the repairs that apply to a text, the most cautious first.
func repairs(text []byte, syntax Syntax) iter.Seq[repair] {
	return func(yield func(repair) bool) {
		attempts := [][]byte{text}
		for straightened := range typographyRepairs(text) {
			if !yield(straightened) {
				return
			}
			attempts = append(attempts, straightened.text)
		}
		switch syntax {
		case YAML:
			beforeTab := bytes.Index(text, []byte("\n\t"))
			if beforeTab >= 0 {
				yield(repair{text: indentWithSpaces(text), liberty: TabIndent, line: lineAt(text, beforeTab+1)})
			}
		case JSON:
			for _, attempt := range attempts {
				completed := completeFragment(attempt)
				if completed != nil && !yield(repair{text: completed, liberty: Fragment, line: 1}) {
					return
				}
			}
		}
	}
}

// typographyRepairs yields the text with plain quotes and spaces: first only outside strings that have straight
// quotes, where the others may be meant, and then everywhere.
func typographyRepairs(text []byte) iter.Seq[repair] {
	return func(yield func(repair) bool) {
		first := bytes.IndexAny(text, curlyQuotes+unusualSpaces+invisibles)
		if first < 0 {
			return
		}
		for _, straightener := range []*straightener{{keepStraightStrings: true}, {keepStraightStrings: false}} {
			straight := bytes.Map(straightener.replace, text)
			if !yield(repair{text: straight, liberty: Typography, line: lineAt(text, first)}) {
				return
			}
		}
	}
}

// straightener undoes what a word processor or a web page did to a text, a character at a time.
type straightener struct {
	keepStraightStrings bool // leave alone what is inside a string that opened with a straight quote

	inString       bool
	openedCurly    bool // the string opened with a curly quote
	afterBackslash bool
}

// replace returns what the next character of the text becomes, or -1 to drop it.
func (s *straightener) replace(r rune) rune {
	if s.afterBackslash {
		s.afterBackslash = false
		return r
	}
	if r < utf8.RuneSelf {
		s.trackStrings(r)
		return r
	}
	switch {
	case s.keepStraightStrings && s.inString && !s.openedCurly:
		return r
	case strings.ContainsRune(curlyDoubleQuotes, r):
		s.inString = !s.inString
		s.openedCurly = s.inString
		return '"'
	case strings.ContainsRune(curlySingleQuotes, r) && !s.inString:
		return '\''
	case strings.ContainsRune(unusualSpaces, r):
		return ' '
	case strings.ContainsRune(invisibles, r):
		return -1
	}
	return r
}

// trackStrings follows an ASCII character into or out of a string.
func (s *straightener) trackStrings(r rune) {
	switch r {
	case '\\':
		s.afterBackslash = s.inString
	case '\n':
		s.inString = false
		s.openedCurly = false
	case '"':
		s.inString = !s.inString
		s.openedCurly = false
	}
}

func indentWithSpaces(text []byte) []byte {
	var spaced []byte
	for line := range bytes.Lines(text) {
		rest := bytes.TrimLeft(line, "\t")
		tabs := len(line) - len(rest)
		spaced = append(spaced, strings.Repeat("  ", tabs)...)
		spaced = append(spaced, rest...)
	}
	return spaced
}

// completeFragment makes a whole JSON document of a piece that was cut from a larger one: a member without the
// braces around it, or a value with the comma after it. It returns nil for any other text.
func completeFragment(text []byte) []byte {
	start := skipJSONSpace(text, 0)
	if bytes.HasPrefix(text[start:], []byte(",")) {
		text = bytes.Clone(text)
		text[start] = ' '
		start = skipJSONSpace(text, start)
	}
	if bytes.HasPrefix(text[start:], []byte(`"`)) {
		return slices.Concat([]byte("{"), trimTrailingSpace(text), []byte("\n}"))
	}
	if value, ok := bytes.CutSuffix(trimTrailingSpace(text), []byte(",")); ok {
		return value
	}
	return nil
}
