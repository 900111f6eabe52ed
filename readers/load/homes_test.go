package load_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/readers/fixture"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

var (
	update = flag.Bool("update", false, `rewrite the "want" file of each fixture`)
	loader = load.New()
)

const homesDir = "../../testdata/homes/"

func homes(t *testing.T) []fixture.Home {
	t.Helper()
	all, err := fixture.All(os.DirFS(homesDir))
	if err != nil || len(all) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	return all
}

func discover(m host.Machine) *api.Map { return loader.Map(m, load.Discover(m), "") }

func given(configs ...load.Given) *api.Map {
	return loader.Map(host.Machine{}, load.Read(host.Machine{}, configs), "")
}

// listing is a setup, a line for each entry, declaration, credential and problem.
func listing(m *api.Map, home string) string {
	var lines []string
	answer := m.Setup()
	for _, entry := range answer.Entries {
		line := string(entry.ID)
		if entry.Kind == node.Server {
			line += " = " + string(entry.Identity)
		}
		for _, id := range entry.Provides {
			if id != node.ToolProtocol {
				line += " +" + id.Name()
			}
			if slices.Contains(entry.Guessed, id) {
				line += "?"
			}
		}
		lines = append(lines, line)
		for _, d := range entry.Declared {
			line := fmt.Sprintf("    %s %s %s:%d %s", d.Runtime, d.Scope, d.File, d.Line, d.Transport)
			if line = strings.TrimRight(line, " "); entry.Kind == node.Server && d.Name != entry.Name {
				line += fmt.Sprintf(" as %q", d.Name)
			}
			if !d.Enabled {
				line += " OFF: " + d.Reason
			} else if d.Note != "" {
				line += " (" + d.Note + ")"
			}
			lines = append(lines, line)
		}
	}
	for _, credential := range m.Credentials().Credentials {
		lines = append(lines, fmt.Sprintf("%s used by %s", credential.ID, strings.Join(idsOf(credential.UsedBy), " ")))
	}
	for _, problem := range answer.Problems {
		lines = append(lines, fmt.Sprintf("%s %s:%d: %s", problem.Severity, problem.File, problem.Line, problem.Message))
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), home+"/", "~/") + "\n"
}

func idsOf(refs []api.Ref) []string {
	ids := []string{}
	for _, ref := range refs {
		ids = append(ids, string(ref.ID))
	}
	return ids
}

func TestHomes(t *testing.T) {
	for _, home := range homes(t) {
		t.Run(strings.TrimSuffix(home.Name, ".txtar"), func(t *testing.T) {
			got := listing(discover(home.Machine), home.Machine.Home)
			i := slices.IndexFunc(home.Archive.Files, func(f txtar.File) bool { return f.Name == "want" })
			if i < 0 {
				t.Fatal(`the fixture has no "want" file`)
			}
			if *update {
				home.Archive.Files[i].Data = []byte(got)
				if err := os.WriteFile(homesDir+home.Name, txtar.Format(home.Archive), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if want := string(home.Archive.Files[i].Data); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func TestEveryRuntimeHasAFixture(t *testing.T) {
	for _, id := range runtimes.IDs() {
		if !slices.ContainsFunc(homes(t), func(home fixture.Home) bool { return home.Name == id+".txtar" }) {
			t.Errorf("testdata/homes has no %s.txtar", id)
		}
	}
}
