package doc

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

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
	if open, offset := openBrackets(text); len(open) > MaxDepth {
		return tooDeep(errorAt(text, offset, "").Line)
	}
	// hujson wants a line end after a closing comment.
	if lastLine := text[bytes.LastIndexByte(text, '\n')+1:]; bytes.Contains(lastLine, []byte("//")) {
		text = slices.Concat(text, []byte("\n"))
	}
	value, err := hujson.Parse(text)
	if err != nil {
		return explainJSON(text, err.Error())
	}
	converter := jsonConverter{Document: d, lines: lineCounter{text: text}}
	d.Root = converter.value(&value)
	return nil
}

type jsonConverter struct {
	*Document
	lines lineCounter
}

func (c *jsonConverter) value(v *hujson.Value) *Node {
	c.noteComment(v.BeforeExtra, v.StartOffset)
	node := &Node{line: c.lines.at(v.StartOffset)}
	switch value := v.Value.(type) {
	case hujson.Literal:
		node.kind, node.text = jsonLiteral(value)
	case *hujson.Array:
		node.kind, node.items = List, make([]*Node, len(value.Elements))
		for i := range value.Elements {
			node.items[i] = c.value(&value.Elements[i])
		}
		if last := len(value.Elements) - 1; last >= 0 {
			c.noteTrailingComma(&value.Elements[last])
		}
		c.noteComment(value.AfterExtra, v.EndOffset-1)
	case *hujson.Object:
		object := objectBuilder{members: make([]Member, 0, len(value.Members))}
		for i := range value.Members {
			key := c.value(&value.Members[i].Name)
			c.set(&object, Member{key.text, key.line, c.value(&value.Members[i].Value)})
		}
		if last := len(value.Members) - 1; last >= 0 {
			c.noteTrailingComma(&value.Members[last].Value)
		}
		c.noteComment(value.AfterExtra, v.EndOffset-1)
		node.kind, node.members = Object, object.members
	}
	c.noteComment(v.AfterExtra, v.EndOffset+len(v.AfterExtra))
	return node
}

func jsonLiteral(literal hujson.Literal) (Kind, string) {
	switch literal.Kind() {
	case 'n':
		return Null, ""
	case 't', 'f':
		return Bool, string(literal)
	case '0':
		return Number, string(literal)
	}
	if bytes.IndexByte(literal, '\\') < 0 {
		return String, string(literal[1 : len(literal)-1])
	}
	return String, literal.String()
}

func (c *jsonConverter) noteComment(extra hujson.Extra, end int) {
	if i := bytes.IndexByte(extra, '/'); i >= 0 {
		c.took(Comment, c.lines.at(end-len(extra)+i))
	}
}

// hujson marks a trailing comma by a non-nil AfterExtra on the last value.
func (c *jsonConverter) noteTrailingComma(last *hujson.Value) {
	if last.AfterExtra != nil {
		c.took(TrailingComma, c.lines.at(last.EndOffset))
	}
}

// skipJSONSpace returns the offset of the next token at or after i.
func skipJSONSpace(text []byte, i int) int {
	for i < len(text) {
		rest := text[i:]
		end := "\n"
		switch {
		case rest[0] == ' ' || rest[0] == '\n' || rest[0] == '\t':
			i++
			continue
		case bytes.HasPrefix(rest, []byte("/*")):
			end = "*/"
		case !bytes.HasPrefix(rest, []byte("//")):
			return i
		}
		length := bytes.Index(rest[2:], []byte(end))
		if length < 0 {
			return len(text)
		}
		i += 2 + length + len(end)
	}
	return i
}

// bracket is an object or list that has not been closed.
type bracket struct {
	offset int
	key    []byte // the last key seen in it, with its quotes
}

// openBrackets returns what is still open at the end of text, or at the offset
// where the nesting passes MaxDepth.
func openBrackets(text []byte) (open []bracket, offset int) {
	var lastString []byte
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '/':
			i = max(i, skipJSONSpace(text, i)-1)
		case '"':
			end := skim.StringEnd(asString(text), i)
			lastString, i = text[i:end], end-1
		case ':':
			if len(open) > 0 {
				open[len(open)-1].key = lastString
			}
		case '{', '[':
			if open = append(open, bracket{offset: i}); len(open) > MaxDepth {
				return open, i
			}
		case '}', ']':
			open = open[:max(0, len(open)-1)]
		}
	}
	return open, len(text)
}

// explainJSON words a hujson error for a person. Its own message is never
// passed on, because it can quote a value.
func explainJSON(text []byte, message string) *Error {
	var line, column int
	if _, err := fmt.Sscanf(message, "hujson: line %d, column %d:", &line, &column); err != nil {
		return &Error{Line: 1, Cause: "this is not valid JSON"}
	}
	offset := 0
	for range line - 1 {
		offset += bytes.IndexByte(text[offset:], '\n') + 1
	}
	offset = min(offset+column-1, len(text))
	_, message, _ = strings.Cut(strings.TrimPrefix(message, "hujson: "), ": ")
	if strings.HasSuffix(message, "unexpected EOF") && !strings.HasPrefix(message, "invalid") {
		offset = len(bytes.TrimRight(text, " \t\n"))
	}
	return errorAt(text, offset, jsonCause(text, offset, message))
}

func jsonCause(text []byte, offset int, message string) string {
	open, _ := openBrackets(text[:offset])
	var inner bracket
	if len(open) > 0 {
		inner = open[len(open)-1]
	}
	rest := string(text[offset:min(len(text), offset+7)])
	has := func(part string) bool { return strings.Contains(message, part) }
	closer := strings.HasPrefix(rest, "}") || strings.HasPrefix(rest, "]")
	switch {
	case rest == "<<<<<<<":
		return "a merge conflict is still marked here; resolve it"
	case strings.HasPrefix(message, `invalid literal: "`):
		return badString(text[offset:skim.StringEnd(asString(text), offset)])
	case strings.HasPrefix(message, "invalid literal"), strings.HasPrefix(rest, "'"):
		return "names and text need double quotes in JSON"
	case strings.HasPrefix(rest, "#"):
		return `"#" does not start a comment in JSON; remove the line`
	case has("parsing string"):
		return "the file ends inside a string; a closing quote is missing"
	case has("comment"):
		return "this comment is not closed"
	case has("after top-level value") && closer:
		return fmt.Sprintf("one %q too many; remove it", rest[:1])
	case has("after top-level value"):
		return `there is more text after the end of the config; look for a "}" that closes it too early`
	case len(open) > 0 && (has("unexpected EOF") || closer && has("expecting")):
		return fmt.Sprintf("the %q on line %d is not closed", text[inner.offset:inner.offset+1], errorAt(text, inner.offset, "").Line)
	case has("after object value") && len(inner.key) > 0 && len(inner.key) <= 64:
		return fmt.Sprintf(`expected "," after the %s entry`, inner.key)
	case has("after object value"), has("after array value"):
		return `expected "," before this`
	case has("after object name"):
		return `expected ":" after the name`
	case has("object name"):
		return "expected a name in double quotes"
	case strings.HasPrefix(rest, ","):
		return `expected a value before this ","`
	}
	return "expected a value here"
}

func badString(literal []byte) string {
	switch {
	case bytes.ContainsRune(literal, '\n'):
		return "this string is not closed on its line"
	case bytes.ContainsFunc(literal, func(r rune) bool { return r < ' ' }):
		return `this string holds a tab or control character; write it as an escape such as \t`
	}
	return `this string has a lone backslash; in a Windows path write \\ or /`
}
