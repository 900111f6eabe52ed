package load_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ambit/core/api"
	"ambit/core/manifest"
	"ambit/core/setup"
	"ambit/readers/configedit"
	"ambit/readers/doc"
	"ambit/readers/edit"
	"ambit/readers/export"
	"ambit/readers/fixture"
	"ambit/readers/host"
	"ambit/readers/plan"
	"ambit/readers/runtimes"
)

// typedServers are a server of each transport.
var typedServers = []plan.Typed{
	{
		Name: "plough",
		Argv: []string{"plough-mcp", "--deep", `a "b" \ c`},
		Env:  []string{"PLOUGH_TOKEN", "MODE=fast", "NONE="},
	},
	{
		Name:    "almanac",
		URL:     "https://almanac.example/mcp",
		Headers: []string{"Authorization: Bearer ${PLOUGH_TOKEN}", "X-Farm: 7"},
	},
	{Name: "bell", URL: "https://bell.example/sse", Headers: []string{"X-Api-Key: ${PLOUGH_TOKEN}"}},
}

// change plans a change, saves it, and returns what it takes to undo it.
func change(t *testing.T, m host.Machine, fill func(*plan.Plan) error) []configedit.StoredChange {
	t.Helper()
	p := plan.New(m, discoverMap(m).AssembledSetup())
	if err := fill(p); err != nil {
		t.Fatal(err)
	}
	var stored []configedit.StoredChange
	for _, made := range p.Changes() {
		stored = append(stored, made.Stored())
		if strings.Contains(made.Diff(), "PLANTED") {
			t.Errorf("the diff of %s shows a key:\n%s", made.File, made.Diff())
		}
	}
	save(m.FS.(fstest.MapFS), p.Editor)
	return stored
}

func add(
	t *testing.T, m host.Machine, typed plan.Typed, scope setup.Scope, to ...setup.RuntimeID,
) []configedit.StoredChange {
	t.Helper()
	m.Env["PLOUGH_TOKEN"] = "PLANTED0'plough1"
	return change(t, m, func(p *plan.Plan) error {
		source, err := p.FromTyped(typed, scope)
		if err != nil {
			return err
		}
		return p.Add(source, plan.Addition{To: to, Scope: scope, WritesKeys: true})
	})
}

func rollBack(t *testing.T, m host.Machine, stored []configedit.StoredChange) {
	t.Helper()
	change(t, m, func(p *plan.Plan) error {
		for _, made := range stored {
			if err := p.Reapply(made.Inverse()); err != nil {
				return err
			}
		}
		return nil
	})
}

func exportOf(m host.Machine) manifest.Manifest {
	return export.Export(m, discoverMap(m).AssembledSetup(), "")
}

func allRuntimeIDs() []setup.RuntimeID {
	var ids []setup.RuntimeID
	for _, id := range runtimes.IDs() {
		ids = append(ids, setup.RuntimeID(id))
	}
	return ids
}

// In whatever order servers are added, switched and removed, the files end as they began.
func TestAddingAndRemovingLeavesNoTrace(t *testing.T) {
	forEachRuntime(t, func(t *testing.T, id setup.RuntimeID, m host.Machine, disk fstest.MapFS) {
		before := contents(disk)
		random := rand.New(rand.NewPCG(1, uint64(len(id))))
		for _, typed := range typedServers {
			add(t, m, typed, setup.User, id)
		}
		for _, name := range []string{"plough/dig", "almanac", "plough/turn"} {
			// Not every runtime has a switch and a filter.
			change(t, m, func(p *plan.Plan) error {
				_ = p.SetEnabled(name, id, false)
				return nil
			})
		}
		for _, i := range random.Perm(len(typedServers)) {
			change(t, m, func(p *plan.Plan) error { return p.Remove(typedServers[i].Name, id) })
		}
		checkUnchanged(t, disk, before)
	})
}

func TestEveryRuntimeReadsBackTheSameServer(t *testing.T) {
	m := fixture.Parse("", "").Machine
	for _, typed := range typedServers {
		add(t, m, typed, setup.User, allRuntimeIDs()...)
	}
	for _, problem := range discoverMap(m).Setup().Problems {
		// The runtimes that take no reference were told to write the key out.
		if problem.Code != setup.SecretWrittenOut {
			t.Errorf("%s:%d: %s", problem.File, problem.Line, problem.Message)
		}
	}
	exported := exportOf(m)
	first := exported.Runtimes[0]
	for _, id := range allRuntimeIDs() {
		other := exported.Runtime(id)
		other.ID = first.ID
		for _, difference := range manifest.Compare(
			manifest.Manifest{Runtimes: []manifest.Runtime{other}},
			manifest.Manifest{Runtimes: []manifest.Runtime{first}},
		) {
			t.Errorf("in %s, %s is %s: %s", id, difference.ID, difference.Kind, difference.Detail)
		}
	}
}

func TestAProjectsServerIsAddedAndRemovedInEveryRuntime(t *testing.T) {
	m := fixture.Parse("", "dir /work/farm\n-- work/farm/.git/HEAD --\n").Machine
	disk := m.FS.(fstest.MapFS)
	before := contents(disk)
	add(t, m, plan.Typed{Name: "plough", Argv: []string{"./plough"}}, setup.Project, allRuntimeIDs()...)
	for _, id := range allRuntimeIDs() {
		hasScope := runtimes.All(&m).Find(id).Writing.ProjectFile != "" && id != "amness"
		if isThere := discoverMap(m).In(id).AssembledSetup().Entry("mcp:plough") != nil; isThere != hasScope {
			t.Errorf("%s has the server: %v", id, isThere)
		}
	}
	change(t, m, func(p *plan.Plan) error { return p.Remove("plough", "") })
	checkUnchanged(t, disk, before)
}

// editElsewhere makes an edit such as a runtime makes by itself, in each of some files that exists.
func editElsewhere(t *testing.T, disk fstest.MapFS, stored []configedit.StoredChange) (undo func()) {
	t.Helper()
	eachFile := func(step func(*edit.File) (*edit.File, error)) {
		for _, made := range stored {
			file := disk[strings.TrimPrefix(made.File, "/")]
			if file == nil || made.Before == nil || made.After == nil {
				continue
			}
			config, err := edit.Open(file.Data, doc.SyntaxOf(made.File))
			if err == nil {
				config, err = step(config)
			}
			if err != nil {
				t.Fatal(err)
			}
			disk[strings.TrimPrefix(made.File, "/")] = &fstest.MapFile{Data: config.Data}
		}
	}
	key := []string{"starts"}
	eachFile(func(config *edit.File) (*edit.File, error) { return config.Set(key, doc.NodeOf(7)) })
	return func() {
		eachFile(func(config *edit.File) (*edit.File, error) {
			if config.Root.Get(key...).Text() != "7" {
				t.Errorf("the later edit is gone:\n%s", config.Data)
			}
			return config.Remove(key)
		})
	}
}

func TestARollbackKeepsLaterEdits(t *testing.T) {
	forEachRuntime(t, func(t *testing.T, id setup.RuntimeID, m host.Machine, disk fstest.MapFS) {
		before := contents(disk)
		added := add(t, m, typedServers[0], setup.User, id)
		undoEdit := editElsewhere(t, disk, added)
		rollBack(t, m, added)
		undoEdit()
		checkUnchanged(t, disk, before)

		servers := exportOf(m)
		for _, server := range servers.Runtime(id).Servers {
			removed := change(t, m, func(p *plan.Plan) error {
				if err := p.Remove(server.Name, id); !errors.Is(err, configedit.ErrNotAnEntry) {
					return err
				}
				return nil
			})
			undoEdit = editElsewhere(t, disk, removed)
			rollBack(t, m, removed)
			undoEdit()
			if differences := manifest.Compare(exportOf(m), servers); len(differences) > 0 {
				t.Errorf("after %s came back: %v", server.Name, differences)
			}
		}
	})
}

func TestARemovedEntryComesBackWithItsComments(t *testing.T) {
	const config = "model = 'a'\n\n" +
		"[mcp_servers.rake]\n# Keep this.\ncommand = 'rake'\n\n" +
		"[mcp_servers.hoe]\ncommand = 'hoe'\n"
	m := fixture.Parse("", "-- home/u/.codex/config.toml --\n"+config).Machine
	disk := m.FS.(fstest.MapFS)
	removed := change(t, m, func(p *plan.Plan) error { return p.Remove("rake", "") })
	file := disk["home/u/.codex/config.toml"]
	disk["home/u/.codex/config.toml"] = &fstest.MapFile{Data: slices.Concat(file.Data, []byte("\n[tui]\na = 1\n"))}
	rollBack(t, m, removed)
	if got := disk["home/u/.codex/config.toml"].Data; string(got) != config+"\n[tui]\na = 1\n" {
		t.Errorf("the file is\n%s", got)
	}
}

// Each fixture is exported, and imported into an empty home with another path.
func TestAnImportedSetupHasNoDifference(t *testing.T) {
	for _, home := range allHomes(t) {
		t.Run(home.Name, func(t *testing.T) {
			encoded := encodeManifest(t, exportOf(home.Machine))
			if bytes.Contains(encoded, []byte("PLANTED")) || bytes.Contains(encoded, []byte(home.Machine.Home+"/")) {
				t.Fatalf("the export has a key or the home folder:\n%s", encoded)
			}
			file, err := export.Parse("setup.json", encoded)
			if err != nil {
				t.Fatal(err)
			}
			second := fixture.Parse("", "home /home/second\ndir /work/other\n-- work/other/.git/HEAD --\n").Machine
			refused := importAll(t, second, file)
			for _, difference := range manifest.Compare(exportOf(second), file) {
				if !refused[string(difference.Runtime)+string(difference.ID)] {
					t.Errorf("in %s, %s is %s: %s",
						difference.Runtime, difference.ID, difference.Kind, difference.Detail)
				}
			}
		})
	}
}

// importAll returns the differences that were left to the person, by their runtime and id.
func importAll(t *testing.T, second host.Machine, file manifest.Manifest) map[string]bool {
	refused := map[string]bool{}
	for _, difference := range manifest.Compare(exportOf(second), file) {
		change(t, second, func(p *plan.Plan) error {
			err := p.Import([]manifest.Difference{difference})
			if err != nil && !isRefusal(err) {
				return err
			}
			refused[string(difference.Runtime)+string(difference.ID)] = err != nil
			return nil
		})
	}
	return refused
}

// isRefusal reports whether an import has said why it leaves something to the person.
func isRefusal(err error) bool {
	return strings.Contains(err.Error(), "by hand, because") || strings.Contains(err.Error(), "was not added")
}

func encodeManifest(t *testing.T, exported manifest.Manifest) []byte {
	encoded, err := api.Encode(exported)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// Each fixable problem of each fixture is gone after its repair, and no key was lost on the way.
func TestEveryRepairEndsItsProblem(t *testing.T) {
	repaired := map[setup.ProblemCode]bool{}
	for _, home := range allHomes(t) {
		m := home.Machine
		m.Env["BARN_KEY"] = "PLANTED4444444444dd"
		m.Env["OTHER_KEY"] = "PLANTED1111111111aa"
		for _, problem := range discoverMap(m).Setup().Problems {
			if !problem.Fixable {
				continue
			}
			repaired[problem.Code] = true
			before := contents(m.FS.(fstest.MapFS))
			stored := change(t, m, func(p *plan.Plan) error { return p.Fix([]setup.Problem{problem}) })
			if slices.ContainsFunc(discoverMap(m).Setup().Problems, problem.SameAs) {
				t.Errorf("%s: %s:%d is not fixed: %s", home.Name, problem.File, problem.Line, problem.Message)
			}
			rollBack(t, m, stored)
			checkUnchanged(t, m.FS.(fstest.MapFS), before)
		}
	}
	for _, code := range []setup.ProblemCode{
		setup.SecretWrittenOut, setup.BackupLeft, setup.WontStart, setup.FileRejected, setup.ValueRejected,
		setup.VariableUnexpanded, setup.TildeUnexpanded, setup.KeyIgnored, setup.HookUnknownEvent,
	} {
		if !repaired[code] {
			t.Errorf("no fixture has a fixable %s", code)
		}
	}
}
