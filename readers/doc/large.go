package doc

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"ambit/readers/skim"
)

// largeJSONSize is the size from which strict JSON is opened a level at a time. Claude Code's state file grows to
// megabytes that hold no server, and building a tree of them would be most of what a command does.
const largeJSONSize = 32 << 10

// manyMembers is the size from which a lookup in an indexed object is cheaper than opening it.
const manyMembers = 64

// innerObjects says what the first pass does with the objects directly inside the top one. They hold the names of
// servers, where a repeated one must be reported, and the paths of projects, of which one is looked up next.
type innerObjects uint8

const (
	leaveUnopened innerObjects = iota
	// indexKeys notes where each member is, so that a lookup builds a node for that member alone.
	indexKeys
	openWhole
)

// ParseUnchecked is Parse for hot paths: it reads a large JSON file in one skim, and validates only the values that
// are asked for. A file that is small, cut off or not strict JSON at its top level goes through Parse, and gets the
// same tree or error.
//
// Deeper in a large file, an object or list with a mistake in it reads as empty, where Parse refuses the whole
// file, and a repeated key may go unreported. Lines are counted by their LF.
func ParseUnchecked(data []byte, syntax Syntax) (*Document, *Error) {
	if syntax == JSON && largeJSONSize <= len(data) && len(data) <= MaxSize {
		document := &Document{Syntax: JSON}
		document.Root = document.skimJSON(data, 1, indexKeys)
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
	root := d.skimJSON(text, 1, openWhole)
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
	// index is set for an object whose keys the first pass has noted.
	index []indexedMember
}

// indexedMember is where a member stands in the text of its object. Offsets are small, since a file is at most MaxSize.
type indexedMember struct {
	keyStart, keyEnd, valueStart, valueEnd int32
}

// lookUp returns the value of the last member whose key matches, as a repeated key's last value is the one that counts.
func (u *unopened) lookUp(firstLine int, matches func(key string) bool) *Node {
	for _, member := range slices.Backward(u.index) {
		quoted := u.text[member.keyStart:member.keyEnd]
		key := asString(quoted[1 : len(quoted)-1])
		if strings.IndexByte(key, '\\') >= 0 {
			key = gjson.ParseBytes(quoted).Str
		}
		if matches(key) {
			lines := lineCounter{text: u.text, newlines: firstLine - 1}
			skimmer := jsonSkimmer{document: u.document, text: u.text, lines: lines}
			return skimmer.valueAt(int(member.valueStart), int(member.valueEnd))
		}
	}
	return nil
}

// open fills in the members or items of a node that has only its text so far.
func (n *Node) open() {
	if n.unopened == nil {
		return
	}
	source := n.unopened
	n.unopened = nil
	opened := source.document.skimJSON(source.text, n.line, leaveUnopened)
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

// skimJSON reads the object or list in text, which starts on firstLine.
// It returns nil if the text nests too deeply, or if what it looked at is not strict JSON.
func (d *Document) skimJSON(text []byte, firstLine int, inner innerObjects) *Node {
	skimmer := jsonSkimmer{
		document: d,
		text:     text,
		scanner:  skim.NewScanner(asString(text)),
		lines:    lineCounter{text: text, newlines: firstLine - 1},
	}
	var root *Node
	switch skimmer.scanner.Peek() {
	case '{':
		root = skimmer.object(inner)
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

// object reads the object that comes next.
func (s *jsonSkimmer) object(inner innerObjects) *Node {
	line := s.lines.at(s.nextStart())
	var object objectBuilder
	for key, offset := range s.scanner.Keys() {
		member := Member{Line: s.lines.at(offset)}
		_, member.Key = s.scalar(s.text[offset : offset+len(key)+len(`""`)])
		switch {
		case inner == leaveUnopened || s.scanner.Peek() != '{':
			member.Value = s.lastValue(s.scanner.Value())
		case inner == indexKeys:
			member.Value = s.indexedObject()
		default:
			member.Value = s.object(leaveUnopened)
		}
		s.document.addMember(&object, member)
	}
	return object.node(line)
}

// indexedObject notes where the members of the object that comes next are, and leaves it unopened.
func (s *jsonSkimmer) indexedObject() *Node {
	start := s.nextStart()
	var index []indexedMember
	for key, keyStart := range s.scanner.Keys() {
		value := s.scanner.Value()
		valueEnd := s.scanner.Offset()
		index = append(index, indexedMember{
			keyStart:   int32(keyStart - start),
			keyEnd:     int32(keyStart + len(key) + len(`""`) - start),
			valueStart: int32(valueEnd - len(value) - start),
			valueEnd:   int32(valueEnd - start),
		})
	}
	text := bytes.TrimSpace(s.text[start:s.scanner.Offset()])
	source := &unopened{document: s.document, text: text, index: index}
	return &Node{kind: Object, line: s.lines.at(start), unopened: source}
}

// list reads the list that comes next.
func (s *jsonSkimmer) list() *Node {
	list := &Node{kind: List, line: s.lines.at(s.nextStart())}
	for item := range s.scanner.Items() {
		list.items = append(list.items, s.lastValue(item))
	}
	return list
}

// nextStart is the offset of the object or list that comes next.
func (s *jsonSkimmer) nextStart() int {
	offset := s.scanner.Offset()
	return offset + bytes.IndexAny(s.text[offset:], "{[")
}

// lastValue makes a node of the value that the scanner has just read.
func (s *jsonSkimmer) lastValue(value string) *Node {
	end := s.scanner.Offset()
	return s.valueAt(end-len(value), end)
}

// valueAt makes a node of the value between two offsets. An object or list is left unopened.
func (s *jsonSkimmer) valueAt(start, end int) *Node {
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
