package load_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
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
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

func TestMain(m *testing.M) {
	// The seed is fixed, so that only a change to the code can cause a failure. -rapid.seed overrides it.
	_ = flag.Set("rapid.seed", "46")
	_ = flag.Set("rapid.checks", "60")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// item is one thing on a generated machine: a server in a config, or a file such as a skill.
type item struct {
	file string
	// name and server are set only for a server.
	name   string
	server *serverEntry
}

// serverEntry is a server as a config writes it.
type serverEntry struct {
	Command  string            `json:"command"`
	Args     []string          `json:"args"`
	Env      map[string]string `json:"env"`
	Disabled bool              `json:"disabled"`
}

// serversKeys maps each config to the key that holds its servers.
var serversKeys = map[string]string{
	"home/u/.claude.json":                              "mcpServers",
	"home/u/.cursor/mcp.json":                          "mcpServers",
	"home/u/.gemini/settings.json":                     "mcpServers",
	"home/u/.config/Claude/claude_desktop_config.json": "mcpServers",
	"home/u/.config/Code/User/mcp.json":                "servers",
}

var otherFiles = []string{
	"home/u/.claude/agents/reviewer.md",
	"home/u/.claude/agents/orchestrator.md",
	"home/u/.agents/skills/backup/SKILL.md",
	"home/u/.ollama/models/manifests/registry.ollama.ai/library/qwen3/8b",
	"home/u/.ollama/models/manifests/registry.ollama.ai/library/nomic-embed-text/latest",
}

var serverPackages = []string{
	"@playwright/mcp", "@modelcontextprotocol/server-github", "@modelcontextprotocol/server-postgres",
	"@sentry/mcp-server", "@netlify/mcp", "@supabase/mcp-server-supabase", "@pinecone-database/mcp",
	"@wonderwhy-er/desktop-commander", "@bitwarden/mcp-server", "never-heard-of",
}

// apiKeyValues maps the name of each credential to the value of API_KEY that makes a server use it.
var apiKeyValues = map[string]string{
	"API_KEY":   "abcdef123456789",
	"ONE_KEY":   "${ONE_KEY}",
	"OTHER_KEY": "${OTHER_KEY}",
}

func drawOneOf(t *rapid.T, label string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(t, label)
}

// drawOneIn returns true about once in n draws.
func drawOneIn(t *rapid.T, label string, n int) bool {
	return rapid.IntRange(0, n-1).Draw(t, label) == 0
}

func drawItem(t *rapid.T) item {
	if drawOneIn(t, "is a file", 5) {
		return item{file: drawOneOf(t, "file", otherFiles...)}
	}
	apiKeys := append([]string{""}, slices.Sorted(maps.Values(apiKeyValues))...)
	return item{
		file: drawOneOf(t, "config", slices.Sorted(maps.Keys(serversKeys))...),
		name: drawOneOf(t, "name", "a", "b", "c", "d", "e", "a-2"),
		server: &serverEntry{
			Command:  "npx",
			Disabled: drawOneIn(t, "disabled", 6),
			Args: []string{
				drawOneOf(t, "package", serverPackages...),
				drawOneOf(t, "argument", "-v", "postgres://db/x", "postgres://db/y"),
			},
			Env: map[string]string{"API_KEY": drawOneOf(t, "key", apiKeys...)},
		},
	}
}

func drawItems(t *rapid.T) []item {
	place := func(it item) string { return it.file + it.name }
	return rapid.SliceOfNDistinct(rapid.Custom(drawItem), 1, 14, place).Draw(t, "items")
}

// mapOfItems maps a machine that holds items. Each config is one line, so that their order changes no line number.
func mapOfItems(items []item) *api.Map {
	text := "env PATH=/bin\n-- bin/git --\n"
	for file, key := range serversKeys {
		var members []string
		for _, it := range items {
			if it.file == file {
				entry, _ := json.Marshal(it.server)
				members = append(members, fmt.Sprintf("%q: %s", it.name, entry))
			}
		}
		text += fmt.Sprintf("-- %s --\n{%q: {%s}}\n", file, key, strings.Join(members, ", "))
	}
	for _, it := range items {
		if it.server == nil {
			// An empty Ollama manifest also does for an agent or a skill.
			text += "-- " + it.file + " --\n{\"layers\": []}\n"
		}
	}
	return discoverMap(fixture.Parse("generated", text).Machine)
}

func everyQuestion(m *api.Map) []api.Question {
	all := []api.Question{
		{Ask: api.AskReadout},
		{Ask: api.AskStatus},
		{Ask: api.AskSetup},
		{Ask: api.AskNext, Limit: 50},
		{Ask: api.AskGraph},
		{Ask: api.AskCombos},
		{Ask: api.AskFragility},
		{Ask: api.AskCredentials},
		{Ask: api.AskGoal, About: "launch-ready"},
	}
	for _, n := range m.Graph().Nodes {
		if n.Kind == node.Server || n.Kind == node.Credential {
			all = append(all, api.Question{Ask: api.AskImpact, About: string(n.ID)})
		}
	}
	return all
}

// everyAnswer returns the JSON of the answer to every question, one on each line.
func everyAnswer(t rapid.TB, m *api.Map) string {
	var all strings.Builder
	encoder := json.NewEncoder(&all)
	for _, question := range everyQuestion(m) {
		answer, err := m.Answer(question)
		if err != nil {
			t.Fatal(err)
		}
		if err := encoder.Encode(answer); err != nil {
			t.Fatal(err)
		}
	}
	return all.String()
}

func reachedIDs(m *api.Map) []node.ID {
	var ids []node.ID
	for _, n := range m.Graph().Nodes {
		if n.Kind == node.Capability && n.State == graph.Reached {
			ids = append(ids, n.ID)
		}
	}
	return ids
}

// lostCapabilities returns the capabilities that are reached in before and not in after.
func lostCapabilities(before, after *api.Map) []node.ID {
	kept := reachedIDs(after)
	return slices.DeleteFunc(reachedIDs(before), func(id node.ID) bool { return slices.Contains(kept, id) })
}

func TestOrderChangesNoAnswer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := drawItems(t)
		shuffled := rapid.Permutation(items).Draw(t, "shuffled")
		if everyAnswer(t, mapOfItems(items)) != everyAnswer(t, mapOfItems(shuffled)) {
			t.Fatal("the answers differ")
		}
	})
}

func TestAddingAProviderLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := drawItems(t)
		lost := lostCapabilities(mapOfItems(items[1:]), mapOfItems(items))
		if len(lost) > 0 {
			t.Fatalf("adding %v lost %v", items[0], lost)
		}
	})
}

// Impact is compared with the configs rewritten and read again, which shares no
// code with the simulation.
func TestImpactIsTheDifference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := drawItems(t)
		m := mapOfItems(items)
		for _, entry := range m.Setup().Entries {
			if comesFromItems(entry) {
				checkImpact(t, m, entry.ID, mapWithout(items, func(it item) bool { return it.declares(entry) }))
			}
		}
		for _, credential := range m.Credentials().Credentials {
			usesCredential := func(it item) bool {
				return it.server != nil && it.server.Env["API_KEY"] == apiKeyValues[credential.Name]
			}
			checkImpact(t, m, credential.ID, mapWithout(items, usesCredential))
		}
	})
}

// comesFromItems reports whether taking items away can remove the entry.
func comesFromItems(entry api.Entry) bool {
	isLocalModel := strings.HasPrefix(string(entry.ID), "model:local")
	return isLocalModel || slices.Contains([]node.Kind{node.Server, node.Agent, node.Skill}, entry.Kind)
}

func (it item) declares(entry api.Entry) bool {
	return slices.ContainsFunc(entry.Declared, func(d api.Declaration) bool {
		return d.File == "/"+it.file && (it.server == nil || d.Name == it.name)
	})
}

func mapWithout(items []item, isRemoved func(item) bool) *api.Map {
	return mapOfItems(slices.DeleteFunc(slices.Clone(items), isRemoved))
}

// checkImpact checks that what m says would stop without id is what the map without it has lost.
func checkImpact(t *rapid.T, m *api.Map, id node.ID, without *api.Map) {
	impact, err := m.Impact(string(id))
	if err != nil {
		t.Fatal(err)
	}
	var stopped []node.ID
	for _, capability := range impact.Stops {
		stopped = append(stopped, capability.ID)
	}
	want := lostCapabilities(m, without)
	if !slices.Equal(stopped, want) {
		t.Fatalf("without %s: %v stop, and the difference is %v", id, stopped, want)
	}
}

func TestNoListIsNull(t *testing.T) {
	all := []*api.Map{mapOfConfigs(), loader.Sample("")}
	for _, home := range allHomes(t) {
		all = append(all, discoverMap(home.Machine))
	}
	nullField := regexp.MustCompile(`"\w+":null`)
	for _, m := range all {
		field := nullField.FindString(everyAnswer(t, m))
		if field != "" {
			t.Errorf("an answer has %s", field)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		`{"mcpServers": {"a": {"command": "npx", "args": ["-y", "x@1"], "env": {"K": "${V}"}}, ` +
			`"b": {"url": "https://u:p@h/mcp"}}}`,
		"[mcp_servers.a]\ncommand = 'docker'\nargs = ['run', '-e', 'K', 'i']\n" +
			"[permissions]\ndeny = ['sh(x)']\n[combos.a]\nrequires = ['a']",
		"extensions:\n  a: &x {cmd: uvx, args: [--from, git+https://h/o/r]}\nmodels:\n- uses: a/b",
		"```json\n\"mcp\": {“a”: {\"command\": [\"cmd\", \"/c\"]}}\n```",
	} {
		f.Add([]byte(seed), uint8(0))
	}
	ids := append(runtimes.IDs(), "")
	f.Fuzz(func(t *testing.T, data []byte, runtimeIndex uint8) {
		runtime := setup.RuntimeID(ids[int(runtimeIndex)%len(ids)])
		m := mapOfConfigs(load.Given{Data: data, Runtime: runtime}, load.Given{Data: data, Path: "ambit.toml"})
		if _, err := api.Encode(m.Setup()); err != nil {
			t.Fatal(err)
		}
	})
}
