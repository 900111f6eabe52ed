package outcome

import (
	"slices"
	"strings"

	"ambit/core/grant"
	"ambit/core/graph"
	"ambit/core/node"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/setup"
	"ambit/core/tree"
)

// Way is one call by which an agent could do something.
type Way struct {
	Call permission.Call
	// Use, if set, is what the gate would take the real call for.
	Use *grant.Use
	// IsNamed is set if a person asked about this very call.
	IsNamed bool
	// StandsForLoss is set if the call stands for one that would destroy or disclose something.
	StandsForLoss bool
	// StandInReason is set if the call only stands in for real ones that Ambit cannot name. It says why Ambit cannot.
	StandInReason string
}

// WaysOf returns a way for each call.
func WaysOf(calls ...permission.Call) []Way {
	ways := make([]Way, len(calls))
	for i, call := range calls {
		ways[i] = Way{Call: call}
	}
	return ways
}

// Loosest returns the outcome of the way that gets furthest, since an agent needs only one. There must be a way.
// It is unknown if that way is a stand-in, and the rules treat other ways otherwise.
func (p *Predictor) Loosest(runtime *setup.Runtime, ways []Way) Outcome {
	var all, sure []Outcome
	standInReason := ""
	for _, way := range ways {
		outcome := p.predict(runtime, way)
		all = append(all, outcome)
		if way.StandInReason == "" {
			sure = append(sure, outcome)
		} else {
			standInReason = way.StandInReason
		}
	}
	furthest := loosest(all)
	differs := func(other Outcome) bool { return other.Strictness() != furthest.Strictness() }
	switch {
	case len(sure) > 0 && !differs(loosest(sure)):
		return loosest(sure)
	case slices.ContainsFunc(all, differs):
		furthest.Decision = permission.Unknown
		furthest.Result = permission.Unknown
		furthest.Reason = standInReason
		furthest.IsConfined = false
	}
	return furthest
}

// BuiltInWays returns the calls of a shell, a file tool or a web tool that perform an action.
// target, if set, is the file, address, branch or command line that the action is about.
func BuiltInWays(use grant.Use, target string) []Way {
	calls := builtInCalls(use.ID().Name())
	aimed := aimedCalls(use.ID().Name(), target)
	isAimed := target != "" && aimed != nil
	if isAimed {
		calls = aimed
	}
	ways := WaysOf(calls...)
	for i := range ways {
		ways[i].IsNamed = isAimed
		// The gate tells a merge into the default branch from another by the branch that is checked out.
		if use.Action == "merge_to_default" {
			ways[i].Use = &use
		}
	}
	return ways
}

// WaysToPerform returns the calls by which a runtime's agent could perform an action, through any of its providers.
func (p *Predictor) WaysToPerform(runtime *setup.Runtime, c *graph.Capability, use grant.Use, target string) []Way {
	var ways []Way
	builtIn := BuiltInWays(use, target)
	hasBuiltIn := false
	for _, provider := range c.Providers {
		for _, declaration := range provider.Declarations {
			isLimited := declaration.Limit(c.ID) != "" || declaration.Limit(use.ID()) != ""
			switch {
			case declaration.Runtime != runtime.ID || !declaration.Enabled() || isLimited:
			case declaration.Kind == node.Server:
				ways = append(ways, p.serverWays(runtime, provider, declaration.Name, use)...)
			case len(builtIn) > 0:
				hasBuiltIn = true
			case declaration.Program != nil && declaration.Program.Known != nil:
				ways = append(ways, programWays(runtime, declaration.Program.Known.Command)...)
			}
		}
	}
	if hasBuiltIn {
		return append(builtIn, ways...)
	}
	return ways
}

// programWays stands in for the subcommands of a program, with one that no rule names and those that rules name.
func programWays(runtime *setup.Runtime, program string) []Way {
	standInReason := "it depends on the arguments of " + program
	ways := []Way{{Call: permission.Command(program + " " + permission.AnyName), StandInReason: standInReason}}
	for _, named := range runtime.Permissions.Rules {
		if named.Meaning.Kind == rule.Shell && strings.HasPrefix(named.Meaning.Pattern, program+" ") {
			ways = append(ways, Way{Call: permission.Examples(named.Meaning)[0], StandInReason: standInReason})
		}
	}
	return ways
}

// serverWays returns the calls of a server's tools that perform an action.
func (p *Predictor) serverWays(runtime *setup.Runtime, server *setup.Entry, name string, use grant.Use) []Way {
	provided := p.providedBy(server)
	return p.toolWays(runtime, server, name, standInFor(provided, use), func(tool string) bool {
		return slices.Contains(grant.UsesOfTool(provided, tool, nil), use) || runsSQL(provided, tool, use)
	})
}

// runsSQL reports whether a tool takes any statement, and so performs each of a database's actions that write.
func runsSQL(provided []*tree.Capability, tool string, use grant.Use) bool {
	return slices.ContainsFunc([]string{"insert into t", "drop table t", "alter table t"}, func(statement string) bool {
		return slices.Contains(grant.UsesOfTool(provided, tool, []string{statement}), use)
	})
}

// toolWays returns the calls of those of a server's tools that are wanted. Where no check has
// listed the tools, it returns those that rules name, and a call of the tool standIn for the others.
func (p *Predictor) toolWays(
	runtime *setup.Runtime, server *setup.Entry, name string, standIn permission.Call, isWanted func(tool string) bool,
) []Way {
	var ways []Way
	listed := p.listedTools(runtime, server)
	for _, tool := range listed {
		if isWanted(tool.Name) {
			call := permission.Call{Kind: rule.Server, Server: name, Subject: tool.Name, IsReadOnly: tool.IsReadOnly}
			ways = append(ways, Way{Call: call})
		}
	}
	if listed != nil {
		return ways
	}
	for _, tool := range p.toolsInRules(runtime, name) {
		if isWanted(tool) {
			ways = append(ways, Way{Call: permission.Call{Kind: rule.Server, Server: name, Subject: tool}})
		}
	}
	standIn.Server = name
	standInReason := `it depends on the tool, and "ambit verify" has not listed this server's tools`
	return append(ways, Way{Call: standIn, StandInReason: standInReason})
}

// toolsInRules returns the tools of a server that the runtime's rules or Ambit's name in full.
func (p *Predictor) toolsInRules(runtime *setup.Runtime, server string) []string {
	rules := slices.Concat(p.Graph.Config.Rules.Deny, p.Graph.Config.Rules.Ask)
	for _, written := range runtime.Permissions.Rules {
		rules = append(rules, written.Meaning)
	}
	var tools []string
	for _, named := range rules {
		itsServer, tool := permission.ServerAndTool(named.Pattern)
		if named.Kind == rule.Server && itsServer == server && !strings.Contains(tool, "*") {
			tools = append(tools, tool)
		}
	}
	return tools
}

// standInFor returns a call of a tool with the kind of name that performs an action, such as "merge_request".
func standInFor(provided []*tree.Capability, use grant.Use) permission.Call {
	call := permission.Call{Kind: rule.Server, Subject: use.Action}
	for _, capability := range provided {
		for _, action := range capability.Actions {
			if capability.ActionID(action) != use.ID() || len(action.ToolPatterns) == 0 {
				continue
			}
			var firstWords []string
			for alternatives := range strings.FieldsSeq(action.ToolPatterns[0]) {
				word, _, _ := strings.Cut(alternatives, "|")
				firstWords = append(firstWords, word)
			}
			call.Subject = strings.Join(firstWords, "_")
		}
	}
	return call
}

// providedBy returns the capabilities that a server provides, other than the protocol itself.
func (p *Predictor) providedBy(server *setup.Entry) []*tree.Capability {
	var provided []*tree.Capability
	for _, provision := range server.Provides {
		if provision.Capability != node.ToolProtocol {
			provided = append(provided, p.Graph.Tree.Find(provision.Capability))
		}
	}
	return provided
}
