package doc

import (
	"bytes"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"ambit/readers/skim"
)

// largeJSONSize is the size from which strict JSON is opened a level at a time. Claude Code's state file grows to
// megabytes that hold no server, and building a tree of them would be most of what a command does.
const largeJSONSize = 32 << 10

// eagerLevels is how many levels of a large file's objects are opened in the first pass. The second level holds
// the names of servers, where a repeated one must be reported, and the paths of projects, which are looked up next.
const eagerLevels = 2

// ParseUnchecked is Parse for hot paths: it reads a large JSON file in one skim, and validates only the values that
// are asked for. A file that is small, cut off or not strict JSON in its first two levels goes through Parse, and
// gets the same tree or error.
//
// Deeper in a large file, an object or list with a mistake in it reads as empty, where Parse refuses the whole
// file. Lines are counted by their LF.
func ParseUnchecked(data []byte, syntax Syntax) (*Document, *Error) {
	if syntax == JSON && largeJSONSize <= len(data) && len(data) <= MaxSize {
		document := &Document{Syntax: JSON}
		document.Root = document.skimJSON(data, 1, eagerLevels)
		if document.Root.Kind() == Object {
			return document, nil
		}
	}
	return Parse(data, syntax)
}

// parseLargeJSON reads text if it is large, strict JSON, and reports whether it was.
func (d *Document) parseLargeJSON(text []byte) bool {
	if len(text) < largeJSONSize {
		return false
	}
	// The skim comes first because it enforces MaxDepth, and gjson recurses without a limit.
	root := d.skimJSON(text, 1, eagerLevels)
	if root == nil || !gjson.ValidBytes(text) {
		d.Liberties = nil
		return false
	}
	d.Root = root
	return true
}

// unopened is the JSON text of an object or list whose members or items have not been asked for yet.
type unopened struct {
	document *Document
	text     []byte
}

// open fills in the members or items of a node that has only its text so far.
func (n *Node) open() {
	if n.unopened == nil {
		return
	}
	source := n.unopened
	n.unopened = nil
	opened := source.document.skimJSON(source.text, n.line, 1)
	if opened == nil {
		opened = parseFromLine(source.text, n.line)
	}
	n.items = opened.Items()
	n.members = opened.Members()
}

// parseFromLine gives the full parser a piece of a file, which starts on firstLine. It returns nil for an error.
func parseFromLine(text []byte, firstLine int) *Node {
	blankLines := bytes.Repeat([]byte("\n"), firstLine-1)
	document, err := Parse(slices.Concat(blankLines, text), JSON)
	if err != nil {
		return nil
	}
	return document.Root
}

// skimJSON reads the object or list in text, which starts on firstLine, and opens so many levels of it.
// It returns nil if the text nests too deeply, or if what it looked at is not strict JSON.
func (d *Document) skimJSON(text []byte, firstLine, levels int) *Node {
	skimmer := jsonSkimmer{
		document: d,
		text:     text,
		scanner:  skim.NewScanner(asString(text)),
		lines:    lineCounter{text: text, newlines: firstLine - 1},
	}
	var root *Node
	switch skimmer.scanner.Peek() {
	case '{':
		root = skimmer.object(levels)
	case '[':
		root = skimmer.list()
	}
	if skimmer.invalid || !skimmer.scanner.Whole() || skimmer.scanner.Deepest() > MaxDepth {
		return nil
	}
	return root
}

// jsonSkimmer builds nodes from what a skim.Scanner finds.
type jsonSkimmer struct {
	document *Document
	text     []byte
	scanner  *skim.Scanner
	lines    lineCounter
	invalid  bool // a key or scalar was not valid JSON in UTF-8
}

// object reads the object that comes next, and the objects in it down to so many levels.
func (s *jsonSkimmer) object(levels int) *Node {
	line := s.nextLine()
	var object objectBuilder
	for key, offset := range s.scanner.Keys() {
		member := Member{Line: s.lines.at(offset)}
		_, member.Key = s.scalar(s.text[offset : offset+len(key)+len(`""`)])
		if levels > 1 && s.scanner.Peek() == '{' {
			member.Value = s.object(levels - 1)
		} else {
			member.Value = s.lastValue(s.scanner.Value())
		}
		s.document.addMember(&object, member)
	}
	return object.node(line)
}

// list reads the list that comes next.
func (s *jsonSkimmer) list() *Node {
	list := &Node{kind: List, line: s.nextLine()}
	for item := range s.scanner.Items() {
		list.items = append(list.items, s.lastValue(item))
	}
	return list
}

// nextLine is the line of the object or list that comes next.
func (s *jsonSkimmer) nextLine() int {
	offset := s.scanner.Offset()
	return s.lines.at(offset + bytes.IndexAny(s.text[offset:], "{["))
}

// lastValue makes a node of the value that the scanner has just read. An object or list is left unopened.
func (s *jsonSkimmer) lastValue(value string) *Node {
	end := s.scanner.Offset()
	start := end - len(value)
	text := s.text[start:end]
	node := &Node{line: s.lines.at(start)}
	switch {
	case bytes.HasPrefix(text, []byte("{")):
		node.kind = Object
		node.unopened = &unopened{document: s.document, text: text}
	case bytes.HasPrefix(text, []byte("[")):
		node.kind = List
		node.unopened = &unopened{document: s.document, text: text}
	default:
		node.kind, node.text = s.scalar(text)
	}
	return node
}

func (s *jsonSkimmer) scalar(text []byte) (Kind, string) {
	if !gjson.ValidBytes(text) || !utf8.Valid(text) {
		s.invalid = true
		return Null, ""
	}
	return jsonLiteral(hujson.Literal(text))
}

// asString views text as a string without copying it, which for a large file would cost as much as skimming it.
// The string must not be kept.
func asString(text []byte) string {
	return unsafe.String(unsafe.SliceData(text), len(text))
}
