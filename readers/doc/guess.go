package doc

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// guessSyntax tells the syntax from the first line that is not blank or a comment.
func guessSyntax(text []byte) Syntax {
	line := firstContentLine(text)
	if line == "" {
		return JSON
	}
	switch line[0] {
	case '{', '/', ',':
		return JSON
	case '[':
		// A bracket opens a list of JSON objects, or the header of a TOML table.
		inside := strings.TrimLeft(line, "[ \t")
		if inside == "" || inside[0] == '{' {
			return JSON
		}
		return TOML
	}
	separator := strings.IndexAny(line, "=:")
	if separator >= 0 && line[separator] == '=' {
		return TOML
	}
	startsWithQuote := strings.IndexAny(line, `"`+curlyDoubleQuotes) == 0
	if startsWithQuote {
		return JSON
	}
	return YAML
}

// firstContentLine returns the start of the first line that is not blank or a "#" comment, without its indent.
func firstContentLine(text []byte) string {
	const maxLength = 200
	for line := range bytes.Lines(text) {
		line = bytes.TrimLeft(bytes.TrimSpace(line), invisibles)
		if len(line) > 0 && line[0] != '#' {
			return string(line[:min(len(line), maxLength)])
		}
	}
	return ""
}

// looksLikeStrictJSON reports whether a text that starts like JSON cannot be meant as YAML, so that a mistake
// further on is a mistake in JSON.
func looksLikeStrictJSON(text []byte) bool {
	line := firstContentLine(text)
	if strings.HasPrefix(line, `"`) {
		// A lone `"key": value` is a line of YAML too.
		return strings.ContainsAny(line, "{[,")
	}
	if !strings.HasPrefix(line, "{") {
		return true
	}
	_, inside, _ := bytes.Cut(text, []byte("{"))
	first, _ := utf8.DecodeRune(bytes.TrimSpace(inside))
	startsWithBareKey := first < utf8.RuneSelf && unicode.IsLetter(first)
	return first != '\'' && !startsWithBareKey
}
