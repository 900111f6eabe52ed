package advice

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ambit/core/catalog"
	"ambit/core/graph"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/words"
)

// Evidence is one reason to take a step.
type Evidence struct {
	// File and Line say where it is to be seen.
	// Both are empty for what the ledger shows, or the text itself says.
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

func demandEvidence(demand graph.Demand) []Evidence {
	var evidence []Evidence
	if demand.Setbacks() > 0 {
		times := words.Count(demand.Setbacks(), "time")
		text := fmt.Sprintf("Your agents' work needed it %s in the last 30 days.", times)
		evidence = append(evidence, Evidence{Text: text})
	}
	if demand.WaitedSeconds > 0 {
		text := fmt.Sprintf("You spent %d s on prompts about it in the last 30 days.", demand.WaitedSeconds)
		evidence = append(evidence, Evidence{Text: text})
	}
	return evidence
}

func (a Advisor) serviceEvidence(services []setup.UsedService) []Evidence {
	nobodyCan := "no agent can"
	if a.Whole != nil {
		nobodyCan = a.agentName() + " cannot"
	}
	var evidence []Evidence
	for _, service := range services {
		text := fmt.Sprintf("%s (%s), and %s %s.", service.Use, a.inProject(service.File), nobodyCan, service.Want)
		evidence = append(evidence, Evidence{File: service.File, Line: service.Line, Text: text})
		evidence = append(evidence, a.unusableProviders(service.Service)...)
	}
	return evidence
}

// inProject returns a file's path from the project's root, or its last parts if it lies elsewhere.
func (a Advisor) inProject(file string) string {
	relative, isInside := strings.CutPrefix(file, a.Graph.ProjectRoot+"/")
	if isInside && a.Graph.ProjectRoot != "" {
		return relative
	}
	return path.Join(path.Base(path.Dir(file)), path.Base(file))
}

// unusableProviders names each entry that would reach a service if it were on, or passed its check.
func (a Advisor) unusableProviders(service *catalog.Service) []Evidence {
	var evidence []Evidence
	for _, entry := range a.failingProviders(service) {
		d := entry.Declarations[0]
		text := fmt.Sprintf("You have %s, but it is failing.", entry.ID)
		evidence = append(evidence, Evidence{File: d.File, Line: d.Line, Text: text})
	}
	for _, entry := range a.Graph.Entries {
		if d := entry.Declarations[0]; d.Kind == node.Server && !entry.Enabled() && isFor(entry, service) {
			text := fmt.Sprintf("You have %s, but it is off: %s.", entry.ID, d.DisabledReason)
			evidence = append(evidence, Evidence{File: d.File, Line: d.Line, Text: text})
		}
	}
	return evidence
}

// switchedOff names the setting of each runtime that has a capability built in and turned off, if it is not reached.
func (a Advisor) switchedOff(c *graph.Capability) []Evidence {
	var evidence []Evidence
	for _, d := range a.runtimeDeclarations() {
		if c.State != graph.Reached && d.IsSwitchedOff(c.ID) {
			evidence = append(evidence, Evidence{Text: d.Limit(c.ID) + "."})
		}
	}
	return evidence
}

// otherProvider is an entry that gives a capability to another runtime.
type otherProvider struct {
	*setup.Entry
	declaration *setup.Declaration
}

// providersOfOtherAgents returns what the person added to other runtimes that gives a capability which this one
// lacks. What comes with a runtime is left out, since nobody chose it. So is Tool Protocol, which any server brings.
func (a Advisor) providersOfOtherAgents(c *graph.Capability) []otherProvider {
	if a.Whole == nil || c.HasEnoughProviders() || c.ID == node.ToolProtocol {
		return nil
	}
	chosenKinds := []node.Kind{node.Server, node.Skill, node.Agent, node.Plugin}
	gives := func(d *setup.Declaration) bool {
		isChosen := slices.Contains(chosenKinds, d.Kind) && a.Whole.HasRuntime(d.Runtime)
		return isChosen && d.Enabled() && d.Limit(c.ID) == ""
	}
	var providers []otherProvider
	for _, entry := range a.Whole.Capability(c.ID).WorkingProviders {
		if i := slices.IndexFunc(entry.Declarations, gives); i >= 0 {
			providers = append(providers, otherProvider{Entry: entry, declaration: entry.Declarations[i]})
		}
	}
	return providers
}

// agentEvidence names the first of the other agents' providers.
func (a Advisor) agentEvidence(providers []otherProvider) []Evidence {
	if len(providers) == 0 {
		return nil
	}
	d := providers[0].declaration
	text := fmt.Sprintf("%s has it through %s in %s, and %s does not.",
		a.Whole.RuntimeOf(d).Name, providers[0].ID, d.File, a.agentName())
	return []Evidence{{File: d.File, Line: d.Line, Text: text}}
}

// agentName returns the name of the runtime that the advice is narrowed to.
func (a Advisor) agentName() string {
	if len(a.Graph.Runtimes) == 0 {
		return "this agent"
	}
	return a.Graph.Runtimes[0].Name
}
