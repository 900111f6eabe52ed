package doc

import (
	"slices"
	"strconv"
)

// NodeOf makes a Node of a string, a bool, an int, a []string, a []*Node or a []Member.
// Anything else is null.
func NodeOf(value any) *Node {
	switch value := value.(type) {
	case string:
		return &Node{kind: String, text: value}
	case bool:
		return &Node{kind: Bool, text: strconv.FormatBool(value)}
	case int:
		return &Node{kind: Number, text: strconv.Itoa(value)}
	case []string:
		list := &Node{kind: List}
		for _, item := range value {
			list.items = append(list.items, NodeOf(item))
		}
		return list
	case []*Node:
		return &Node{kind: List, items: value}
	case []Member:
		return &Node{kind: Object, members: value}
	}
	return &Node{}
}

// At follows a path of keys and list indexes. Unlike Get, it finds a null.
func (n *Node) At(path ...string) *Node {
	for _, key := range path {
		i := n.indexOf(key)
		switch {
		case i < 0:
			return nil
		case n.kind == List:
			n = n.items[i]
		default:
			n = n.members[i].Value
		}
	}
	return n
}

// indexOf returns the place of the item or member that a step of a path names. It is negative if there is none.
func (n *Node) indexOf(key string) int {
	i, err := strconv.Atoi(key)
	if err == nil && i < len(n.Items()) {
		return i
	}
	return slices.IndexFunc(n.Members(), func(member Member) bool { return member.Key == key })
}

// ListEnd is the last step of a path that adds an item to a list.
const ListEnd = "\x00end"

// With returns a copy that has value at path, with any objects on the way. A nil value removes what is there.
func (n *Node) With(path []string, value *Node) *Node {
	if len(path) == 0 {
		return value
	}
	key := path[0]
	child := n.At(key).With(path[1:], value)
	items := slices.Clone(n.Items())
	members := slices.Clone(n.Members())
	i := n.indexOf(key)
	switch {
	case key == ListEnd:
		return NodeOf(append(items, child))
	case i < 0:
		return NodeOf(append(members, Member{Key: key, Value: child}))
	case n.kind == List && child == nil:
		return NodeOf(slices.Delete(items, i, i+1))
	case n.kind == List:
		items[i] = child
		return NodeOf(items)
	case child == nil:
		return NodeOf(slices.Delete(members, i, i+1))
	default:
		members[i] = Member{Key: key, Value: child}
		return NodeOf(members)
	}
}

// IsEmpty reports whether the value is missing, null, or a list or object that holds nothing.
func (n *Node) IsEmpty() bool {
	return !n.IsScalar() && len(n.Items()) == 0 && len(n.Members()) == 0
}

// Equal reports whether two values say the same, in whatever order their keys stand.
// An empty value and a missing one are the same, as an empty table and a missing one are in TOML.
func Equal(a, b *Node) bool {
	switch {
	case a.IsScalar() || b.IsScalar():
		return a.Kind() == b.Kind() && a.text == b.text
	case a.Kind() == List && b.Kind() == List:
		return slices.EqualFunc(a.Items(), b.Items(), Equal)
	case a.Kind() == List || b.Kind() == List:
		return a.IsEmpty() && b.IsEmpty()
	}
	return a == b || equalMembers(a.Members(), b.Members())
}

func equalMembers(a, b []Member) bool {
	unmatched := map[string]*Node{}
	for _, member := range b {
		unmatched[member.Key] = member.Value
	}
	for _, member := range a {
		if !Equal(member.Value, unmatched[member.Key]) {
			return false
		}
		delete(unmatched, member.Key)
	}
	for _, value := range unmatched {
		if !Equal(value, nil) {
			return false
		}
	}
	return true
}

// PathOf returns the path from n to one of the very nodes under it. It is empty for n, and nil for any other node.
func (n *Node) PathOf(target *Node) []string {
	if n == nil || target == nil {
		return nil
	}
	if n == target {
		return []string{}
	}
	// The last member that starts before the target most likely holds it, which spares opening the others.
	for _, member := range slices.Backward(n.Members()) {
		if member.Line > target.line {
			continue
		}
		if below := member.Value.PathOf(target); below != nil {
			return append([]string{member.Key}, below...)
		}
	}
	for i, item := range n.Items() {
		if below := item.PathOf(target); below != nil {
			return append([]string{strconv.Itoa(i)}, below...)
		}
	}
	return nil
}

// ParseValue returns the value that a piece of JSON spells, or nil if it is no JSON.
func ParseValue(text string) *Node {
	document, err := Parse([]byte(`{"value": `+text+`}`), JSON)
	if err != nil {
		return nil
	}
	return document.Root.Get("value")
}
