package call

import (
	"sync"

	"ambit/core/api"
	"ambit/core/setup"
)

// report returns the page, with what each file was read as and the lines of each problem.
func (g *givenSetup) report() api.Report {
	narrowed := g.narrowed()
	report := api.Report{
		Page:     narrowed.Page(nil, ""),
		Files:    append([]setup.GivenFile{}, g.found.Given[:len(g.files)]...),
		Problems: []api.QuotedProblem{},
	}
	quoters := map[string]func() *quoter{}
	for i, file := range g.files {
		name := g.found.Given[i].Name
		quoters[name] = sync.OnceValue(func() *quoter { return newQuoter(name, file.Data) })
	}
	for _, problem := range narrowed.Doctor(true).Problems {
		quoted := api.QuotedProblem{
			Problem: problem,
			ID:      api.FixID(problem),
			Title:   problem.Code.Kind().Title,
			Lines:   []api.QuotedLine{},
		}
		if problem.Fixable {
			quoted.Fix = problem.Repair.Title
		}
		if quoterOfFile := quoters[problem.File]; quoterOfFile != nil {
			quoted.Lines = quoterOfFile().linesAround(problem.Line)
		}
		report.Problems = append(report.Problems, quoted)
	}
	return report
}
