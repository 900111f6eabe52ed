package runtimes

import (
	"strings"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/readers/builtin"
	"ambit/readers/hook"
	"ambit/readers/logs"
)

// CallLogFormats returns the formats of the runtimes whose logs tell of each call.
func (all Runtimes) CallLogFormats() []*logs.Format {
	var formats []*logs.Format
	for _, runtime := range all {
		if runtime.CallLogs != nil {
			format := runtime.CallLogs(runtime)
			format.Runtime = runtime.ID
			formats = append(formats, format)
		}
	}
	return formats
}

// linesOfLogs returns a format that reads other things from the lines of the runtime's token logs.
func (r *Runtime) linesOfLogs(readLine func(*logs.Reader, logs.Value), marks ...string) *logs.Format {
	tokenLogs := r.Logs()
	return &logs.Format{
		Dirs:      tokenLogs.Dirs,
		IsLog:     tokenLogs.IsLog,
		ProjectOf: tokenLogs.ProjectOf,
		Marks:     marks,
		ReadLine:  readLine,
	}
}

// loggedCall returns the call of a tool with some input. It has no Kind if no rule of Ambit's could be about it.
func (r *Runtime) loggedCall(tool string, input logs.Value) permission.Call {
	if rest, isServers := strings.CutPrefix(tool, "mcp__"); isServers {
		server, ownName, _ := strings.Cut(rest, "__")
		return permission.Call{Kind: rule.Server, Server: server, Subject: ownName}
	}
	argument := func(meaning builtin.Argument) string {
		for _, name := range r.Hooks.Arguments[meaning] {
			if text := input.Get(name).Text(); text != "" {
				return text
			}
		}
		return ""
	}
	switch r.Tools.KindOf(tool) {
	case builtin.Shell:
		return permission.Command(argument(builtin.Command))
	case builtin.Read:
		return permission.Call{Kind: rule.Read, Subject: argument(builtin.Path)}
	case builtin.Write:
		return permission.Call{Kind: rule.Edit, Subject: argument(builtin.Path)}
	case builtin.Web:
		if urls := hook.URLsIn(argument(builtin.URL)); len(urls) > 0 {
			return permission.Call{Kind: rule.Fetch, Subject: urls[0]}
		}
	case 0:
		// The configs tell later whether the name starts with a server's.
		return permission.Call{Kind: rule.Server, Subject: strings.TrimPrefix(tool, "mcp_")}
	}
	return permission.Call{}
}
