package hook

import (
	"strings"

	"ambit/core/authority"
	"ambit/core/shell"
	"ambit/readers/builtin"
)

// readCall fills in the event's Call, and reports whether the payload says enough to judge it.
func (e *Event) readCall(payload Payload, dialects Dialects) bool {
	_, hasPrefix := cutServerPrefix(e.Tool)
	if hasPrefix || payload.Has("mcp_server_name", "mcp_server_launch") {
		e.readServerCall(payload)
		return e.Tool != ""
	}
	input := inputOf(payload, dialects)
	kind := dialects.kindOfTool(e.Tool)
	// A runtime may give its patch tool the name of another runtime's edit tool.
	if kind == builtin.Write && input.rawText != "" {
		kind = builtin.Patch
	}
	e.Call = builtInCall(kind, input)
	if dialects[0].mayNameServerTool(e.Tool) && e.Call.IsEmpty() {
		e.readServerCall(payload)
		return true
	}
	e.Foreign = kind == builtin.Web || kind == builtin.ServerResource
	switch kind {
	case builtin.Shell, builtin.PowerShell:
		return e.Call.Command != ""
	case builtin.Write, builtin.Patch:
		return e.Call.Files != nil
	case builtin.ServerResource:
		payload.Default("mcp_server_name", input.text(builtin.Server))
		if payload.Has("mcp_server_name") {
			e.readServerCall(payload)
		}
	}
	return e.Tool != ""
}

// mayNameServerTool reports whether a name that has no prefix could still be that of an MCP server's tool.
func (d *Dialect) mayNameServerTool(name string) bool {
	return d.UnmarkedServerTools && d.Tools.KindOf(name) == 0 && strings.ContainsAny(name, "_-/")
}

// kindOfTool returns the kind that the first dialect to know a name gives it, or 0.
func (all Dialects) kindOfTool(name string) builtin.Kind {
	for _, dialect := range all {
		if kind := dialect.Tools.KindOf(name); kind != 0 {
			return kind
		}
	}
	return 0
}

func builtInCall(kind builtin.Kind, input toolInput) authority.Call {
	switch kind {
	case builtin.Shell, builtin.PowerShell:
		return shellCall(kind, input)
	case builtin.ShellInput:
		return authority.Call{
			Command:    input.text(builtin.Typed),
			PowerShell: input.shellIsPowerShell,
			Dir:        input.text(builtin.Dir),
		}
	case builtin.Web:
		return authority.Call{URLs: URLsIn(textsIn(input.value(builtin.URL))...)}
	}
	return authority.Call{Files: filesOf(kind, input)}
}

// URLsIn returns the addresses in some texts. One that is a whole text need not have a scheme.
func URLsIn(texts ...string) []string {
	var urls []string
	for _, text := range texts {
		fields := strings.Fields(text)
		for _, field := range fields {
			if start := strings.Index(strings.ToLower(field), "http"); start >= 0 && strings.Contains(field, "://") {
				urls = append(urls, strings.TrimRight(field[start:], `.,;:!?)]>"'`))
			} else if len(fields) == 1 && strings.Contains(field, ".") {
				urls = append(urls, field)
			}
		}
	}
	return urls
}

func shellCall(kind builtin.Kind, input toolInput) authority.Call {
	dir := nativePath(input.text(builtin.Dir))
	// No shell reads a list of words, so it is quoted for the one that Ambit parses best.
	if argv, isList := input.value(builtin.Command).([]any); isList {
		return authority.Call{Command: shell.Quote(textsIn(argv)), Dir: dir}
	}
	return authority.Call{
		Command:    input.text(builtin.Command),
		PowerShell: kind == builtin.PowerShell || input.shellIsPowerShell,
		Dir:        dir,
	}
}

// cutServerPrefix takes off the mark by which a runtime says that a tool is an MCP server's.
func cutServerPrefix(tool string) (rest string, hasPrefix bool) {
	for _, prefix := range []string{"mcp__", "mcp_", "MCP:"} {
		if rest, hasPrefix := strings.CutPrefix(tool, prefix); hasPrefix {
			return rest, true
		}
	}
	return tool, false
}

func (e *Event) readServerCall(payload Payload) {
	server, tool := splitServerTool(e.Tool, payload.Text("mcp_server_name"))
	e.ServerInput = payload.Object("tool_input")
	e.Call = authority.Call{Server: server, Tool: tool, Arguments: Arguments(e.ServerInput)}
	if server == "" {
		e.Call.Launch = payload.Text("mcp_server_launch")
	}
	// Ambit's own answers are made of the person's configs, so they do not count as foreign.
	isAmbit := strings.HasPrefix(tool, "ambit_") && (server == "" || strings.HasSuffix(server, "ambit"))
	e.Foreign = !isAmbit
}

// splitServerTool parts a tool's full name into its server's and its own.
// statedServer is the server's name, where the payload has that in a field. The
// server is "" where only the configs can tell where its name ends.
func splitServerTool(fullName, statedServer string) (server, tool string) {
	name, hasPrefix := cutServerPrefix(fullName)
	before, after, hasSeparator := strings.Cut(name, "__")
	isSeparated := hasSeparator && strings.HasPrefix(fullName, "mcp__")
	if statedServer == "" && isSeparated {
		return before, after
	}
	if statedServer != "" && hasPrefix {
		if rest, found := authority.NewFullToolName(name).CutServer(statedServer); found {
			return statedServer, strings.TrimPrefix(rest, "_")
		}
	}
	if isSeparated {
		return statedServer, after
	}
	return statedServer, name
}
