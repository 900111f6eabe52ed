package runtimes

import (
	"cmp"
	"strings"
	"time"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/readers/logs"
	"ambit/readers/skim"
)

func codexCallLogs(runtime *Runtime) *logs.Format {
	marks := []string{`_meta"`, `_context"`, `_call"`, `_completed"`, "jected by user"}
	return runtime.linesOfLogs(replayCodexLine, marks...)
}

func replayCodexLine(r *logs.Reader, line logs.Value) {
	lineType, payload, timestamp, whole := splitCodexLine(line)
	if !whole {
		return
	}
	switch cmp.Or(payload.Get("type").Text(), lineType.Text()) {
	case "session_meta":
		readCodexSession(r, payload, r.Time(timestamp))
	case "turn_context":
		r.SetMode(payload.Get("approval_policy").Text())
	case "custom_tool_call":
		// Only the script of "exec" shows that the model asked to leave the sandbox. Its commands follow as items.
		r.CallLog.LeavesSandbox = strings.Contains(string(payload.Get("input")), "require_escalated")
	case "function_call":
		replayCodexFunctionCall(r, payload, r.Time(timestamp))
	case "function_call_output":
		r.SetRefused(payload.Get("call_id").Text(), strings.Contains(string(payload.Get("output")), "jected by user"))
	case "item_completed":
		replayCodexItem(r, payload.Get("item"), r.Time(timestamp))
	}
}

// replayCodexFunctionCall is for a model that calls the shell tool itself.
func replayCodexFunctionCall(r *logs.Reader, call logs.Value, at time.Time) {
	if name := call.Get("name").Text(); name != "exec_command" && name != "shell" && name != "shell_command" {
		return
	}
	arguments := logs.Value(call.Get("arguments").Text())
	command := permission.Command(codexCommandLine(cmp.Or(arguments.Get("cmd"), arguments.Get("command"))))
	command.LeavesSandbox = arguments.Get("sandbox_permissions").Text() == "require_escalated"
	r.Replay(call.Get("call_id").Text(), command, at)
}

func replayCodexItem(r *logs.Reader, item logs.Value, at time.Time) {
	id := item.Get("id").Text()
	switch item.Get("type").Text() {
	case "CommandExecution":
		command := permission.Command(codexCommandLine(item.Get("command")))
		command.LeavesSandbox = r.CallLog.LeavesSandbox
		r.Replay(id, command, at)
	case "FileChange":
		// One question covers all files of a patch, so the first stands for them.
		for file := range skim.Members(string(item.Get("changes"))) {
			r.Replay(id, permission.Call{Kind: rule.Edit, Subject: file}, at)
		}
	case "McpToolCall":
		call := permission.Call{Kind: rule.Server, Server: item.Get("server").Text(), Subject: item.Get("tool").Text()}
		call.IsReadOnly = item.Get("readOnlyHint").True()
		r.Replay(id, call, at)
	default:
		return
	}
	saysRejected := strings.HasPrefix(item.Get("error", "message").Text(), "user rejected")
	if saysRejected || item.Get("status").Text() == "declined" {
		r.SetRefused(id, true)
	}
}

// codexCommandLine returns what the model wrote, from a text or from the words of the shell that ran it.
func codexCommandLine(command logs.Value) string {
	if command.IsText() {
		return command.Text()
	}
	var argv []string
	for _, word := range command.Items() {
		argv = append(argv, word.Text())
	}
	if len(argv) == 0 {
		return ""
	}
	if script, isShell := shell.ScriptOf(argv); isShell {
		return script
	}
	return shell.Quote(argv)
}
