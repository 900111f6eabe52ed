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
	// A file that several runtimes read is changed by the first of them, which is its owner.
	changed, err := forEach(p, servers, func(one server) (setup.RuntimeID, error) {
		return one.Runtime, p.removeServer(one.Declaration)
	})
	p.Title = fmt.Sprintf("Remove %s from %s", name, p.listOf(changed))
	return err
}

func (p *Plan) removeServer(like *setup.Declaration) error {
	if err := p.checkIsOwn(like); err != nil {
		return err
	}
	editor := p.For(like.Runtime)
	before := p.state()
	for d := before.find(like); d != nil; d = p.uncovered(before, d) {
		runtime := before.runtime(d.Runtime)
		if err := editor.RemoveEntry(d, runtime.Files); err != nil {
			return err
		}
		for _, tool := range runtime.ToolsHiddenOf(d.Name) {
			if err := editor.ForgetHiddenTool(d, tool, runtime.Files); err != nil {
				return err
			}
		}
	}
	return nil
}

// uncovered returns the entry that has come to light now that one of the same name is gone, or nil.
// A runtime that merges the two has them as one declaration.
func (p *Plan) uncovered(before state, removed *setup.Declaration) *setup.Declaration {
	after := p.state().serversOf(removed.Runtime)
	index := slices.IndexFunc(after, func(d setup.Declaration) bool {
		return d.Name == removed.Name && before.find(&d) == nil && p.checkIsOwn(&d) == nil
	})
	if index < 0 {
		return nil
	}
	return &after[index]
}
