package runtimes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"ambit/core/authority"
	"ambit/core/setup"
	"ambit/core/shell"
	"ambit/readers/builtin"
	"ambit/readers/hook"
	"ambit/readers/host"
)

func FuzzAnyPayloadGetsAnAnswerInJSON(f *testing.F) {
	for _, seed := range []string{
		`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"ls"}}`,
		`{"hook_event_name":"PostToolUse","tool_name":"mcp__a__b","tool_input":{"x":[1,"y"]},
			"tool_response":[{"text":"z"}]}`,
		`{"hook_event_name":"beforeMCPExecution","conversation_id":"c","tool_name":"b",
			"tool_input":"{\"a\":1}","command":"npx a"}`,
		`{"hook_event_name":"PreToolUse","tool_name":"apply_patch",
			"tool_input":{"command":"*** Begin Patch\n*** Update File: a\n*** Move to: b\n"}}`,
		`{"hook_event_name":"BeforeTool","tool_name":"mcp_a_b","mcp_context":{"server_name":"a"},
			"tool_input":{"edits":[{"old_string":"a"}]}}`,
	} {
		f.Add([]byte(seed), uint8(0))
	}
	dialects := All(&host.Machine{}).Dialects()
	ids := append(dialects.Runtimes(), "")
	f.Fuzz(func(t *testing.T, data []byte, runtime uint8) {
		event, _ := dialects.Read(data, ids[int(runtime)%len(ids)])
		event.Result()
		answer := event.Answer(authority.Verdict{Decision: authority.Deny, Reason: string(data)})
		if !json.Valid(answer) {
			t.Fatalf("the answer is %q", answer)
		}
	})
}

// payloadCase is a payload as its runtime sends it, and what it must be read as.
type payloadCase struct {
	runtime setup.RuntimeID
	payload string
	kind    hook.Kind
	// call is the command, the files or the server's tool, as describeCall writes them.
	call string
}

func describeCall(call authority.Call) string {
	text := call.Command
	if call.Dir != "" {
		text += " in " + call.Dir
	}
	verbs := map[shell.Effect]string{shell.Reads: "read ", shell.Writes: "write ", shell.Removes: "remove "}
	for _, file := range call.Files {
		text += verbs[file.Effect] + file.Path
	}
	if call.Tool != "" {
		text += call.Server + call.Launch + "/" + call.Tool
	}
	return text
}

var payloadCases = []payloadCase{
	{"claude-code", `{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}`,
		hook.Before, "ls"},
	{"claude-code", `{"hook_event_name": "PreToolUse", "tool_name": "NotebookEdit",
		"tool_input": {"notebook_path": "a"}}`, hook.Before, "write a"},
	{"claude-code", `{"hook_event_name": "PostToolUse", "tool_name": "mcp__plugin_a_b__get",
		"mcp_server": {"name": "plugin:a:b"}}`, hook.After, "plugin:a:b/get"},
	{"codex", `{"hook_event_name": "PreToolUse", "turn_id": "t", "tool_name": "shell",
		"tool_input": {"command": ["echo", "a b"], "workdir": "/w"}}`, hook.Before, "echo 'a b' in /w"},
	{"codex", `{"hook_event_name": "PreToolUse", "turn_id": "t", "tool_name": "apply_patch",
		"tool_input": {"command": "*** Begin Patch\n*** Delete File: a\n*** End Patch"}}`, hook.Before, "remove a"},
	{"gemini-cli", `{"hook_event_name": "BeforeTool", "tool_name": "mcp_my-demo_echo_text",
		"mcp_context": {"server_name": "my-demo"}}`, hook.Before, "my-demo/echo_text"},
	{"gemini-cli", `{"hook_event_name": "AfterTool", "tool_name": "run_shell_command", "tool_input": {"command": "x"},
		"tool_response": {"llmContent": "Output: \nExit Code: 3"}}`, hook.Failed, "x"},
	{"gemini-cli", `{"hook_event_name": "Notification", "notification_type": "ToolPermission"}`, hook.Asked, ""},
	{"cursor", `{"hook_event_name": "beforeShellExecution", "conversation_id": "c", "command": "ls", "cwd": "/w"}`,
		hook.Before, "ls in /w"},
	{"cursor", `{"hook_event_name": "beforeMCPExecution", "conversation_id": "c", "tool_name": "get",
		"tool_input": "{}", "command": "npx a"}`, hook.Before, "npx a/get"},
	{"cursor", `{"hook_event_name": "afterMCPExecution", "conversation_id": "c", "tool_name": "get",
		"result_json": "{\"isError\": true}"}`, hook.Failed, "/get"},
	{"copilot-cli", `{"toolName": "str_replace_editor", "toolArgs": "{\"command\": \"view\", \"path\": \"a\"}"}`,
		hook.Before, "read a"},
	{"copilot-cli", `{"toolName": "github-get_issue", "toolResult": {"resultType": "success"}}`,
		hook.After, "/github-get_issue"},
	{"copilot-cli", `{"toolName": "report_intent", "toolArgs": "{}"}`, hook.Before, ""},
	{"opencode", `{"hook": "before", "input": {"tool": "write"}, "output": {"args": {"filePath": "a"}}}`,
		hook.Before, "write a"},
	{"opencode", `{"hook": "after", "input": {"tool": "bash", "args": {"command": "x"}},
		"output": {"metadata": {"exit": 1}}}`, hook.Failed, "x"},
	// Another runtime's harmless built-in has this name, and here it is a server's tool.
	{"opencode", `{"hook": "before", "input": {"tool": "update_plan"}, "output": {"args": {}}}`,
		hook.Before, "/update_plan"},
	{"qwen-code", qwenPayload("PreToolUse", "monitor", `{"command": "ls", "directory": "/w"}`),
		hook.Before, "ls in /w"},
	{"qwen-code", qwenPayload("PreToolUse", "notebook_edit", `{"notebook_path": "a"}`), hook.Before, "write a"},
	{"qwen-code", qwenPayload("PermissionRequest", "edit", `{"file_path": "a"}`), hook.Asked, "write a"},
	{"qwen-code", qwenPayload("PostToolUse", "read_mcp_resource", `{"server_name": "a", "uri": "b"}`),
		hook.After, "a/read_mcp_resource"},
	{"qwen-code", qwenPayload("PostToolUseFailure", "mcp__my-demo__odd_name-x_0n14k4c", `{}`),
		hook.Failed, "my-demo/odd_name-x"},
	{"qwen-code", qwenPayload("PreToolUse", "mcp__my-demo__drop_every_row_of_every_table_in_the_whol_0jmvwgy", `{}`),
		hook.Before, "my-demo/drop_every_row_of_every_table_in_the_whol…"},
	// These two names only look as if they ended in a hash.
	{"qwen-code", qwenPayload("PreToolUse", "mcp__a__wait_1minute", `{}`), hook.Before, "a/wait_1minute"},
	{"qwen-code", qwenPayload("PreToolUse", "mcp__a__list_open_tickets", `{}`), hook.Before, "a/list_open_tickets"},
	{"codex", `{"hook_event_name": "PreToolUse", "turn_id": "t", "tool_name": "read_mcp_resource",
		"tool_input": {"server": "a", "uri": "b"}}`, hook.Before, "a/read_mcp_resource"},
	{"gemini-cli", `{"hook_event_name": "BeforeTool", "tool_name": "read_mcp_resource",
		"tool_input": {"uri": "a:file:///b"}}`, hook.Before, "a/read_mcp_resource"},
	{"cursor", `{"hook_event_name": "preToolUse", "conversation_id": "c", "tool_name": "ApplyPatch",
		"tool_input": "*** Begin Patch\n*** Delete File: a\n*** End Patch"}`, hook.Before, "remove a"},
	{"copilot-cli", `{"toolName": "read_agent", "toolArgs": {}}`, hook.Before, ""},
	{"copilot-cli", `{"toolName": "write_powershell", "toolArgs": {"input": "dir"}}`, hook.Before, "dir"},
	// This is what Copilot CLI sends to a hook in Claude Code's format.
	{"copilot-cli", `{"hook_event_name": "PreToolUse", "timestamp": "2026-03-02T09:00:00.000Z",
		"tool_name": "my-demo-ping", "tool_input": {}}`, hook.Before, "/my-demo-ping"},
	// VS Code's tool of this name has a path, and here it is a server's tool.
	{"opencode", `{"hook": "before", "input": {"tool": "create_file"}, "output": {"args": {"title": "a"}}}`,
		hook.Before, "/create_file"},
	// Claude Code has a permission mode too, and no timestamp.
	{"claude-code", `{"hook_event_name": "PreToolUse", "permission_mode": "default", "tool_name": "Edit",
		"tool_input": {"file_path": "a"}}`, hook.Before, "write a"},
}

func qwenPayload(event, tool, input string) string {
	const format = `{"session_id": "s", "hook_event_name": %q, "timestamp": "2026-03-02T09:00:00.000Z",
		"permission_mode": "yolo", "tool_name": %q, "tool_input": %s}`
	return fmt.Sprintf(format, event, tool, input)
}

func TestAPayloadIsReadAsItsRuntimesWithOrWithoutTheFlag(t *testing.T) {
	dialects := All(testMachine).Dialects()
	for _, c := range payloadCases {
		for _, flag := range []setup.RuntimeID{"", c.runtime, dialects[0].Runtime} {
			event, err := dialects.Read([]byte(c.payload), flag)
			if err != nil || event.Kind != c.kind || describeCall(event.Call) != c.call {
				t.Errorf("with the flag %q, %s\nis kind %d, %q, %v",
					flag, c.payload, event.Kind, describeCall(event.Call), err)
			}
			if want := cmp.Or(flag, c.runtime); event.Dialect.Runtime != want {
				t.Errorf("with the flag %q, %s\nis answered for %s", flag, c.payload, event.Dialect.Runtime)
			}
		}
	}
}

func TestTheShellOnWindowsIsTheRuntimesOwn(t *testing.T) {
	gitBash := map[string]string{"MSYSTEM": "MINGW64", "SHELL": "C:/Program Files/Git/usr/bin/bash.exe"}
	tests := []struct {
		runtime      setup.RuntimeID
		env          map[string]string
		isPowerShell bool
	}{
		{"claude-code", nil, false},
		{"codex", gitBash, true},
		{"gemini-cli", gitBash, true},
		{"cursor", nil, true},
		{"opencode", nil, true},
		{"opencode", gitBash, false},
		{"qwen-code", nil, true},
		{"qwen-code", gitBash, false},
	}
	for _, test := range tests {
		for _, system := range []host.OS{host.Linux, host.Windows} {
			dialects := All(&host.Machine{OS: system, Env: test.env}).Dialects()
			tool := dialects.Find(test.runtime).Tools[builtin.Shell][0]
			payload := fmt.Sprintf(`{"tool_name": %q, "tool_input": {"command": "dir"}}`, tool)
			event, err := dialects.Read([]byte(payload), test.runtime)
			want := test.isPowerShell && system == host.Windows
			if err != nil || event.Call.PowerShell != want {
				t.Errorf("%s on %s with %v gives %+v, %v", test.runtime, system, test.env, event.Call, err)
			}
		}
	}
}

func TestCursorsWindowsRootsLoseTheirLeadingSlash(t *testing.T) {
	const payload = `{"hook_event_name": "beforeShellExecution", "conversation_id": "c", "command": "dir",
		"workspace_roots": ["/c:/app", "/D:", "/c:d/app"]}`
	event, err := All(&host.Machine{OS: host.Windows}).Dialects().Read([]byte(payload), "cursor")
	if err != nil || event.Dir != "c:/app" || !slices.Equal(event.Roots, []string{"c:/app", "D:", "/c:d/app"}) {
		t.Errorf("the folder is %q and the roots are %q, %v", event.Dir, event.Roots, err)
	}
}

func TestEveryDialectHasAPayloadCase(t *testing.T) {
	for _, id := range All(testMachine).Dialects().Runtimes() {
		if !slices.ContainsFunc(payloadCases, func(c payloadCase) bool { return c.runtime == id }) {
			t.Errorf("add one of %s's payloads to payloadCases", id)
		}
	}
}
