package words

import (
	"strings"
	"unicode"
)

// IsControl reports whether r can move a terminal's cursor or reorder the text of a line.
func IsControl(r rune) bool {
	switch r {
	case '\u2028', '\u2029': // line and paragraph separators
		return true
	case '\u200e', '\u200f', '\u061c': // direction marks
		return true
	case '\u202a', '\u202b', '\u202c', '\u202d', '\u202e': // direction embeddings and overrides
		return true
	case '\u2066', '\u2067', '\u2068', '\u2069': // direction isolates
		return true
	}
	return unicode.IsControl(r)
}

// Printable replaces each control character in text with U+FFFD.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// ShellQuote quotes word for a POSIX shell, so that a name from a config cannot
// become a command. A word is left bare only if every character is known to be safe.
func ShellQuote(word string) string {
	if word == "" || strings.ContainsFunc(word, needsQuoting) {
		return SingleQuote(word)
	}
	return word
}

// SingleQuote quotes word for a POSIX shell, whether or not its characters need that.
func SingleQuote(word string) string {
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func needsQuoting(r rune) bool {
	isLetter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	isDigit := '0' <= r && r <= '9'
	return !isLetter && !isDigit && !strings.ContainsRune("-_./:@=+,", r)
}
