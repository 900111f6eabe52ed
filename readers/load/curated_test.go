package load_test

import (
	"slices"
	"strings"
	"testing"

	"ambit/core/api"
	"ambit/core/identity"
	"ambit/core/setup"
	"ambit/core/tree"
	"ambit/readers/configedit"
	"ambit/readers/fixture"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

func TestTheTreeIsWhole(t *testing.T) {
	curated, actions := loader.Tree(), 0
	for _, c := range curated.Capabilities {
		actions += len(c.Actions)
		if c.Description == "" || len(c.Ways) == 0 && !c.Composed {
			t.Errorf("%s lacks a description or a way", c.ID)
		}
		for _, id := range slices.Concat(c.Requires, c.Optional) {
			if curated.Find(id) == nil {
				t.Errorf("%s needs %s, which is not in the tree", c.ID, id)
			}
		}
	}
	if len(curated.Eras) != 9 || len(curated.Capabilities) != 46 || actions != 66 || tree.FindCycle(curated.Capabilities) != nil {
		t.Errorf("%d eras, %d capabilities, %d actions, or a cycle", len(curated.Eras), len(curated.Capabilities), actions)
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

// Each snippet is saved where it says, and must then give what it promised.
func TestEverySnippetWorksInEveryRuntime(t *testing.T) {
	all := runtimes.All(&host.Machine{})
	for _, c := range loader.Tree().Capabilities {
		for _, way := range c.Ways {
			for _, id := range runtimes.IDs() {
				snippet := configedit.Snippet(all, way, []setup.RuntimeID{setup.RuntimeID(id)})
				if way.Server != nil && string(snippet.Runtime) != id {
					t.Errorf("%s cannot take %q", id, way.Title)
				}
				if string(snippet.Runtime) != id {
					continue
				}
				text := ""
				for _, variable := range append(snippet.Variables, "ANTHROPIC_API_KEY") {
					text += "env " + variable + "=x\n"
				}
				// A shared folder shows no runtime to be there, so its main file stands beside it.
				for _, runtime := range load.MainFiles(host.Machine{}) {
					if runtime.ID == snippet.Runtime && runtime.Files[0] != snippet.File {
						text += "-- " + onDisk(runtime.Files[0]) + " --\n"
						if hosted := configedit.Snippet(all, tree.Way{Hosted: true}, []setup.RuntimeID{runtime.ID}); hosted.File == runtime.Files[0] {
							text += hosted.Text + "\n"
						}
					}
				}
				answer := discover(fixture.Parse("snippet", text+"-- "+onDisk(snippet.File)+" --\n"+snippet.Text+"\n").Machine).Setup()
				provides := slices.ContainsFunc(answer.Entries, func(e api.Entry) bool {
					return e.Enabled && slices.Contains(e.Provides, c.ID) && (way.Server == nil || e.Name == way.Server.Name && len(e.Guessed) == 0)
				})
				if !provides || len(answer.Problems) > 0 {
					t.Errorf("%q in %s does not give %s: %v", way.Title, id, c.ID, answer.Problems)
				}
			}
		}
	}
}

func onDisk(file string) string { return "home/u/" + strings.TrimLeft(file[1:], "/") }

func TestGoalSentences(t *testing.T) {
	m := given()
	for sentence, want := range map[string]string{
		"take payments": "payments", "I want to take card payments": "payments", "back up my database": "backups",
		"add login to my app": "user-accounts", "know when my site goes down": "uptime-monitoring", "launch my saas": "launch-ready",
		"browser": "browser-automation", "Web Research": "web-research", "act:data-access/query": "data-access", "search the web": "web-research",
		"make me a sandwich": "", "browser-automaton": "",
	} {
		if goal, err := m.Goal(sentence); goal.ID.Name() != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", sentence, goal.ID, err)
		}
	}
	for _, c := range loader.Tree().Capabilities {
		for _, phrase := range c.Phrases {
			if goal, _ := m.Goal(phrase); goal.ID != c.ID && !slices.ContainsFunc(goal.OtherMatches, func(ref api.Ref) bool { return ref.ID == c.ID }) {
				t.Errorf("%q is a phrase of %s and finds %s", phrase, c.ID, goal.ID)
			}
		}
	}
}
