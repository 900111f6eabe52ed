package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ambit/core/graph"
	"ambit/core/identity"
	"ambit/core/ledger"
	"ambit/core/proposal"
	"ambit/core/secret"
	"ambit/core/tree"
	"ambit/core/words"
)

// DraftProposal drafts a proposal to reach a capability, complete but for its diffs.
// option picks one of the capability's ways, counted from 1. Zero picks the
// first way too, but adds no provider to a capability that has a working one.
func (m *Map) DraftProposal(name string, option int, purpose string) (proposal.Draft, error) {
	use, err := m.Use(name)
	if err != nil {
		return proposal.Draft{}, err
	}
	target := m.graph.Capability(use.Capability)
	if err := m.validateOption(target, option); err != nil {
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
	var added []*graph.Capability
	for _, choice := range m.chooseWays(target, option) {
		added = append(added, choice.capability)
		d.Minutes += choice.capability.Minutes
		d.Runtime = cmp.Or(d.Runtime, choice.snippet.Runtime)
		addStep(&d, choice.way())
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

func (m *Map) validateOption(target *graph.Capability, option int) error {
	titles := each(m.snippetsFor(target), func(snippet Snippet) string { return snippet.Title })
	if option < 0 || option > max(1, len(titles)) {
		return fmt.Errorf("%s has %s: %s",
			target.ID.Name(), words.Count(len(titles), "option"), words.List(titles, "and"))
	}
	if target.Available() && (option == 0 || len(titles) == 0) {
		return fmt.Errorf("%s is reached already; name an option to add another provider", target.Name)
	}
	return nil
}

// wayChoice is the way by which a draft reaches one capability.
type wayChoice struct {
	capability *graph.Capability
	snippet    Snippet
}

// way returns the way of the tree that the snippet was written from.
func (c wayChoice) way() tree.Way {
	ways := c.capability.Ways
	i := slices.IndexFunc(ways, func(way tree.Way) bool { return way.Title == c.snippet.Title })
	return ways[i]
}

// chooseWays picks the first way for each capability that takes work on the
// path to target. A nonzero option picks the way for target, even if it takes no work.
func (m *Map) chooseWays(target *graph.Capability, option int) []wayChoice {
	var choices []wayChoice
	for _, step := range m.pathTo(target) {
		c := m.graph.Capability(step.ID)
		snippets := m.snippetsFor(c)
		if len(snippets) == 0 {
			continue
		}
		switch {
		case c == target && option > 0:
			choices = append(choices, wayChoice{capability: c, snippet: snippets[option-1]})
		case step.NoWorkReason == "":
			choices = append(choices, wayChoice{capability: c, snippet: snippets[0]})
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
	text = strings.Join(strings.Fields(text), " ")
	text = words.Printable(secret.Mask(text))
	return string(atMost([]rune(text), maxOutputRunes))
}
