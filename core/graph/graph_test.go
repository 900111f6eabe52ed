package graph_test

import (
	"testing"

	"ambit/core/graph"
	"ambit/core/node"
)

var stateTests = []struct {
	name                   string
	setup                  testSetup
	reached, next, blocked string
}{
	{
		name:    "with no providers, what requires nothing is next",
		next:    "tool-protocol notes backup",
		blocked: "research store search browser",
	},
	{
		name:    "a provider reaches its capability and opens the one after",
		setup:   testSetup{servers: []server{{name: "db", provides: "store"}}},
		reached: "tool-protocol store",
		next:    "search browser notes backup",
		blocked: "research",
	},
	{
		name:    "a provider does not make up for a missing prerequisite",
		setup:   testSetup{servers: []server{{name: "index", provides: "search"}}},
		reached: "tool-protocol",
		next:    "store browser notes backup",
		blocked: "research search",
	},
	{
		name:    "a composed capability needs no provider",
		setup:   testSetup{servers: researchServers()},
		reached: "research tool-protocol store search browser",
		next:    "notes backup",
	},
	{
		name:    "an optional prerequisite does not block, and one provider is short of a quorum",
		setup:   testSetup{servers: []server{{name: "disk", provides: "notes backup"}}},
		reached: "tool-protocol notes",
		next:    "store browser backup",
		blocked: "research search",
	},
	{
		name: "two providers make a quorum of two",
		setup: testSetup{servers: []server{
			{name: "disk", provides: "backup"},
			{name: "tape", provides: "backup"},
		}},
		reached: "tool-protocol backup",
		next:    "store browser notes",
		blocked: "research search",
	},
	{
		name:    "one server in two runtimes is one provider",
		setup:   testSetup{servers: []server{{name: "disk", provides: "backup", runtimes: "main spare"}}},
		reached: "tool-protocol",
		next:    "store browser notes backup",
		blocked: "research search",
	},
	{
		name: "a disabled server, and one in a disabled plugin, provide nothing",
		setup: testSetup{
			servers: []server{
				{name: "db", provides: "store", disabled: true},
				{name: "pad", provides: "notes", plugin: "office"},
			},
			disabledPlugins: []string{"office"},
		},
		next:    "tool-protocol notes backup",
		blocked: "research store search browser",
	},
	{
		name:    "a failed check changes no state",
		setup:   testSetup{servers: researchServers(), results: map[node.ID]string{"mcp:db": "-"}},
		reached: "research tool-protocol store search browser",
		next:    "notes backup",
	},
}

func TestStates(t *testing.T) {
	for _, test := range stateTests {
		t.Run(test.name, func(t *testing.T) {
			g := test.setup.build()
			expect(t, "reached", namesInState(g, graph.Reached), test.reached)
			expect(t, "next", namesInState(g, graph.Next), test.next)
			expect(t, "blocked", namesInState(g, graph.Blocked), test.blocked)
		})
	}
}

func TestMissingPrerequisites(t *testing.T) {
	tests := []struct {
		name     string
		servers  []server
		missing  string
		nearMiss bool
	}{
		{name: "each comes once, after its own prerequisites", missing: "tool-protocol store search browser"},
		{name: "three are no near miss", servers: []server{{name: "any"}}, missing: "store search browser"},
		{
			name:     "two are a near miss",
			servers:  []server{{name: "db", provides: "store"}},
			missing:  "search browser",
			nearMiss: true,
		},
		{name: "a reached capability lacks none", servers: researchServers()},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			g := testSetup{servers: test.servers}.build()
			research := g.Capability("combo:research")
			expect(t, "missing", names(g.MissingPrerequisites(research)), test.missing)
			expect(t, "near miss", g.IsNearMiss(research), test.nearMiss)
		})
	}
}

func TestDependents(t *testing.T) {
	tests := []struct {
		capability node.ID
		dependents string
		keystone   bool
	}{
		{capability: "combo:tool-protocol", dependents: "research store search browser", keystone: true},
		{capability: "combo:store", dependents: "research search"},
		{capability: "combo:search", dependents: "research"}, // notes only has it as optional
		{capability: "combo:research"},
	}
	g := testSetup{}.build()
	for _, test := range tests {
		t.Run(test.capability.Name(), func(t *testing.T) {
			c := g.Capability(test.capability)
			expect(t, "dependents", names(g.AllDependents(c)), test.dependents)
			expect(t, "keystone", g.IsKeystone(c), test.keystone)
		})
	}
}
