package load_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ambit/core/api"
	"ambit/core/graph"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/fixture"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

func TestMain(m *testing.M) {
	// A fixed seed, so that a failure is the change's and not the day's. -rapid.seed overrides it.
	_ = flag.Set("rapid.seed", "46")
	_ = flag.Set("rapid.checks", "60")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// item is one thing on a generated machine: a server in a file, or a file.
type item struct {
	file, name string
	// entry is a server's JSON. A file has none.
	entry map[string]any
}

var serverFiles = map[string]string{
	"home/u/.claude.json": "mcpServers", "home/u/.cursor/mcp.json": "mcpServers", "home/u/.gemini/settings.json": "mcpServers",
	"home/u/.config/Claude/claude_desktop_config.json": "mcpServers", "home/u/.config/Code/User/mcp.json": "servers",
}

var otherFiles = []string{
	"home/u/.claude/agents/reviewer.md", "home/u/.claude/agents/orchestrator.md", "home/u/.agents/skills/backup/SKILL.md",
	"home/u/.ollama/models/manifests/registry.ollama.ai/library/qwen3/8b",
	"home/u/.ollama/models/manifests/registry.ollama.ai/library/nomic-embed-text/latest",
}

func anItem() *rapid.Generator[item] {
	packages := []string{
		"@playwright/mcp", "@modelcontextprotocol/server-github", "@modelcontextprotocol/server-postgres", "@sentry/mcp-server", "@netlify/mcp",
		"@supabase/mcp-server-supabase", "@pinecone-database/mcp", "@wonderwhy-er/desktop-commander", "@bitwarden/mcp-server", "never-heard-of",
	}
	files := slices.Sorted(func(yield func(string) bool) {
		for file := range serverFiles {
			yield(file)
		}
	})
	return rapid.Custom(func(t *rapid.T) item {
		if rapid.IntRange(0, 4).Draw(t, "kind") == 0 {
			return item{file: rapid.SampledFrom(otherFiles).Draw(t, "file")}
		}
		return item{rapid.SampledFrom(files).Draw(t, "file"), rapid.SampledFrom(strings.Fields("a b c d e a-2")).Draw(t, "name"), map[string]any{
			"command": "npx", "disabled": rapid.IntRange(0, 5).Draw(t, "off") == 0,
			"args": []string{rapid.SampledFrom(packages).Draw(t, "package"), rapid.SampledFrom([]string{"-v", "postgres://db/x", "postgres://db/y"}).Draw(t, "arg")},
			"env":  map[string]string{"API_KEY": rapid.SampledFrom([]string{"", "${ONE_KEY}", "${OTHER_KEY}", "abcdef123456789"}).Draw(t, "key")},
		}}
	})
}

func someItems() *rapid.Generator[[]item] {
	return rapid.SliceOfNDistinct(anItem(), 1, 14, func(i item) string { return i.file + i.name })
}

// machineOf writes each file on one line, so that order moves no line number.
func machineOf(items []item) *api.Map {
	text := "env PATH=/bin\n-- bin/git --\n"
	for file, key := range serverFiles {
		var members []string
		for _, i := range items {
			if i.file == file {
				entry, _ := json.Marshal(i.entry)
				members = append(members, fmt.Sprintf("%q: %s", i.name, entry))
			}
		}
		text += fmt.Sprintf("-- %s --\n{%q: {%s}}\n", file, key, strings.Join(members, ", "))
	}
	for _, i := range items {
		if i.entry == nil {
			text += "-- " + i.file + " --\n{\"layers\": []}\n"
		}
	}
	return discover(fixture.Parse("generated", text).Machine)
}

func questions(m *api.Map) []api.Question {
	all := []api.Question{
		{Ask: api.AskReadout}, {Ask: api.AskStatus}, {Ask: api.AskSetup}, {Ask: api.AskNext, Limit: 50}, {Ask: api.AskGraph},
		{Ask: api.AskCombos}, {Ask: api.AskFragility}, {Ask: api.AskCredentials}, {Ask: api.AskGoal, About: "launch-ready"},
	}
	for _, n := range m.Graph().Nodes {
		if n.Kind == node.Server || n.Kind == node.Credential {
			all = append(all, api.Question{Ask: api.AskImpact, About: string(n.ID)})
		}
	}
	return all
}

type failer interface{ Fatal(...any) }

func everyAnswer(t failer, m *api.Map) string {
	var all []byte
	for _, question := range questions(m) {
		answer, err := m.Answer(question)
		if err != nil {
			t.Fatal(err)
		}
		data, err := json.Marshal(answer)
		if err != nil {
			t.Fatal(err)
		}
		all = append(append(all, data...), '\n')
	}
	return string(all)
}

func reached(m *api.Map) []string {
	ids := []string{}
	for _, n := range m.Graph().Nodes {
		if n.Kind == node.Capability && n.State == graph.Reached {
			ids = append(ids, string(n.ID))
		}
	}
	return ids
}

func lacking(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(id string) bool { return slices.Contains(some, id) })
}

func TestOrderChangesNoAnswer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := someItems().Draw(t, "items")
		if everyAnswer(t, machineOf(items)) != everyAnswer(t, machineOf(rapid.Permutation(items).Draw(t, "shuffled"))) {
			t.Fatal("the answers differ")
		}
	})
}

func TestAddingAProviderLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := someItems().Draw(t, "items")
		if lost := lacking(reached(machineOf(items[1:])), reached(machineOf(items))); len(lost) > 0 {
			t.Fatalf("adding %v lost %v", items[0], lost)
		}
	})
}

// The comparison is with the configs rewritten and read again, which shares no
// code with the simulation.
func TestImpactIsTheDifference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := someItems().Draw(t, "items")
		m := machineOf(items)
		check := func(id node.ID, gone func(item) bool) {
			impact, err := m.Impact(string(id))
			if err != nil {
				t.Fatal(err)
			}
			stops := []string{}
			for _, stop := range impact.Stops {
				stops = append(stops, string(stop.ID))
			}
			if want := lacking(reached(m), reached(machineOf(slices.DeleteFunc(slices.Clone(items), gone)))); !slices.Equal(stops, want) {
				t.Fatalf("without %s: %v stop, and the difference is %v", id, stops, want)
			}
		}
		for _, entry := range m.Setup().Entries {
			if slices.Contains([]node.Kind{node.Server, node.Agent, node.Skill}, entry.Kind) || strings.HasPrefix(string(entry.ID), "model:local") {
				check(entry.ID, func(i item) bool {
					return slices.ContainsFunc(entry.Declared, func(d api.Declaration) bool { return d.File == "/"+i.file && (i.entry == nil || d.Name == i.name) })
				})
			}
		}
		for _, credential := range m.Credentials().Credentials {
			value := map[string]string{"API_KEY": "abcdef123456789", "ONE_KEY": "${ONE_KEY}", "OTHER_KEY": "${OTHER_KEY}"}[credential.Name]
			check(credential.ID, func(i item) bool { return reflect.DeepEqual(i.entry["env"], map[string]string{"API_KEY": value}) })
		}
	})
}

var planted = regexp.MustCompile(`(?i)planted`)

func TestNoSecretInAnyAnswer(t *testing.T) {
	for _, home := range homes(t) {
		if answers := everyAnswer(t, discover(home.Machine)); planted.MatchString(answers) {
			t.Errorf("%s gives a secret away", home.Name)
		}
	}
	launchers := []string{"npx -y pkg", "uvx pkg", "docker run -i img", "node s.js", "python -m mod", "bin", "npx mcp-remote https://h.example", "npx @smithery/cli run @a/b"}
	rapid.Check(t, func(t *rapid.T) {
		key := "PLANTED" + rapid.StringMatching(`[A-Za-z0-9_]{4,30}`).Draw(t, "key")
		spell := func(forms ...string) string {
			return strings.ReplaceAll(rapid.SampledFrom(forms).Draw(t, "form"), "K", key)
		}
		url := spell("https://h.example/K/mcp", "https://h.example/mcp?t=K", "https://u:K@h.example", "https://K@h.example", "https://u:a/K@h.example/x", "https://h.example#K")
		argv := strings.Fields(rapid.SampledFrom(launchers).Draw(t, "launcher"))
		argv = slices.Insert(argv, 1, strings.Fields(spell("", "--token K", "--token=K", "-e A=K", "--index https://u:K@i.example"))...)
		argv = append(argv, strings.Fields(spell("K", "--key K", "postgres://u:K@db/x", `{"key":"K"}`, "--header Authorization:K"))...)
		line := strings.Join(argv, " ")
		entries, _ := json.Marshal(map[string]any{"mcpServers": map[string]any{
			"plain":  map[string]any{"command": argv[0], "args": argv[1:], "env": map[string]string{"API_KEY": key, "OTHER": spell("K", "a$K", "Bearer K")}},
			"shell":  map[string]any{"command": "sh", "args": []string{"-c", "TOKEN=" + key + " " + line}},
			"joined": map[string]any{"command": line},
			"remote": map[string]any{"type": spell("http", "K"), "url": url, "headers": map[string]string{"Authorization": "Bearer " + key}},
		}})
		// Damage anywhere must not make the parser quote what is near it.
		cut := rapid.IntRange(0, len(entries)).Draw(t, "cut")
		damaged := string(entries[:cut]) + string(entries[min(cut+1, len(entries)):])
		m := discover(fixture.Parse("generated", "-- home/u/.gemini/settings.json --\n"+string(entries)+"\n").Machine)
		broken := discover(fixture.Parse("generated", "-- home/u/.cursor/mcp.json --\n"+damaged+"\n").Machine)
		if answers := everyAnswer(t, m) + fmt.Sprint(m.Frontier(""), broken.Errors()); planted.MatchString(answers) {
			t.Fatalf("%s gives a secret away: %s", entries, regexp.MustCompile(`(?i).{0,60}planted`).FindString(answers))
		}
	})
}

func TestNoListIsNull(t *testing.T) {
	maps := []*api.Map{given(), loader.Sample("")}
	for _, home := range homes(t) {
		maps = append(maps, discover(home.Machine))
	}
	for _, m := range maps {
		if null := regexp.MustCompile(`"\w+":null`).FindString(everyAnswer(t, m)); null != "" {
			t.Errorf("an answer has %s", null)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		`{"mcpServers": {"a": {"command": "npx", "args": ["-y", "x@1"], "env": {"K": "${V}"}}, "b": {"url": "https://u:p@h/mcp"}}}`,
		"[mcp_servers.a]\ncommand = 'docker'\nargs = ['run', '-e', 'K', 'i']\n[permissions]\ndeny = ['sh(x)']\n[combos.a]\nrequires = ['a']",
		"extensions:\n  a: &x {cmd: uvx, args: [--from, git+https://h/o/r]}\nmodels:\n- uses: a/b", "```json\n\"mcp\": {“a”: {\"command\": [\"cmd\", \"/c\"]}}\n```",
	} {
		f.Add([]byte(seed), uint8(0))
	}
	loader, ids := load.New(), append(runtimes.IDs(), "")
	f.Fuzz(func(t *testing.T, data []byte, runtime uint8) {
		configs := []load.Given{{Data: data, Runtime: setup.RuntimeID(ids[int(runtime)%len(ids)])}, {Data: data, Path: "ambit.toml"}}
		if _, err := api.Encode(loader.Map(host.Machine{}, load.Read(host.Machine{}, configs), "").Setup()); err != nil {
			t.Fatal(err)
		}
	})
}
