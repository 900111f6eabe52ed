package runtimes

import (
	"slices"
	"time"

	"ambit/core/authority"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/vars"
	"ambit/readers/builtin"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/hook"
	"ambit/readers/host"
)

func copilotCLI(m *host.Machine) *Runtime {
	dir := m.EnvPath("COPILOT_HOME", "~/.copilot")
	return &Runtime{
		Table: copilotTable(dir),
		Writing: Writing{
			Entry: func(server Recipe) Fields {
				return append(server.usualEntry("local", "http", "url"), Field{"tools", []string{"*"}})
			},
			AddCommand:     "copilot mcp add %s -- %s",
			AddURL:         "copilot mcp add --transport http %s %s",
			StatusLineFile: dir + "/settings.json",
		},
		Tools: builtin.Tools{
			builtin.Shell:        {"bash"},
			builtin.PowerShell:   {"powershell"},
			builtin.ShellInput:   {"write_bash"},
			builtin.ShellControl: {"read_bash", "stop_bash", "list_bash"},
			builtin.Read:         {"view", "grep"},
			builtin.List:         {"glob"},
			builtin.Write:        {"create", "edit", "str_replace"},
			builtin.ReadOrWrite:  {"str_replace_editor"},
			builtin.Patch:        {"apply_patch"},
			builtin.Web:          {"web_fetch", "web_search"},
			builtin.Subagent:     {"task"},
			builtin.Bookkeeping:  {"report_intent", "update_todo", "ask_user"},
		},
		Hooks: copilotHooks(dir),
		KeyFiles: []string{
			dir + "/providers.json",
			dir + "/mcp-oauth-config",
			dir + "/mcp-secrets",
			m.ConfigHome() + "/github-copilot",
		},
	}
}

func copilotTable(dir string) engine.Table {
	return engine.Table{
		ID:             "copilot-cli",
		Name:           "Copilot CLI",
		Vendor:         "github",
		Provides:       shellAndEditor(),
		VariableSyntax: vars.Braced | vars.Bare,
		Servers: engine.ServerSyntax{
			Key:           []string{"mcpServers"},
			StdioType:     "local",
			IgnoredFields: []string{"envFile", "headersHelper"},
			Switch: engine.Switch{
				List:     []string{"disabledMcpServers"},
				ListFile: dir + "/settings.json",
				Hint:     `list it in "disabledMcpServers" in settings.json`,
			},
			ExtraOffField:     "disabled",
			Timeouts:          []engine.Timeout{{Key: []string{"timeout"}, Unit: time.Millisecond}},
			IncludeToolsField: "tools",
		},
		Files: []engine.File{
			{Pattern: "./.mcp.json", Role: engine.MayBeBare, Borrowed: true},
			{Pattern: "./.github/mcp.json", Role: engine.MayBeBare},
			{Pattern: dir + "/mcp-config.json", Grammar: engine.CommentsAndCommas, Main: true},
			{Pattern: "./.github/copilot/settings.json", Role: engine.SettingsOnly, Grammar: engine.CommentsAndCommas},
			{Pattern: dir + "/settings.json", Role: engine.SettingsOnly, Grammar: engine.CommentsAndCommas},
			{Pattern: dir + "/config.json", Role: engine.SettingsOnly, Grammar: engine.CommentsAndCommas},
		},
		Folders: slices.Concat(
			engine.OwnFolders(skillsOnly(), dir),
			engine.BorrowedSkills(".agents", "./.github", "./.claude"),
			[]engine.Folder{
				{Kind: node.Agent, Pattern: dir + "/agents", Ending: ".agent.md"},
				{Kind: node.Agent, Pattern: "./.github/agents", Borrowed: true},
			},
		),
		ReadSettings: func(r *engine.Reading) {
			readCopilotVariableNames(r)
			readCopilotSettings(r)
		},
		FileNames:    []string{"mcp-config.json"},
		OwnsSettings: isCopilotSettings,
		OwnsEntry: func(entry *doc.Node) bool {
			return entry.Get("type").Text() == "local" || entry.Get("tools").Kind() == doc.List
		},
	}
}

func isCopilotSettings(root *doc.Node) bool {
	return hasHook(root, withAnyKey("bash", "powershell", "timeoutSec")) ||
		engine.AnyValue(root.Get("locations"), withAnyKey("tool_approvals")) ||
		hasAny(root, "allowedUrls", "deniedUrls", "trustedFolders", "disabledSkills", "disabledMcpServers")
}

// readCopilotVariableNames is for a value in "env" that is only the name of a
// variable. Copilot CLI takes it for a reference if that variable is set.
func readCopilotVariableNames(r *engine.Reading) {
	for _, server := range r.Listed {
		server.RewriteEnv(func(value string) string {
			_, isSet := r.Env[value]
			if isSet && engine.IsVariableName(value) {
				return r.VariableSyntax.FormatRef(value)
			}
			return value
		})
	}
}

func readCopilotSettings(r *engine.Reading) {
	// Copilot CLI has a GitHub server built in, which stands in no file.
	github := engine.Item{Kind: node.Tool, Name: "copilot-github", Provides: []node.ID{node.VersionControl}}
	for src, disabled := range r.Each("disabledMcpServers") {
		r.TurnOff(disabled, "turned off in "+src.Path)
		if slices.Contains(disabled.Strings(), "github-mcp-server") {
			github.Off = "turned off in " + src.Path
		}
	}
	for src, disabled := range r.Each("disabledSkills") {
		for _, name := range disabled.Strings() {
			r.SkillsOff[name] = "turned off in " + src.Path
		}
	}
	for src, name := range r.Each("model") {
		r.AddModel(src, name, setup.Model{UsedFor: engine.MainJob})
	}
	installedAt := r.InstalledAt()
	r.Add(&engine.Source{File: engine.File{Scope: installedAt.Scope}, Path: installedAt.Path}, github)
}

func copilotHooks(dir string) *Hooks {
	return &Hooks{
		Dialect: hook.Dialect{
			Arguments: builtin.Arguments{
				builtin.Command:   {"command"},
				builtin.Typed:     {"input"},
				builtin.Path:      {"path"},
				builtin.Glob:      {"glob"},
				builtin.Content:   {"file_text"},
				builtin.OldText:   {"old_str"},
				builtin.NewText:   {"new_str"},
				builtin.PatchText: {"patch", "input"},
			},
			UnmarkedServerTools: true,
			Recognizes:          func(payload hook.Payload) bool { return payload.Has("toolName", "sessionId") },
			Translate:           translateCopilotPayload,
			Events: map[string]hook.Kind{
				"preToolUse":         hook.Before,
				"postToolUse":        hook.After,
				"postToolUseFailure": hook.Failed,
				"sessionStart":       hook.Started,
				"sessionEnd":         hook.Ended,
			},
			CallFailed: func(payload hook.Payload) bool {
				return payload.Object("tool_response").Text("resultType") == "failure"
			},
			CanAsk: hook.Always,
			Decision: func(decision authority.Decision, message string) hook.Payload {
				return hook.Payload{"permissionDecision": decision, "permissionDecisionReason": message}
			},
			Context: hook.FlatContext,
		},
		File:   dir + "/hooks/ambit.json",
		Gate:   []HookEvent{{"preToolUse", ""}},
		Taint:  []HookEvent{{"postToolUse", ""}},
		Ledger: []HookEvent{{"postToolUse", ""}, {"postToolUseFailure", ""}, {"sessionEnd", ""}},
		Start:  []HookEvent{{"sessionStart", ""}},
		Entry: func(command, _ string) Fields {
			return Fields{
				{"type", "command"},
				{"bash", command},
				{"powershell", "& " + command},
				{"timeoutSec", hookTimeoutSeconds},
			}
		},
		Version:    1,
		StatusLine: []string{"statusLine"},
	}
}

func translateCopilotPayload(payload hook.Payload) {
	payload.Default("hook_event_name", copilotEvent(payload))
	payload.Default("session_id", payload["sessionId"])
	payload.Default("tool_name", payload["toolName"])
	payload.Default("tool_input", payload["toolArgs"])
	payload.Default("tool_response", payload.Value("toolResult", "tool_result"))
}

// copilotEvent tells the event from a payload's fields, since Copilot CLI does not name it.
func copilotEvent(payload hook.Payload) string {
	switch {
	case payload.Has("error"):
		return "postToolUseFailure"
	case payload.Has("toolResult"):
		return "postToolUse"
	case payload.Has("source"):
		return "sessionStart"
	case payload.Has("reason"):
		return "sessionEnd"
	}
	return "preToolUse"
}
