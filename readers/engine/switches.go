package engine

import (
	"cmp"
	"slices"

	"ambit/core/setup"
	"ambit/readers/doc"
)

// offList is a list of the names of servers that are off, of the kind that Switch.List describes.
type offList struct {
	src    *Source
	key    []string
	names  []string
	reason string
}

// SwitchOff is TurnOff for the runtime's own list of the servers that are off, which stands under
// key in src. Unlike any other reason to be off, Ambit's switch can take a server out of that list.
func (r *Reading) SwitchOff(src *Source, key []string, reason string) {
	r.offLists = append(r.offLists, offList{src: src, key: key, names: src.Root.Get(key...).Strings(), reason: reason})
}

// offListsWith returns the runtime's own lists that have a server's name.
func (r *Reading) offListsWith(server *Server) []offList {
	var lists []offList
	for _, list := range r.offLists {
		if slices.Contains(list.names, server.Name) {
			lists = append(lists, list)
		}
	}
	return lists
}

// offField returns the field by which an entry turns itself off, or "".
func offField(entry *doc.Node) string {
	switch {
	case entry.Get("disabled").IsTrue():
		return "disabled"
	case entry.Get("enabled").IsFalse():
		return "enabled"
	}
	return ""
}

// switchOf says where Ambit can turn a server on and off. It is nil where that would change nothing
// or cannot be written. The server must not be off for any reason but the runtime's own switch.
func (r *Reading) switchOf(server *Server) *setup.Switch {
	own := r.Servers.Switch
	// A partial reading serves the gate, which changes nothing.
	if !r.Discovering || r.Found.Partial || !own.Exists() || server.Source.Role == SettingsOnly {
		return nil
	}
	entrySource := cmp.Or(server.switchSource, server.Source)
	found := &setup.Switch{EntryFile: entrySource.Path, OffField: offField(server.Entry)}
	editsEntry := own.List == nil || found.OffField != ""
	if !isUsersOwn(entrySource) || editsEntry && r.isReadOnly(entrySource.Path) {
		return nil
	}
	for _, list := range r.offListsWith(server) {
		if !isUsersOwn(list.src) || r.isReadOnly(list.src.Path) {
			return nil
		}
		found.ListedIn = append(found.ListedIn, setup.NameList{File: list.src.Path, Key: list.key})
	}
	if own.List != nil {
		found.OffList = r.offListFor(server)
		if r.isReadOnly(found.OffList.File) {
			return nil
		}
	}
	return found
}

// offListFor returns the list in which to turn a server off. A project's server
// is turned off in the project, where the runtime has a list there, so that no other project loses one.
func (r *Reading) offListFor(server *Server) setup.NameList {
	own := r.Servers.Switch
	file := r.Absolute(cmp.Or(own.ListFile, r.MainFile().Pattern))
	switch {
	case own.ProjectListFile == "" || !server.Source.Scope.IsInProject():
	case server.Source.Pattern == own.ProjectListFile:
		file = server.Source.Path
	default:
		file = r.Absolute(own.ProjectListFile)
	}
	return setup.NameList{File: file, Key: own.ListKey(r.Project.Root())}
}

// isUsersOwn reports whether a file is the person's or the project's, and not a plugin's or an administrator's.
func isUsersOwn(src *Source) bool {
	return src.Via == "" && src.Scope != setup.System && src.Text == nil
}

// isReadOnly reports whether a file is there and its owner may only read it, as one that Nix manages.
func (r *Reading) isReadOnly(file string) bool {
	const ownerReads, ownerReadsAndWrites = 0o400, 0o600
	isReadOnly, isKnown := r.readOnlyFiles[file]
	if !isKnown {
		info, err := r.Stat(file)
		isReadOnly = err == nil && info.Mode()&ownerReadsAndWrites == ownerReads
		r.readOnlyFiles[file] = isReadOnly
	}
	return isReadOnly
}
