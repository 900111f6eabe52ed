package doc

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"

	"ambit/readers/skim"
)

func (d *Document) parseJSON(text []byte) *Error {
	if skipJSONSpace(text, 0) == len(text) {
		return nil
	}
	if d.parseLargeJSON(text) {
		return nil
	}
	// hujson recurses without a limit, so the depth is checked first.
	open := openBrackets(text)
	if len(open) > MaxDepth {
		return tooDeep(lineAt(text, open[MaxDepth].offset))
	}
	// hujson wants a line end after a closing comment.
	if bytes.Contains(lastLine(text), []byte("//")) {
		text = slices.Concat(text, []byte("\n"))
	}
	value, err := hujson.Parse(text)
	if err != nil {
		return explainJSON(text, err)
	}
	converter := jsonConverter{document: d, lines: lineCounter{text: text}}
	d.Root = converter.value(&value)
	return nil
}

// jsonConverter turns hujson's tree into Nodes, and notes the comments and trailing commas in it.
type jsonConverter struct {
	document *Document
	lines    lineCounter
}

func (c *jsonConverter) value(value *hujson.Value) *Node {
	c.noteComment(value.BeforeExtra, value.StartOffset)
	node := &Node{line: c.lines.at(value.StartOffset)}
	switch content := value.Value.(type) {
	case hujson.Literal:
		node.kind, node.text = jsonLiteral(content)
	case *hujson.Array:
		node.kind = List
		node.items = c.items(content.Elements)
		c.noteComment(content.AfterExtra, value.EndOffset-len("]"))
	case *hujson.Object:
		node.kind = Object
		node.members = c.members(content.Members)
		c.noteComment(content.AfterExtra, value.EndOffset-len("}"))
	}
	c.noteComment(value.AfterExtra, value.EndOffset+len(value.AfterExtra))
	return node
}

func (c *jsonConverter) items(elements []hujson.Value) []*Node {
	items := make([]*Node, len(elements))
	for i := range elements {
		items[i] = c.value(&elements[i])
	}
	if len(elements) > 0 {
		c.noteTrailingComma(&elements[len(elements)-1])
	}
	return items
}

func (c *jsonConverter) members(members []hujson.ObjectMember) []Member {
	object := objectBuilder{members: make([]Member, 0, len(members))}
	for i := range members {
		key := c.value(&members[i].Name)
		value := c.value(&members[i].Value)
		c.document.addMember(&object, Member{Key: key.text, Line: key.line, Value: value})
	}
	if len(members) > 0 {
		c.noteTrailingComma(&members[len(members)-1].Value)
	}
	return object.members
}

// noteComment looks for a comment in the text between two tokens, which ends at the offset end.
func (c *jsonConverter) noteComment(between hujson.Extra, end int) {
	slash := bytes.IndexByte(between, '/')
	if slash >= 0 {
		c.document.noteLiberty(Comment, c.lines.at(end-len(between)+slash))
	}
}

// noteTrailingComma looks at the last value of an object or list, where hujson marks a comma by a non-nil AfterExtra.
func (c *jsonConverter) noteTrailingComma(last *hujson.Value) {
	if last.AfterExtra != nil {
		c.document.noteLiberty(TrailingComma, c.lines.at(last.EndOffset))
	}
}

// jsonLiteral returns the kind and text of a valid scalar.
func jsonLiteral(literal hujson.Literal) (Kind, string) {
	switch literal.Kind() {
	case 'n':
		return Null, ""
	case 't', 'f':
		return Bool, string(literal)
	case '0':
		return Number, string(literal)
	}
	// Most strings have no escape, and need no decoder.
	if bytes.IndexByte(literal, '\\') < 0 {
		return String, string(literal[1 : len(literal)-1])
	}
	return String, literal.String()
}

// skipJSONSpace returns the first offset, from the given one on, that is neither space nor part of a comment.
func skipJSONSpace(text []byte, offset int) int {
	for offset < len(text) {
		rest := text[offset:]
		switch {
		case rest[0] == ' ', rest[0] == '\n', rest[0] == '\t':
			offset++
		case bytes.HasPrefix(rest, []byte("/*")):
			offset = offsetAfter(text, offset+len("/*"), "*/")
		case bytes.HasPrefix(rest, []byte("//")):
			offset = offsetAfter(text, offset, "\n")
		default:
			return offset
		}
	}
	return offset
}

// offsetAfter returns the offset after the first closer from start on, or the end of text if there is none.
func offsetAfter(text []byte, start int, closer string) int {
	length := bytes.Index(text[start:], []byte(closer))
	if length < 0 {
		return len(text)
	}
	return start + length + len(closer)
}

// bracket is an object or list that has not been closed.
type bracket struct {
	offset  int
	lastKey []byte // with its quotes
}

// openBrackets returns what is still open at the end of text, outermost first.
// It stops early when more than MaxDepth are open.
func openBrackets(text []byte) []bracket {
	var open []bracket
	var lastString []byte
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '/':
			i = max(i, skipJSONSpace(text, i)-1)
		case '"':
			lastString = jsonStringAt(text, i)
			i += len(lastString) - 1
		case ':':
			if len(open) > 0 {
				open[len(open)-1].lastKey = lastString
			}
		case '{', '[':
			open = append(open, bracket{offset: i})
			if len(open) > MaxDepth {
				return open
			}
		case '}', ']':
			if len(open) > 0 {
				open = open[:len(open)-1]
			}
		}
	}
	return open
}

// jsonStringAt returns the string that opens at start, with its quotes. One that is not closed runs to the end.
func jsonStringAt(text []byte, start int) []byte {
	return text[start:skim.StringEnd(asString(text), start)]
}
