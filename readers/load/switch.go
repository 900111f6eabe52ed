package load

import (
	"fmt"
	"slices"

	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/configedit"
	"ambit/readers/host"
	"ambit/readers/scan"
)

// ServerName tells one declared server from all others.
type ServerName struct {
	Runtime setup.RuntimeID
	File    string
	Name    string
}

func nameOf(d setup.Declaration) ServerName {
	return ServerName{Runtime: d.Runtime, File: d.File, Name: d.Name}
}

// Switch works out the change that turns a server on or off. It reads the configs as they would be
// afterwards, and returns an error unless that server has moved and no other has. The editor is never nil.
func Switch(m host.Machine, name ServerName, on bool) (*configedit.Editor, error) {
	editor := configedit.New(m, name.Runtime)
	servers := serversAfter(m, editor)
	// Claude Code's one file may hold a name twice, for the user and for the project. Only one of them is in use.
	index := slices.IndexFunc(servers, func(d setup.Declaration) bool { return nameOf(d) == name && d.Switch != nil })
	if index < 0 {
		return editor, fmt.Errorf("no server %q that Ambit can switch is declared there", name.Name)
	}
	server := &servers[index]
	if server.Enabled() == on {
		return editor, nil
	}
	if editor.SwitchBack(server, on) == nil && checkSwitched(servers, serversAfter(m, editor), index) == nil {
		return editor, nil
	}
	editor = configedit.New(m, name.Runtime)
	if err := editor.Switch(server, on); err != nil {
		return editor, err
	}
	return editor, checkSwitched(servers, serversAfter(m, editor), index)
}

// serversAfter returns the servers that there would be after an editor's changes.
func serversAfter(m host.Machine, editor *configedit.Editor) []setup.Declaration {
	s := scan.New(m)
	for _, change := range editor.Changes() {
		s.Assume(change.File, change.After)
	}
	newEngine(s).Discover()
	return slices.DeleteFunc(s.Found.Declarations, func(d setup.Declaration) bool { return d.Kind != node.Server })
}

// checkSwitched returns an error unless the server at index has moved, and no other of its runtime has.
func checkSwitched(before, after []setup.Declaration, index int) error {
	server := before[index]
	isOfOtherRuntime := func(d setup.Declaration) bool { return d.Runtime != server.Runtime }
	before = slices.DeleteFunc(slices.Clone(before), isOfOtherRuntime)
	after = slices.DeleteFunc(after, isOfOtherRuntime)
	if len(after) != len(before) {
		return fmt.Errorf("%s was not switched, because that would change which servers there are", server.Name)
	}
	for i, was := range before {
		isSwitched := nameOf(was) == nameOf(server) && was.Scope == server.Scope
		hasMoved := after[i].Enabled() != was.Enabled()
		switch {
		case isSwitched && !hasMoved && was.Enabled():
			return fmt.Errorf("%s was not switched, because another setting keeps it on", server.Name)
		case isSwitched && !hasMoved:
			reason := after[i].DisabledReason
			return fmt.Errorf("%s was not switched, because it would stay off: %s", server.Name, reason)
		case hasMoved && was.Name != server.Name:
			return fmt.Errorf("%s was not switched, because that would also switch %s", server.Name, was.Name)
		}
	}
	return nil
}
