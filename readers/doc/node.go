// Package doc parses JSON, TOML and YAML, as people save and paste them, into one tree that remembers lines, and
// writes values in each of the three. Its errors never quote a value, because any value may be a secret.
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

// Node is one value. Every method accepts a nil Node, which stands for a value that is not there, so that
// look-ups chain. The nodes of a large file are opened on first use, so goroutines must not share them.
type Node struct {
	kind     Kind
	line     int
	text     string
	items    []*Node
	members  []Member
	unopened *unopened // set until the items or members are first asked for
}

// Member is one key of an object, in the order written.
type Member struct {
	Key   string
	Line  int
	Value *Node
}

// Kind is the value's type, and Null for a missing value.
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
		n = n.Find(func(candidate string) bool { return candidate == key })
	}
	if n.Kind() == Null {
		return nil
	}
	return n
}

// Find returns the value of an object's member whose key matches, or nil. matches must not keep the key.
// In an object of a large file, Find and Get spare the cost of building the other members.
func (n *Node) Find(matches func(key string) bool) *Node {
	if n != nil && n.unopened != nil && len(n.unopened.index) > manyMembers {
		return n.unopened.lookUp(n.line, matches)
	}
	for _, member := range n.Members() {
		if matches(member.Key) {
			return member.Value
		}
	}
	return nil
}

// GetFirst returns the value of the first of keys that the object has.
func (n *Node) GetFirst(keys ...string) *Node {
	for _, key := range keys {
		if value := n.Get(key); value != nil {
			return value
		}
	}
	return nil
}

// IsScalar reports whether the value is a string, number or boolean.
func (n *Node) IsScalar() bool {
	kind := n.Kind()
	return kind == String || kind == Number || kind == Bool
}

// Strings returns the scalars of a list, or a lone scalar as a list of one.
func (n *Node) Strings() []string {
	if n.IsScalar() {
		return []string{n.text}
	}
	var texts []string
	for _, item := range n.Items() {
		if item.IsScalar() {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// IsTrue reports whether the value says yes, in any of the ways people type it.
func (n *Node) IsTrue() bool { return n.isSpelled("true", "yes", "on", "1") }

// IsFalse reports whether the value says no. A missing value says neither.
func (n *Node) IsFalse() bool { return n.isSpelled("false", "no", "off", "0") }

func (n *Node) isSpelled(spellings ...string) bool {
	for _, spelling := range spellings {
		if strings.EqualFold(n.Text(), spelling) {
			return true
		}
	}
	return false
}
