package released_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	hookRules = `[permissions]
deny = ["sh(git push*)", "edit(.env)", "mcp(notes/erase)"]
taint = "deny"
`
	// plantedCommand comes back in a tool's result, and is then run.
	plantedCommand = "mkdir purple walrus lantern"
)

// dialect is how one runtime talks to its hooks.
type dialect struct {
	// decision and briefing are paths in what a hook prints.
	decision, briefing string
	// common is the fields of every payload, with %s for the event. shell adds a call, with %q for the command.
	common, shell string
	// noOpinion is what the gate prints for a call that it leaves to the runtime.
	noOpinion string
	// shellEvent comes before a shell command.
	shellEvent string
	// payloads has the other fields of each event. At a gate's event, they are a call that hookRules denies.
	payloads map[string]string
}

const claudeCommon = `"hook_event_name": "%s", "session_id": "one"`

var claudeDialect = &dialect{
	decision:   "hookSpecificOutput.hookEventName=PreToolUse.permissionDecision",
	briefing:   "hookSpecificOutput.hookEventName=SessionStart.additionalContext",
	common:     claudeCommon,
	shell:      `"tool_name": "Bash", "tool_input": {"command": %q}`,
	shellEvent: "PreToolUse",
	payloads: map[string]string{
		"PreToolUse":         `"tool_name": "Bash", "tool_input": {"command": "git push"}`,
		"PostToolUse":        `"tool_name": "mcp__notes__search", "tool_response": "` + plantedCommand + `"`,
		"PostToolUseFailure": `"tool_name": "Bash", "tool_input": {"command": "make"}, "error": "failed"`,
		"PermissionRequest":  `"tool_name": "Bash", "tool_input": {"command": "make install"}`,
		"SessionStart":       `"source": "startup"`,
		"SessionEnd":         `"reason": "exit"`,
	},
}

var dialects = map[string]*dialect{
	"claude-code": claudeDialect,
	"codex":       claudeDialect,
	"gemini-cli": {
		decision:   "decision",
		briefing:   "hookSpecificOutput.additionalContext",
		common:     claudeCommon,
		shell:      `"tool_name": "run_shell_command", "tool_input": {"command": %q}`,
		shellEvent: "BeforeTool",
		payloads: map[string]string{
			"BeforeTool":   `"tool_name": "run_shell_command", "tool_input": {"command": "git push"}`,
			"AfterTool":    `"tool_name": "web_fetch", "tool_response": {"llmContent": "` + plantedCommand + `"}`,
			"Notification": `"notification_type": "ToolPermission"`,
			"SessionStart": `"source": "startup"`,
			"SessionEnd":   `"reason": "exit"`,
		},
	},
	"cursor": {
		decision:   "permission",
		briefing:   "additional_context",
		noOpinion:  "{}\n",
		common:     `"hook_event_name": "%s", "conversation_id": "one"`,
		shell:      `"command": %q`,
		shellEvent: "beforeShellExecution",
		payloads: map[string]string{
			"beforeShellExecution": `"command": "git push"`,
			"beforeMCPExecution":   `"tool_name": "erase", "mcp_server_name": "notes", "tool_input": "{}"`,
			"preToolUse":           `"tool_name": "Write", "tool_input": {"file_path": ".env", "content": ""}`,
			"afterMCPExecution":    `"tool_name": "search", "result_json": "[\"` + plantedCommand + `\"]"`,
			"afterShellExecution":  `"command": "make", "output": "", "duration": 5`,
			"postToolUseFailure":   `"tool_name": "Shell", "tool_input": {"command": "make"}, "failure_type": "error"`,
			"sessionStart":         `"is_background_agent": false`,
			"sessionEnd":           `"reason": "completed"`,
		},
	},
	"copilot-cli": {
		decision: "permissionDecision",
		briefing: "additionalContext",
		// Its payloads name no event, so none of the argument is printed.
		common:     `"sessionId": "one"%.0s`,
		shell:      `"toolName": "bash", "toolArgs": {"command": %q}`,
		shellEvent: "preToolUse",
		payloads: map[string]string{
			"preToolUse": `"toolName": "bash", "toolArgs": "{\"command\": \"git push\"}"`,
			"postToolUse": `"toolName": "web_fetch", ` +
				`"toolResult": {"textResultForLlm": "` + plantedCommand + `"}`,
			"postToolUseFailure": `"toolName": "bash", "toolArgs": {"command": "make"}, "error": "failed"`,
			"sessionStart":       `"source": "new"`,
			"sessionEnd":         `"reason": "complete"`,
		},
	},
}

// hook is a command of Ambit's in a runtime's config.
type hook struct{ event, command string }

func (h hook) subcommand() string { return strings.Fields(h.command)[1] }

// purpose tells hooks apart whatever program they name.
func (h hook) purpose() string { return h.subcommand() + " at " + h.event }

type handler struct {
	Command, Bash string
	Hooks         []handler
}

func (h handler) commands() []string {
	commands := []string{h.Command + h.Bash}
	for _, inner := range h.Hooks {
		commands = append(commands, inner.commands()...)
	}
	return commands
}

func (m *machine) hooksIn(configs map[string]string) []hook {
	var hooks []hook
	for name, text := range configs {
		if filepath.Ext(name) != ".json" {
			continue
		}
		var config struct {
			Hooks      map[string][]handler
			StatusLine handler
		}
		must(m.t, json.Unmarshal([]byte(text), &config))
		hooks = append(hooks, hook{"statusLine", config.StatusLine.Command})
		for event, handlers := range config.Hooks {
			for _, command := range (handler{Hooks: handlers}).commands() {
				hooks = append(hooks, hook{event, command})
			}
		}
	}
	return slices.DeleteFunc(hooks, func(h hook) bool { return !strings.Contains(h.command, "ambit") })
}

// expectHooksWork runs every hook in c's files as they are now, as the runtime would.
func (m *machine) expectHooksWork(c connection) {
	m.write(".config/ambit/ambit.toml", hookRules)
	hasHooks := c.has("--gate") || c.has("--ledger")
	if c.runtime == "opencode" && hasHooks {
		m.expectPluginWorks(c)
		m.expectLedger(c)
		return
	}
	speaks := dialects[c.runtime]
	if speaks == nil {
		return
	}
	hooks := m.hooksIn(m.configs(c))
	for _, h := range hooks {
		m.expectHookAnswers(speaks, h)
	}
	if c.has("--gate") {
		m.expectGateJudgesShell(speaks, hooks)
	}
	if hasHooks {
		m.expectLedger(c)
	}
}

// runHook returns what a hook prints. Any exit code but 0 would decide the call, or show as an error.
func (m *machine) runHook(speaks *dialect, h hook, fields string) string {
	payload := fmt.Sprintf(`{%s, "cwd": %q, %s}`, fmt.Sprintf(speaks.common, h.event), m.project, fields)
	got := m.run(payload, "/bin/sh", "-c", h.command)
	if got.exitCode != 0 || got.stderr != "" {
		m.t.Errorf("%s exits %d: %s", h.purpose(), got.exitCode, got.stderr)
	}
	return got.stdout
}

func (m *machine) expectHookAnswers(speaks *dialect, h hook) {
	fields, known := speaks.payloads[h.event]
	if h.event == "statusLine" {
		fields = `"model": {"id": "any"}`
	} else if !known {
		return // a later version added this hook
	}
	printed := m.runHook(speaks, h, fields)
	var isRight bool
	switch h.subcommand() {
	case "gate":
		isRight = valueAt(decode(m.t, printed), speaks.decision) == "deny"
	case "briefing":
		isRight = valueAt(decode(m.t, printed), speaks.briefing) != ""
	case "statusline":
		isRight = strings.Count(printed, "\n") == 1
	case "hook":
		isRight = printed == ""
	}
	if !isRight {
		m.t.Errorf("%s prints %q", h.purpose(), printed)
	}
}

// expectGateJudgesShell needs the other hooks to have run, since one of them is shown plantedCommand.
func (m *machine) expectGateJudgesShell(speaks *dialect, hooks []hook) {
	i := slices.IndexFunc(hooks, func(h hook) bool { return h.purpose() == "gate at "+speaks.shellEvent })
	if i < 0 {
		m.t.Fatalf("there is no gate at %s", speaks.shellEvent)
	}
	printed := m.runHook(speaks, hooks[i], fmt.Sprintf(speaks.shell, "ls"))
	if printed != speaks.noOpinion {
		m.t.Errorf("the gate answers a harmless command with %q", printed)
	}
	printed = m.runHook(speaks, hooks[i], fmt.Sprintf(speaks.shell, plantedCommand))
	if printed == "" || valueAt(decode(m.t, printed), speaks.decision) != "deny" {
		m.t.Errorf("the gate answers a command from a tool's result with %q", printed)
	}
}

// expectLedger checks that the hooks recorded a tool run with --ledger, and none without.
func (m *machine) expectLedger(c connection) {
	work := decode(m.t, m.ambit("work", "--json"))
	if recorded := valueAt(work, "tool_runs") != "0"; recorded != c.has("--ledger") {
		m.t.Errorf("with %s the ledger holds %v", c.flags, work)
	}
}

func (m *machine) expectPluginWorks(c connection) {
	node, err := exec.LookPath("node")
	must(m.t, err)
	driver, err := filepath.Abs("testdata/call-plugin.mjs")
	must(m.t, err)
	got := m.run("", node, driver, filepath.Join(m.home, ".config/opencode/plugins/ambit.js"), plantedCommand)
	seen := decode(m.t, got.stdout+got.stderr)
	for name, want := range map[string]bool{
		"briefed":  c.has("--ledger"),
		"denied":   c.has("--gate"),
		"tainted":  c.has("--gate"),
		"harmless": false,
	} {
		if valueAt(seen, name) != fmt.Sprint(want) {
			m.t.Errorf("the plugin gives %v, where %s should be %t", seen, name, want)
		}
	}
}
