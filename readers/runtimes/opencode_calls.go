package runtimes

import (
	"strings"

	"ambit/readers/logs"
)

func openCodeCallLogs(runtime *Runtime) *logs.Format {
	// The session's folder stands in the place of its id.
	const parts = `SELECT p.id, s.directory, p.data, p.time_updated
		FROM part p JOIN session s ON s.id = p.session_id
		WHERE p.time_updated >= ? AND p.time_created >= s.time_created`
	readPart := func(r *logs.Reader, id, dir string, part logs.Value) {
		if part.Get("type").Text() != "tool" {
			return
		}
		state := part.Get("state")
		r.SetProject(dir)
		r.Replay(id, runtime.loggedCall(part.Get("tool").Text(), state.Get("input")),
			r.Time(state.Get("time", "start")))
		r.SetRefused(id, strings.HasPrefix(state.Get("error").Text(), "The user rejected"))
	}
	database := *runtime.Logs().Database
	database.Queries = []logs.Query{{SQL: parts, ReadRow: readPart}}
	return &logs.Format{Database: &database}
}
