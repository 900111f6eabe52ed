package runtimes

import "ambit/readers/logs"

func geminiCallLogs(runtime *Runtime) *logs.Format {
	readMessage := func(r *logs.Reader, message logs.Value) {
		var calls, timestamp logs.Value
		if !message.Pick(logs.Field{Key: "toolCalls", Into: &calls}, logs.Field{Key: "timestamp", Into: &timestamp}) {
			return
		}
		for _, call := range calls.Items() {
			id := call.Get("id").Text()
			r.Replay(id, runtime.loggedCall(call.Get("name").Text(), call.Get("args")), r.Time(timestamp))
			// A call is logged again when it ends. One that is refused in an editor never ends.
			status := call.Get("status").Text()
			r.SetRefused(id, status == "cancelled" || status == "scheduled")
		}
	}
	format := runtime.linesOfLogs(readMessage, `Calls"`)
	format.ReadDocument = func(r *logs.Reader, session logs.Value) {
		for _, message := range session.Get("messages").Items() {
			readMessage(r, message)
		}
	}
	return format
}
