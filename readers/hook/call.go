package hook

import (
	"path"
	"strings"

	"ambit/core/authority"
	"ambit/core/shell"
	"ambit/readers/builtin"
)

// toolInput is the arguments of a call to a built-in tool.
type toolInput struct {
	Payload
	// dialects give the arguments' names, the sender's first.
	dialects Dialects
}

func (in toolInput) value(argument builtin.Argument) any {
	for _, dialect := range in.dialects {
		if value := in.Value(dialect.Arguments[argument]...); value != nil {
			return value
		}
	}
	return nil
}

func (in toolInput) text(argument builtin.Argument) string {
	text, _ := in.value(argument).(string)
	return text
}

// readCall fills in the event's Call, and reports whether the payload says enough to judge it.
func (e *Event) readCall(payload Payload, dialects Dialects) bool {
	input := toolInput{Payload: payload.Object("tool_input"), dialects: dialects}
	_, hasPrefix := cutServerPrefix(e.Tool)
	if hasPrefix || payload.Has("mcp_server_name", "mcp_server_launch") {
		e.readServerCall(payload)
		return e.Tool != ""
	}
	kind := dialects.kindOfTool(e.Tool)
	if kind == 0 && dialects[0].UnmarkedServerTools && strings.ContainsAny(e.Tool, "_-/") {
		e.readServerCall(payload)
		return true
	}
	e.Foreign = kind == builtin.Web
	e.Call = builtInCall(kind, input)
	switch kind {
	case builtin.Shell, builtin.PowerShell:
		return e.Call.Command != ""
	case builtin.Write:
		return input.text(builtin.Path) != ""
	}
	return e.Tool != ""
}

// kindOfTool takes from other dialects only the tools that the gate has a say
// in. Any other name may be that of an MCP server's tool in this runtime.
func (all Dialects) kindOfTool(name string) builtin.Kind {
	if kind := all[0].Tools.KindOf(name); kind != 0 {
		return kind
	}
	for _, dialect := range all[1:] {
		switch kind := dialect.Tools.KindOf(name); kind {
		case 0, builtin.ShellControl, builtin.List, builtin.Subagent, builtin.Skill, builtin.Bookkeeping:
		default:
			return kind
		}
	}
	return 0
}

func builtInCall(kind builtin.Kind, input toolInput) authority.Call {
	switch kind {
	case builtin.Shell, builtin.PowerShell:
		return authority.Call{
			Command:    commandLine(input),
			PowerShell: kind == builtin.PowerShell,
			Dir:        input.text(builtin.Dir),
		}
	case builtin.ShellInput:
		return authority.Call{Command: input.text(builtin.Typed), Dir: input.text(builtin.Dir)}
	}
	return authority.Call{Files: filesOf(kind, input)}
}

func commandLine(input toolInput) string {
	if argv, isList := input.value(builtin.Command).([]any); isList {
		return shell.Quote(textsIn(argv))
	}
	return input.text(builtin.Command)
}

func filesOf(kind builtin.Kind, input toolInput) []authority.File {
	if kind == builtin.ReadOrWrite {
		kind = builtin.Write
		if input.Text("command") == "view" {
			kind = builtin.Read
		}
	}
	var files []authority.File
	switch kind {
	case builtin.Read:
		files = filesRead(input)
	case builtin.ReadMany:
		for _, name := range textsIn(input.value(builtin.Paths)) {
			files = append(files, authority.File{Path: name, Effect: shell.Reads})
		}
	case builtin.Write:
		files = append(files, fileWritten(input))
	case builtin.Delete:
		files = append(files, authority.File{Path: input.text(builtin.Path), Effect: shell.Removes, Recursive: true})
	case builtin.Patch:
		patch := input.text(builtin.PatchText)
		for _, access := range shell.PatchedFiles(patch) {
			files = append(files, authority.File{Path: access.Path, Effect: access.Effect, Patch: patch})
		}
	}
	return files
}

func filesRead(input toolInput) []authority.File {
	var files []authority.File
	name := input.text(builtin.Path)
	if name != "" {
		files = append(files, authority.File{Path: name, Effect: shell.Reads, Recursive: true})
	}
	if glob := input.text(builtin.Glob); glob != "" {
		files = append(files, authority.File{Path: path.Join(name, glob), Effect: shell.Reads})
	}
	return files
}

func fileWritten(input toolInput) authority.File {
	file := authority.File{Path: input.text(builtin.Path), Effect: shell.Writes}
	if content, isWhole := input.value(builtin.Content).(string); isWhole {
		file.Content = &content
	}
	// One call may hold a list of edits, or be one edit itself.
	edits, _ := input.Payload["edits"].([]any)
	for _, item := range append(edits, map[string]any(input.Payload)) {
		fields, _ := item.(map[string]any)
		edit := toolInput{Payload: fields, dialects: input.dialects}
		if old := edit.text(builtin.OldText); old != "" {
			replacement := authority.Replacement{Old: old, New: edit.text(builtin.NewText)}
			file.Replacements = append(file.Replacements, replacement)
		}
	}
	return file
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
	e.Call = authority.Call{Server: server, Tool: tool, Arguments: Arguments(payload.Object("tool_input"))}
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
	serverStart := authority.NormalizeName(statedServer) + "_"
	if statedServer != "" && hasPrefix && strings.HasPrefix(authority.NormalizeName(name), serverStart) {
		// A mangled name has one byte for each character of the original.
		rest := string([]rune(name)[len(serverStart):])
		return statedServer, strings.TrimPrefix(rest, "_")
	}
	if isSeparated {
		return statedServer, after
	}
	return statedServer, name
}
