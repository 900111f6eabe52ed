package edit

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"ambit/readers/doc"
)

// emptyDocument is the start of the root's span in a YAML file that holds no value.
const emptyDocument = -1

// yamlScanner makes spans from the YAML library's tree, which has lines and columns but no offsets or ends.
type yamlScanner struct {
	file       *File
	lineStarts []int // the last is the end of the text
}

func (f *File) yamlRoot() *span {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(f.text), &document); err != nil {
		return nil
	}
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		return &span{start: emptyDocument}
	}
	scanner := yamlScanner{file: f, lineStarts: []int{0}}
	offset := 0
	for line := range strings.Lines(f.text) {
		offset += len(line)
		scanner.lineStarts = append(scanner.lineStarts, offset)
	}
	root := document.Content[0]
	return scanner.span(root, scanner.offset(root))
}

// offset returns where a node begins. The library counts columns in characters.
func (s yamlScanner) offset(node *yaml.Node) int {
	// The library also ends lines at U+2028 and its like, and so may count more of them.
	line := min(node.Line, len(s.lineStarts))
	offset := s.lineStarts[max(0, line-1)]
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(s.file.text[offset:])
		offset += size
	}
	return offset
}

// span returns the span of a value whose key or dash is at start.
func (s yamlScanner) span(node *yaml.Node, start int) *span {
	f := s.file
	value := &span{valueStart: s.offset(node)}
	isUnwrittenNull := node.Tag == "!!null" && node.Value == ""
	switch {
	case isUnwrittenNull:
		value.end = f.blockEnd(start)
		value.valueStart = value.end
	case node.Style&yaml.FlowStyle != 0:
		// An anchor or a tag may come before the bracket.
		beforeBracket := max(0, strings.IndexAny(f.text[value.valueStart:], "{["))
		value = f.scanValue(value.valueStart + beforeBracket)
	case node.Kind == yaml.MappingNode:
		value.setBlock(s.members(node))
	case node.Kind == yaml.SequenceNode:
		value.setBlock(s.items(node))
	default:
		value.end = f.tokenEnd(value.valueStart, "\n")
		isBlockScalar := node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
		continuesBelow := f.nextToken(value.end) < f.blockEnd(start)
		if isBlockScalar || continuesBelow {
			value.end = f.blockEnd(start)
		}
	}
	value.start = start
	return value
}

// setBlock makes the span a block of children, of which YAML requires at least one.
func (s *span) setBlock(children []*span) {
	s.style = blockStyle
	s.children = children
	s.end = children[len(children)-1].end
}

func (s yamlScanner) members(mapping *yaml.Node) []*span {
	var members []*span
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		member := s.span(mapping.Content[i+1], s.offset(key))
		member.key = key.Value
		members = append(members, member)
	}
	return members
}

func (s yamlScanner) items(sequence *yaml.Node) []*span {
	var items []*span
	for i, node := range sequence.Content {
		dash := max(0, strings.LastIndexByte(s.file.text[:s.offset(node)], '-'))
		item := s.span(node, dash)
		item.key = strconv.Itoa(i)
		items = append(items, item)
	}
	return items
}

// blockEnd returns the end of start's line, or of the last line under it that is indented further than start.
func (f *File) blockEnd(start int) int {
	column := f.column(start)
	end := f.lineEnd(start)
	lineEnd := end
	for lineEnd < len(f.text) {
		lineEnd = f.lineEnd(lineEnd + 1)
		indent := len(f.indentAt(lineEnd))
		isBlank := indent == f.column(lineEnd)
		if isBlank {
			continue
		}
		if indent <= column {
			break
		}
		end = lineEnd
	}
	return end
}

// addToYAMLBlock adds the one member or item of added after the last child of parent.
func (f *File) addToYAMLBlock(parent *span, added *doc.Node) []splice {
	if parent.start == emptyDocument {
		return f.appendLines(added.YAML("", "  "), "\n")
	}
	step := f.indentStep()
	column := f.column(parent.start) + len(step)
	if len(parent.children) > 0 {
		last := parent.children[len(parent.children)-1]
		column = f.column(last.start)
	}
	return insertAt(f.lineEnd(parent.end), "\n"+added.YAML(strings.Repeat(" ", column), step))
}
