// Package outcome works out what really happens to a call in a runtime: what the
// runtime's own permissions say, and what Ambit's gate adds where the runtime runs it.
package outcome

import (
	"cmp"
	"slices"

	"ambit/core/authority"
	"ambit/core/graph"
	"ambit/core/health"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/secret"
	"ambit/core/setup"
)

// Outcome is what happens to one call in one runtime.
type Outcome struct {
	Runtime setup.RuntimeID `json:"runtime"`
	Name    string          `json:"name"`
	// Call is the call as a person reads it.
	Call string `json:"call"`

	// Decision and the fields down to IsDocumented go by the runtime's own files alone.
	Decision permission.Decision `json:"decision"`
	Reason   string              `json:"reason"`
	// Part is the part of a command line that decided, if not all of it did.
	Part string `json:"part"`
	// Rule is as the runtime's file has it. It is empty where a mode or a default decides.
	Rule string `json:"rule"`
	permission.Place
	// IsConfined is set for a call that starts unasked, and that the runtime's sandbox then keeps from its aim.
	IsConfined bool `json:"stopped_by_sandbox"`
	// IsDocumented is set if Ambit knows the runtime's permissions only from its documentation.
	IsDocumented bool `json:"from_documentation"`

	// Gate is what Ambit's gate makes of the call. It is empty where the runtime would not run the gate for it.
	Gate authority.Decision `json:"gate"`
	// GateCondition, if set, says when the gate does that, as in "work is uncommitted". Otherwise it is silent.
	GateCondition string `json:"gate_condition,omitempty"`
	// Result is what happens in the end.
	Result permission.Decision `json:"outcome"`
}

// RunsUnasked reports whether the call has its effect with no question.
func (o Outcome) RunsUnasked() bool { return o.Result == permission.Allow && !o.IsConfined }

// IsDueToGate reports whether the result would be another without the gate.
func (o Outcome) IsDueToGate() bool { return o.Result != o.Decision }

// IsLooserThan reports whether the call surely gets further than a person's decision allows.
func (o Outcome) IsLooserThan(granted authority.Decision) bool {
	if granted == authority.Deny {
		return o.RunsUnasked() || o.Result == permission.Ask
	}
	return granted == authority.Ask && o.RunsUnasked()
}

// Strictness orders outcomes, from 0 for a call that runs to 4 for one that is refused.
// A call that a sandbox stops gets less far than one that may run.
func (o Outcome) Strictness() int {
	order := []permission.Decision{permission.Allow, permission.Unknown, "confined", permission.Ask, permission.Deny}
	if o.Result == permission.Allow && o.IsConfined {
		return slices.Index(order, "confined")
	}
	return slices.Index(order, o.Result)
}

func loosest(outcomes []Outcome) Outcome {
	return slices.MinFunc(outcomes, func(x, y Outcome) int { return cmp.Compare(x.Strictness(), y.Strictness()) })
}

// Predictor predicts outcomes for one question. It keeps what it has worked out, so it is for one goroutine.
type Predictor struct {
	// Graph has the runtimes to predict for.
	Graph *graph.Graph
	// AllServers is the setup in which the name of a server is looked up. It may have more runtimes than Graph.
	AllServers *setup.Setup
	// Policy returns what the gate goes by. It is called only if a runtime runs the gate.
	Policy func() *authority.Policy
}

// Runtimes returns the runtimes whose permissions were read.
func (p *Predictor) Runtimes() []*setup.Runtime {
	var runtimes []*setup.Runtime
	for i := range p.Graph.Runtimes {
		if runtime := &p.Graph.Runtimes[i]; runtime.Permissions != nil {
			runtimes = append(runtimes, runtime)
		}
	}
	return runtimes
}

// Predict says what happens to a call. A server may go by its name in any runtime.
func (p *Predictor) Predict(runtime *setup.Runtime, call permission.Call) Outcome {
	return p.predict(runtime, Way{Call: p.InTermsOf(runtime, call), IsNamed: true})
}

func (p *Predictor) predict(runtime *setup.Runtime, way Way) Outcome {
	settings := runtime.Permissions
	prediction := settings.Predict(way.Call)
	outcome := Outcome{
		Runtime:      runtime.ID,
		Name:         runtime.Name,
		Call:         way.Call.String(),
		Decision:     prediction.Decision,
		Reason:       prediction.Reason,
		Rule:         prediction.Rule.Text(),
		Place:        prediction.Place,
		IsConfined:   prediction.IsConfined,
		IsDocumented: settings.IsDocumented,
		Result:       prediction.Decision,
	}
	if way.Call.Kind == rule.Shell && prediction.Part != way.Call.Subject {
		outcome.Part = secret.MaskCommand(prediction.Part)
	}
	if !settings.Gate.IsLive() || !settings.Gate.Sees(way.Call) {
		return outcome
	}
	verdict := way.Verdict(p.PolicyFor(runtime.ID))
	outcome.Gate = verdict.Decision
	outcome.GateCondition = verdict.Condition
	switch {
	case outcome.Gate == authority.Deny, outcome.Gate == authority.Ask && !settings.Gate.CanAsk:
		outcome.Result = permission.Deny
	case outcome.Gate == authority.Ask && outcome.Result != permission.Deny:
		outcome.Result = permission.Ask
	case outcome.Gate == authority.Allow:
		// The gate only narrows.
		outcome.Gate = authority.Silent
	}
	return outcome
}

// PolicyFor returns the gate's policy for the calls of a runtime, which may be empty.
func (p *Predictor) PolicyFor(runtime setup.RuntimeID) *authority.Policy {
	policy := *p.Policy()
	policy.FindServer = func(call authority.Call) *authority.Server {
		all := p.AllServers
		if server := authority.FindServer(all, runtime, call); server != nil {
			return server
		}
		return authority.GuessServer(all.Config, all.Tree, all.Catalog, call)
	}
	return &policy
}

// Verdict returns the gate's verdict on the call. One that is only typical of its
// kind has no real files, so what the guard might find counts only if it stands for a loss.
func (w Way) Verdict(policy *authority.Policy) authority.Verdict {
	call := authority.CallOf(w.Call)
	call.DeclaredUse = w.Use
	adapted := *policy
	if w.StandsForLoss {
		adapted.Disk = nil
	}
	verdict := adapted.Decide(call)
	if verdict.Condition == "" || w.IsNamed || w.StandsForLoss {
		return verdict
	}
	adapted.Rules.Guard = rule.SetOff
	return adapted.Decide(call)
}

// InTermsOf gives an MCP call the runtime's own name for its server, and what a check has shown of its tool.
func (p *Predictor) InTermsOf(runtime *setup.Runtime, call permission.Call) permission.Call {
	if call.Kind != rule.Server {
		return call
	}
	entry, _ := authority.MatchServer(p.AllServers.Entries, runtime.ID, authority.CallOf(call))
	if entry == nil {
		return call
	}
	isKnownByName := runtime.Permissions.Server(call.Server) != nil
	for _, declaration := range entry.Declarations {
		if !isKnownByName && declaration.Runtime == runtime.ID {
			call.Server = declaration.Name
			isKnownByName = declaration.Enabled()
		}
	}
	call.IsReadOnly = slices.ContainsFunc(p.listedTools(runtime, entry), func(tool health.Tool) bool {
		return tool.Name == call.Subject && tool.IsReadOnly
	})
	return call
}

// listedTools returns the tools that a server listed in its last check, or nil.
func (p *Predictor) listedTools(runtime *setup.Runtime, server *setup.Entry) []health.Tool {
	check := p.AllServers.Check(server.ID)
	if check == nil {
		return nil
	}
	return check.Record.ToolsIn(string(runtime.ID))
}
