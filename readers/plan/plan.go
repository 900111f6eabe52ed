// Package plan works out a change across runtimes: adding, removing and switching a server, repairing
// problems, and closing the gap to an exported setup. It writes nothing. It reads the configs as they
// would be after each step, so that a step which would not have its effect is an error.
package plan

import (
	"slices"
	"strings"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/portable"
	"ambit/core/proposal"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/configedit"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

// Plan is the edits of one change, and what a person needs to know of them.
type Plan struct {
	*configedit.Editor
	Title string
	// Runs has each command or address that the change adds, in full and masked.
	Runs []string
	// Added lists the servers that the change adds or replaces.
	Added []proposal.AddedServer
	// KeysNeeded lists the keys that would have to be written out for a runtime to get them.
	KeysNeeded []api.KeyNeed

	machine host.Machine
	// setup is the whole setup before the change.
	setup *setup.Setup
	all   runtimes.Runtimes
	// variableUses is nil until a server is described.
	variableUses portable.VariableUses
	// leftIn holds, for a step that is left to the person, the names of the runtimes that need it.
	leftIn map[string][]string
}

// New returns a plan with no edits yet.
func New(m host.Machine, whole *setup.Setup) *Plan {
	return &Plan{
		Editor:  configedit.New(m, ""),
		machine: m,
		setup:   whole,
		all:     runtimes.All(&m),
		leftIn:  map[string][]string{},
	}
}

func (p *Plan) nameOf(id setup.RuntimeID) string {
	if id == setup.SharedRuntime {
		return "every agent"
	}
	return p.all.Find(id).Name
}

// listOf names some runtimes in a title.
func (p *Plan) listOf(ids []setup.RuntimeID) string {
	const maxNames = 4
	var names []string
	for _, id := range ids {
		if !slices.Contains(names, p.nameOf(id)) {
			names = append(names, p.nameOf(id))
		}
	}
	if len(names) > maxNames {
		return words.Count(len(names), "agent")
	}
	return words.List(names, "and")
}

// ServerName tells one declared server from all others.
type ServerName struct {
	Runtime setup.RuntimeID
	File    string
	Name    string
}

func nameOf(d *setup.Declaration) ServerName {
	return ServerName{Runtime: d.Runtime, File: d.File, Name: d.Name}
}

// state is the servers as they would be after the changes so far.
type state struct{ *setup.Findings }

func (p *Plan) state() state { return state{load.DiscoverServersAfter(p.machine, p.Changes())} }

// find returns what has become of a declaration from before the changes, or nil.
func (s state) find(declared *setup.Declaration) *setup.Declaration {
	for i := range s.Declarations {
		d := &s.Declarations[i]
		// Claude Code's one file may hold a name twice, for the user and for the project.
		if d.Kind == node.Server && nameOf(d) == nameOf(declared) && d.Scope == declared.Scope {
			return d
		}
	}
	return nil
}

// runtime returns the zero value for a runtime that has no files.
func (s state) runtime(id setup.RuntimeID) setup.Runtime {
	for _, runtime := range s.Runtimes {
		if runtime.ID == id {
			return runtime
		}
	}
	return setup.Runtime{}
}

// checkIsOwn returns an unsupportedError for a server that is not the person's to edit.
func (p *Plan) checkIsOwn(d *setup.Declaration) error {
	switch {
	case d.Via != "":
		return unsupported("%s comes with %s in %s; remove or turn off that", d.Name, d.Via, p.nameOf(d.Runtime))
	case d.Scope == setup.System, strings.HasPrefix(d.File, "$"):
		return unsupported("%s is set for %s in %s, which Ambit does not edit", d.Name, p.nameOf(d.Runtime), d.File)
	}
	return nil
}
