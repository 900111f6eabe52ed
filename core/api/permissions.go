package api

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ambit/core/authority"
	"ambit/core/node"
	"ambit/core/outcome"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/setup"
)

// Permissions answers: what may each agent really do here, and which of Ambit's own rules hold?
type Permissions struct {
	Origin
	Runtimes []RuntimePermissions `json:"runtimes"`
	Problems []PermissionProblem  `json:"problems"`

	// The fields below are about Ambit's own rules.

	Deny  []rule.Rule `json:"deny"`
	Ask   []rule.Rule `json:"ask"`
	Allow []rule.Rule `json:"allow"`
	// Untrusted are the project's allow rules, which wait for "ambit trust".
	Untrusted []rule.Rule  `json:"untrusted"`
	Taint     rule.Setting `json:"taint"`
	Guard     rule.Setting `json:"guard"`
	// ConfirmDefaults is set if the gate asks about the actions that are confirm by default.
	ConfirmDefaults bool `json:"confirm_defaults"`
	// Trouble names a file whose rules cannot all be read. Until it is fixed, the gate asks about every call.
	Trouble string `json:"trouble,omitempty"`
}

// RuntimePermissions is what one runtime's own files let its agent do.
type RuntimePermissions struct {
	Runtime setup.RuntimeID `json:"runtime"`
	Name    string          `json:"name"`
	// IsDocumented is set if Ambit knows the runtime's permissions only from its documentation.
	IsDocumented bool               `json:"from_documentation"`
	Mode         permission.Setting `json:"mode"`
	// Sandbox has no value if there is none.
	Sandbox permission.Setting `json:"sandbox"`
	Gate    GateState          `json:"gate"`
	Rules   []RuntimeRule      `json:"rules"`
	Calls   []outcome.Concern  `json:"calls"`
	// RunsAnyCommand is set if every command runs unasked and in no sandbox, so that the agent can do all of Calls.
	RunsAnyCommand bool `json:"runs_any_command"`
}

// GateState says whether a runtime runs Ambit's gate.
type GateState struct {
	// IsSupported is set if the gate can be installed there.
	IsSupported bool `json:"supported"`
	IsLive      bool `json:"live"`
	// Off says why the runtime does not run the gate, though it is installed.
	Off string `json:"off"`
	// Place has no file unless the gate is installed.
	permission.Place
	LastRan time.Time `json:"last_ran,omitzero"`
}

// RuntimeRule is one of a runtime's own rules that is in effect.
type RuntimeRule struct {
	Decision permission.Decision `json:"decision"`
	Rule     string              `json:"rule"`
	permission.Place
}

func runtimeRule(written *permission.Rule) RuntimeRule {
	return RuntimeRule{Decision: written.Decision, Rule: written.Text(), Place: written.Place}
}

// PermissionProblem is a mistake in a runtime's permissions, or in Ambit's own rules.
type PermissionProblem struct {
	Runtime setup.RuntimeID `json:"runtime"`
	permission.Problem
}

// Permissions describes each runtime's permissions, and lists the user's and the project's rules for the gate.
func (m *Map) Permissions() Permissions {
	predictor := m.predictor()
	rules := m.graph.Config.Rules
	permissions := Permissions{
		Origin: m.origin(),
		Runtimes: each(predictor.Runtimes(), func(runtime *setup.Runtime) RuntimePermissions {
			return m.runtimePermissions(runtime, predictor)
		}),
		Problems:  m.permissionProblems(predictor.Runtimes()),
		Deny:      listOf(rules.Deny),
		Ask:       listOf(rules.Ask),
		Allow:     listOf(rules.Allow),
		Untrusted: []rule.Rule{},
		Taint:     cmp.Or(rules.Taint, rule.SetToAsk),
		Guard:     cmp.Or(rules.Guard, rule.SetToAsk),

		ConfirmDefaults: rules.ConfirmDefaults,
	}
	if !m.graph.Trusted {
		permissions.Untrusted = listOf(m.graph.ProjectConfig.Rules.Allow)
	}
	return permissions
}

func (m *Map) runtimePermissions(runtime *setup.Runtime, predictor *outcome.Predictor) RuntimePermissions {
	settings := runtime.Permissions
	gate := GateState{
		IsSupported: settings.Gate.IsSupported,
		IsLive:      settings.Gate.IsLive(),
		Place:       settings.Gate.Place,
		LastRan:     m.records.GateRuns[runtime.ID],
	}
	if gate.File != "" {
		gate.Off = settings.Gate.Off
	}
	calls := predictor.Concerns(runtime)
	runsAnyCommand := slices.ContainsFunc(calls, func(concern outcome.Concern) bool {
		return concern.ID == permission.AnyCommandID && concern.RunsUnasked()
	})
	return RuntimePermissions{
		Runtime:      runtime.ID,
		Name:         runtime.Name,
		IsDocumented: settings.IsDocumented,
		Mode:         settings.Mode,
		Sandbox:      settings.Sandbox,
		Gate:         gate,
		Rules:        each(settings.Rules, runtimeRule),
		Calls:        calls,

		RunsAnyCommand: runsAnyCommand && settings.Sandbox.Value == "",
	}
}

// permissionProblems lists the worst first.
func (m *Map) permissionProblems(runtimes []*setup.Runtime) []PermissionProblem {
	problems := []PermissionProblem{}
	for _, runtime := range runtimes {
		for _, problem := range runtime.Permissions.Lint(!m.graph.Partial) {
			problems = append(problems, PermissionProblem{Runtime: runtime.ID, Problem: problem})
		}
	}
	for _, problem := range slices.Concat(m.mistypedServers(), m.tooWideRules()) {
		problems = append(problems, PermissionProblem{Runtime: setup.AmbitRuntime, Problem: problem})
	}
	slices.SortStableFunc(problems, func(x, y PermissionProblem) int {
		return cmp.Compare(slices.Index(permission.Codes(), x.Code), slices.Index(permission.Codes(), y.Code))
	})
	return problems
}

// mistypedServers returns a problem for each of Ambit's own rules that is about no server of any runtime.
func (m *Map) mistypedServers() []permission.Problem {
	whole := m.Whole().AssembledSetup()
	if whole.Partial {
		return nil
	}
	var names []string
	for _, entry := range whole.Entries {
		if entry.ID.Kind() == node.Server {
			names = append(names, entry.ID.Name())
			names = append(names, each(entry.Declarations, func(d *setup.Declaration) string { return d.Name })...)
		}
	}
	for _, runtime := range whole.Runtimes {
		if runtime.Permissions != nil {
			names = append(names, runtime.Permissions.ImpliedServers...)
		}
	}
	var problems []permission.Problem
	rules := whole.Config.Rules
	for _, ambitRule := range slices.Concat(rules.Deny, rules.Ask, rules.Allow) {
		server, _ := permission.ServerAndTool(ambitRule.Pattern)
		isKnown := func(name string) bool { return authority.MayBeOneName(server, name) }
		if ambitRule.Kind == rule.Server && server != "*" && !slices.ContainsFunc(names, isKnown) {
			place := permission.Place{File: ambitRule.File, Line: ambitRule.Line}
			plainNames := where(names, func(name string) bool { return !strings.Contains(name, "*") })
			problems = append(problems, *permission.UnknownServerProblem(ambitRule.Text, place, server, plainNames))
		}
	}
	return problems
}

// tooWideRules returns a problem for each of Ambit's own allow rules that is every command, and does not look it.
func (m *Map) tooWideRules() []permission.Problem {
	var problems []permission.Problem
	for _, allowed := range m.graph.Config.Rules.Allow {
		if allowed.Pattern != "*" && permission.AllowsAnyCommand(allowed) {
			problems = append(problems, permission.Problem{
				Code:    permission.TooWide,
				Place:   permission.Place{File: allowed.File, Line: allowed.Line},
				Message: allowed.Text + " is every command, because that program runs whatever it is given",
				Fix:     "name the commands that you mean, one rule for each",
			})
		}
	}
	return problems
}
