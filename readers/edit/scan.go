package edit

import (
	"encoding/json"
	"strconv"
	"strings"

	"ambit/readers/doc"
)

// The tree of a doc.Document has lines but no offsets, so the text is scanned again for those. A real parser has
// accepted it by then, and the scanner does not judge it.

// span is where a member or an item stands in the text.
type span struct {
	key        string // an item's is its index
	start      int    // of the key, or of a YAML item's dash
	valueStart int
	end        int
	style      style
	children   []*span
}

// style is how a value is written, in YAML's terms.
type style uint8

const (
	scalarStyle style = iota
	flowStyle         // in brackets, which all three syntaxes have
	blockStyle        // by indentation
)

// isFlow reports whether there is a span, and its value is in brackets.
func (s *span) isFlow() bool {
	return s != nil && s.style == flowStyle
}

// child returns the member or item with this key, or nil.
func (s *span) child(key string) *span {
	if s == nil {
		return nil
	}
	for _, child := range s.children {
		if child.key == key {
			return child
		}
	}
	return nil
}

// find returns the span at path, or nil. A TOML table has none, because its members may be anywhere in the file.
func (f *File) find(path []string) *span {
	var found *span
	switch f.syntax {
	case doc.TOML:
		found, path = f.findTOMLValue(path)
	case doc.YAML:
		found = f.yamlRoot()
	default:
		found = f.jsonRoot()
	}
	for _, key := range path {
		found = found.child(key)
	}
	return found
}

func (f *File) jsonRoot() *span {
	start := f.nextToken(0)
	if start == len(f.text) {
		return nil
	}
	return f.scanValue(start)
}

// scanValue returns the span of the scalar, or the value in brackets, that begins at start.
func (f *File) scanValue(start int) *span {
	value := &span{start: start, valueStart: start}
	if !f.isOneOf(start, "{[") {
		value.end = f.tokenEnd(start, ",]}\n")
		return value
	}
	value.style = flowStyle
	offset := f.nextToken(start + 1)
	for offset < len(f.text) && !f.isOneOf(offset, "}]") {
		if f.text[offset] == ',' {
			offset = f.nextToken(offset + 1)
			continue
		}
		var child *span
		if f.text[start] == '{' {
			child = f.scanMember(offset)
		} else {
			child = f.scanValue(offset)
			child.key = strconv.Itoa(len(value.children))
		}
		value.children = append(value.children, child)
		// A value may be empty in YAML, and the scan must still move on.
		offset = f.nextToken(max(child.end, offset+1))
	}
	value.end = min(offset+1, len(f.text))
	return value
}

// scanMember returns the span of the member whose key begins at start.
func (f *File) scanMember(start int) *span {
	keyEnd := f.tokenEnd(start, ":=,}")
	member := f.scanValueAfter(f.nextToken(keyEnd))
	member.key = unquoteKey(f.text[start:keyEnd])
	member.start = start
	return member
}

// scanValueAfter returns the span of the value after the ":" or "=" at separator.
func (f *File) scanValueAfter(separator int) *span {
	return f.scanValue(f.nextToken(min(separator+1, len(f.text))))
}

func unquoteKey(key string) string {
	var unquoted string
	if strings.HasPrefix(key, `"`) && json.Unmarshal([]byte(key), &unquoted) == nil {
		return unquoted
	}
	return strings.Trim(key, "'")
}

// isOneOf reports whether the text has one of characters at offset.
func (f *File) isOneOf(offset int, characters string) bool {
	return offset < len(f.text) && strings.IndexByte(characters, f.text[offset]) >= 0
}

// commentEnd returns the end of the comment that begins at offset, or offset if none does.
func (f *File) commentEnd(offset int) int {
	lineComment := "#"
	if f.syntax == doc.JSON {
		lineComment = "//"
	}
	if strings.HasPrefix(f.text[offset:], lineComment) {
		return f.lineEnd(offset)
	}
	if f.syntax == doc.JSON && strings.HasPrefix(f.text[offset:], "/*") {
		length := max(0, strings.Index(f.text[offset+len("/*"):], "*/"))
		return min(offset+len("/*")+length+len("*/"), len(f.text))
	}
	return offset
}

func (f *File) startsComment(offset int) bool {
	return f.commentEnd(offset) > offset
}

// nextToken returns the first offset, from the given one on, that is neither space nor part of a comment.
func (f *File) nextToken(offset int) int {
	for offset < len(f.text) {
		switch {
		case f.isOneOf(offset, " \t\n"):
			offset++
		case f.startsComment(offset):
			offset = f.commentEnd(offset)
		default:
			return offset
		}
	}
	return offset
}

// tokenEnd returns the end of the string that begins at start, or of a bare word that any of delimiters ends.
func (f *File) tokenEnd(start int, delimiters string) int {
	if start >= len(f.text) {
		return start
	}
	if f.isOneOf(start, `"'`) {
		return f.stringEnd(start)
	}
	end := start
	for end < len(f.text) && !f.isOneOf(end, delimiters) {
		// In YAML, a "#" starts a comment only after a space.
		isInYAMLWord := f.syntax == doc.YAML && end > start && f.text[end-1] != ' '
		if f.startsComment(end) && !isInYAMLWord {
			break
		}
		end++
	}
	return start + len(strings.TrimRight(f.text[start:end], " \t"))
}

// stringEnd returns the offset after the string whose opening quote is at start.
func (f *File) stringEnd(start int) int {
	quote := f.text[start : start+1]
	tripleQuote := strings.Repeat(quote, 3)
	if f.syntax == doc.TOML && strings.HasPrefix(f.text[start:], tripleQuote) {
		quote = tripleQuote
	}
	for i := start + len(quote); i < len(f.text); i++ {
		rest := f.text[i:]
		isBackslashEscape := quote[0] == '"' && rest[0] == '\\'
		isDoubledQuote := f.syntax == doc.YAML && quote == "'" && strings.HasPrefix(rest, "''")
		// Of more than three quotes in a row, the last three close a TOML string.
		isExtraQuote := quote == tripleQuote && strings.HasPrefix(rest[1:], quote)
		switch {
		case isBackslashEscape, isDoubledQuote:
			i++
		case strings.HasPrefix(rest, quote) && !isExtraQuote:
			return i + len(quote)
		}
	}
	return len(f.text)
}
