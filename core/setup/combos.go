package setup

import (
	"cmp"
	"slices"
	"strings"

	"ambit/core/node"
	"ambit/core/tree"
)

// comboSet holds the combos of ambit.toml while they are validated.
type comboSet struct {
	// capabilities has one item for each combo, sorted by id.
	capabilities []tree.Capability
	declared     map[node.ID]Combo
	invalid      map[node.ID]bool
}

// addCombos adds the combos of ambit.toml to the tree. An invalid combo is left
// out, and so is every combo that requires it.
func (b *builder) addCombos() {
	combos := b.collectCombos()
	if len(combos.capabilities) == 0 {
		return
	}
	b.resolvePrerequisites(combos)
	// Dropping one combo can make another invalid, and only one cycle is found at a time.
	for {
		b.invalidateCycle(combos)
		if dropped := combos.dropInvalid(); dropped == 0 {
			break
		}
	}
	for i := range combos.capabilities {
		combo := &combos.capabilities[i]
		combo.Optional = slices.DeleteFunc(combo.Optional, combos.isInvalid)
	}
	b.Tree = b.Tree.WithUserDefined(combos.capabilities)
}

// collectCombos makes a capability, still without prerequisites, of each combo whose id is free.
func (b *builder) collectCombos() *comboSet {
	combos := &comboSet{declared: map[node.ID]Combo{}, invalid: map[node.ID]bool{}}
	for _, combo := range b.Config.Combos {
		id := combo.capabilityID()
		if _, repeated := combos.declared[id]; repeated || b.Tree.Find(id) != nil {
			b.reportf(InvalidSetting, combo.Mention,
				"%q is already a capability; give the combo another id", combo.Text)
			continue
		}
		combos.declared[id] = combo
		combos.capabilities = append(combos.capabilities, tree.Capability{
			ID:          id,
			Name:        cmp.Or(combo.Name, combo.Text),
			Description: "A combo from your ambit.toml.",
			Domain:      "meta",
			Composed:    true,
			UserDefined: true,
		})
	}
	slices.SortFunc(combos.capabilities, func(x, y tree.Capability) int { return cmp.Compare(x.ID, y.ID) })
	return combos
}

// resolvePrerequisites looks up the prerequisites of each combo. A combo is
// invalid if it requires nothing, or requires a capability that does not exist.
func (b *builder) resolvePrerequisites(combos *comboSet) {
	known := slices.Concat(b.Tree.Capabilities, combos.capabilities)
	for i := range combos.capabilities {
		capability := &combos.capabilities[i]
		combo := combos.declared[capability.ID]

		required, foundAll := b.findCapabilities(combo.Requires, known)
		capability.Requires = required
		capability.Optional, _ = b.findCapabilities(combo.Optional, known)
		if len(combo.Requires) == 0 {
			b.reportf(InvalidSetting, combo.Mention, `combo %q requires nothing; add requires = ["…"]`, combo.Text)
		}
		combos.invalid[capability.ID] = !foundAll || len(combo.Requires) == 0
	}
}

// invalidateCycle finds one cycle of combos that require each other, if there
// is any, and marks its members invalid.
func (b *builder) invalidateCycle(combos *comboSet) {
	cycle := tree.FindCycle(combos.capabilities)
	if cycle == nil {
		return
	}
	var names []string
	for _, id := range cycle {
		combos.invalid[id] = true
		names = append(names, id.Name())
	}
	first := combos.declared[cycle[0]]
	b.reportf(InvalidSetting, first.Mention, "combos require each other in a cycle: %s; remove one link",
		strings.Join(names, " → "))
}

// dropInvalid removes the combos that are invalid or require an invalid one,
// and returns how many it removed.
func (s *comboSet) dropInvalid() int {
	var kept []tree.Capability
	for _, capability := range s.capabilities {
		if s.invalid[capability.ID] || slices.ContainsFunc(capability.Requires, s.isInvalid) {
			s.invalid[capability.ID] = true
			continue
		}
		kept = append(kept, capability)
	}
	dropped := len(s.capabilities) - len(kept)
	s.capabilities = kept
	return dropped
}

func (s *comboSet) isInvalid(id node.ID) bool { return s.invalid[id] }
