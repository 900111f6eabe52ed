package authority

import (
	"strings"
	"unicode/utf8"

	"ambit/core/catalog"
	"ambit/core/grant"
	"ambit/core/health"
	"ambit/core/identity"
	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/tree"
)

// FindServer returns the server that a runtime's MCP call goes to, or nil if no config declares it.
func FindServer(s *setup.Setup, runtime setup.RuntimeID, call Call) *Server {
	entry, tool := MatchServer(s.Entries, runtime, call)
	if entry == nil {
		return nil
	}
	server := &Server{ID: entry.ID, Names: []string{entry.ID.Name()}, Tool: tool}
	for _, declaration := range entry.Declarations {
		server.Names = append(server.Names, declaration.Name)
	}
	var provided []*tree.Capability
	for _, provision := range entry.Provides {
		if provision.Capability != node.ToolProtocol {
			provided = append(provided, s.Tree.Find(provision.Capability))
		}
	}
	uses := grant.UsesOfTool(provided, tool, call.argumentValues())
	server.Uses = append([]grant.Use{{Capability: node.ToolProtocol}}, uses...)
	if check := s.Check(entry.ID); check != nil && check.Lifecycle == health.Broken {
		server.Failure = string(check.Record.Last.Cause)
	}
	return server
}

// MatchServer returns the entry that an MCP call names, or nil, and the tool's own name.
// It prefers the calling runtime's own declarations, then those that are on, then the longest name.
func MatchServer(entries []*setup.Entry, runtime setup.RuntimeID, call Call) (found *setup.Entry, tool string) {
	match := matcherFor(call)
	var best *setup.Declaration
	for _, entry := range entries {
		for _, declaration := range entry.Declarations {
			if declaration.Kind != node.Server {
				continue
			}
			ownName, matches := match(declaration)
			if matches && (best == nil || isBetterMatch(declaration, best, runtime)) {
				best = declaration
				found = entry
				tool = ownName
			}
		}
	}
	return found, tool
}

// matcherFor returns what tells whether a call goes to a declared server, and if so to which of its tools.
// Names are compared as Mangled, since each runtime spells them its own way.
func matcherFor(call Call) func(*setup.Declaration) (tool string, matches bool) {
	if call.Launch != "" {
		launched := identityOfLaunch(call.Launch)
		return func(d *setup.Declaration) (string, bool) { return call.Tool, d.Launch.Identify().ID == launched }
	}
	if call.Server != "" {
		named := NormalizeName(call.Server)
		return func(d *setup.Declaration) (string, bool) {
			name := NormalizeName(d.Name)
			return call.Tool, named == name || named == "plugin_"+NormalizeName(d.Via.Name())+"_"+name
		}
	}
	fullName := NewFullToolName(call.Tool)
	return func(d *setup.Declaration) (string, bool) { return fullName.CutServer(d.Name) }
}

// FullToolName is the name of a tool that may start with its server's, as in "github_create_issue".
type FullToolName struct{ written, normalized string }

// NewFullToolName prepares a name to be held against many servers.
func NewFullToolName(name string) FullToolName {
	return FullToolName{written: name, normalized: NormalizeName(name)}
}

// CutServer returns the tool's own name, if the full name starts with the server's in any runtime's spelling.
func (n FullToolName) CutServer(server string) (tool string, found bool) {
	start := NormalizeName(server) + "_"
	if !strings.HasPrefix(n.normalized, start) {
		return "", false
	}
	// A normalized name has one byte for each character of the original.
	return string([]rune(n.written)[len(start):]), true
}

func identityOfLaunch(commandOrURL string) identity.ID {
	if strings.HasPrefix(commandOrURL, "http") {
		return identity.FromURL(secret.Hide(commandOrURL)).ID
	}
	return identity.FromCommand(secret.Hide(commandOrURL), nil).ID
}

func isBetterMatch(candidate, best *setup.Declaration, runtime setup.RuntimeID) bool {
	if isCallers := candidate.Runtime == runtime; isCallers != (best.Runtime == runtime) {
		return isCallers
	}
	if candidate.Enabled() != best.Enabled() {
		return candidate.Enabled()
	}
	return utf8.RuneCountInString(candidate.Name) > utf8.RuneCountInString(best.Name)
}

// GuessServer describes a server that no config declares, such as a connector of
// the runtime's vendor, by its name alone. own is the user's ambit.toml. The result has no ID.
func GuessServer(own setup.Config, curated *tree.Tree, known *catalog.Catalog, call Call) *Server {
	switch {
	case call.Launch != "":
		call.Server = "unknown"
		call.Launch = ""
	case call.Server == "":
		call.Server, call.Tool = splitToolName(call.Tool)
	}
	found := &setup.Findings{Partial: true, UserConfig: own, Declarations: []setup.Declaration{{
		Kind:   node.Server,
		Name:   call.Server,
		Launch: &setup.Launch{Transport: setup.Stdio, Extension: "exec:unknown"},
	}}}
	server := FindServer(setup.Assemble(found, curated, known), "", call)
	if server == nil {
		return &Server{Names: []string{call.Server}, Tool: call.Tool}
	}
	server.ID = ""
	return server
}

// splitToolName guesses where the server's name ends in a tool's full name.
func splitToolName(name string) (server, tool string) {
	for _, separator := range []string{"/", "_", "-"} {
		if server, tool, found := strings.Cut(name, separator); found {
			return server, tool
		}
	}
	return "unknown", name
}

// NormalizeName returns a name in lower case, with "_" for each character other than an ASCII letter, a digit or "*".
// Runtimes replace different characters in the names of servers and tools, and all their spellings agree in this form.
func NormalizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '*' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
}
