//go:build real

package real_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ambit/core/api"
	"ambit/core/node"
)

// recorder is a server that notes how it was started: its arguments, then its folder and some of its variables.
const recorder = `#!/bin/sh
echo "$* | $(basename "$PWD") $A $B $D $FROM_FILE" >> "$(dirname "$0")/starts"
exec fake server
`

// writeWithRecorder writes a file under the home, in which RECORDER stands for that server and HOME for the home.
func (j *jail) writeWithRecorder(name, text string) {
	j.write("recorder", recorder)
	j.run("chmod +x ../recorder")
	j.write(name, strings.NewReplacer("RECORDER", j.home+"/recorder", "HOME", j.home).Replace(text))
}

// takeStarts returns the recorder's distinct notes in order, and empties its file.
func (j *jail) takeStarts() []string {
	var starts []string
	for line := range strings.Lines(j.read(startsFile)) {
		starts = append(starts, strings.TrimSpace(line))
	}
	slices.Sort(starts)
	j.write(startsFile, "")
	return slices.Compact(starts)
}

// withServers returns a client whose config has these entries of "mcpServers" in place of "my-demo".
func (c client) withServers(entries string) client {
	c.config = strings.Replace(c.config, demoServer, `"mcpServers": {`+entries+`}`, 1)
	return c
}

func TestVariablesAndFieldsWorkAsInTheClients(t *testing.T) {
	const entries = `
		"arguments": {"command": "RECORDER", "args": ["arguments", "$V", "${V}"]},
		"env": {"command": "RECORDER", "args": ["env"], "env": {"A": "$V", "B": "${V}", "D": "V"}},
		"editor": {"command": "RECORDER", "args": ["editor", "${env:V}"]},
		"default": {"command": "RECORDER", "args": ["default", "${UNSET:-d}"]},
		"folder": {"command": "RECORDER", "args": ["folder"], "cwd": "HOME/other", "envFile": "HOME/other/vars"},
		"disabled": {"command": "RECORDER", "args": ["disabled"], "disabled": true},
		"enabled": {"command": "RECORDER", "args": ["enabled"], "enabled": false}`
	hasUsualEntries := func(c client) bool { return strings.Contains(c.config, demoServer) && c.variant == "" }
	eachClientThat(t, hasUsualEntries, nil, func(j *jail, c client) {
		j.env = append(j.env, "V=value")
		j.write("other/vars", "FROM_FILE=read\n")
		config := strings.ReplaceAll(c.withServers(entries).config, "PROJECT", j.project)
		j.writeWithRecorder(c.configFile, config)
		j.turn(c, c.shellCall("echo hi"))
		fromClient := j.takeStarts()
		j.run("ambit verify")
		fromAmbit := j.correctedByWarnings(j.takeStarts())
		if len(fromClient) == 0 || !slices.Equal(fromAmbit, fromClient) {
			j.Errorf("the client starts\n%q\nand Ambit\n%q", fromClient, fromAmbit)
		}
	})
}

// ignoredSwitch matches Ambit's warning that a client does not obey an entry's switch.
var ignoredSwitch = regexp.MustCompile(`may still start "(\w+)"`)

// correctedByWarnings changes Ambit's own starts where its warnings say that the client does otherwise.
func (j *jail) correctedByWarnings(starts []string) []string {
	var setup api.Setup
	j.ask("setup", &setup)
	for _, problem := range setup.Problems {
		if match := ignoredSwitch.FindStringSubmatch(problem.Message); match != nil {
			starts = append(starts, match[1]+" | app")
		}
		filledAt := slices.Index(starts, "default d | app")
		if filledAt >= 0 && strings.Contains(problem.Message, "does not fill in UNSET with a default") {
			starts[filledAt] = "default ${UNSET:-d} | app"
		}
	}
	slices.Sort(starts)
	return starts
}

// expectSameServersOn checks that a turn starts exactly these recorders, and that Ambit shows the same ones as on.
// A recorder's first argument is its name.
func (j *jail) expectSameServersOn(c client, want ...string) {
	j.Helper()
	j.turn(c, c.shellCall("echo hi"))
	var started []string
	for _, start := range j.takeStarts() {
		started = append(started, strings.Fields(start)[0])
	}
	var setup api.Setup
	j.ask("setup", &setup)
	var shownAsOn []string
	for _, entry := range setup.Entries {
		for _, declaration := range entry.Declared {
			if entry.Kind == node.Server && declaration.Enabled && declaration.Name != "my-demo" {
				shownAsOn = append(shownAsOn, declaration.Name)
			}
		}
	}
	slices.Sort(shownAsOn)
	if !slices.Equal(started, want) || !slices.Equal(shownAsOn, want) {
		j.Errorf("the client starts %q and Ambit shows %q as on, want %q", started, shownAsOn, want)
	}
}

// policyCase is files under the home that turn off some of the servers "a" and "b". The jail has "etc" as its /etc.
type policyCase struct {
	name  string
	files map[string]string
	on    []string
}

func runPolicyCases(t *testing.T, c client, cases []policyCase) {
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			j := newClientJail(t, c)
			j.writeWithRecorder(c.configFile, j.read(c.configFile))
			for name, text := range test.files {
				j.writeWithRecorder(name, text)
			}
			j.expectSameServersOn(c, test.on...)
		})
	}
}

func TestClaudeCodesPoliciesTurnOffTheSameServers(t *testing.T) {
	const (
		user    = ".claude/settings.json"
		managed = "etc/claude-code/managed-settings.json"
		dropIns = "etc/claude-code/managed-settings.d/"
		denyA   = `{"deniedMcpServers": [{"serverName": "a"}]}`
		denyB   = `{"deniedMcpServers": [{"serverName": "b"}]}`
		allowA  = `{"allowedMcpServers": [{"serverName": "a"}]}`
	)
	c := claudeCode().withServers(`"a": {"command": "RECORDER", "args": ["a"]},
		"b": {"command": "RECORDER", "args": ["b"]}`)
	runPolicyCases(t, c, []policyCase{
		{"denied by name", map[string]string{user: denyA}, []string{"b"}},
		{"deny lists are joined", map[string]string{"app/" + user: denyA, managed: denyB}, nil},
		{"denied by the whole command", map[string]string{
			user: `{"deniedMcpServers": [{"serverCommand": ["RECORDER", "b"]}, {"serverCommand": ["RECORDER"]}]}`,
		}, []string{"a"}},
		{"nothing is allowed", map[string]string{user: `{"allowedMcpServers": []}`}, nil},
		{"an allowed command outranks names", map[string]string{
			user: `{"allowedMcpServers": [{"serverName": "b"}, {"serverCommand": ["RECORDER", "a"]}]}`,
		}, []string{"a"}},
		{"only the managed allow list", map[string]string{
			user:    allowA,
			managed: `{"allowManagedMcpServersOnly": true, "allowedMcpServers": [{"serverName": "b"}]}`,
		}, []string{"b"}},
		{"drop-ins", map[string]string{dropIns + "10.json": denyA, dropIns + ".hidden.json": denyB}, []string{"b"}},
		{"only plugins", map[string]string{managed: `{"strictPluginOnlyCustomization": ["mcp"]}`}, nil},
	})
}

func TestCodexsPoliciesTurnOffTheSameServers(t *testing.T) {
	const requirements = "etc/codex/requirements.toml"
	c := codex()
	for _, name := range []string{"a", "b"} {
		c.config += "[mcp_servers." + name + "]\ncommand = 'RECORDER'\nargs = ['" + name + "']\nenabled = true\n"
	}
	runPolicyCases(t, c, []policyCase{
		{"managed config", map[string]string{
			"etc/codex/managed_config.toml": "[mcp_servers.a]\nenabled = false",
		}, []string{"b"}},
		{"one is required", map[string]string{
			requirements: "[mcp_servers.a.identity]\ncommand = 'RECORDER'",
		}, []string{"a"}},
		{"none is required", map[string]string{requirements: "[mcp_servers]"}, nil},
	})
}

// "gemini mcp list" starts the server of a disabled extension too, so only a turn can tell.
func TestGeminisExtensionsAreOffAsInTheClient(t *testing.T) {
	t.Parallel()
	c := geminiCLI()
	j := newClientJail(t, c)
	j.writeWithRecorder(".gemini/extensions/extra/gemini-extension.json",
		`{"name": "extra", "version": "1.0.0", "mcpServers": {"a": {"command": "RECORDER", "args": ["a"]}}}`)
	j.run("gemini extensions disable extra")
	j.takeStarts()
	j.expectSameServersOn(c)
	j.run("gemini extensions enable extra --scope workspace")
	j.takeStarts()
	j.expectSameServersOn(c, "a")
}

func (j *jail) decodeObject(text string) map[string]any {
	j.Helper()
	var object map[string]any
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		j.Fatalf("%v in\n%s", err, text)
	}
	return object
}

// mergeJSON adds the members of one object to another, at every depth, as a person does with a snippet.
func mergeJSON(into, from map[string]any) {
	for key, value := range from {
		existing, isObject := into[key].(map[string]any)
		added, addsObject := value.(map[string]any)
		if isObject && addsObject {
			mergeJSON(existing, added)
		} else {
			into[key] = value
		}
	}
}

func TestClineKeepsItsKeysBesideTheHostedModelsSnippet(t *testing.T) {
	t.Parallel()
	const providersFile = ".cline/data/settings/providers.json"
	j := newJail(t)
	j.run("cline auth -p openai-compatible -k first-key -m m -b " + modelURL)
	providers := j.decodeObject(j.read(providersFile))
	mergeJSON(providers, j.decodeObject(cline().table().Writing.HostedModel.Text))
	j.write(providersFile, asJSON(providers))
	j.run("cline auth -p openrouter -k second-key -m m")
	if after := j.read(providersFile); !strings.Contains(after, "first-key") || !strings.Contains(after, "second-key") {
		t.Errorf("the providers are now\n%s", after)
	}
}
