package doc

// objectBuilder collects the members of an object. A repeated key replaces the earlier one.
type objectBuilder struct {
	members []Member
	index   map[string]int // each key's place in members; nil up to maxUnindexed of them
}

// maxUnindexed is how many members are faster to search one by one than to keep in a map.
const maxUnindexed = 32

// find returns the place of key in the members.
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

// set adds a member, and reports whether it replaced one with the same key.
func (b *objectBuilder) set(member Member) (repeated bool) {
	if i, ok := b.find(member.Key); ok {
		b.members[i] = member
		return true
	}
	b.members = append(b.members, member)
	switch {
	case b.index != nil:
		b.index[member.Key] = len(b.members) - 1
	case len(b.members) > maxUnindexed:
		b.index = make(map[string]int, cap(b.members))
		for i := range b.members {
			b.index[b.members[i].Key] = i
		}
	}
	return false
}

func (b *objectBuilder) node(line int) *Node {
	return &Node{kind: Object, line: line, members: b.members}
}

// maxMergeDepth is as deep as a config entry goes. Stopping there keeps YAML aliases from multiplying the work.
const maxMergeDepth = 3

// Merge lays over on top of under: objects merge key by key, and anything else is replaced.
// Neither argument changes.
func Merge(over, under *Node) *Node { return merge(over, under, 1) }

func merge(over, under *Node, depth int) *Node {
	if over.Kind() != Object || under.Kind() != Object || depth > maxMergeDepth {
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
