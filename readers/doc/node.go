// Package doc parses JSON, TOML and YAML, as people save and paste them, into
// one tree that remembers lines. Its errors never quote a value, because any
// value may be a key.
package doc

import "strings"

// Kind is the type of a Node.
type Kind uint8

// The kinds of Node. TOML's dates are strings.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

// Node is one value. Every method accepts a nil Node, which stands for a value
// that is not there, so that look-ups chain.
type Node struct {
	kind     Kind
	line     int
	text     string
	items    []*Node
	members  []Member
	unopened *unopened
}

// Member is one key of an object, in the order written.
type Member struct {
	Key   string
	Line  int
	Value *Node
}

// Kind is Null for a missing value.
func (n *Node) Kind() Kind {
	if n == nil {
		return Null
	}
	return n.kind
}

// Line is where the value starts, or 0 for a missing one.
func (n *Node) Line() int {
	if n == nil {
		return 0
	}
	return n.line
}

// Text is a string, number or boolean as text, and empty for anything else.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Items are the elements of a list.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	}
	n.open()
	return n.items
}

// Members are the keys of an object.
func (n *Node) Members() []Member {
	if n == nil {
		return nil
	}
	n.open()
	return n.members
}

// Get follows keys through nested objects. A null counts as missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		var found *Node
		for _, member := range n.Members() {
			if member.Key == key {
				found = member.Value
				break
			}
		}
		n = found
	}
	if n.Kind() == Null {
		return nil
	}
	return n
}

// First returns the value of the first of keys that the object has.
func (n *Node) First(keys ...string) *Node {
	for _, key := range keys {
		if value := n.Get(key); value != nil {
			return value
		}
	}
	return nil
}

// Scalar reports whether the value is a string, number or boolean.
func (n *Node) Scalar() bool {
	kind := n.Kind()
	return kind == String || kind == Number || kind == Bool
}

// Strings returns the scalars of a list, or a lone scalar as a list of one.
func (n *Node) Strings() []string {
	if n.Scalar() {
		return []string{n.text}
	}
	var texts []string
	for _, item := range n.Items() {
		if item.Scalar() {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// True reports whether the value says yes, in any of the ways people type it.
func (n *Node) True() bool { return n.says("true", "yes", "on", "1") }

// False reports whether the value says no. A missing value says neither.
func (n *Node) False() bool { return n.says("false", "no", "off", "0") }

func (n *Node) says(spellings ...string) bool {
	for _, spelling := range spellings {
		if strings.EqualFold(n.Text(), spelling) {
			return true
		}
	}
	return false
}

// Merge lays over on top of under: objects merge key by key, and anything else
// is replaced. Neither argument changes.
func Merge(over, under *Node) *Node { return merge(over, under, 1) }

// Config entries are three levels deep at most. Stopping there keeps YAML
// aliases from multiplying the work.
func merge(over, under *Node, depth int) *Node {
	if over.Kind() != Object || under.Kind() != Object || depth > 3 {
		return over
	}
	var merged objectBuilder
	for _, member := range under.Members() {
		merged.set(member)
	}
	for _, member := range over.Members() {
		if i, ok := merged.find(member.Key); ok {
			member.Value = merge(member.Value, merged.members[i].Value, depth+1)
		}
		merged.set(member)
	}
	return merged.node(over.line)
}

// objectBuilder collects members; a repeated key replaces the earlier one.
type objectBuilder struct {
	members []Member
	index   map[string]int // built only once a scan would be slower
}

func (b *objectBuilder) find(key string) (int, bool) {
	if b.index != nil {
		i, ok := b.index[key]
		return i, ok
	}
	for i := range b.members {
		if b.members[i].Key == key {
			return i, true
		}
	}
	return 0, false
}

func (b *objectBuilder) set(member Member) (repeated bool) {
	if i, ok := b.find(member.Key); ok {
		b.members[i] = member
		return true
	}
	b.members = append(b.members, member)
	if b.index == nil && len(b.members) > 32 {
		b.index = make(map[string]int, cap(b.members))
	}
	for i := len(b.index); b.index != nil && i < len(b.members); i++ {
		b.index[b.members[i].Key] = i
	}
	return false
}

func (b *objectBuilder) node(line int) *Node {
	return &Node{kind: Object, line: line, members: b.members}
}
