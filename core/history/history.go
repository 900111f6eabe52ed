// Package history records which capabilities a setup reached at each time, and
// explains what changed between two of those records.
package history

import (
	"time"

	"ambit/core/graph"
	"ambit/core/identity"
	"ambit/core/node"
)

// Frontier is the entries that a setup loaded and the capabilities that it
// reached. It is stored as JSON, so a field may be added but never renamed.
type Frontier struct {
	// CuratedDigest is a digest of the tree and catalog that the map was built with.
	CuratedDigest string              `json:"curated"`
	Entries       []Entry             `json:"entries"`
	Reached       []ReachedCapability `json:"reached"`
}

// Entry is a server, model, skill or the like that some runtime loaded.
type Entry struct {
	ID       node.ID     `json:"id"`
	Identity identity.ID `json:"identity"`
}

// ReachedCapability is a reached capability, with its providers and prerequisites at that time.
type ReachedCapability struct {
	ID        node.ID   `json:"id"`
	Name      string    `json:"name"`
	Providers []node.ID `json:"providers,omitempty"`
	Requires  []node.ID `json:"requires,omitempty"`
}

// FrontierOf returns what a graph reaches. curated is the digest of its tree and catalog.
func FrontierOf(current *graph.Graph, curated string) Frontier {
	frontier := Frontier{CuratedDigest: curated}
	for _, entry := range current.Entries {
		if current.IsActive(entry) {
			frontier.Entries = append(frontier.Entries, Entry{ID: entry.ID, Identity: entry.Identity})
		}
	}
	for _, capability := range current.Capabilities {
		if capability.State != graph.Reached {
			continue
		}
		reached := ReachedCapability{ID: capability.ID, Name: capability.Name, Requires: capability.Requires}
		for _, provider := range capability.Providers {
			reached.Providers = append(reached.Providers, provider.ID)
		}
		frontier.Reached = append(frontier.Reached, reached)
	}
	return frontier
}

// HasAllEntriesOf reports whether f still has every entry of earlier, under any name.
func (f Frontier) HasAllEntriesOf(earlier Frontier) bool {
	return len(entriesOnlyIn(earlier.Entries, f.Entries)) == 0
}

// Snapshot is a Frontier and the time at which it was first seen.
type Snapshot struct {
	At time.Time
	// Project is empty for the user's setup outside any project.
	Project  string
	Frontier Frontier
}

// ProjectTimeline picks the history of one project out of all snapshots, which come oldest
// first: the user's own snapshots until the project has one, and from then on
// the project's. Those of other projects are left out, or their servers would
// seem to come and go.
func ProjectTimeline(all []Snapshot, project string) []Snapshot {
	var timeline []Snapshot
	followedProject := ""
	for _, snapshot := range all {
		if snapshot.Project == project {
			followedProject = project
		}
		if snapshot.Project == followedProject {
			timeline = append(timeline, snapshot)
		}
	}
	return timeline
}
