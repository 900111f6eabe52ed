package agent

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"ambit/core/authority"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/probe"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/verify"
	"ambit/readers/engine"
)

// This file starts and ends the MCP servers whose tools the model gets.

// server is an MCP server that is attached to the agent.
type server struct {
	// id is the entry's on the map, or a new one for a server that a person started by its command.
	id node.ID
	// name is what the gate knows the server by.
	name      string
	isCommand bool
	session   *verify.Session
}

// ServerStatus is a server that is attached, or that could be.
type ServerStatus struct {
	Name       string
	IsAttached bool
	// Tools counts the tools of an attached server.
	Tools int
}

// Servers lists the attached servers, and then the others whose last check passed.
func (a *Agent) Servers() []ServerStatus {
	var all []ServerStatus
	for _, attached := range a.servers {
		all = append(all, ServerStatus{Name: attached.id.Name(), IsAttached: true, Tools: len(attached.session.Tools)})
	}
	for _, id := range slices.Sorted(maps.Keys(a.verifiedServers())) {
		if a.indexOfServer(id) < 0 {
			all = append(all, ServerStatus{Name: id.Name()})
		}
	}
	return all
}

func (a *Agent) indexOfServer(id node.ID) int {
	return slices.IndexFunc(a.servers, func(attached *server) bool { return attached.id == id })
}

// AttachServers starts verified servers by their names. "all" is every server whose last check passed.
func (a *Agent) AttachServers(ctx context.Context, names []string) error {
	if len(names) == 0 {
		return nil
	}
	attempts := a.verifiedServers()
	ids, err := a.selectServers(names, attempts)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if a.indexOfServer(id) >= 0 {
			continue
		}
		name := a.Plane.Loaded.AssembledSetup().Check(id).Entry.Declarations[0].Name
		if err := a.startServer(ctx, &server{id: id, name: name}, attempts[id]); err != nil {
			return err
		}
	}
	return nil
}

// AttachCommand starts a server that no config has.
func (a *Agent) AttachCommand(ctx context.Context, argv []string) error {
	const timeToStart = 2 * time.Minute
	launch := &setup.Launch{Transport: setup.Stdio, Command: secret.Hide(argv[0]), Args: secret.HideAll(argv[1:])}
	name := a.unusedServerName(strings.Map(toToolNameChar, engine.NameAfter(launch)))
	var secrets secret.Finder
	secrets.AddFromArguments(argv)
	program := probe.Program{Argv: argv, Env: a.Plane.Bounds.Env, Dir: a.Plane.Bounds.Dir}
	attempt := probe.Attempt{
		Secrets: secrets.Found,
		Server:  &probe.Server{Transport: setup.Stdio, Program: program, Timeout: timeToStart},
	}
	return a.startServer(ctx, &server{id: node.Server.ID(name), name: name, isCommand: true}, attempt)
}

// unusedServerName keeps a new server from getting the rules and grants that are meant for another.
func (a *Agent) unusedServerName(wanted string) string {
	name := wanted
	for number := 2; a.indexOfServer(node.Server.ID(name)) >= 0 || a.IsConfigured(name); number++ {
		name = fmt.Sprint(wanted, "-", number)
	}
	return name
}

// IsConfigured reports whether any config has a server of this name, verified or not.
func (a *Agent) IsConfigured(name string) bool {
	call := authority.Call{Server: name}
	entry, _ := authority.MatchServer(a.Plane.Loaded.AssembledSetup().Entries, setup.AmbitRuntime, call)
	return entry != nil || a.Plane.Loaded.AssembledSetup().Check(node.Server.ID(name)) != nil
}

func (a *Agent) startServer(ctx context.Context, started *server, attempt probe.Attempt) error {
	a.adoptOrphans()
	// The session must outlive ctx, which can end only its start.
	sessionCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopWatching := context.AfterFunc(ctx, cancel)
	defer stopWatching()
	session, err := verify.OpenSession(sessionCtx, &attempt)
	a.Plane.Secrets = append(a.Plane.Secrets, attempt.Secrets...)
	if err != nil {
		return fmt.Errorf("%s did not start: %s", started.id, a.Plane.Mask(err.Error()))
	}
	started.session = session
	a.servers = append(a.servers, started)
	return nil
}

// DetachServer ends an attached server.
func (a *Agent) DetachServer(name string) error {
	index := a.indexOfServer(node.Server.ID(name))
	if index < 0 {
		return fmt.Errorf("no server %s is attached", name)
	}
	a.servers[index].session.Close()
	a.servers = slices.Delete(a.servers, index, index+1)
	return nil
}

// verifiedServers returns how to reach each server whose last check passed, by its id.
func (a *Agent) verifiedServers() map[node.ID]probe.Attempt {
	machine := a.Plane.Gate.Machine
	// A server inherits only the variables that a step would.
	machine.Env = a.Plane.Bounds.Env
	assembled := a.Plane.Loaded.AssembledSetup()
	planner := probe.Planner{Setup: assembled, Machine: verify.ProbeMachine(machine), AllowRemote: true}
	attempts := map[node.ID]probe.Attempt{}
	for _, check := range assembled.Checks {
		hasPassed := check.Lifecycle == health.Verified || check.Lifecycle == health.Recovering
		if check.ID.Kind() != node.Server || !hasPassed {
			continue
		}
		for _, attempt := range planner.Plan(check, true).Attempts {
			if attempt.Server != nil {
				attempts[check.ID] = attempt
				break
			}
		}
	}
	return attempts
}

// selectServers returns the ids of the servers that were asked for, sorted. Each must be among verified.
func (a *Agent) selectServers(names []string, verified map[node.ID]probe.Attempt) ([]node.ID, error) {
	var ids []node.ID
	for _, name := range names {
		if name == "all" {
			ids = slices.AppendSeq(ids, maps.Keys(verified))
			continue
		}
		selection, err := a.Plane.Loaded.SelectChecks([]string{name})
		if err != nil {
			return nil, err
		}
		isVerified := len(selection.Named) == 1 && verified[selection.Named[0]].Server != nil
		if !isVerified {
			return nil, fmt.Errorf(`%s is not a server whose last check passed; run "ambit verify %s"`,
				name, words.ShellQuote(name))
		}
		ids = append(ids, selection.Named[0])
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
