package runtimes

import "ambit/readers/logs"

func qwenCallLogs(runtime *Runtime) *logs.Format {
	readLine := func(r *logs.Reader, line logs.Value) {
		var uuid, timestamp, cwd, payload logs.Value
		whole := line.Pick(
			logs.Field{Key: "uuid", Into: &uuid},
			logs.Field{Key: "timestamp", Into: &timestamp},
			logs.Field{Key: "cwd", Into: &cwd},
			logs.Field{Key: "systemPayload", Into: &payload},
		)
		event := payload.Get("uiEvent")
		if !whole || event.Get("event.name").Text() != "qwen-code.tool_call" {
			return
		}
		if r.State.Project == "" {
			r.SetProject(cwd.Text())
		}
		tool := event.Get("function_name").Text()
		input := event.Get("function_args")
		// A tool that is not in the model's list is called through this one.
		if tool == "tool_call" {
			tool = input.Get("name").Text()
			input = input.Get("arguments")
		}
		r.Replay(uuid.Text(), runtime.loggedCall(withoutQwenHash(tool), input), r.Time(timestamp))
		r.SetRefused(uuid.Text(), event.Get("status").Text() == "cancelled" || event.Get("decision").Text() == "reject")
	}
	return runtime.linesOfLogs(readLine, `_call"`)
}
