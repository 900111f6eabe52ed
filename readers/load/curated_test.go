package load_test

import (
	"slices"
	"strings"
	"testing"

	"ambit/core/api"
	"ambit/core/identity"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/tree"
	"ambit/readers/configedit"
	"ambit/readers/fixture"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

func TestTheTreeIsWhole(t *testing.T) {
	curated := loader.Tree()
	actions := 0
	for _, c := range curated.Capabilities {
		actions += len(c.Actions)
		isReachable := len(c.Ways) > 0 || c.Composed
		if c.Description == "" || !isReachable {
			t.Errorf("%s lacks a description or a way", c.ID)
		}
		for _, id := range slices.Concat(c.Requires, c.Optional) {
			if curated.Find(id) == nil {
				t.Errorf("%s needs %s, which is not in the tree", c.ID, id)
			}
		}
	}
	if len(curated.Eras) != 9 || len(curated.Capabilities) != 46 || actions != 66 {
		t.Errorf("%d eras, %d capabilities and %d actions", len(curated.Eras), len(curated.Capabilities), actions)
	}
	if cycle := tree.FindCycle(curated.Capabilities); cycle != nil {
		t.Errorf("the tree has the cycle %v", cycle)
	}
}

func TestTheCatalogIsWhole(t *testing.T) {
	owners := map[identity.ID]string{}
	for _, server := range loader.Catalog().Servers {
		for _, id := range server.Capabilities() {
			if loader.Tree().Find(id) == nil {
				t.Errorf("%s provides %s, which is not in the tree", server.ID, id)
			}
		}
		for _, id := range server.Identities {
			if owners[id] != "" {
				t.Errorf("%s is both %s and %s", id, owners[id], server.ID)
			}
			owners[id] = server.ID
		}
	}
	if count := len(loader.Catalog().Servers); count < 200 {
		t.Errorf("only %d servers", count)
	}
}

// Each snippet is saved in the file that it names, and must then provide the capability that it is for.
func TestEverySnippetWorksInEveryRuntime(t *testing.T) {
	all := runtimes.All(&host.Machine{})
	for _, capability := range loader.Tree().Capabilities {
		for _, way := range capability.Ways {
			for _, runtime := range load.MainFiles(host.Machine{}) {
				checkSnippet(t, all, runtime, capability.ID, way)
			}
		}
	}
}

func checkSnippet(t *testing.T, all runtimes.Runtimes, runtime api.Runtime, capability node.ID, way tree.Way) {
	t.Helper()
	snippet := configedit.Snippet(all, way, []setup.RuntimeID{runtime.ID})
	if snippet.Runtime != runtime.ID {
		if way.Server != nil {
			t.Errorf("%s cannot take %q", runtime.ID, way.Title)
		}
		return
	}
	answer := discoverMap(machineWithSnippet(all, runtime, snippet)).Setup()
	isProvided := slices.ContainsFunc(answer.Entries, func(entry api.Entry) bool {
		if !entry.Enabled || !slices.Contains(entry.Provides, capability) {
			return false
		}
		return way.Server == nil || (entry.Name == way.Server.Name && len(entry.Guessed) == 0)
	})
	if !isProvided || len(answer.Problems) > 0 {
		t.Errorf("%q in %s does not give %s: %v", way.Title, runtime.ID, capability, answer.Problems)
	}
}

// machineWithSnippet returns a machine on which the snippet is saved and its variables are set.
func machineWithSnippet(all runtimes.Runtimes, runtime api.Runtime, snippet api.Snippet) host.Machine {
	text := "env ANTHROPIC_API_KEY=x\n"
	for _, variable := range snippet.Variables {
		text += "env " + variable + "=x\n"
	}
	// A file in a folder that runtimes share does not show that this one is installed, so its main file is added too.
	mainFile := runtime.Files[0]
	if mainFile != snippet.File {
		text += fileMarker(mainFile)
		hostedModel := configedit.Snippet(all, tree.Way{Hosted: true}, []setup.RuntimeID{runtime.ID})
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
	return "-- home/u/" + strings.TrimLeft(file[1:], "/") + " --\n"
}

func TestGoalSentences(t *testing.T) {
	m := mapOfConfigs()
	for sentence, want := range map[string]string{
		"take payments":                "payments",
		"I want to take card payments": "payments",
		"back up my database":          "backups",
		"add login to my app":          "user-accounts",
		"know when my site goes down":  "uptime-monitoring",
		"launch my saas":               "launch-ready",
		"browser":                      "browser-automation",
		"Web Research":                 "web-research",
		"act:data-access/query":        "data-access",
		"search the web":               "web-research",
		"make me a sandwich":           "",
		"browser-automaton":            "",
	} {
		goal, err := m.Goal(sentence)
		wantError := want == ""
		if goal.ID.Name() != want || (err != nil) != wantError {
			t.Errorf("%q: got %q, %v", sentence, goal.ID, err)
		}
	}
}

func TestEveryPhraseFindsItsCapability(t *testing.T) {
	m := mapOfConfigs()
	for _, capability := range loader.Tree().Capabilities {
		for _, phrase := range capability.Phrases {
			goal, _ := m.Goal(phrase)
			if goal.ID != capability.ID && !slices.Contains(idsOf(goal.OtherMatches), string(capability.ID)) {
				t.Errorf("%q is a phrase of %s and finds %s", phrase, capability.ID, goal.ID)
			}
		}
	}
}
