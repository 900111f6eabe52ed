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
	"ambit/core/setup"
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

func allHomes(t *testing.T) []fixture.Home {
	t.Helper()
	all, err := fixture.All(os.DirFS(homesDir))
	if err != nil || len(all) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	return all
}

func discoverMap(m host.Machine) *api.Map { return loader.Map(m, load.Discover(m), "") }

func mapOfConfigs(configs ...load.Given) *api.Map {
	return loader.Map(host.Machine{}, load.Read(host.Machine{}, configs), "")
}

// listing returns a setup as text, with a line for each entry, declaration, service, credential and problem.
func listing(m *api.Map, home string) string {
	var lines []string
	answer := m.Setup()
	for _, entry := range answer.Entries {
		lines = append(lines, entryLine(entry))
		for _, declaration := range entry.Declared {
			lines = append(lines, declarationLine(entry, declaration))
		}
		for _, limit := range entry.Limits {
			lines = append(lines, "    LIMIT: "+limit)
		}
	}
	for _, service := range answer.Services {
		line := fmt.Sprintf("uses %s %s:%d %s", service.Name, service.File, service.Line, idsOf(service.ReachedBy))
		lines = append(lines, line)
	}
	for _, credential := range m.Credentials().Credentials {
		users := strings.Join(idsOf(credential.UsedBy), " ")
		lines = append(lines, fmt.Sprintf("%s used by %s", credential.ID, users))
	}
	for _, problem := range answer.Problems {
		line := fmt.Sprintf("%s %s %s:%d: %s",
			problem.Severity, problem.Code, problem.File, problem.Line, problem.Message)
		lines = append(lines, line)
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), home+"/", "~/") + "\n"
}

// entryLine writes each capability that the entry provides as "+name", followed by "?" if that is a guess.
func entryLine(entry api.Entry) string {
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
	return line
}

func declarationLine(entry api.Entry, d api.Declaration) string {
	line := fmt.Sprintf("    %s %s %s:%d %s", d.Runtime, d.Scope, d.File, d.Line, d.Transport)
	line = strings.TrimRight(line, " ")
	if entry.Kind == node.Server && d.Name != entry.Name {
		line += fmt.Sprintf(" as %q", d.Name)
	}
	switch {
	case !d.Enabled:
		line += " OFF: " + d.Reason
	case d.Note != "":
		line += " (" + d.Note + ")"
	}
	return line
}

func idsOf(refs []api.Ref) []string {
	ids := []string{}
	for _, ref := range refs {
		ids = append(ids, string(ref.ID))
	}
	return ids
}

func TestHomes(t *testing.T) {
	for _, home := range allHomes(t) {
		t.Run(strings.TrimSuffix(home.Name, ".txtar"), func(t *testing.T) {
			got := listing(discoverMap(home.Machine), home.Machine.Home)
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
			want := string(home.Archive.Files[i].Data)
			if got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func TestEveryRuntimeHasAFixture(t *testing.T) {
	homes := allHomes(t)
	for _, id := range runtimes.IDs() {
		if !slices.ContainsFunc(homes, func(home fixture.Home) bool { return home.Name == id+".txtar" }) {
			t.Errorf("testdata/homes has no %s.txtar", id)
		}
	}
}

// A false alarm costs more than a miss, so these may not be written into the fixture by -update.
func TestLookalikesAreNoProblems(t *testing.T) {
	index := slices.IndexFunc(allHomes(t), func(home fixture.Home) bool { return home.Name == "lookalikes.txtar" })
	for _, problem := range discoverMap(allHomes(t)[index].Machine).Setup().Problems {
		t.Errorf("%s:%d: %s", problem.File, problem.Line, problem.Message)
	}
}

func TestTheManualHasEveryCode(t *testing.T) {
	manual, err := os.ReadFile("../../docs/doctor.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range setup.ProblemKinds() {
		if row := fmt.Sprintf("| `%s` | %s |", kind.Code, kind.Severity); !strings.Contains(string(manual), row) {
			t.Errorf("docs/doctor.md has no row %s", row)
		}
	}
}
