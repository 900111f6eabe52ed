package plan

import (
	"fmt"
	"slices"

	"ambit/core/setup"
)

// Remove takes a server out of every runtime, or out of the one that in names.
func (p *Plan) Remove(name string, in setup.RuntimeID) error {
	servers := p.serversNamed(name, in)
	if len(servers) == 0 {
		return p.noServerError(name, in)
	}
	p.noteOtherNames(name, in)
	changed, err := forEach(p, servers, func(one server) (setup.RuntimeID, error) {
		if one.IsBorrowed && in != "" {
			return "", unsupported(
				"%s also reads %s in %s, which is another agent's file; leave out --in to remove it there",
				p.nameOf(in), one.Name, one.File)
		}
		return one.Runtime, p.removeServer(one.Declaration)
	})
	p.Title = fmt.Sprintf("Remove %s from %s", name, p.listOf(changed))
	return err
}

func (p *Plan) removeServer(declared *setup.Declaration) error {
	if err := p.checkIsOwn(declared); err != nil {
		return err
	}
	editor := p.For(declared.Runtime)
	runtime := p.setup.RuntimeOf(declared)
	// The entry in a borrowed file is removed for its owner.
	if err := editor.ForgetSwitches(declared, runtime); err != nil || declared.IsBorrowed {
		return err
	}
	before := p.state()
	for d := before.find(declared); d != nil; d = p.nextOfSameName(before, d) {
		if err := editor.RemoveEntry(d, runtime.Files); err != nil {
			return err
		}
	}
	return nil
}

// nextOfSameName returns the entry that a removed one had overridden or been merged with, or nil.
func (p *Plan) nextOfSameName(before state, removed *setup.Declaration) *setup.Declaration {
	after := p.state().serversOf(removed.Runtime)
	index := slices.IndexFunc(after, func(d setup.Declaration) bool {
		return d.Name == removed.Name && before.find(&d) == nil && p.checkIsOwn(&d) == nil
	})
	if index < 0 {
		return nil
	}
	return &after[index]
}
