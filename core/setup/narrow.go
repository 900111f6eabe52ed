package setup

import (
	"slices"

	"ambit/core/health"
	"ambit/core/node"
)

// In returns the part of the setup that one runtime has. Ids stay as they are in the whole. Devices, services
// and the models on disk belong to the machine, and so to every runtime. Checks must be run on the whole.
func (s *Setup) In(runtime RuntimeID) *Setup {
	part := *s
	part.Runtimes = slices.DeleteFunc(slices.Clone(s.Runtimes), func(other Runtime) bool { return other.ID != runtime })
	part.Problems = s.ProblemsOf(runtime, s.Problems)
	part.Entries = nil
	part.entryByID = map[node.ID]*Entry{}
	for _, entry := range s.Entries {
		if narrowed := entry.in(runtime); narrowed != nil {
			part.Entries = append(part.Entries, narrowed)
			part.entryByID[entry.ID] = narrowed
		}
	}
	part.keepChecks(runtime)
	part.keepCredentials()
	return &part
}

// IsOfWholeMachine reports whether what is declared under id belongs to every runtime.
func (id RuntimeID) IsOfWholeMachine() bool { return id == AmbitRuntime || id.IsModelStore() }

// in returns the entry with only the declarations of one runtime, or nil if that has none.
func (e *Entry) in(runtime RuntimeID) *Entry {
	narrowed := *e
	narrowed.Declarations = slices.DeleteFunc(slices.Clone(e.Declarations), func(d *Declaration) bool {
		// A program that no agent has a shell for stays, as the reason why its capability is missing.
		hasNoShell := d.Program != nil && !d.Enabled()
		return d.Runtime != runtime && !d.Runtime.IsOfWholeMachine() && !hasNoShell
	})
	if len(narrowed.Declarations) == 0 {
		return nil
	}
	narrowed.dropLimitedProvisions()
	return &narrowed
}

// ProblemsOf leaves out the problems in files that only other runtimes read.
func (s *Setup) ProblemsOf(runtime RuntimeID, problems []Problem) []Problem {
	isRead := map[string]bool{}
	for _, reader := range s.Runtimes {
		for _, file := range reader.Files {
			isRead[file] = isRead[file] || reader.ID == runtime
		}
	}
	return slices.DeleteFunc(slices.Clone(problems), func(problem Problem) bool {
		readByThis, readByAny := isRead[problem.File]
		isOthers := problem.Runtime != runtime && s.HasRuntime(problem.Runtime)
		return !readByThis && (readByAny || isOthers)
	})
}

// keepChecks leaves a narrowed setup with the checks of its own entries, as they went in its runtime.
func (s *Setup) keepChecks(runtime RuntimeID) {
	all := s.Checks
	s.Checks = nil
	s.checkByID = map[node.ID]*Check{}
	for _, original := range all {
		check := *original
		check.Entry = s.Entry(check.ID)
		if check.Entry == nil && !s.keepsCapabilityCheck(check, runtime) {
			continue
		}
		if check.Record != nil && check.Lifecycle != health.Configured {
			check.applyResultIn(runtime)
		}
		s.Checks = append(s.Checks, &check)
		s.checkByID[check.ID] = &check
	}
}

// keepsCapabilityCheck reports whether a check is one that ambit.toml declares, or one of a tool that runtime has.
func (s *Setup) keepsCapabilityCheck(check Check, runtime RuntimeID) bool {
	entry := s.Entry(runtime.Node())
	return check.Command != nil || entry != nil && entry.Basis(check.ID) != ""
}

func (c *Check) applyResultIn(runtime RuntimeID) {
	result := c.Record.Last.In(string(runtime))
	if result.Outcome == c.Record.Last.Outcome {
		return
	}
	record := *c.Record
	record.Runs = record.Runs[:len(record.Runs)-1]
	c.Record = new(record.WithResult(result))
	c.Lifecycle = health.Broken
}

// keepCredentials leaves a narrowed setup with the credentials that its own declarations use.
func (s *Setup) keepCredentials() {
	all := s.Credentials
	s.Credentials = nil
	for _, original := range all {
		credential := &Credential{ID: original.ID, Source: original.Source}
		usesIt := func(d *Declaration) bool { return slices.Contains(d.Needs, credential.ID) }
		for _, user := range original.UsedBy {
			if entry := s.Entry(user.ID); entry != nil && slices.ContainsFunc(entry.Declarations, usesIt) {
				credential.UsedBy = append(credential.UsedBy, entry)
			}
		}
		if len(credential.UsedBy) > 0 {
			s.Credentials = append(s.Credentials, credential)
		}
	}
}
