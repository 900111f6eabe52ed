// Package plan works out a change across runtimes: adding, removing and switching a server, repairing
// problems, and closing the gap to an exported setup. It writes nothing. It reads the configs as they
// would be after each step, so that a step which would not have its effect is an error.
package plan

import (
	"fmt"
	"slices"
	"strings"

	"ambit/core/api"
	"ambit/core/node"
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

// find returns the declaration that is like one from before the changes, or nil.
func (s state) find(like *setup.Declaration) *setup.Declaration {
	for i := range s.Declarations {
		d := &s.Declarations[i]
		// Claude Code's one file may hold a name twice, for the user and for the project.
		if d.Kind == node.Server && nameOf(d) == nameOf(like) && d.Scope == like.Scope {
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

// server is a declaration with its entry on the map.
type server struct {
	*setup.Declaration
	entry *setup.Entry
}

// serversNamed returns the declarations of the entry with an id. A bare name also takes every other declaration
// of that name, since a copy that has drifted may be an entry of its own. in, if set, picks one runtime's.
func (p *Plan) serversNamed(name string, in setup.RuntimeID) []server {
	var servers []server
	for _, entry := range p.setup.Entries {
		isEntry := string(entry.ID) == name || entry.ID.Name() == name
		for _, d := range entry.Declarations {
			if d.Kind == node.Server && (isEntry || d.Name == name) && (in == "" || d.Runtime == in) {
				servers = append(servers, server{Declaration: d, entry: entry})
			}
		}
	}
	return servers
}

// noServerError is the error for a name that serversNamed finds nothing for.
func (p *Plan) noServerError(name string, in setup.RuntimeID) error {
	if in != "" && len(p.serversNamed(name, "")) > 0 {
		return fmt.Errorf(`%s has no server %q; "ambit compare" shows who has it`, p.nameOf(in), name)
	}
	hint := words.DidYouMean(strings.TrimPrefix(name, "mcp:"), p.serverNames())
	if hint == "" {
		hint = `; "ambit setup" lists them`
	}
	return fmt.Errorf("no server %q%s", name, hint)
}

func (p *Plan) serverNames() []string {
	var names []string
	for _, entry := range p.setup.Entries {
		if entry.ID.Kind() == node.Server {
			names = append(names, entry.ID.Name())
		}
	}
	return names
}

func isInProject(scope setup.Scope) bool { return scope == setup.Project || scope == setup.Local }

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
