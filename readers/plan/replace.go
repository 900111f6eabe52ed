package plan

import (
	"fmt"
	"slices"

	"ambit/core/portable"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/readers/runtimes"
)

// This file changes a runtime's copy of a server into the one that is to be added, and takes care of the copy's keys.

func (p *Plan) replace(runtime *runtimes.Runtime, declared *setup.Declaration, source Source, addition Addition) error {
	if err := p.checkIsOwn(declared); err != nil {
		return err
	}
	d := p.state().find(declared)
	addition.Scope = d.Scope
	old := p.describer(d.Scope).Describe(d, p.setup.RuntimeOf(d).ServerBehavior)
	wanted := source
	wanted.Name = d.Name
	// A key that was given to one program or host is never handed to another.
	if old.Identity() == source.Identity() {
		wanted.Server = keepingValuesOf(old, wanted, addition.KeepsKeys)
	}
	if !hasAllKeys(wanted.Server, old.Keys) {
		if addition.KeepsKeys {
			return unsupported("Change %s in %s by hand, because the file's entry has no place for the key at %s:%d",
				d.Name, runtime.Name, d.File, d.Line)
		}
		p.Leave(fmt.Sprintf("%s in %s no longer has its old key, which is in the backup.", d.Name, runtime.Name))
	}
	for _, key := range old.Keys {
		p.Hide(key.Reveal())
	}
	// Where a runtime can take no reference, the old entry has a mark for each of its variables.
	substitutes := runtimes.Substitutes{Home: p.machine.Home, IsSet: p.isSet, Value: runtimes.AsMark}
	before := runtime.Adapt(old.WithKeys(old.Keys), substitutes)
	after, isWhole := p.adapt(runtime, wanted, addition)
	if err := p.For(runtime.ID).ReplaceEntry(d, before, after); err != nil {
		return err
	}
	p.noteAdded(d, source.Server, isWhole)
	return p.carryToolFilter(runtime, d, source.Server)
}

// keepingValuesOf returns the wanted server with the old one's values, where the two differ only in which variable or
// key they have. A key of the old one stays written out. With keepsKeys, so does one that wanted has no place for.
func keepingValuesOf(old portable.Described, wanted Source, keepsKeys bool) portable.Server {
	unused := old.Values()
	kept := wanted.WithValues(func(value portable.Value) string {
		index := slices.IndexFunc(unused, func(other portable.Value) bool {
			isSamePlace := other.Part == value.Part && other.Name == value.Name
			return isSamePlace && portable.SameButForVariables(other.Text, value.Text)
		})
		if index < 0 {
			return value.Text
		}
		oldText := portable.FillRefs(unused[index].Text, old.Keys)
		unused = slices.Delete(unused, index, index+1)
		// A key that the person has typed or is copying takes the place of another.
		wantedText := portable.FillRefs(value.Text, wanted.Keys)
		if wantedText != value.Text && wantedText != oldText {
			return value.Text
		}
		return oldText
	})
	for _, value := range unused {
		text := portable.FillRefs(value.Text, old.Keys)
		if keepsKeys && text != value.Text {
			value.Text = text
			kept = kept.WithSettingIfAbsent(value)
		}
	}
	return kept
}

// hasAllKeys reports whether each of some keys is written out in a value of a server.
func hasAllKeys(server portable.Server, keys map[string]secret.Text) bool {
	for _, key := range keys {
		if !server.Contains(key.Reveal()) {
			return false
		}
	}
	return true
}
