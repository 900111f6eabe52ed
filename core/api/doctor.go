package api

import (
	"slices"

	"ambit/core/doctor"
	"ambit/core/setup"
)

// Doctor answers: what is wrong in the files, and how is each thing fixed?
type Doctor struct {
	Origin
	// Problems has the worst first. It has the notes only if all were asked for.
	Problems []setup.Problem `json:"problems"`
	// Notes counts the notes, whether or not Problems has them.
	Notes int `json:"notes"`
	// Silenced counts the problems that ambit.toml silences.
	Silenced int `json:"silenced"`
	// ProjectRoot is the project's folder, if there is one.
	ProjectRoot string `json:"project,omitempty"`
}

// Doctor lists the problems, and with withNotes the notes too.
func (m *Map) Doctor(withNotes bool) Doctor {
	examination := m.examine()
	all := m.concerningThisMap(examination.Problems)
	return Doctor{
		Origin:      m.origin(),
		Problems:    where(all, func(problem setup.Problem) bool { return withNotes || !isNote(problem) }),
		Notes:       countWhere(all, isNote),
		Silenced:    len(m.concerningThisMap(examination.Silenced)),
		ProjectRoot: m.graph.ProjectRoot,
	}
}

// HasProblems reports whether the answer has anything but notes.
func (d Doctor) HasProblems() bool {
	return slices.ContainsFunc(d.Problems, func(problem setup.Problem) bool { return !isNote(problem) })
}

func isNote(problem setup.Problem) bool { return problem.Severity == setup.Note }

// problems returns the problems that every answer but the doctor's goes by.
func (m *Map) problems() []setup.Problem { return m.Doctor(false).Problems }

func (m *Map) concerningThisMap(problems []setup.Problem) []setup.Problem {
	if m.in == "" {
		return problems
	}
	return m.Whole().graph.ProblemsOf(m.in, problems)
}

func (m *Map) examineWhole() doctor.Examination {
	return doctor.Examine(m.graph.Setup, m.options.Home, slices.Concat(m.mistypedServers(), m.tooWideRules()))
}
