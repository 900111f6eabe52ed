// Package catalog looks up what Ambit knows about published MCP servers, command-line programs,
// the services that projects use, model providers and model families. The curated package holds the data.
package catalog

import (
	"ambit/core/guard"
	"ambit/core/identity"
	"ambit/core/words"
)

// Catalog holds the known servers, model providers and model families.
type Catalog struct {
	Servers   []Server
	Providers []Provider
	Families  []Family
	// These are functions because few questions need their data.
	Guide    func(serverID string) Guide
	Programs func() []Program
	Services func() []Service
	// DestructiveProgram returns the destructive commands of a program, or nil.
	DestructiveProgram func(name string) *guard.Program

	serversByIdentity map[identity.ID]*Server
	serversByWord     words.Index[*Server]
	// familyPositions maps each phrase that names a family to the family's index in Families.
	familyPositions words.Index[int]
}

// New returns a catalog of these lists, indexed for lookup.
func New(servers []Server, providers []Provider, families []Family) *Catalog {
	catalog := &Catalog{
		Servers:           servers,
		Providers:         providers,
		Families:          families,
		Guide:             func(string) Guide { return Guide{} },
		Programs:          func() []Program { return nil },
		Services:          func() []Service { return nil },
		serversByIdentity: make(map[identity.ID]*Server, countIdentities(servers)),
	}
	for i := range servers {
		server := &servers[i]
		for _, id := range server.Identities {
			catalog.serversByIdentity[normalizeID(id)] = server
		}
		for _, word := range server.NameHints {
			catalog.serversByWord.Add(word, server)
		}
	}
	for position, family := range families {
		for _, phrase := range family.NamePhrases {
			catalog.familyPositions.Add(phrase, position)
		}
	}
	return catalog
}

func countIdentities(servers []Server) int {
	count := 0
	for _, server := range servers {
		count += len(server.Identities)
	}
	return count
}
