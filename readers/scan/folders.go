package scan

import (
	"slices"

	"ambit/core/setup"
	"ambit/readers/host"
)

// List returns the names in a folder, sorted. It reports a folder that cannot be read, which then has none.
func (s *Scan) List(dir string) []string {
	names, err := s.ReadFolder(dir)
	if err == nil || host.IsAbsent(err) {
		return names
	}
	problem := Unreadable(dir, err).Problem
	problem.Severity = setup.Warning
	problem.Message = "this folder " + problem.Message + "; what is in it is not on the map"
	if !slices.Contains(s.Found.Problems, problem) {
		s.AddProblem(problem)
	}
	return names
}

// Glob is host.ExpandStars over List.
func (s *Scan) Glob(pattern string) []string { return host.ExpandStars(pattern, s.List) }
