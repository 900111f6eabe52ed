package api

import (
	"cmp"
	"fmt"
	"slices"

	"ambit/core/advice"
	"ambit/core/graph"
	"ambit/core/identity"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/proposal"
	"ambit/core/secret"
	"ambit/core/tree"
	"ambit/core/words"
)

// DraftProposal drafts a proposal to reach a capability or a server, complete but for its diffs.
// option picks one of the capability's ways, counted from 1. Zero picks the
// first way too, but adds no provider to a capability that has a working one.
func (m *Map) DraftProposal(name string, option int, purpose string) (proposal.Draft, error) {
	target, err := m.stepToDraft(name)
	if err != nil {
		return proposal.Draft{}, err
	}
	if err := validateOption(target, option); err != nil {
		return proposal.Draft{}, err
	}

	d := proposal.Draft{
		Capability:      target.ID,
		Title:           "Reach " + target.Name,
		Purpose:         SanitizeText(purpose),
		Steps:           []proposal.Step{},
		Irreversible:    []string{},
		ForecastSeconds: secondsPerWeek(m.graph.Demand[target.ID], ledger.DeficitWindow),
	}
	var added []node.ID
	for _, choice := range m.chooseWays(target, option) {
		added = append(added, choice.capability)
		added = append(added, m.providedBy(choice.way)...)
		d.Minutes += choice.minutes
		d.Runtime = cmp.Or(d.Runtime, m.snippetsOf([]tree.Way{choice.way})[0].Runtime)
		addStep(&d, choice.way)
	}
	if len(d.Steps) == 0 {
		return proposal.Draft{}, fmt.Errorf(`there is nothing to add for %s; "ambit goal %s" shows what blocks it`,
			target.Name, target.ID.Name())
	}
	d.Runtime = cmp.Or(m.options.For, d.Runtime, m.preferredRuntime())
	d.Unlocks = each(m.graph.ReachedWith(added), func(c *graph.Capability) string { return c.Name })
	d.Cost = describeCost(d)
	return d, nil
}

// stepToDraft returns the step to the capability with this name, or else to the catalog's server with this id.
func (m *Map) stepToDraft(name string) (advice.Step, error) {
	use, err := m.Use(name)
	if err == nil {
		return m.advisor().StepFor(m.graph.Capability(use.Capability)), nil
	}
	service := m.advisor().FindService(name + " server")
	if service == nil || m.graph.Catalog.ServerByID(name) == nil {
		return advice.Step{}, err
	}
	return m.advisor().StepForService(service.Service), nil
}

func validateOption(target advice.Step, option int) error {
	titles := each(target.Ways, func(way tree.Way) string { return way.Title })
	if option < 0 || option > max(1, len(titles)) {
		return fmt.Errorf("%s has %s: %s",
			target.ID.Name(), words.Count(len(titles), "option"), words.List(titles, "and"))
	}
	if target.Available() && !target.IsForService && (option == 0 || len(titles) == 0) {
		return fmt.Errorf("%s is reached already; name an option to add another provider", target.Name)
	}
	return nil
}

// wayChoice is the way by which a draft reaches one capability.
type wayChoice struct {
	capability node.ID
	minutes    int
	way        tree.Way
}

// chooseWays picks the first way for each capability that takes work on the
// path to target. A nonzero option picks the way for target, even if it takes no work.
func (m *Map) chooseWays(target advice.Step, option int) []wayChoice {
	isChosen := option > 0 && len(target.Ways) > 0
	if isChosen {
		target.Ways = target.Ways[option-1 : option]
	}
	var choices []wayChoice
	for _, step := range m.pathTo(target) {
		switch {
		case step.ID == target.ID && isChosen:
			choices = append(choices, wayChoice{capability: step.ID, minutes: target.Minutes, way: target.Ways[0]})
		case len(step.ways) > 0:
			choices = append(choices, wayChoice{capability: step.ID, minutes: step.Minutes, way: step.ways[0]})
		}
	}
	return choices
}

// addStep adds a step for way to the draft, unless an earlier capability needed the same way.
func addStep(draft *proposal.Draft, way tree.Way) {
	if slices.ContainsFunc(draft.Steps, func(step proposal.Step) bool { return step.Title == way.Title }) {
		return
	}
	draft.Steps = append(draft.Steps, proposal.Step{Title: way.Title, Way: way})
	if effect := irreversibleEffect(way); effect != "" {
		draft.Irreversible = append(draft.Irreversible, effect)
	}
}

// irreversibleEffect describes what a rollback of way cannot undo, or returns "" if it can undo everything.
func irreversibleEffect(way tree.Way) string {
	server := way.Server
	switch {
	case server != nil && server.URL != "":
		host := identity.Host(secret.Hide(server.URL))
		return "A rollback cannot take back data sent to " + host + ", or a sign-in there."
	case server != nil:
		program := identity.FromCommand(secret.Hide(server.Command), secret.HideAll(server.Args))
		_, name := program.ID.Split()
		return "Its check downloads and runs " + name + ", which stays in the package cache."
	case way.Run != "":
		return "Ambit does not undo what you run by hand."
	}
	return ""
}

func describeCost(draft proposal.Draft) string {
	cost := fmt.Sprintf("About %d min of setup.", draft.Minutes)
	if slices.ContainsFunc(draft.Steps, func(step proposal.Step) bool { return step.Way.Server != nil }) {
		cost += " A server's tools take up context, and its vendor may charge for use."
	}
	return cost
}

// SanitizeText makes free text from a person or an agent safe to store: one short
// line, with secrets masked and control characters replaced.
func SanitizeText(text string) string {
	const (
		maxInputBytes  = 4000 // bounds the time that masking takes
		maxOutputRunes = 300
	)
	text = text[:min(len(text), maxInputBytes)]
	text = words.OneLine(text)
	text = words.Printable(secret.Mask(text))
	return string(atMost([]rune(text), maxOutputRunes))
}
