package api

import (
	"cmp"
	"strings"

	"ambit/core/authority"
	"ambit/core/grant"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/tree"
	"ambit/core/words"
)

// UseOfTool returns the capability or action that a tool uses. name is the
// tool's name as a runtime spells it, or the name of a server whose tool is action.
func (m *Map) UseOfTool(name, action string) (grant.Use, bool) {
	if server := m.serverOfTool(name, action); server != nil {
		use := mostSpecificUse(server)
		use.Default = cmp.Or(use.Default, tree.Autonomous)
		return use, true
	}
	use, err := m.Use(cmp.Or(m.useOfBuiltIn(name), string(m.capabilityOfTool(name))))
	return use, err == nil
}

// serverOfTool finds the server of a tool, or returns nil. It may be another
// runtime's, and the answer is then that this one lacks the capability.
func (m *Map) serverOfTool(name, action string) *authority.Server {
	all := m.Whole().AssembledSetup()
	if server := authority.FindServer(all, m.in, parseToolName(name)); server != nil {
		return server
	}
	return authority.FindServer(all, m.in, authority.Call{Server: strings.TrimPrefix(name, "mcp:"), Tool: action})
}

// CallOfTool is like UseOfTool, and returns the call of an MCP tool. For any other name the call has no Kind.
func (m *Map) CallOfTool(name, action string) permission.Call {
	server := m.serverOfTool(name, action)
	if server == nil || server.Tool == "" {
		return permission.Call{}
	}
	// The first name is the entry's, which no config need have.
	return permission.Call{Kind: rule.Server, Server: server.Names[len(server.Names)-1], Subject: server.Tool}
}

// useOfBuiltIn returns the capability of a built-in tool of the person's
// runtimes, with its action if it has only one. It returns "" for any other name.
func (m *Map) useOfBuiltIn(name string) string {
	for _, entry := range m.Whole().graph.Entries {
		for _, tool := range entry.Declarations[0].BuiltIns {
			switch {
			case tool.Name != name || len(tool.Provides) == 0:
			case len(tool.Actions) == 1:
				return tool.Provides[0].Name() + "/" + tool.Actions[0]
			default:
				return tool.Provides[0].Name()
			}
		}
	}
	return ""
}

// mostSpecificUse returns the last of a call's uses. The first is always Tool Protocol.
func mostSpecificUse(server *authority.Server) grant.Use { return server.Uses[len(server.Uses)-1] }

// parseToolName splits the name of an MCP tool into its server and tool, as far
// as that can be done without the configs. Only "mcp__server__tool" gives a server.
func parseToolName(name string) authority.Call {
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		server, tool, _ := strings.Cut(rest, "__")
		return authority.Call{Server: server, Tool: tool}
	}
	return authority.Call{Tool: strings.TrimPrefix(name, "mcp_")}
}

// capabilityOfTool returns the capability of a built-in tool of any runtime, or
// of a tool on one of this setup's servers. It returns "" for any other tool.
func (m *Map) capabilityOfTool(tool string) node.ID {
	if id := m.options.Runtimes.CapabilityOfTool(tool); id != "" {
		return id
	}
	if server := authority.FindServer(m.AssembledSetup(), "", parseToolName(tool)); server != nil {
		return mostSpecificUse(server).Capability
	}
	return ""
}

// guessCapabilityOfTool is capabilityOfTool, except that for a tool that this
// setup does not have it returns the capability that the tool's name suggests.
func (m *Map) guessCapabilityOfTool(tool string) node.ID {
	if id := m.capabilityOfTool(tool); id != "" {
		return id
	}
	call := parseToolName(tool)
	sentence := strings.Join(words.SplitIdentifier(call.Server+" "+call.Tool), " ")
	if matches := m.graph.Tree.Match(sentence); len(matches) > 0 {
		return matches[0].ID
	}
	return ""
}

// toolResolver caches guessCapabilityOfTool, which searches every entry and the
// whole tree, for one pass over the ledger. The cache is not kept in the Map,
// because several goroutines may read a Map at once.
type toolResolver struct {
	source *Map
	cache  map[string]node.ID
}

func (m *Map) newToolResolver() *toolResolver {
	return &toolResolver{source: m, cache: map[string]node.ID{}}
}

func (r *toolResolver) capabilityOf(tool string) node.ID {
	id, ok := r.cache[tool]
	if !ok {
		id = r.source.guessCapabilityOfTool(tool)
		r.cache[tool] = id
	}
	return id
}

// capabilityOfWait returns the capability that a prompt was about: the one that
// the hook recorded, or else that of the tool.
func (r *toolResolver) capabilityOfWait(wait ledger.Wait) node.ID {
	if c := r.source.capabilityNamed(string(wait.Capability)); c != nil {
		return c.ID
	}
	return r.capabilityOf(wait.Tool)
}
