package call

import (
	"slices"

	"ambit/core/api"
	"ambit/core/setup"
)

// report returns the page, with what each file was read as and the lines of each problem.
// Only the page is narrowed to a runtime, so that no file's problems are ever out of sight.
func (g *givenSetup) report() api.Report {
	problems := g.whole.Doctor(true).Problems
	report := api.Report{
		Page:     g.narrowed().Page(nil, ""),
		Files:    append([]setup.GivenFile{}, g.found.Given[:len(g.files)]...),
		Problems: []api.QuotedProblem{},
	}
	// A text may parse, and still be no config.
	for i, file := range report.Files {
		isUnreadable := func(problem setup.Problem) bool {
			return problem.File == file.Name && problem.Code == setup.Unreadable
		}
		if file.Runtime == "" && slices.ContainsFunc(problems, isUnreadable) {
			report.Files[i].Use = setup.NotRead
		}
	}
	quoters := g.quotersFor(problems)
	for _, problem := range problems {
		quoted := api.QuotedProblem{
			Problem:     problem,
			ID:          api.FixID(problem),
			Title:       problem.Code.Kind().Title,
			IsRejection: problem.VoidsFile || problem.Code == setup.WontStart,
			Lines:       []api.QuotedLine{},
		}
		if problem.Fixable {
			quoted.Fix = problem.Repair.Title
		}
		if quoter := quoters[problem.File]; quoter != nil {
			quoted.Lines = quoter.linesAround(problem.Line)
		}
		report.Problems = append(report.Problems, quoted)
	}
	return report
}

// quotersFor returns, by the name of each given file that has some of the problems, a quoter of their lines.
func (g *givenSetup) quotersFor(problems []setup.Problem) map[string]*quoter {
	lineNumbers := map[string][]int{}
	for _, problem := range problems {
		lineNumbers[problem.File] = append(lineNumbers[problem.File], problem.Line)
	}
	quoters := map[string]*quoter{}
	for i, file := range g.files {
		name := g.found.Given[i].Name
		if len(lineNumbers[name]) > 0 {
			quoters[name] = newQuoter()
			quoters[name].read(name, file.Data, lineNumbers[name])
		}
	}
	return quoters
}
