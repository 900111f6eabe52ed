package load_test

import (
	"slices"
	"strings"
	"testing"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/tree"
	"ambit/readers/configedit"
	"ambit/readers/fixture"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

// Each snippet is saved in the file that it names, and must then provide the capability that it is for.
func TestEverySnippetWorksInTheRuntimeThatItIsOfferedFor(t *testing.T) {
	machine := host.Machine{Home: "/home/u"}
	for _, runtime := range load.MainFiles(host.Machine{}) {
		found := load.WithStockRuntime(machine, load.Read(machine, nil), runtime.ID)
		for _, detail := range loader.Map(machine, found, "").In(runtime.ID).Page(nil, "").Details {
			for _, snippet := range detail.Ways {
				if snippet.File != "" {
					checkSnippet(t, runtime, detail.ID, snippet)
				}
			}
		}
	}
}

func checkSnippet(t *testing.T, runtime api.Runtime, capability node.ID, snippet api.Snippet) {
	t.Helper()
	if snippet.Runtime != runtime.ID {
		t.Errorf("%s is offered a file of %s for %q", runtime.ID, snippet.Runtime, snippet.Title)
		return
	}
	answer := discoverMap(machineWithSnippet(runtime, snippet)).In(runtime.ID).Setup()
	isProvided := slices.ContainsFunc(answer.Entries, func(entry api.Entry) bool {
		isSure := entry.Kind != node.Server || len(entry.Guessed) == 0 && entry.Retired == nil
		return entry.Enabled && isSure && entry.Kind != node.Runtime && slices.Contains(entry.Provides, capability)
	})
	if !isProvided || hasProblems(answer) {
		t.Errorf("%q in %s does not give %s: %v", snippet.Title, runtime.ID, capability, answer.Problems)
	}
}

// hasProblems does not count the mark for a key, in a runtime that reads no variables.
func hasProblems(answer api.Setup) bool {
	return slices.ContainsFunc(answer.Problems, func(problem setup.Problem) bool {
		return problem.Code != setup.Placeholder || !strings.Contains(problem.Message, "<your ")
	})
}

func TestEveryServerOfTheCatalogReadsBackInEveryRuntime(t *testing.T) {
	for _, runtime := range load.MainFiles(host.Machine{}) {
		t.Run(string(runtime.ID), func(t *testing.T) {
			t.Parallel()
			all := runtimes.All(&host.Machine{})
			for _, server := range loader.Catalog().Servers {
				way := loader.Catalog().WayToAdd(&server)
				if way.Server == nil {
					continue
				}
				way.Server = new(way.Server.InHome("/home/u"))
				snippet, _ := configedit.Snippet(all, way, []setup.RuntimeID{runtime.ID})
				answer := discoverMap(machineWithSnippet(runtime, snippet)).Setup()
				isThere := slices.ContainsFunc(answer.Entries, func(entry api.Entry) bool {
					return entry.Enabled && entry.Product == server.Name && entry.Retired == nil
				})
				if !isThere || hasProblems(answer) {
					t.Errorf("%s does not read back: %v\n%s", server.ID, answer.Problems, snippet.Text)
				}
			}
		})
	}
}

// machineWithSnippet returns a machine on which the snippet is saved and its variables are set.
func machineWithSnippet(runtime api.Runtime, snippet api.Snippet) host.Machine {
	text := "env ANTHROPIC_API_KEY=x\n"
	for _, variable := range snippet.Variables {
		text += "env " + variable + "=x\n"
	}
	// A file in a folder that runtimes share does not show that this one is installed, so its main file is added too.
	mainFile := runtime.Files[0]
	if fileMarker(mainFile) != fileMarker(snippet.File) {
		text += fileMarker(mainFile)
		all := runtimes.All(&host.Machine{})
		hostedModel, _ := configedit.Snippet(all, tree.Way{Hosted: true}, []setup.RuntimeID{runtime.ID})
		if hostedModel.File == mainFile {
			text += hostedModel.Text + "\n"
		}
	}
	text += fileMarker(snippet.File) + snippet.Text + "\n"
	return fixture.Parse("snippet", text).Machine
}

// fileMarker returns the line that starts a file in a fixture. The home
// folder is also the working directory, so "~/" and "./" are the same place.
func fileMarker(file string) string {
	for _, start := range []string{"~/", "./", "/home/u/"} {
		file = strings.TrimPrefix(file, start)
	}
	return "-- home/u/" + file + " --\n"
}
