package setup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ambit/core/node"
	"ambit/core/tree"
	"ambit/core/words"
)

// reportf adds a problem at the line of ambit.toml that holds a mention.
func (b *builder) reportf(code ProblemCode, at Mention, format string, args ...any) {
	b.Problems = append(b.Problems, NewProblem(code, at.File, at.Line, fmt.Sprintf(format, args...)))
}

// capabilityID reads the mention as the id of a capability, with or without its kind.
func (m Mention) capabilityID() node.ID {
	return node.Capability.ID(strings.TrimPrefix(m.Text, string(node.Capability)+":"))
}

// findCapability returns the id of the known capability that mention names. If
// there is none, it adds a problem and reports false.
func (b *builder) findCapability(mention Mention, known []tree.Capability) (node.ID, bool) {
	id := mention.capabilityID()
	if slices.ContainsFunc(known, func(c tree.Capability) bool { return c.ID == id }) {
		return id, true
	}
	var names []string
	for _, capability := range known {
		names = append(names, capability.ID.Name())
	}
	hint := cmp.Or(words.DidYouMean(id.Name(), names), `; "ambit graph" lists them`)
	b.reportf(InvalidSetting, mention, "no capability %q%s", mention.Text, hint)
	return "", false
}

// findCapabilities returns the distinct ids that findCapability finds for
// mentions, and reports whether it found one for every mention.
func (b *builder) findCapabilities(mentions []Mention, known []tree.Capability) ([]node.ID, bool) {
	var ids []node.ID
	foundAll := true
	for _, mention := range mentions {
		id, ok := b.findCapability(mention, known)
		if !ok {
			foundAll = false
			continue
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, foundAll
}

// findEntry returns the one entry that mention names. If there are several or
// none, it adds a problem and returns nil.
func (b *builder) findEntry(mention Mention) *Entry {
	entries := b.EntriesNamed(mention.Text)
	if len(entries) == 1 {
		return entries[0]
	}
	if len(entries) > 1 {
		b.reportf(InvalidSetting, mention, "%q names more than one entry; write %s or %s",
			mention.Text, entries[0].ID, entries[1].ID)
		return nil
	}
	if !b.found.Partial {
		b.reportMissingEntry(mention)
	}
	return nil
}

// findDevice is findEntry, except that a device wins over other entries of the same name.
func (b *builder) findDevice(mention Mention) *Entry {
	if device := b.entryByID[node.Device.ID(mention.Text)]; device != nil {
		return device
	}
	return b.findEntry(mention)
}

func (b *builder) reportMissingEntry(mention Mention) {
	var names []string
	for _, entry := range b.Entries {
		names = append(names, entry.ID.Name())
	}
	slices.Sort(names)
	names = slices.Compact(names)

	name := mention.Text
	if _, withoutKind, ok := strings.Cut(name, ":"); ok {
		name = withoutKind
	}
	hint := cmp.Or(words.DidYouMean(name, names), "; that is fine if it belongs to another project")
	b.reportf(UnknownEntry, mention, "no entry %q here%s", mention.Text, hint)
}
