// Package doctor lists every problem of a setup. It adds to those that the readers found in single files
// the ones that show only in the whole, and takes out those that ambit.toml silences.
package doctor

import (
	"fmt"
	"slices"
	"strings"

	"ambit/core/node"
	"ambit/core/permission"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
)

// Examination is every problem of a setup, the worst first.
type Examination struct {
	Problems []setup.Problem
	// Silenced are those that ambit.toml silences.
	Silenced []setup.Problem
}

// Examine finds the problems of a whole setup. ruleProblems are the mistakes in Ambit's own rules.
func Examine(s *setup.Setup, home string, ruleProblems []permission.Problem) Examination {
	problems := withEntryIDs(s, s.Problems)
	if s.IsProjectAlone {
		// Trust is given on each machine, and so says nothing of the project's files.
		problems = slices.DeleteFunc(problems, func(problem setup.Problem) bool {
			return problem.Code == setup.ProjectNotTrusted
		})
	}
	for i := range problems {
		problems[i] = withoutUnsafeRepair(s, problems[i])
	}
	for _, runtime := range s.Runtimes {
		problems = append(problems, permissionProblems(s, runtime)...)
	}
	for _, problem := range ruleProblems {
		problems = append(problems, fromPermission(problem))
	}
	problems = slices.Concat(problems, catalogProblems(s), differingCopies(s, home))

	var examination Examination
	for _, problem := range setup.SortProblems(problems) {
		if isSilenced(s, home, problem) {
			examination.Silenced = append(examination.Silenced, problem)
		} else {
			examination.Problems = append(examination.Problems, problem)
		}
	}
	return examination
}

// withEntryIDs returns the problems with the ids that their entries have on the map.
// A reader knows only the name in a file.
func withEntryIDs(s *setup.Setup, problems []setup.Problem) []setup.Problem {
	type declared struct {
		file string
		name node.ID
	}
	ids := map[declared]node.ID{}
	if slices.ContainsFunc(problems, func(problem setup.Problem) bool { return problem.Entry != "" }) {
		for _, entry := range s.Entries {
			for _, d := range entry.Declarations {
				ids[declared{d.File, d.Kind.ID(d.Name)}] = entry.ID
			}
		}
	}
	problems = slices.Clone(problems)
	for i, problem := range problems {
		if id := ids[declared{problem.File, problem.Entry}]; id != "" {
			problems[i].Entry = id
		}
	}
	return problems
}

// withoutUnsafeRepair drops a repair that would take a key from another runtime which reads the same file.
func withoutUnsafeRepair(s *setup.Setup, problem setup.Problem) setup.Problem {
	if problem.Repair == nil || !problem.Repair.NeedsShell {
		return problem
	}
	for _, runtime := range s.Runtimes {
		isOtherReader := runtime.ID != problem.Repair.Runtime && slices.Contains(runtime.Files, problem.File)
		if isOtherReader && (runtime.Desktop || runtime.FillsSomeFiles) {
			const reason = ". Do that by hand, since %s reads this file too, and may not get the variable"
			problem.Message += fmt.Sprintf(reason, runtime.Name)
			return problem.WithRepair(nil)
		}
	}
	return problem
}

// permissionProblems returns the mistakes in a runtime's
// permissions, with those that will show once it trusts the project.
func permissionProblems(s *setup.Setup, runtime setup.Runtime) []setup.Problem {
	var problems []setup.Problem
	for settings := runtime.Permissions; settings != nil; settings = settings.OnceTrusted {
		for _, found := range settings.Lint(!s.Partial) {
			problem := fromPermission(found)
			if found.Message == settings.Failure.Value {
				problem = setup.NewProblem(setup.WontStart, found.File, found.Line, problem.Message)
			}
			problem.Runtime = runtime.ID
			if !isFileProblemKnown(s, found) && (!found.WaitsForTrust || !s.IsProjectAlone) {
				problems = append(problems, problem)
			}
		}
	}
	return problems
}

// isFileProblemKnown reports whether a reader has already said that the file does not parse at that line.
func isFileProblemKnown(s *setup.Setup, found permission.Problem) bool {
	return found.Code == permission.VoidsFile && slices.ContainsFunc(s.Problems, func(known setup.Problem) bool {
		isAboutSyntax := known.Code == setup.Unreadable || known.Code == setup.FileRejected
		return isAboutSyntax && known.File == found.File && max(known.Line, 1) == found.Line
	})
}

func fromPermission(found permission.Problem) setup.Problem {
	code := setup.ProblemCode(found.Code)
	if found.WaitsForTrust {
		code = setup.ProjectNotTrusted
	}
	problem := setup.NewProblem(code, found.File, max(found.Line, 1), secret.MaskKeys(found.Message+"; "+found.Fix))
	if found.WaitsForTrust || found.MayBeMeant {
		problem.Severity = setup.Note
	}
	return problem
}

// isSilenced reports whether ambit.toml silences a problem. A project's file can silence
// only the problems in the project, and only once it is trusted or is all that is read.
func isSilenced(s *setup.Setup, home string, problem setup.Problem) bool {
	silences := s.Config.Silences
	isInProject := words.IsWithin(problem.File, s.ProjectRoot) && (s.ProjectRoot != home || s.IsProjectAlone)
	if isInProject && (s.Trusted || s.IsProjectAlone) {
		silences = slices.Concat(silences, s.ProjectConfig.Silences)
	}
	names := []string{"*", problem.File}
	if problem.Entry != "" {
		names = append(names, string(problem.Entry), problem.Entry.Name())
	}
	if home != "" && words.IsWithin(problem.File, home) {
		names = append(names, "~"+strings.TrimPrefix(problem.File, home))
	}
	if words.IsWithin(problem.File, s.ProjectRoot) {
		names = append(names, strings.TrimPrefix(problem.File, s.ProjectRoot+"/"))
	}
	return slices.ContainsFunc(silences, func(silence setup.Silence) bool {
		return silence.Code == problem.Code && slices.Contains(names, silence.Subject)
	})
}
