package runtimes

import (
	"cmp"
	"path"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/readers/logs"
)

func copilotCallLogs(runtime *Runtime, dir string) *logs.Format {
	return &logs.Format{
		Dirs:     []string{dir + "/session-state"},
		IsLog:    func(name string) bool { return path.Base(name) == "events.jsonl" },
		Marks:    []string{`.start"`, `_start"`, `-by-user"`},
		ReadLine: func(r *logs.Reader, line logs.Value) { replayCopilotEvent(runtime, r, line) },
	}
}

func replayCopilotEvent(runtime *Runtime, r *logs.Reader, event logs.Value) {
	var eventType, data, timestamp logs.Value
	whole := event.Pick(
		logs.Field{Key: "type", Into: &eventType},
		logs.Field{Key: "data", Into: &data},
		logs.Field{Key: "timestamp", Into: &timestamp},
	)
	if !whole {
		return
	}
	// The id of a call is the provider's, and may repeat in another session.
	id := r.State.Session + data.Get("toolCallId").Text()
	switch eventType.Text() {
	case "session.start":
		r.SetSession(data.Get("sessionId").Text())
		r.SetProject(data.Get("context", "cwd").Text())
	case "tool.execution_start":
		call := runtime.loggedCall(data.Get("toolName").Text(), data.Get("arguments"))
		if server := cmp.Or(data.Get("mcpConfigServerName"), data.Get("mcpServerName")).Text(); server != "" {
			call = permission.Call{Kind: rule.Server, Server: server, Subject: data.Get("mcpToolName").Text()}
		}
		r.Replay(id, call, r.Time(timestamp))
	case "permission.completed":
		r.SetRefused(id, data.Get("result", "kind").Text() == "denied-interactively-by-user")
	}
}
