package graph_test

import (
	"slices"
	"testing"

	"ambit/core/graph"
	"ambit/core/node"
)

type demands = map[node.ID]graph.Demand

func TestOrderOfSteps(t *testing.T) {
	// With only tool-protocol reached, browser and notes each gain 1 in 5 minutes,
	// store gains 2 in 30 minutes, and backup gains 1 in 20.
	anyServer := testSetup{servers: []server{{name: "any"}}}
	tests := []struct {
		name   string
		setup  testSetup
		demand demands
		want   string
	}{
		{
			name:  "gain per minute decides, with five minutes as the least, and then the order of the tree",
			setup: anyServer,
			want:  "browser notes store backup",
		},
		{
			name:   "time waited comes before gain",
			setup:  anyServer,
			demand: demands{"combo:backup": {WaitedSeconds: 1}},
			want:   "backup browser notes store",
		},
		{
			name:   "a deficit comes before time waited",
			setup:  anyServer,
			demand: demands{"combo:backup": {WaitedSeconds: 600}, "combo:store": {Deficits: 1}},
			want:   "store backup browser notes",
		},
		{
			name:   "deficits and failures add up",
			setup:  anyServer,
			demand: demands{"combo:notes": {Deficits: 2}, "combo:backup": {Deficits: 1, Failures: 2}},
			want:   "backup notes browser store",
		},
		{
			name:   "demand for a blocked capability goes to every step on the way to it",
			setup:  anyServer,
			demand: demands{"combo:research": {Deficits: 1}},
			want:   "browser store notes backup",
		},
		{
			name:   "demand for an unknown capability is ignored",
			setup:  anyServer,
			demand: demands{"combo:removed": {Deficits: 9}},
			want:   "browser notes store backup",
		},
		{
			name: "neither a failing capability nor one that requires it is a step",
			setup: testSetup{
				servers: []server{{name: "any"}, {name: "db", provides: "store"}},
				results: map[node.ID]string{"mcp:db": "-"},
			},
			want: "browser notes backup",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			g := test.setup.build()
			g.Demand = test.demand
			expect(t, "steps", join(g.NextSteps(), func(step graph.Step) string { return step.ID.Name() }), test.want)
		})
	}
}

func TestWhatAStepGains(t *testing.T) {
	allButStore := []server{{name: "index", provides: "search"}, {name: "chrome", provides: "browser"}}
	tests := []struct {
		name           string
		setup          testSetup
		step           node.ID
		reaches, opens string
		gain           int
	}{
		{name: "it opens what lacks a provider", step: "combo:tool-protocol", opens: "store browser", gain: 3},
		{
			name:    "it reaches what has a provider or is composed",
			setup:   testSetup{servers: allButStore},
			step:    "combo:store",
			reaches: "research search",
			gain:    3,
		},
		{
			name:  "it gains nothing through a failing provider",
			setup: testSetup{servers: allButStore, results: map[node.ID]string{"mcp:index": "-"}},
			step:  "combo:store",
			gain:  1,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			steps := test.setup.build().NextSteps()
			i := slices.IndexFunc(steps, func(step graph.Step) bool { return step.ID == test.step })
			if i < 0 {
				t.Fatalf("%s is not a step", test.step)
			}
			expect(t, "reaches", names(steps[i].Reaches), test.reaches)
			expect(t, "opens", names(steps[i].Opens), test.opens)
			expect(t, "gain", steps[i].Gain(), test.gain)
		})
	}
}

func TestAddingAServerAlsoReachesToolProtocol(t *testing.T) {
	g := testSetup{}.build()
	browser := []*graph.Capability{g.Capability("combo:browser")}
	notes := []*graph.Capability{g.Capability("combo:notes")}
	expect(t, "with browser, whose way is a server", names(g.ReachedWith(browser)), "tool-protocol browser")
	expect(t, "with notes, whose way is not", names(g.ReachedWith(notes)), "notes")
}

func TestNextAfterIgnoresThePresentProviders(t *testing.T) {
	g := testSetup{servers: researchServers()}.build()
	expect(t, "next", names(g.NextIfReached(capabilityIDs("tool-protocol notes"))), "store browser backup")
}
