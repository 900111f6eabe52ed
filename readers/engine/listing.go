package engine

import (
	"strings"

	"ambit/core/setup"
	"ambit/readers/doc"
)

// Server is one server's entry, as a file lists it.
type Server struct {
	Name   string
	Line   int
	Entry  *doc.Node
	Source *Source
	Clash  Clash
	// Off says why the server is not loaded. An entry that is off before its
	// clashes are settled replaces no other of its name.
	Off  string
	Note string
	// Launch is how it is started. The engine fills it in unless the runtime's own code has.
	Launch *setup.Launch
	// IgnoredFields is ServerSyntax.IgnoredFields, which the runtime's own code may replace for one entry.
	IgnoredFields []string

	// mergedWith is the file of higher precedence, where the entry is made of two files' fields.
	mergedWith *Source
	// switchSource is the file in which an "enabled" or "disabled" field decides, where the entry is merged.
	switchSource *Source
	// hasProjectFields is set where a project's file is among those that a merged entry is made of.
	hasProjectFields bool
}

// RewriteEnv replaces each value of the entry's "env", for a runtime that rewrites them before it fills them in.
func (s *Server) RewriteEnv(rewrite func(value string) string) {
	for _, variable := range s.Entry.Get("env").Members() {
		rewritten := rewrite(variable.Value.Text())
		if rewritten != variable.Value.Text() {
			s.Entry = s.Entry.With([]string{"env", variable.Key}, doc.NodeOf(rewritten))
		}
	}
}

// findServers lists the servers of a file, with those that stand where the runtime does not look.
func (r *Reading) findServers(src *Source) {
	before := len(r.Listed)
	found := r.listWhereExpected(src)
	isListed := make(map[*doc.Node]bool, len(r.Listed)-before)
	for _, server := range r.Listed[before:] {
		isListed[server.Entry] = true
	}
	for _, key := range r.serverKeys {
		entries := src.Root.Get(key...)
		if AnyValue(entries, func(entry *doc.Node) bool { return isListed[entry] }) || !holdsEntries(entries) {
			continue
		}
		found = true
		r.listMisplaced(src, entries, key)
	}
	if !found {
		r.listBare(src)
	}
}

func (r *Reading) listWhereExpected(src *Source) (found bool) {
	switch {
	case src.Role == SettingsOnly:
		return false
	case r.Servers.Find != nil:
		return r.Servers.Find(r, src)
	}
	return r.ListServersAt(src, r.Servers.Key...)
}

// listMisplaced lists servers that stand under a key which the runtime does not read, as off.
func (r *Reading) listMisplaced(src *Source, entries *doc.Node, key []string) {
	written := strings.Join(key, ".")
	expected := strings.Join(r.Servers.Key, ".")
	var off string
	switch {
	case r.ID == setup.UnknownRuntime:
		// Text that could be any runtime's may use any runtime's key.
	case src.Given && !r.keepsServersAs(src.parsed.Document.Syntax):
		// Renaming the key would not help, and would break the file for the runtime that it belongs to.
		syntax := strings.ToUpper(string(src.parsed.Document.Syntax))
		r.Warn(setup.ServersMisplaced, src, entries.Line(),
			"%s keeps its servers in %s and reads none from %s; check which agent this file belongs to",
			r.Name, r.firstPath(r.MainFile()), syntax)
		off = r.Name + " reads no servers from " + syntax
	case src.Role == SettingsOnly:
		r.Warn(setup.ServersMisplaced, src, entries.Line(),
			"%s ignores servers in this file; move them to %s", r.Name, r.serverFileFor(src))
		off = r.Name + " ignores servers in this file"
	case written == expected:
		r.Warn(setup.ServersMisplaced, src, entries.Line(),
			"%s reads %q as one key with a dot in it, not as two; write it so", r.Name, expected)
		off = r.Name + " ignores the nested key"
	default:
		r.Warn(setup.ServersMisplaced, src, entries.Line(),
			"%s reads servers from %q and ignores %q; rename the key", r.Name, expected, written)
		off = r.Name + ` ignores "` + written + `"`
	}
	setOff(r.ListServers(src, entries), off)
}

// listBare lists entries that have no key around them.
func (r *Reading) listBare(src *Source) {
	isOneEntry := IsEntry(src.Root)
	if !isOneEntry && !holdsEntries(src.Root) {
		if r.ID == setup.UnknownRuntime {
			r.Report(setup.Unreadable, src.Path, 1,
				"no servers or settings of a known runtime are here; check that it is the right file")
		}
		return
	}
	var off string
	if !src.Given && src.Role != MayBeBare {
		off = r.Name + ` ignores entries outside "` + strings.Join(r.Servers.Key, ".") + `"`
		r.Warn(setup.ServersMisplaced, src, src.Root.Line(),
			"%s; put them inside it, in %s", off, r.serverFileFor(src))
	}
	if isOneEntry {
		server := r.ListServer(src, src.Root.Get("name").Text(), src.Root.Line(), src.Root)
		server.Off = off
		return
	}
	setOff(r.ListServers(src, src.Root), off)
}

func setOff(servers []*Server, reason string) {
	for _, server := range servers {
		server.Off = reason
	}
}

// ListServersAt lists the servers under a key of src, and reports whether src has that key.
func (r *Reading) ListServersAt(src *Source, key ...string) bool {
	entries := src.Root.Get(key...)
	r.ListServers(src, entries)
	return entries != nil
}

// ListServers lists the servers in an object or a list, and returns them.
func (r *Reading) ListServers(src *Source, entries *doc.Node) []*Server {
	if entries.IsScalar() {
		r.Report(setup.InvalidEntry, src.Path, entries.Line(),
			"the servers should be an object with one key for each server")
	}
	var servers []*Server
	for _, member := range entries.Members() {
		if !isCommentKey(member) {
			servers = append(servers, r.ListServer(src, member.Key, member.Line, member.Value))
		}
	}
	for _, item := range entries.Items() {
		servers = append(servers, r.ListServer(src, item.Get("name").Text(), item.Line(), item))
	}
	return servers
}

// isCommentKey reports whether a member is a comment. JSON has none, so people write them as keys.
func isCommentKey(member doc.Member) bool {
	startsWithMark := strings.IndexAny(member.Key, "_/$#") == 0
	return member.Value.IsScalar() && (startsWithMark || member.Key == "comment")
}

// ListServer lists one server, and returns it.
func (r *Reading) ListServer(src *Source, name string, line int, entry *doc.Node) *Server {
	server := &Server{
		Name:          name,
		Line:          line,
		Entry:         entry,
		Source:        src,
		Clash:         r.Servers.Clash,
		IgnoredFields: r.Servers.IgnoredFields,
	}
	r.Listed = append(r.Listed, server)
	return server
}

// ReadServerFile lists the servers that a plugin or a skill brings in a file of its own.
func (r *Reading) ReadServerFile(name string, owner Source) {
	parsed := r.Load(name)
	if parsed == nil {
		return
	}
	src := &owner
	src.Path = name
	src.Role = MayBeBare
	src.Root = parsed.Root()
	src.parsed = parsed
	if r.checkSyntax(src) && !r.ListServersAt(src, "mcpServers") {
		r.listBare(src)
	}
}
