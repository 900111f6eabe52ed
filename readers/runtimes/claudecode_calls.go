package runtimes

import (
	"strings"

	"ambit/readers/logs"
)

func claudeCodeCallLogs(runtime *Runtime) *logs.Format {
	readLine := func(r *logs.Reader, line logs.Value) { replayClaudeCodeLine(runtime, r, line) }
	return runtime.linesOfLogs(readLine, `_use"`, `_error":true`, `_error": true`, `Mode"`)
}

func replayClaudeCodeLine(runtime *Runtime, r *logs.Reader, line logs.Value) {
	var message, timestamp, cwd, mode, decision logs.Value
	whole := line.Pick(
		logs.Field{Key: "message", Into: &message},
		logs.Field{Key: "timestamp", Into: &timestamp},
		logs.Field{Key: "cwd", Into: &cwd},
		logs.Field{Key: "permissionMode", Into: &mode},
		logs.Field{Key: "permissionDecision", Into: &decision},
	)
	if !whole {
		return
	}
	r.SetMode(mode.Text())
	if r.State.Project == "" {
		r.SetProject(cwd.Text())
	}
	for _, block := range message.Get("content").Items() {
		var blockType, id, name, input, callID, content logs.Value
		block.Pick(
			logs.Field{Key: "type", Into: &blockType},
			logs.Field{Key: "id", Into: &id},
			logs.Field{Key: "name", Into: &name},
			logs.Field{Key: "input", Into: &input},
			logs.Field{Key: "tool_use_id", Into: &callID},
			logs.Field{Key: "content", Into: &content},
		)
		if blockType.Text() == "tool_use" {
			r.Replay(id.Text(), runtime.loggedCall(name.Text(), input), r.Time(timestamp))
			continue
		}
		// Older versions tell of a refusal only in what they say to the model.
		saysRefused := strings.Contains(string(content), "want to proceed with this tool use")
		if saysRefused || decision.Get("source").Text() == "user_reject" {
			r.SetRefused(callID.Text(), true)
		}
	}
}
