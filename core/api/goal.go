package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ambit/core/graph"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/tree"
	"ambit/core/words"
)

// maxOtherMatches is how many other capabilities a Goal offers for a sentence.
const maxOtherMatches = 3

// Goal answers: what does it take to reach a capability?
type Goal struct {
	Origin
	Ref
	Description string           `json:"description"`
	State       graph.State      `json:"state"`
	Lifecycle   health.Lifecycle `json:"lifecycle"`
	Providers   []Provider       `json:"providers"`
	// Steps lists the capabilities to reach or fix, in order. It is empty if the goal is available.
	Steps []PathStep `json:"steps"`
	// StepsWithWork counts the steps that take any work.
	StepsWithWork int `json:"work"`
	// Minutes is the setup time of all the steps.
	Minutes int `json:"minutes"`
	// OtherMatches lists other capabilities that the sentence may have meant.
	OtherMatches []Ref `json:"others"`
}

// PathStep is one capability on the way to a goal.
type PathStep struct {
	Ref
	Minutes int `json:"minutes"`
	// NoWorkReason says why the step takes no work of its own. It is empty if the step takes work.
	NoWorkReason string    `json:"follows,omitempty"`
	Ways         []Snippet `json:"ways"`
	// ManualStep says what a person must do for the first of Ways, apart from approving it.
	ManualStep string `json:"needs_person,omitempty"`
	// Faults lists the failed checks to fix, if the capability is failing. Ways are then alternatives to that.
	Faults []Check `json:"faults"`
}

// Goal plans the way to the capability that text names, or describes in a sentence.
func (m *Map) Goal(text string) (Goal, error) {
	matches, err := m.matchGoal(text)
	if err != nil {
		return Goal{}, err
	}
	target := matches[0]
	goal := Goal{
		Origin:       m.origin(),
		Ref:          capabilityRef(target),
		Description:  target.Description,
		State:        target.State,
		Lifecycle:    target.Lifecycle,
		Providers:    describeProviders(target, target.WorkingProviders),
		Steps:        []PathStep{},
		OtherMatches: each(matches[1:], capabilityRef),
	}
	if target.Available() {
		return goal, nil
	}
	goal.Steps = m.pathTo(target)
	for _, step := range goal.Steps {
		goal.Minutes += step.Minutes
		if step.NoWorkReason == "" {
			goal.StepsWithWork++
		}
	}
	return goal, nil
}

// matchGoal returns the one capability that text names, or else the few that it
// best describes, the best first. The list is never empty unless there is an error.
func (m *Map) matchGoal(text string) ([]*graph.Capability, error) {
	if c := m.capabilityNamed(text); c != nil {
		return []*graph.Capability{c}, nil
	}
	matches := m.graph.Tree.Match(text)
	suggestion := words.DidYouMean(strings.TrimPrefix(text, "combo:"), m.capabilityNames())
	looksLikeID := !strings.Contains(text, " ") && strings.ContainsAny(text, "-:")
	isMistypedID := looksLikeID && suggestion != ""
	if len(matches) == 0 || isMistypedID {
		return nil, fmt.Errorf("no capability %q%s", text, cmp.Or(suggestion, `; "ambit graph" lists them`))
	}
	best := atMost(matches, 1+maxOtherMatches)
	return each(best, func(c *tree.Capability) *graph.Capability { return m.graph.Capability(c.ID) }), nil
}

// pathTo returns a step for each unavailable prerequisite of target, and last one for target itself.
func (m *Map) pathTo(target *graph.Capability) []PathStep {
	path := append(m.graph.UnavailablePrerequisites(target), target)
	return each(path, func(c *graph.Capability) PathStep {
		step := PathStep{Ref: capabilityRef(c), NoWorkReason: whyNoWork(c, path), Ways: []Snippet{}, Faults: []Check{}}
		if step.NoWorkReason != "" {
			return step
		}
		step.Minutes = c.Minutes
		step.Ways = m.snippetsFor(c)
		if len(step.Ways) > 0 {
			step.ManualStep = step.Ways[0].manualStep()
		}
		if c.Failing() {
			step.Faults = each(m.graph.FailedChecks(c), m.lastResult)
		}
		return step
	})
}

// whyNoWork says why c, which is on path, takes no work of its own. It returns "" if c does take work.
func whyNoWork(c *graph.Capability, path []*graph.Capability) string {
	switch {
	case c.Failing():
		return ""
	case len(c.WorkingProviders) > 0 && c.HasEnoughProviders():
		return "already provided by " + string(c.WorkingProviders[0].ID)
	case c.Composed:
		return "composed of its prerequisites"
	case c.ID == node.ToolProtocol:
		// Every server provides Tool Protocol, so it comes free if another step adds a server.
		if i := slices.IndexFunc(path, needsOwnServer); i >= 0 {
			return "comes with the server for " + path[i].Name
		}
	}
	return ""
}

// needsOwnServer reports whether c, other than Tool Protocol, would be reached by adding a server for it.
func needsOwnServer(c *graph.Capability) bool {
	return c.ID != node.ToolProtocol && !c.HasEnoughProviders() && c.FirstWayIsServer()
}

// manualStep says what a person must do for the snippet to work, or returns "" if Ambit can do it all.
func (s Snippet) manualStep() string {
	switch {
	case s.File == "":
		return "run " + s.Text
	case len(s.Variables) > 0:
		return "set " + words.List(s.Variables, "and")
	case strings.Contains(strings.ToLower(s.Note), "sign in"):
		return "sign in"
	}
	return ""
}

// Matches answers: which capabilities does a sentence ask for?
type Matches struct {
	Origin
	Matches []Node `json:"matches"`
}

// Matches lists the few capabilities that best match a sentence, the best first.
func (m *Map) Matches(sentence string) (Matches, error) {
	matches, err := m.matchGoal(sentence)
	if err != nil {
		return Matches{}, err
	}
	return Matches{Origin: m.origin(), Matches: each(matches, m.capabilityNode)}, nil
}
