// Package gate gathers from this machine what authority.Policy needs, and serves
// the hooks. It runs before every tool call, so it never builds the map: a shell
// call reads the rules and grants, and an MCP call also the lists of servers.
package gate

import (
	"sync"
	"time"

	"ambit/core/authority"
	"ambit/core/guard"
	"ambit/core/rule"
	"ambit/core/setup"
	"ambit/native/git"
	"ambit/readers/ambittoml"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

// Gate makes policies for the calls of one runtime on one machine.
type Gate struct {
	Machine host.Machine
	Runtime setup.RuntimeID
	// Roots are projects beside that of the working directory.
	Roots []string
	// Setup, if the caller has assembled one, spares the gate from reading the configs.
	Setup *setup.Setup

	loader   *load.Loader
	runtimes runtimes.Runtimes
	// findings reads the runtimes' servers and ambit.toml, the first time that they are needed.
	findings func() *setup.Findings
	// database is set by a hook, which opens it once for its one decision.
	database *database
}

// New returns a Gate that has read nothing yet.
func New(loader *load.Loader, m host.Machine, runtime setup.RuntimeID) *Gate {
	return newGate(loader, m, runtime, runtimes.All(&m))
}

func newGate(loader *load.Loader, m host.Machine, runtime setup.RuntimeID, all runtimes.Runtimes) *Gate {
	return &Gate{
		Machine:  m,
		Runtime:  runtime,
		loader:   loader,
		runtimes: all,
		findings: sync.OnceValue(func() *setup.Findings { return load.DiscoverServers(m) }),
	}
}

// Policy reads the rules and grants as they are now. mode is empty for another runtime's call.
func (g *Gate) Policy(mode authority.Mode, session string) *authority.Policy {
	db := openDatabase(g.Machine)
	defer db.close()
	policy := g.policyWithoutGrants(mode, session)
	policy.PendingGrants = db.readGrants
	policy.ReceiveGrants()
	return policy
}

func (g *Gate) policyWithoutGrants(mode authority.Mode, session string) *authority.Policy {
	rules := ambittoml.ReadPermissions(g.Machine, append([]string{g.Machine.Dir}, g.Roots...)...)
	// In another runtime, allow rules seldom matter, so there the project's trust is looked up only once they do.
	projectWidens := rules.Project.HasSettings() || mode != "" && rules.Project.Allow != nil
	policy := &authority.Policy{
		World:       g.cachingWorld(),
		Rules:       rules.User.WithProject(rules.Project, projectWidens && g.trusts(rules.Project)),
		Mode:        mode,
		LoadProblem: rules.Problem,
		FindTainted: g.taintStore(session).Among,
		Session:     session,
		Tree:        g.loader.Tree,
	}
	if !projectWidens && rules.Project.Allow != nil {
		policy.TrustedAllowRules = sync.OnceValue(func() []rule.Rule {
			return rule.Set{}.WithProject(rules.Project, g.trusts(rules.Project)).Allow
		})
	}
	return policy
}

// Git returns the git that the guard may run for one decision. A policy has none until its caller gives it this.
func (g *Gate) Git() guard.Git { return g.gitWithin(usualDeadline) }

// gitWithin ends git well before a deadline, so that the guard can still say what it could not check.
func (g *Gate) gitWithin(deadline time.Duration) guard.Git {
	return &git.Reader{
		Env:      g.Machine.Env,
		Home:     g.Machine.Home,
		Projects: append([]string{g.Machine.ProjectRoot()}, g.Roots...),
		Deadline: time.Now().Add(deadline * 3 / 5),
	}
}

// useDatabase returns the hook's database, or else opens one that release closes.
func (g *Gate) useDatabase() (db *database, release func()) {
	if g.database != nil {
		return g.database, func() {}
	}
	db = openDatabase(g.Machine)
	return db, db.close
}
