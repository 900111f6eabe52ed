package doc

import (
	"bytes"
	"fmt"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

// yamlConverter turns the YAML library's tree into Nodes.
type yamlConverter struct {
	document    *Document
	anchors     map[*yaml.Node]*Node // an alias shares its anchor's Node, so that aliases cannot multiply the tree
	tooDeepLine int                  // a line past MaxDepth, or 0
}

func (d *Document) parseYAML(text []byte) *Error {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return explainYAML(text, err)
	}
	if len(root.Content) == 0 {
		return nil
	}
	converter := yamlConverter{document: d, anchors: map[*yaml.Node]*Node{}}
	value := converter.value(root.Content[0], 1)
	if converter.tooDeepLine > 0 {
		return tooDeep(converter.tooDeepLine)
	}
	if value.Kind() != Null {
		d.Root = value
	}
	return nil
}

func (c *yamlConverter) value(value *yaml.Node, depth int) *Node {
	node := &Node{line: value.Line}
	if depth > MaxDepth && value.Kind != yaml.ScalarNode {
		c.tooDeepLine = value.Line
		return node
	}
	switch value.Kind {
	case yaml.AliasNode:
		// An alias inside its own anchor finds nothing in the map yet, and so reads as null.
		if anchored, ok := c.anchors[value.Alias]; ok {
			return anchored
		}
	case yaml.SequenceNode:
		node.kind = List
		for _, item := range value.Content {
			node.items = append(node.items, c.value(item, depth+1))
		}
	case yaml.MappingNode:
		node = c.mapping(value, depth)
	default:
		node.kind, node.text = c.scalar(value)
	}
	if value.Anchor != "" {
		c.anchors[value] = node
	}
	return node
}

// mapping converts a mapping. It inherits, from what its "<<" key names, the members that it does not have itself.
func (c *yamlConverter) mapping(value *yaml.Node, depth int) *Node {
	var object objectBuilder
	var parents []*Node
	for i := 0; i+1 < len(value.Content); i += 2 {
		key := value.Content[i]
		child := c.value(value.Content[i+1], depth+1)
		if key.Tag == "!!merge" {
			// The value is one mapping, or a list of them.
			parents = append(parents, child)
			parents = append(parents, child.Items()...)
			continue
		}
		name := c.value(key, depth+1).Text()
		c.document.addMember(&object, Member{Key: name, Line: key.Line, Value: child})
	}
	for _, parent := range parents {
		for _, member := range parent.Members() {
			if _, ok := object.find(member.Key); !ok {
				object.set(member)
			}
		}
	}
	return object.node(value.Line)
}

func (c *yamlConverter) scalar(value *yaml.Node) (Kind, string) {
	switch value.Tag {
	case "!!null":
		return Null, ""
	case "!!bool":
		return Bool, value.Value
	case "!!int", "!!float":
		return Number, value.Value
	}
	isPlain := value.Style == 0
	if !isPlain {
		return String, value.Value
	}
	// YAML takes curly quotes and no-break spaces for part of the text.
	text := strings.Trim(value.Value, unusualSpaces+invisibles)
	unquoted := strings.Trim(text, curlyQuotes)
	hadTwoQuotes := len(text)-len(unquoted) == len("“”")
	if hadTwoQuotes {
		c.document.noteLiberty(Typography, value.Line)
		return String, unquoted
	}
	return String, text
}

// explainYAML words the YAML library's commonest errors for a person.
func explainYAML(text []byte, err error) *Error {
	line, cause := splitYAMLError(err)
	if mentions(cause, "exceeded max depth") {
		return tooDeep(line)
	}
	// For these errors the library names the line where the enclosing block began, or none.
	if strings.HasPrefix(cause, "did not find expected") || strings.HasPrefix(cause, "unknown anchor") {
		line = firstFailingLine(text, cause, line)
	}
	switch {
	case mentions(cause, "unknown anchor"):
		cause = `a value that starts with "*" needs quotes`
	case mentions(cause, "tab character"):
		cause = "YAML is indented with spaces, not tabs"
	case mentions(cause, "cannot start any token"):
		cause = `a tab, "@" or "%" cannot start a YAML value; indent with spaces, and put such text in quotes`
	case mentions(cause, "expected key", "expected '-'"):
		cause = "this line does not line up with the ones above it"
	case mentions(cause, "mapping values are not allowed"):
		cause = `unexpected ":"; check the indentation, or put the text in quotes`
	case mentions(cause, "unknown escape", "hexdecimal"):
		cause = loneBackslashCause
	case mentions(cause, "end of stream"):
		cause = "this string is not closed"
	}
	return &Error{Line: line, Cause: cause}
}

// splitYAMLError takes the library's message apart. One that names no line is put on the first.
func splitYAMLError(err error) (line int, cause string) {
	cause = strings.TrimPrefix(err.Error(), "yaml: ")
	if _, scanErr := fmt.Sscanf(cause, "line %d:", &line); scanErr != nil {
		return 1, cause
	}
	_, cause, _ = strings.Cut(cause, ": ")
	return line, cause
}

// firstFailingLine finds the line at which the text starts to fail for cause, by parsing shorter and longer
// beginnings of it. For a text too large to parse many times it returns fallback.
func firstFailingLine(text []byte, cause string, fallback int) int {
	const maxSearchedSize = 1 << 20
	if len(text) > maxSearchedSize {
		return fallback
	}
	var lineEnds []int
	end := 0
	for line := range bytes.Lines(text) {
		end += len(line)
		lineEnds = append(lineEnds, end)
	}
	return 1 + sort.Search(len(lineEnds)-1, func(i int) bool {
		var root yaml.Node
		err := yaml.Unmarshal(text[:lineEnds[i]], &root)
		return err != nil && strings.HasSuffix(err.Error(), cause)
	})
}
