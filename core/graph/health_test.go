package graph_test

import (
	"testing"

	"ambit/core/graph"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/setup"
)

func TestFailedChecks(t *testing.T) {
	tests := []struct {
		name      string
		servers   []server
		failed    node.ID
		failing   string
		available string
		// faults are the failed checks behind store, and gap the unavailable prerequisites of research.
		faults, gap string
	}{
		{
			name:      "the only provider fails, and what requires it is unavailable but not failing",
			servers:   researchServers(),
			failed:    "mcp:db",
			failing:   "store",
			available: "tool-protocol browser",
			faults:    "mcp:db",
			gap:       "store search",
		},
		{
			name:      "a second provider keeps the capability working",
			servers:   researchServers(server{name: "replica", provides: "store"}),
			failed:    "mcp:db",
			available: "research tool-protocol store search browser",
		},
		{
			name:      "the capability's own check fails",
			servers:   researchServers(),
			failed:    "combo:store",
			failing:   "store",
			available: "tool-protocol browser",
			faults:    "combo:store",
			gap:       "store search",
		},
		{
			name:    "a provider fails through a service that it needs",
			servers: []server{{name: "db", provides: "store", service: "cluster"}},
			failed:  "service:cluster",
			failing: "tool-protocol store",
			faults:  "service:cluster",
			gap:     "tool-protocol store search browser",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			g := testSetup{servers: test.servers, results: map[node.ID]string{test.failed: "-"}}.build()
			faults := g.FailedChecks(g.Capability("combo:store"))
			expect(t, "failing", namesWhere(g, (*graph.Capability).Failing), test.failing)
			expect(t, "available", namesWhere(g, (*graph.Capability).Available), test.available)
			expect(t, "faults", join(faults, func(check *setup.Check) string { return string(check.ID) }), test.faults)
			expect(t, "gap", names(g.UnavailablePrerequisites(g.Capability("combo:research"))), test.gap)
		})
	}
}

func TestLifecycle(t *testing.T) {
	type results = map[node.ID]string
	tests := []struct {
		name       string
		results    results
		capability node.ID
		want       health.Lifecycle
	}{
		{name: "no provider", capability: "combo:notes", want: health.Absent},
		{name: "never checked", capability: "combo:store", want: health.Configured},
		{name: "passed", results: results{"mcp:db": "+"}, capability: "combo:store", want: health.Verified},
		{name: "failed", results: results{"mcp:db": "+-"}, capability: "combo:store", want: health.Broken},
		{name: "passed again", results: results{"mcp:db": "-+"}, capability: "combo:store", want: health.Recovering},
		{
			name:       "its own check counts for more than its provider's",
			results:    results{"mcp:db": "+", "combo:store": "-+"},
			capability: "combo:store",
			want:       health.Recovering,
		},
		{
			name:       "a pass proves nothing while a prerequisite fails",
			results:    results{"mcp:db": "-", "mcp:index": "+"},
			capability: "combo:search",
			want:       health.Configured,
		},
		{
			name:       "composed, with one prerequisite proven",
			results:    results{"mcp:index": "+"},
			capability: "combo:research",
			want:       health.Configured,
		},
		{
			name:       "composed, with every prerequisite proven",
			results:    results{"mcp:index": "+", "mcp:chrome": "+"},
			capability: "combo:research",
			want:       health.Verified,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			g := testSetup{servers: researchServers(), results: test.results}.build()
			expect(t, "lifecycle", g.Capability(test.capability).Lifecycle, test.want)
		})
	}
}
