package tree

import (
	"slices"
	"testing"

	"ambit/core/node"
)

func requiring(id node.ID, prerequisites ...node.ID) Capability {
	return Capability{ID: id, Requires: prerequisites}
}

func TestCycle(t *testing.T) {
	for name, test := range map[string]struct {
		capabilities []Capability
		want         []node.ID
	}{
		"a shared prerequisite": {
			capabilities: []Capability{requiring("a", "b", "c"), requiring("b", "d"), requiring("c", "d")},
		},
		"a capability that requires itself": {
			capabilities: []Capability{requiring("a", "a")},
			want:         []node.ID{"a", "a"},
		},
		"a cycle behind a capability that is not part of it": {
			capabilities: []Capability{requiring("a", "b"), requiring("b", "c"), requiring("c", "b")},
			want:         []node.ID{"b", "c", "b"},
		},
	} {
		got := FindCycle(test.capabilities)
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestAUserDefinedCapabilityTakesItsLatestPrerequisitesEra(t *testing.T) {
	curated := &Tree{Capabilities: []Capability{{ID: "early", Era: 2}, {ID: "late", Era: 5}}}
	extended := curated.WithUserDefined([]Capability{
		requiring("indirect", "direct"),
		requiring("direct", "late", "early"),
		requiring("alone"),
	})
	for id, want := range map[node.ID]int{"early": 2, "direct": 5, "indirect": 5, "alone": 1} {
		got := extended.Find(id).Era
		if got != want {
			t.Errorf("%s: got era %d, want %d", id, got, want)
		}
	}
	if curated.Find("direct") != nil {
		t.Error("the original tree was changed")
	}
}

func TestMatch(t *testing.T) {
	tree := &Tree{Capabilities: []Capability{
		{ID: "web", Name: "Web Research", Phrases: []string{"search the web"}},
		{ID: "code", Name: "Code Intelligence", Phrases: []string{"search code"}},
		{ID: "tests", Name: "Automated Tests", Phrases: []string{"run tests"}},
		{ID: "memory", Name: "Memory"},
	}}
	for sentence, want := range map[string][]node.ID{
		"I want my agent to search the web": {"web"},
		"searching":                         {"web", "code"},
		"code search, and more memory":      {"code", "memory"},
		"memory and code":                   {"memory", "code"},
		"flaky tests":                       {"tests"},
		"search flights":                    nil,
		"run a small bakery":                nil,
		"I want to":                         nil,
	} {
		var got []node.ID
		for _, capability := range tree.Match(sentence) {
			got = append(got, capability.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", sentence, got, want)
		}
	}
}

func TestMatchDropsWeakMatches(t *testing.T) {
	tree := &Tree{Capabilities: []Capability{
		{ID: "weak", Name: "review large legal contract drafts"},
		{ID: "strong", Name: "review large diffs"},
	}}
	matches := tree.Match("review large diffs")
	if len(matches) != 1 || matches[0].ID != "strong" {
		t.Errorf("got %d matches, want only the strong one", len(matches))
	}
}
