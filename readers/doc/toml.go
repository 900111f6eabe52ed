package doc

import (
	"bytes"
	"errors"

	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlConverter builds the tree from go-toml's parser. The library's decoder gives no positions, and refuses a
// whole file for one repeated key.
type tomlConverter struct {
	document    *Document
	lines       lineCounter
	builders    map[*Node]*objectBuilder // the members of each table, which any later line may add to
	hasHeader   map[*Node]bool           // tables that had a header of their own
	tooDeepLine int                      // the first line past MaxDepth, or 0
}

func (d *Document) parseTOML(text []byte) *Error {
	converter := tomlConverter{
		document:  d,
		lines:     lineCounter{text: text},
		builders:  map[*Node]*objectBuilder{},
		hasHeader: map[*Node]bool{},
	}
	d.Root = converter.newTable(1)
	table := d.Root
	depth := 1
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		expression := parser.Expression()
		if expression.Kind == unstable.KeyValue {
			converter.addKeyValue(table, expression, depth)
		} else {
			table, depth = converter.openTable(expression)
		}
		if converter.tooDeepLine > 0 {
			return tooDeep(converter.tooDeepLine)
		}
	}
	if err := parser.Error(); err != nil {
		return explainTOML(text, err)
	}
	for table, builder := range converter.builders {
		table.members = builder.members
	}
	return nil
}

func (c *tomlConverter) newTable(line int) *Node {
	table := &Node{kind: Object, line: line}
	c.builders[table] = &objectBuilder{}
	return table
}

// tomlKey is one part of a dotted key, with the table that holds it.
type tomlKey struct {
	table *Node
	name  string
	line  int
	depth int
}

func (c *tomlConverter) get(key tomlKey) *Node {
	builder := c.builders[key.table]
	if i, ok := builder.find(key.name); ok {
		return builder.members[i].Value
	}
	return nil
}

func (c *tomlConverter) set(key tomlKey, value *Node) {
	c.document.addMember(c.builders[key.table], Member{Key: key.name, Line: key.line, Value: value})
}

// resolveKey follows a dotted key from a table, making the tables on its way, and returns its last part.
func (c *tomlConverter) resolveKey(table *Node, parts unstable.Iterator, depth int) tomlKey {
	key := tomlKey{table: table, depth: depth}
	for parts.Next() {
		key.name = string(parts.Node().Data)
		key.line = c.lines.at(int(parts.Node().Raw.Offset))
		key.depth++
		if parts.IsLast() {
			break
		}
		c.checkDepth(key.depth, key.line)
		if c.tooDeepLine > 0 {
			break
		}
		key.table = c.tableAt(key)
	}
	return key
}

// tableAt returns the table under a key, and makes one if there is none. An array of tables stands for its last.
func (c *tomlConverter) tableAt(key tomlKey) *Node {
	table := c.get(key)
	items := table.Items()
	if len(items) > 0 {
		table = items[len(items)-1]
	}
	if table.Kind() != Object {
		table = c.newTable(key.line)
		c.set(key, table)
	}
	return table
}

// checkDepth records the first line that nests too deeply.
func (c *tomlConverter) checkDepth(depth, line int) {
	if depth > MaxDepth && c.tooDeepLine == 0 {
		c.tooDeepLine = line
	}
}

// openTable returns the table that a [table] or [[array]] header names, and its depth.
func (c *tomlConverter) openTable(header *unstable.Node) (table *Node, depth int) {
	key := c.resolveKey(c.document.Root, header.Key(), 1)
	c.checkDepth(key.depth, key.line)
	existing := c.get(key)
	isArray := header.Kind == unstable.ArrayTable
	// [a] may come after [a.b], which has made the table already.
	if !isArray && existing.Kind() == Object && !c.hasHeader[existing] {
		c.hasHeader[existing] = true
		return existing, key.depth
	}
	table = c.newTable(key.line)
	c.hasHeader[table] = true
	switch {
	case !isArray:
		c.set(key, table)
	case existing.Kind() == List:
		existing.items = append(existing.items, table)
	default:
		c.set(key, &Node{kind: List, line: key.line, items: []*Node{table}})
	}
	return table, key.depth
}

func (c *tomlConverter) addKeyValue(table *Node, pair *unstable.Node, depth int) {
	key := c.resolveKey(table, pair.Key(), depth)
	c.set(key, c.value(pair.Value(), key.line, key.depth))
}

// value converts a value. It gets the given line if the parser has no position for it.
func (c *tomlConverter) value(value *unstable.Node, line, depth int) *Node {
	if value.Raw.Length > 0 {
		line = c.lines.at(int(value.Raw.Offset))
	}
	switch value.Kind {
	case unstable.Array:
		return c.array(value.Children(), line, depth)
	case unstable.InlineTable:
		return c.inlineTable(value.Children(), line, depth)
	case unstable.Bool:
		return &Node{kind: Bool, line: line, text: string(value.Data)}
	case unstable.Integer, unstable.Float:
		return &Node{kind: Number, line: line, text: string(value.Data)}
	}
	return &Node{kind: String, line: line, text: string(value.Data)}
}

func (c *tomlConverter) array(items unstable.Iterator, line, depth int) *Node {
	list := &Node{kind: List, line: line}
	c.checkDepth(depth, line)
	for c.tooDeepLine == 0 && items.Next() {
		list.items = append(list.items, c.value(items.Node(), line, depth+1))
	}
	return list
}

func (c *tomlConverter) inlineTable(pairs unstable.Iterator, line, depth int) *Node {
	table := c.newTable(line)
	c.checkDepth(depth, line)
	for c.tooDeepLine == 0 && pairs.Next() {
		c.addKeyValue(table, pairs.Node(), depth)
	}
	return table
}

// explainTOML words go-toml's commonest errors for a person.
func explainTOML(text []byte, err error) *Error {
	var parserErr *unstable.ParserError
	if !errors.As(err, &parserErr) {
		return &Error{Line: 1, Cause: "this is not valid TOML"}
	}
	// The highlight is a slice of text, so their capacities differ by its offset.
	offset := min(cap(text)-cap(parserErr.Highlight), len(text))
	if offset < 0 || len(parserErr.Highlight) == 0 {
		offset = len(trimTrailingSpace(text))
	}
	cause := parserErr.Message
	switch {
	case mentions(cause, "nested more than"):
		return tooDeep(lineAt(text, offset))
	case bytes.HasPrefix(text[offset:], []byte(conflictMarker)):
		cause = conflictCause
	case mentions(cause, "escape", "non-hex", "unicode"):
		cause = loneBackslashCause
	case mentions(cause, "at start of value", "expected keyword"):
		cause = "expected a value here; text needs quotes in TOML"
	case mentions(cause, "strings cannot have new lines"):
		cause = "this string is not closed on its line"
	case mentions(cause, "expected newline"):
		cause = "expected the end of the line here"
	case mentions(cause, "start of key"):
		cause = "expected a key or a [table] here"
	}
	return errorAt(text, offset, cause)
}
