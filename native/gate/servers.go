package gate

import (
	"slices"
	"time"

	"ambit/core/authority"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/rule"
	"ambit/core/setup"
	"ambit/native/discover"
	"ambit/native/store"
)

// preloadServers starts to read what a call to an MCP server will need, beside whatever the caller does next.
func (g *Gate) preloadServers() {
	g.loader.Preload()
	go func() {
		// A panic would end the hook with no answer. The caller meets it again, and can handle it.
		defer func() { _ = recover() }()
		g.findings()
	}()
}

// FindServer says what an MCP call goes to. It works out what that one server provides, and no more of the map.
func (g *Gate) FindServer(call authority.Call) *authority.Server {
	known := g.Setup
	if known == nil {
		known = g.setupOfServer(call)
	}
	if server := authority.FindServer(known, g.Runtime, call); server != nil {
		return server
	}
	return authority.GuessServer(known.Config, g.loader.Tree(), g.loader.Catalog(), call)
}

// setupOfServer returns a Setup with only the server that a call goes to, or with none if no config declares it.
func (g *Gate) setupOfServer(call authority.Call) *setup.Setup {
	servers := setup.ListServers(g.findings(), g.loader.Catalog())
	entry, _ := authority.MatchServer(servers.Entries(), g.Runtime, call)
	if entry == nil {
		return &setup.Setup{Config: g.findings().UserConfig}
	}
	return servers.Complete(entry, g.loader.Tree(), g.readEvidence(entry.ID))
}

// trusts reports whether the project's rules, as they were just read, are trusted.
func (g *Gate) trusts(project rule.Set) bool {
	if g.Setup == nil {
		return setup.IsTrusted(g.findings(), g.readEvidence(""))
	}
	// A step may have written rules since the setup was assembled, and nobody has trusted those.
	known := g.Setup.ProjectConfig.Rules
	hasSameText := func(a, b rule.Rule) bool { return a.Text == b.Text }
	hasSameSettings := project.Taint == known.Taint && project.Guard == known.Guard
	return g.Setup.Trusted && hasSameSettings && slices.EqualFunc(project.Allow, known.Allow, hasSameText)
}

// readEvidence reads the project's trust, and the check results of one subject.
// Without a database or its key there is none. If the database is in trouble,
// reading the grants has already made the policy say so.
func (g *Gate) readEvidence(subject node.ID) health.Evidence {
	key, err := store.ReadKey(discover.DatabasePath(g.Machine))
	if err != nil {
		return health.Evidence{}
	}
	var evidence health.Evidence
	db, release := g.useDatabase()
	defer release()
	err = db.read(func(opened *store.Store) (err error) {
		evidence, err = opened.EvidenceOn(subject, g.Machine.ProjectRoot())
		return err
	})
	if err != nil {
		return health.Evidence{}
	}
	evidence.Seal = key.Seal
	evidence.Now = time.Now()
	return evidence
}
