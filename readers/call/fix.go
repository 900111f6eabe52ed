package call

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/readers/configedit"
	"ambit/readers/doc"
)

// fix returns each given file with its problems repaired, but for those that the request skips.
func (g *givenSetup) fix() api.EditedFiles {
	answer := api.EditedFiles{Files: []api.EditedFile{}, ManualSteps: []string{}}
	all := g.whole.Doctor(false).Problems
	for i, file := range g.files {
		name := g.found.Given[i].Name
		problems := slices.DeleteFunc(slices.Clone(all), func(problem setup.Problem) bool {
			return problem.File != name || !problem.Fixable || slices.Contains(g.request.Skip, api.FixID(problem))
		})
		if len(problems) == 0 {
			continue
		}
		change, errs := configedit.RepairGiven(file.Data, g.syntaxOf(i), problems)
		for k, problem := range problems {
			if step := manualStepOf(problem, errs[k]); step != "" {
				answer.ManualSteps = append(answer.ManualSteps, step)
			}
		}
		if change != nil {
			answer.Files = append(answer.Files, g.edited(i, change))
		}
	}
	return answer
}

// manualStepOf returns what is left for the person after the repair of a problem, which ended with err.
func manualStepOf(problem setup.Problem, err error) string {
	place := fmt.Sprintf("%s:%d", problem.File, problem.Line)
	if parseErr, ok := errors.AsType[*doc.Error](err); ok {
		return fmt.Sprintf("%s was not fixed: %s.", place, parseErr.Cause)
	}
	if err != nil {
		return fmt.Sprintf("%s was not fixed: %s.", place, cmp.Or(errors.Unwrap(err), err))
	}
	return problem.Repair.ManualStep
}

// syntaxOf returns the syntax of the given file at an index, which must parse.
func (g *givenSetup) syntaxOf(index int) doc.Syntax {
	document, _ := doc.Parse(g.files[index].Data, doc.SyntaxOf(g.files[index].Path))
	return document.Syntax
}

// edited returns the given file at an index as it is after a change.
func (g *givenSetup) edited(index int, change *configedit.Change) api.EditedFile {
	base := path.Base(strings.ReplaceAll(g.files[index].Path, `\`, "/"))
	if g.files[index].Path == "" {
		base = "config." + string(g.syntaxOf(index))
	}
	return api.EditedFile{File: g.found.Given[index].Name, Base: base, Diff: diffOf(base, change), Bytes: change.After}
}
