// Package probe plans the checks of a setup, and judges what was observed when
// they ran. Starting processes and opening sockets is left to its caller.
package probe

import (
	"cmp"
	"slices"
	"time"

	"ambit/core/health"
	"ambit/core/identity"
	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
)

// World is the machine that checks run on.
type World struct {
	Env       map[string]string
	Home, Dir string
	Windows   bool
	// Read returns the text of a file.
	Read func(path string) (string, error)
	// Dotenv returns the variables that the text of a .env file sets.
	Dotenv func(text string) map[string]string
}

// shellCommand returns the arguments that run script in the system's shell.
func (w World) shellCommand(script string) []string {
	if w.Windows {
		return []string{"cmd", "/c", script}
	}
	return []string{"/bin/sh", "-c", script}
}

// Planner turns a setup's checks into jobs.
type Planner struct {
	*setup.Setup
	World
	// Remote allows checks to contact other machines.
	Remote bool
	// Timeout, if set, replaces the time that Ambit would wait for each check.
	Timeout time.Duration
}

// Job is one check, ready to run.
type Job struct {
	*setup.Check
	// Ways has one item for each declaration of an entry, or a single one for a command.
	Ways []Way
}

// Way is one run of a check, prepared as one runtime would run it. Exactly one
// of its last five fields is set.
type Way struct {
	Runtime setup.Runtime
	// Secrets must be masked in everything that the attempt returns.
	Secrets []secret.Text

	// Settled is the result, if that is known without running anything.
	Settled *health.Result
	Server  *Server
	Model   *Model
	Command *Command
	Site    *Site
}

// Plan prepares a check. named says that the person asked for this very check,
// which allows it to contact another machine or to cost money.
func (p Planner) Plan(check *setup.Check, named bool) Job {
	if check.Entry == nil || check.ID == setup.Git {
		return Job{Check: check, Ways: []Way{p.planCommand(check)}}
	}
	job := Job{Check: check}
	for _, declaration := range check.Entry.Declared {
		attempt := p.planDeclaration(check, declaration, named)
		attempt.Runtime = p.RuntimeOf(declaration)
		job.Ways = append(job.Ways, attempt)
	}
	// The runtime that passes on the fewest variables goes first. A server that
	// starts with those also starts with more, so one run can stand for the rest.
	slices.SortStableFunc(job.Ways, func(a, b Way) int {
		return cmp.Compare(b.Runtime.Inherits, a.Runtime.Inherits)
	})
	return job
}

func (p Planner) planDeclaration(check *setup.Check, declaration *setup.Declaration, named bool) Way {
	switch {
	case !declaration.Enabled():
		skip := health.Skip(health.Off, "it is off: %s", declaration.Off).
			Advise("turn it on at %s:%d", declaration.File, declaration.Line)
		return Way{Settled: &skip}
	case declaration.Cloned && !p.Trusted:
		return Way{Settled: skipUntrusted()}
	case declaration.Kind == node.Server:
		return p.planServer(declaration, named)
	case declaration.Kind == node.Model:
		return p.planModel(check, declaration, named)
	}
	return p.planSite(check, declaration, named)
}

func skipUntrusted() *health.Result {
	skip := health.Skip(health.Untrusted, "it comes from a project that is not trusted as it is now").
		Advise(`read what it would run with "ambit trust"`)
	return &skip
}

// skipIfRemote returns a skip if host may not be contacted, and otherwise nil.
func (p Planner) skipIfRemote(host string, named bool) *health.Result {
	if named || p.Remote || identity.IsLoopback(host) {
		return nil
	}
	skip := health.Skip(health.Remote, "it is on another machine, %s", host).
		Advise(`name it, or run "ambit verify --remote"`)
	return &skip
}
