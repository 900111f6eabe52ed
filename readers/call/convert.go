package call

import (
	"errors"
	"path"
	"slices"
	"strings"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/host"
	"ambit/readers/plan"
	"ambit/readers/runtimes"
)

// convert writes the servers of the given files for another runtime. They are added to that
// runtime's own file of servers if it is among the given ones, and otherwise make a new file.
func (g *givenSetup) convert() (api.EditedFiles, error) {
	if g.request.To == "" {
		return api.EditedFiles{}, errors.New(`name the runtime to convert the servers for, in "to"`)
	}
	// The plan reads its work back from a disk, so the runtime's file is put where it would be on one.
	machine := host.Machine{OS: g.request.OS, Home: "~"}
	mainFile := machine.Absolute(runtimes.All(&machine).Find(g.request.To).MainFile().Pattern)
	contents := map[string][]byte{}
	targetIndex := g.indexOfServerFile(doc.SyntaxOf(mainFile))
	if targetIndex >= 0 {
		contents[mainFile] = g.files[targetIndex].Data
	}
	machine.FS = host.InMemory(contents)
	conversion := plan.New(machine, g.whole.AssembledSetup())
	conversion.CopyServers(g.request.To)

	answer := api.EditedFiles{Files: []api.EditedFile{}, ManualSteps: []string{}}
	shownAs := (&host.Machine{OS: g.request.OS}).AsTyped
	mainName := shownAs(mainFile)
	if targetIndex >= 0 {
		mainName = g.found.Given[targetIndex].Name
	}
	for _, file := range g.found.Given {
		if file.Use == setup.NotRead {
			step := file.Name + " could not be read, so no server is taken from it or added to it. Correct it first."
			answer.ManualSteps = append(answer.ManualSteps, step)
		}
	}
	for _, step := range conversion.ManualSteps {
		answer.ManualSteps = append(answer.ManualSteps, strings.ReplaceAll(step, mainFile, mainName))
	}
	for _, change := range conversion.Changes() {
		if change.File == mainFile && targetIndex >= 0 {
			answer.Files = append(answer.Files, g.edited(targetIndex, &change))
			continue
		}
		answer.Files = append(answer.Files, api.EditedFile{
			File:  shownAs(change.File),
			IsNew: true,
			Base:  path.Base(change.File),
			Diff:  diffOf(change.File, &change),
			Bytes: change.After,
		})
	}
	return answer, nil
}

// indexOfServerFile returns the index of the given file that the runtime to convert for reads its servers from,
// or -1. It prefers a file that has servers to one that only could have. syntax is that of the runtime's main file.
func (g *givenSetup) indexOfServerFile(syntax doc.Syntax) int {
	found := -1
	for i, file := range g.found.Given[:len(g.files)] {
		if file.Runtime != g.request.To || !file.TakesServers {
			continue
		}
		document, err := doc.Parse(g.files[i].Data, doc.SyntaxOf(g.files[i].Path))
		if err != nil || document.Syntax != syntax || !document.IsEditable() {
			continue
		}
		isMisplaced := func(problem setup.Problem) bool {
			return problem.Code == setup.ServersMisplaced && problem.File == file.Name
		}
		// A file whose servers stand under the wrong key is most likely another runtime's, or a piece of a README.
		if slices.ContainsFunc(g.found.Problems, isMisplaced) {
			continue
		}
		hasServers := slices.ContainsFunc(g.found.Declarations, func(d setup.Declaration) bool {
			return d.Kind == node.Server && d.File == file.Name
		})
		if hasServers {
			return i
		}
		if found < 0 {
			found = i
		}
	}
	return found
}
