package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ambit/core/graph"
	"ambit/core/node"
	"ambit/core/words"
)

// capabilityNamed returns the capability that text names, or nil. text may be
// its id with or without the kind, its display name, or the id of one of its actions.
func (m *Map) capabilityNamed(text string) *graph.Capability {
	name := strings.TrimPrefix(text, "combo:")
	name = strings.TrimPrefix(name, "act:")
	for _, c := range m.graph.Capabilities {
		if strings.EqualFold(c.ID.Name(), name) || strings.EqualFold(c.Name, name) {
			return c
		}
		for _, action := range c.Actions {
			if c.ActionID(action).Name() == name {
				return c
			}
		}
	}
	return nil
}

// capabilityNames returns the id of every capability, without the kind.
func (m *Map) capabilityNames() []string {
	return each(m.graph.Capabilities, func(c *graph.Capability) string { return c.ID.Name() })
}

// resolve finds the one capability, entry or credential that text names.
func (m *Map) resolve(text string) (node.ID, error) {
	ids := m.idsNamed(text)
	if slices.Contains(ids, node.ID(text)) {
		return node.ID(text), nil
	}
	if len(ids) == 1 {
		return ids[0], nil
	}
	if len(ids) > 1 {
		choices := each(ids, func(id node.ID) string { return string(id) })
		return "", fmt.Errorf("%q names more than one thing; write %s", text, words.List(choices, "or"))
	}
	hint := cmp.Or(m.didYouMean(text), `; "ambit graph" and "ambit setup" list them`)
	return "", fmt.Errorf("no entry, capability or credential %q%s", text, hint)
}

// idsNamed returns every entry, capability and credential that text may refer to.
func (m *Map) idsNamed(text string) []node.ID {
	var ids []node.ID
	for _, entry := range m.graph.EntriesNamed(text) {
		ids = append(ids, entry.ID)
	}
	if c := m.capabilityNamed(text); c != nil {
		ids = append(ids, c.ID)
	}
	credentialName := strings.TrimPrefix(text, "credential:")
	for _, credential := range m.graph.Credentials {
		if strings.EqualFold(credential.ID.Name(), credentialName) {
			ids = append(ids, credential.ID)
		}
	}
	return ids
}

// didYouMean returns the end of an error that suggests names close to text, or "" if none is close.
func (m *Map) didYouMean(text string) string {
	names := m.capabilityNames()
	for _, entry := range m.graph.Entries {
		names = append(names, entry.ID.Name())
	}
	for _, credential := range m.graph.Credentials {
		names = append(names, credential.ID.Name())
	}
	slices.Sort(names)
	names = slices.Compact(names)

	if id := node.ID(text); slices.Contains(node.Kinds(), id.Kind()) {
		text = id.Name()
	}
	return words.DidYouMean(text, names)
}
