package plan

import (
	"fmt"
	"slices"

	"ambit/core/node"
	"ambit/core/portable"
	"ambit/core/setup"
	"ambit/readers/engine"
)

// CopyServers adds to a runtime's user scope each server that another runtime has on. A server that cannot be
// copied is left for the person, and does not hold up the others.
func (p *Plan) CopyServers(to setup.RuntimeID) {
	for _, entry := range p.setup.Entries {
		if entry.ID.Kind() != node.Server {
			continue
		}
		for _, copies := range p.distinctServers(entry, to) {
			if err := p.Try(func() error { return p.copyServer(copies, to) }); err != nil {
				p.leaveRefusals([]error{err})
			}
		}
	}
}

// distinctServers groups the copies of each server of an entry, such as "db-dev" and "db-prod".
// It leaves out the servers that the person has turned off, and those that a runtime has already.
func (p *Plan) distinctServers(entry *setup.Entry, to setup.RuntimeID) [][]server {
	var groups [][]server
	isGrouped := map[*setup.Declaration]bool{}
	for _, d := range entry.Declarations {
		if isGrouped[d] {
			continue
		}
		var group []server
		isOn := false
		isThere := false
		for _, one := range p.serversNamed(d.Name, "") {
			if one.entry != entry {
				continue
			}
			group = append(group, one)
			isGrouped[one.Declaration] = true
			isOffByMistake := p.isOffBy(setup.ServersMisplaced, one) || p.isOffBy(setup.ValueRejected, one)
			isOn = isOn || one.Enabled() || isOffByMistake
			isThere = isThere || p.isListedIn(to, one)
		}
		switch {
		case isThere:
		case isOn:
			groups = append(groups, group)
		default:
			p.Leave(fmt.Sprintf("%s was left out, because it is off: %s.", d.Name, d.DisabledReason))
		}
	}
	return groups
}

// isOffBy reports whether a server is off only because of a mistake of some kind in its file.
func (p *Plan) isOffBy(code setup.ProblemCode, one server) bool {
	isSwitchedOff := one.DisabledReason == engine.OffInEntry
	return !one.Enabled() && !isSwitchedOff && slices.ContainsFunc(p.setup.Problems, func(problem setup.Problem) bool {
		isAboutIt := problem.Entry == "" || problem.Entry == one.entry.ID || problem.Entry.Name() == one.Name
		return problem.Code == code && problem.File == one.File && isAboutIt
	})
}

// isListedIn reports whether a server stands where a runtime looks for its servers.
func (p *Plan) isListedIn(runtime setup.RuntimeID, one server) bool {
	return one.Runtime == runtime && one.File != setup.TickedFile && !p.isOffBy(setup.ServersMisplaced, one)
}

// sourceOf returns the best of some copies of a server. One that was ticked in the
// catalog, or that an extension brings, has no command of its own, and gets the catalog's.
func (p *Plan) sourceOf(copies []server) (Source, error) {
	hasCommand := slices.ContainsFunc(copies, func(one server) bool { return one.Launch.Extension == "" })
	if listed := copies[0].entry.Product; !hasCommand && listed != nil {
		return p.fromCatalog(listed)
	}
	return p.copyOf(copies, setup.User)
}

func (p *Plan) copyServer(copies []server, to setup.RuntimeID) error {
	source, err := p.sourceOf(copies)
	if err != nil {
		return err
	}
	runtime := p.all.Find(to)
	if !isUsableName(source.Name) {
		return fmt.Errorf(`%q was left out, because not every agent takes that name; use letters, digits, "-" and "_"`,
			source.Name)
	}
	if err := checkCanTake(runtime, source, setup.User); err != nil {
		return err
	}
	for _, other := range p.serversNamed(source.Name, to) {
		if other.Name == source.Name && p.isListedIn(to, other) {
			const message = "%s was left out, because another server has that name at %s:%d"
			return fmt.Errorf(message, source.Name, other.File, other.Line)
		}
	}
	if _, err := p.addNew(runtime, source, Addition{Scope: setup.User}); err != nil {
		return err
	}
	if source.Contains(portable.Home) && p.machine.Home == "~" {
		p.Leave(fmt.Sprintf(`In %s, write your home folder in full in place of "~".`, source.Name))
	}
	p.leaveNotesOf(source)
	return nil
}
