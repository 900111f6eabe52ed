package api

import (
	"cmp"
	"sync"

	"ambit/core/authority"
	"ambit/core/outcome"
	"ambit/core/setup"
	"ambit/core/shell"
	"ambit/core/tree"
)

// WithGate returns a map that asks readPolicy what the gate on this machine goes by. Call it before In.
func (m *Map) WithGate(readPolicy func(*setup.Setup) *authority.Policy) *Map {
	changed := *m
	changed.options.readPolicy = readPolicy
	return &changed
}

// predictor returns a predictor for one question.
func (m *Map) predictor() *outcome.Predictor {
	return &outcome.Predictor{Graph: m.graph, AllServers: m.Whole().AssembledSetup(), Policy: sync.OnceValue(m.policy)}
}

// policy returns what the gate goes by. Where there is no machine, it is the map's rules in a world with no files.
func (m *Map) policy() *authority.Policy {
	whole := m.Whole().AssembledSetup()
	if m.options.readPolicy != nil {
		return m.options.readPolicy(whole)
	}
	root := cmp.Or(whole.ProjectRoot, "/project")
	home := cmp.Or(m.options.Home, "/home/user")
	for _, runtime := range whole.Runtimes {
		if runtime.Permissions != nil {
			root = runtime.Permissions.Folders.Root
			home = runtime.Permissions.Folders.Home
		}
	}
	world := authority.EmptyWorld(shell.Environment{Dir: root, Home: home, RepoRoot: root})
	world.FindProgram = whole.Catalog.DestructiveProgram
	return &authority.Policy{
		World:  world,
		Rules:  whole.Config.Rules,
		Grants: m.records.Grants,
		Tree:   func() *tree.Tree { return whole.Tree },
	}
}
