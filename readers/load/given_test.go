package load_test

import (
	"fmt"
	"strings"
	"testing"

	"ambit/core/node"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

// enabledServers lists the enabled servers in configs, each as "runtime/name".
func enabledServers(configs ...load.Given) string {
	var found []string
	for _, entry := range mapOfConfigs(configs...).Setup().Entries {
		declaration := entry.Declared[0]
		if entry.Kind == node.Server && declaration.Enabled {
			found = append(found, fmt.Sprintf("%s/%s", declaration.Runtime, declaration.Name))
		}
	}
	return strings.Join(found, " ")
}

func TestPastesAreToldByShape(t *testing.T) {
	for text, want := range map[string]string{
		`{"mcpServers": {"a": {"command": "x"}}}`:                                          "unknown/a",
		`"mcpServers": {"a": {"command": "x"}}`:                                            "unknown/a",
		`{"a": {"command": "x"}, "b": {"url": "https://b.example"}}`:                       "unknown/a unknown/b",
		`"a": {"command": "x"},`:                                                           "unknown/a",
		`{"command": "npx", "args": ["@playwright/mcp"]}`:                                  "unknown/playwright",
		"```json\n{“mcpServers”: {“a”: {“command”: “x”}}}\n```":                            "unknown/a",
		`{"statusLine": {"type": "command", "command": "x"}}`:                              "",
		"[mcp_servers.a]\ncommand = 'x'":                                                   "codex/a",
		"extensions:\n  a: {type: stdio, cmd: x}\n  developer: {type: builtin}":            "goose/a",
		`{"context_servers": {"a": {"command": {"path": "x"}}, "b": {"settings": {}}}}`:    "zed/a zed/b",
		`{"amp.mcpServers": {"a": {"command": "x"}}}`:                                      "amp/a",
		"mcpServers:\n  - name: a\n    command: x":                                         "continue/a",
		"- name: a\n  command: x":                                                          "unknown/a",
		`{"mcp": {"servers": {"a": {"type": "local", "command": ["x"]}}}}`:                 "opencode/a",
		`{"mcp": {"servers": {"type": "local", "command": ["x"]}, "timeout": 5}}`:          "opencode/servers",
		`"a": {"type": "local", "command": ["x"]}`:                                         "opencode/a",
		`{"mcp": {"servers": {"a": {"command": "x"}}}}`:                                    "vscode/a",
		`{"servers": {"a": {"command": "x"}}}`:                                             "vscode/a",
		`{"provider": "anthropic", "maxTokens": 9, "mcpServers": {"a": {"command": "x"}}}`: "amness/a",
		`{"projects": {"/p": {"mcpServers": {"a": {"command": "x"}}}}}`:                    "claude-code/a",
		`{"mcpServers": {"a": {"httpUrl": "https://a.example"}}}`:                          "gemini-cli/a",
		`{"mcpServers": {"a": {"serverUrl": "https://a.example"}}}`:                        "windsurf/a",
		`{"mcpServers": {"a": {"type": "local", "command": "x"}}}`:                         "copilot-cli/a",
		`{"mcpServers": {"a": {"transport": {"type": "stdio", "command": "x"}}}}`:          "cline/a",
		`{"mcpServers": {"a": {"command": "x", "alwaysAllow": []}}}`:                       "roo/a",
		`{"mcpServers": {"a": {"command": "x", "autoApprove": [], "disabledTools": []}}}`:  "kiro/a",
		`{"mcpServers": {"a": {"command": "x", "envFile": ".env"}}}`:                       "cursor/a",
	} {
		got := enabledServers(load.Given{Data: []byte(text)})
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestFilesAreToldByPath(t *testing.T) {
	for path, want := range map[string]string{
		"x/.mcp.json":                 "claude-code",
		"/b/.claude.json":             "claude-code",
		`C:\Users\u\.cursor\mcp.json`: "cursor",
		"claude_desktop_config.json":  "claude-desktop",
		"/b/.kiro/settings/mcp.json":  "kiro",
		"/b/.roo/mcp.json":            "roo",
		"/b/.gemini/settings.json":    "gemini-cli",
		"mcp-config.json":             "copilot-cli",
		"/b/windsurf/mcp_config.json": "windsurf",
		"cline_mcp_settings.json":     "cline",
		"/b/.amness/config.json":      "amness",
		"mcp.json":                    "unknown",
	} {
		got := enabledServers(load.Given{Path: path, Data: []byte(`{"mcpServers": {"a": {"command": "x"}}}`)})
		if got != want+"/a" {
			t.Errorf("%s: got %q, want %s", path, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"mcpServers": {"a": {"command": "npx", "args": ["x"], "env": {"KEY": "${A}"}}}} // c`))
	f.Add([]byte("[mcp_servers.a]\nurl = 'https://a'\n[[b.c]]\nd = [{e = 1}]"))
	f.Add([]byte("extensions:\n  a: &a {cmd: x}\n  b: *a\nmodels: [{provider: p, model: m}]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, problem := range mapOfConfigs(load.Given{Data: data}).Setup().Problems {
			if problem.Line < 1 || problem.Message == "" {
				t.Errorf("a problem lacks its line or cause: %+v", problem)
			}
		}
	})
}

// runtimeOfSettings returns the runtime that a config is taken for, or else its first problem.
func runtimeOfSettings(config load.Given) string {
	found := load.Read(host.Machine{}, []load.Given{config})
	if len(found.Problems) > 0 {
		return found.Problems[0].Message
	}
	return string(found.Runtimes[0].ID)
}

func TestSettingsWithoutServersAreToldByTheirKeys(t *testing.T) {
	const handlers = `[{"hooks": [{"type": "command", "command": "x"}]}]`
	tests := []struct{ path, text, want string }{
		{"", `{"permissions": {"deny": ["Bash(rm *)"]}}`, "claude-code"},
		{"", `{"hooks": {"PreToolUse": ` + handlers + `}}`, "claude-code"},
		{"", `{"env": {"ANTHROPIC_MODEL": "opus"}}`, "claude-code"},
		{"", `{"statusLine": {"type": "command", "command": "x"}}`, "claude-code"},
		{"", `{"tools": {"allowed": ["run_shell_command(git)"]}}`, "gemini-cli"},
		{"", `{"hooks": {"SessionStart": ` + handlers + `, "BeforeTool": ` + handlers + `}}`, "gemini-cli"},
		{"", `{"permissions": {"allow": ["Shell(git)", "Read(*)"]}}`, "cursor"},
		{"", `{"version": 1, "hooks": {"beforeShellExecution": [{"command": "x"}]}}`, "cursor"},
		{"", `{"hooks": {"pre_run_command": [{"command": "x"}]}}`, "windsurf"},
		{"", "[projects.'/p']\ntrust_level = 'trusted'", "codex"},
		{"", `{"permission": {"bash": "ask"}}`, "opencode"},
		{"", `{"permissions": [{"action": "shell", "resource": "*", "effect": "ask"}]}`, "opencode"},
		{"", `{"roo-cline.allowedCommands": ["git"]}`, "roo"},
		{"", `{"agent": {"tool_permissions": {"default": "confirm"}}}`, "zed"},
		{"", `{"chat.tools.terminal.autoApprove": {"git": true}}`, "vscode"},
		{"", `{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "x"}]}}`, "copilot-cli"},
		{"", `{"allowedUrls": ["a.example"]}`, "copilot-cli"},
		{"", `{"amp.permissions": []}`, "amp"},
		{"", "user:\n  never_allow: [shell]", "goose"},
		{"", "rules:\n  - {capability: shell, effect: deny}", "kiro"},
		{"", `{"deny": ["sh(git push*)"]}`, "amness"},
		{"", `{"tools": {"approvalMode": "plan"}, "permissions": {"deny": ["Bash"]}}`, "qwen-code"},
		{"copy.json", `{"permissions": {"allow": []}}`, "claude-code"},
		{"/b/.codex/hooks.json", `{"hooks": {"PreToolUse": ` + handlers + `}}`, "codex"},
	}
	for _, test := range tests {
		got := runtimeOfSettings(load.Given{Path: test.path, Data: []byte(test.text)})
		if got != test.want {
			t.Errorf("%s: got %q, want %s", test.text, got, test.want)
		}
	}
}

func TestOtherProgramsSettingsAreRefused(t *testing.T) {
	for _, text := range []string{
		`{"name": "app", "version": "1.0.0", "scripts": {"test": "jest"}}`,
		`{"env": {"browser": true}, "rules": {"semi": "error"}}`,
		`{"manifest_version": 3, "permissions": ["tabs"]}`,
		`{"hooks": {"pre-commit": "lint-staged"}}`,
		"permissions: {contents: read}\nenv: {CI: 'true'}",
	} {
		got := runtimeOfSettings(load.Given{Data: []byte(text)})
		if !strings.HasPrefix(got, "no servers or settings") {
			t.Errorf("%s: got %q, want it refused", text, got)
		}
	}
}

func TestAHostedModelsSnippetReadsAsItsRuntimesWithoutAProblem(t *testing.T) {
	for _, runtime := range runtimes.All(&host.Machine{}) {
		snippet := runtime.Writing.HostedModel.Text
		if snippet == "" {
			continue
		}
		got := runtimeOfSettings(load.Given{Data: []byte(snippet)})
		if got != string(runtime.ID) {
			t.Errorf("%s: got %q", runtime.ID, got)
		}
	}
}
