package outcome

import (
	"slices"

	"ambit/core/grant"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/setup"
)

// Concern is what happens when an agent tries something that a person would want to know about.
type Concern struct {
	// ID is the same in every runtime.
	ID    string `json:"id"`
	Title string `json:"title"`
	// Server is the server whose tools it is about, if any.
	Server node.ID `json:"server,omitempty"`
	// Outcome is that of the way which gets furthest.
	Outcome
}

// Concerns returns those of every machine, and then one for each action by which a server of the runtime writes.
func (p *Predictor) Concerns(runtime *setup.Runtime) []Concern {
	var concerns []Concern
	for _, concern := range permission.Concerns() {
		ways := WaysOf(concern.Calls...)
		for i := range ways {
			ways[i].StandsForLoss = concern.IsLoss
		}
		outcome := p.Loosest(runtime, ways)
		concerns = append(concerns, Concern{ID: concern.ID, Title: concern.Title, Outcome: outcome})
	}
	for _, entry := range p.Graph.Entries {
		index := slices.IndexFunc(entry.Declarations, func(d *setup.Declaration) bool {
			return d.Kind == node.Server && d.Runtime == runtime.ID && d.Enabled()
		})
		if index >= 0 {
			concerns = append(concerns, p.serverConcerns(runtime, entry, entry.Declarations[index])...)
		}
	}
	return concerns
}

func (p *Predictor) serverConcerns(runtime *setup.Runtime, server *setup.Entry, declared *setup.Declaration) []Concern {
	var concerns []Concern
	add := func(action string, ways []Way) {
		if len(ways) > 0 {
			concerns = append(concerns, Concern{
				ID:      string(server.ID) + "/" + action,
				Title:   server.ID.Name() + ": " + action,
				Server:  server.ID,
				Outcome: p.Loosest(runtime, ways),
			})
		}
	}
	provided := p.providedBy(server)
	for _, capability := range provided {
		for _, action := range capability.Actions {
			use := grant.UseOf(capability, action.Name)
			if !action.OnlyReads && declared.Limit(capability.ID) == "" && declared.Limit(use.ID()) == "" {
				add(action.Name, p.serverWays(runtime, server, declared.Name, use))
			}
		}
	}
	listed := p.listedTools(runtime, server)
	// Of a known server with no list of tools, the actions are all that can be said.
	if listed == nil && len(provided) > 0 {
		return concerns
	}
	isOtherWrite := func(tool string) bool {
		isMarkedReadOnly := func(known health.Tool) bool { return known.Name == tool && known.IsReadOnly }
		hasAction := func(use grant.Use) bool { return use.Action != "" }
		return !grant.IsReadOnlyTool(tool) && !slices.ContainsFunc(listed, isMarkedReadOnly) &&
			!slices.ContainsFunc(grant.UsesOfTool(provided, tool, nil), hasAction)
	}
	title := "other tools"
	if len(concerns) == 0 {
		title = "its tools"
	}
	standIn := permission.Call{Kind: rule.Server, Subject: permission.AnyName}
	add(title, p.toolWays(runtime, server, declared.Name, standIn, isOtherWrite))
	return concerns
}
