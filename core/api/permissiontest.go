package api

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/core/authority"
	"ambit/core/guard"
	"ambit/core/outcome"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/setup"
	"ambit/core/words"
)

// PermissionTest answers: what would happen to this call?
type PermissionTest struct {
	Origin
	// Verdict is that of Ambit's own rules, grants and floor.
	authority.Verdict
	// Runtimes has an item for each runtime.
	Runtimes []outcome.Outcome `json:"runtimes"`
}

// ParseCall returns the call of a kind with a subject. With no kind it is a command.
func ParseCall(kind rule.Kind, subject string) (permission.Call, error) {
	switch {
	case kind == "":
		return permission.Command(subject), nil
	case !slices.Contains(rule.Kinds(), kind):
		kinds := each(rule.Kinds(), func(known rule.Kind) string { return string(known) })
		return permission.Call{}, fmt.Errorf("no kind %q; write %s", kind, words.List(kinds, "or"))
	case kind != rule.Shell && strings.TrimSpace(subject) == "":
		return permission.Call{}, errors.New("name the file, the address or the tool")
	case kind == rule.Fetch && strings.Contains(permission.HostOf(subject), " "):
		return permission.Call{}, fmt.Errorf("%q is no URL; write one such as https://example.com/", subject)
	case kind != rule.Server:
		return permission.Call{Kind: kind, Subject: subject}, nil
	}
	server, tool := permission.ServerAndTool(subject)
	if server == "" || tool == "" || tool == "*" {
		return permission.Call{}, fmt.Errorf("%q is no MCP tool; write server/tool, as in github/create_issue", subject)
	}
	return permission.Call{Kind: kind, Server: server, Subject: tool}, nil
}

// TestPermission predicts a call in each runtime. With a mode, the verdict is that on a step of Ambit's own.
// git may be nil, and the guard's verdict then says what it depends on.
func (m *Map) TestPermission(call permission.Call, mode authority.Mode, git guard.Git) PermissionTest {
	predictor := m.predictor()
	predictor.Policy().Git = git
	policy := predictor.PolicyFor(m.in)
	policy.Mode = mode
	return PermissionTest{
		Origin:  m.origin(),
		Verdict: policy.Explain(authority.CallOf(call)),
		Runtimes: each(predictor.Runtimes(), func(runtime *setup.Runtime) outcome.Outcome {
			return predictor.Predict(runtime, call)
		}),
	}
}
