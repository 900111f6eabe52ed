package setup

import (
	"ambit/core/catalog"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/tree"
)

// ServerList is the servers of some findings, merged and with their ids, and
// nothing else of a Setup. The gate uses it to learn about one server fast.
type ServerList struct {
	builder builder
	found   Findings
}

// ListServers merges the servers that were found, exactly as Assemble does.
func ListServers(found *Findings, known *catalog.Catalog) *ServerList {
	list := &ServerList{found: *found}
	list.builder = newBuilder(&list.found, nil, known)
	list.builder.addServers(list.builder.declarationsByKind()[node.Server])
	return list
}

// Entries returns the servers. They do not yet say what they provide.
func (l *ServerList) Entries() []*Entry { return l.builder.Entries }

// Complete returns a Setup whose only entry is one of the servers, with its
// check and what it provides as Assemble would give them. Call it once.
func (l *ServerList) Complete(entry *Entry, curated *tree.Tree, evidence health.Evidence) *Setup {
	l.found.Evidence = evidence
	b := &l.builder
	b.Tree = curated
	b.decideTrust()
	b.mergeConfigs()
	b.addCombos()
	// ambit.toml may name a server loosely, so this must see them all.
	declared := b.declaredCapabilities()
	b.Entries = []*Entry{entry}
	b.addEntryChecks()
	b.assignCapabilities(declared)
	return b.Setup
}

// IsTrusted reports whether a person has trusted every part of the project that needs trust.
func IsTrusted(found *Findings, evidence health.Evidence) bool {
	withEvidence := *found
	withEvidence.Evidence = evidence
	b := newBuilder(&withEvidence, nil, nil)
	b.decideTrust()
	return b.Trusted
}
