//go:build real

package real_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// The fake model listens here, inside the jail's own network.
const (
	modelAddress = "127.0.0.1:8787"
	modelURL     = "http://" + modelAddress
)

// demoServer declares the fake MCP server, in the form that most clients read.
const demoServer = `"mcpServers": {"my-demo": {"command": "fake", "args": ARGS}}`

// client is how a real client is set up for one headless turn against the fake model.
type client struct {
	runtime string
	// program is the command that starts the client.
	program string
	// configFile is a path under the home, and config is its text. The text declares the
	// server "my-demo". In it, ARGS stands for the server's arguments, COMMAND for its
	// whole command line, and PROJECT for the project's folder.
	configFile string
	config     string
	// turnCommand runs one turn, in which the client itself allows every call.
	turnCommand string
	// shellCallFormat is a line of the fake model's script that calls the shell. It takes the command, as JSON.
	shellCallFormat string
	// serverCallFormat is such a line for a tool of "my-demo", and takes the tool's
	// name. It is needed where the client does not offer those tools to the model directly.
	serverCallFormat string
}

func clients() []client { return []client{claudeCode(), codex(), geminiCLI(), openCode(), qwenCode()} }

func claudeCode() client {
	return client{
		runtime:    "claude-code",
		program:    "claude",
		configFile: ".claude.json",
		config:     `{` + demoServer + `, "projects": {"PROJECT": {"hasTrustDialogAccepted": true}}}`,
		turnCommand: "env ENABLE_TOOL_SEARCH=false ANTHROPIC_BASE_URL=" + modelURL +
			" claude -p go --permission-mode manual --allowedTools Bash,Write,mcp__my-demo",
		shellCallFormat: `Bash {"command": %s}`,
	}
}

func codex() client {
	return client{
		runtime:    "codex",
		program:    "codex",
		configFile: ".codex/config.toml",
		config: `model = "mock"
model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "` + modelURL + `/v1"
wire_api = "responses"
[mcp_servers.my-demo]
command = "fake"
args = ARGS
required = true
default_tools_approval_mode = "approve"
`,
		turnCommand:     "codex exec --skip-git-repo-check -s danger-full-access --dangerously-bypass-hook-trust go",
		shellCallFormat: `exec_command {"cmd": %s}`,
	}
}

func geminiCLI() client {
	return client{
		runtime:    "gemini-cli",
		program:    "gemini",
		configFile: ".gemini/settings.json",
		config: `{` + demoServer + `,
			"security": {"auth": {"selectedType": "gemini-api-key"}},
			"privacy": {"usageStatisticsEnabled": false}}`,
		turnCommand:     "env GOOGLE_GEMINI_BASE_URL=" + modelURL + " gemini -m gemini-2.5-flash --yolo -p go",
		shellCallFormat: `run_shell_command {"command": %s}`,
	}
}

func openCode() client {
	return client{
		runtime:    "opencode",
		program:    "opencode",
		configFile: ".config/opencode/opencode.json",
		config: `{"model": "anthropic/claude-sonnet-4-5",
			"provider": {"anthropic": {"options": {"baseURL": "` + modelURL + `/v1", "apiKey": "dummy"}}},
			"mcp": {"my-demo": {"type": "local", "command": COMMAND}}}`,
		turnCommand:     "opencode run --title test go",
		shellCallFormat: `bash {"command": %s, "description": "test"}`,
	}
}

func qwenCode() client {
	// It needs a newer Node than the others.
	program := "newer-node " + absolute(clientPrograms+"/qwen")
	return client{
		runtime:    "qwen-code",
		program:    program,
		configFile: ".qwen/settings.json",
		// Without "$version", it rewrites the file when it starts.
		config: `{"$version": 4, ` + demoServer + `,
			"modelProviders": {"openai": [{"id": "mock", "baseUrl": "` + modelURL + `/v1", "envKey": "MOCK_KEY"}]},
			"env": {"MOCK_KEY": "dummy"},
			"model": {"name": "mock"},
			"security": {"auth": {"selectedType": "openai"}},
			"privacy": {"usageStatisticsEnabled": false},
			"general": {"enableAutoUpdate": false}}`,
		turnCommand:      program + " --yolo -p go",
		shellCallFormat:  `run_shell_command {"command": %s}`,
		serverCallFormat: `tool_call {"name": "mcp__my-demo__%s", "arguments": {}}`,
	}
}

// shellCall is the line of the fake model's script that runs a command.
func (c client) shellCall(command string) string {
	return fmt.Sprintf(c.shellCallFormat, asJSON(command))
}

// serverCall is the line of the fake model's script that calls a tool of "my-demo".
func (c client) serverCall(tool string) string {
	return fmt.Sprintf(cmp.Or(c.serverCallFormat, "%s {}"), tool)
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // it gets only strings, and lists and maps of them
	return string(text)
}

// newClientJail returns a jail with the client's config in it. serverFlags are those of "my-demo".
func newClientJail(t *testing.T, c client, serverFlags ...string) *jail {
	j := newJail(t)
	args := append([]string{"server"}, serverFlags...)
	command := append([]string{"fake"}, args...)
	placeholders := strings.NewReplacer("ARGS", asJSON(args), "COMMAND", asJSON(command), "PROJECT", j.project)
	j.write(c.configFile, placeholders.Replace(c.config))
	return j
}

// eachClient runs test for every client, in a jail of its own.
func eachClient(t *testing.T, serverFlags []string, test func(*jail, client)) {
	for _, c := range clients() {
		t.Run(c.runtime, func(t *testing.T) {
			t.Parallel()
			test(newClientJail(t, c, serverFlags...), c)
		})
	}
}

// turn has the fake model make these calls, and returns every request that it has had in this jail.
func (j *jail) turn(c client, calls ...string) string {
	j.Helper()
	// No client has a tool called "nothing", so the model ends the turn there.
	j.write("script", strings.Join(append(calls, "nothing {}"), "\n"))
	j.run("fake listen " + modelAddress + " model -script ../script -log ../requests -- " + c.turnCommand)
	return j.read("requests")
}
