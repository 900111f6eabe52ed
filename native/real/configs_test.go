//go:build real

package real_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ambit/core/api"
	"ambit/core/node"
)

// enabledServers describes each server that is on, by its name, scope, transport and identity.
func enabledServers(setup api.Setup) []string {
	var servers []string
	for _, entry := range setup.Entries {
		for _, d := range entry.Declared {
			if entry.Kind == node.Server && d.Enabled {
				servers = append(servers, fmt.Sprintf("%s %s %s %s", d.Name, d.Scope, d.Transport, entry.Identity))
			}
		}
	}
	return servers
}

func TestWhatTheClientsWriteIsRead(t *testing.T) {
	const (
		commandServer = "a user stdio npm:@acme/a"
		remoteServer  = "b user http url:b.example"
	)
	tests := []struct {
		client client
		// additions are the arguments of the client's "mcp add", for each server.
		additions []string
		want      []string
	}{{
		client: claudeCode(),
		additions: []string{
			"-s user a -- npx -y @acme/a",
			"-s user --transport http b https://b.example/mcp",
			"c -- fake",
			"-s project --transport sse d https://d.example/sse",
		},
		want: []string{commandServer, remoteServer, "c local stdio exec:fake", "d project sse url:d.example"},
	}, {
		client:    codex(),
		additions: []string{"a --env K=V -- npx -y @acme/a", "b --url https://b.example/mcp"},
		want:      []string{commandServer, remoteServer},
	}, {
		client:    geminiCLI(),
		additions: []string{"-s user a npx @acme/a", "-s user -t http b https://b.example/mcp", "c fake"},
		want:      []string{commandServer, remoteServer, "c project stdio exec:fake"},
	}, {
		client:    openCode(),
		additions: []string{"a -- npx -y @acme/a", "b --url https://b.example/mcp"},
		want:      []string{commandServer, remoteServer},
	}, {
		client:    qwenCode(),
		additions: []string{"a npx -- -y @acme/a", "-t http b https://b.example/mcp", "-s project c fake"},
		want:      []string{commandServer, remoteServer, "c project stdio exec:fake"},
	}, {
		client:    copilotCLI(),
		additions: []string{"a --env K=V -- npx -y @acme/a", "--transport http b https://b.example/mcp"},
		want:      []string{commandServer, remoteServer},
	}, {
		client:    cline(),
		additions: []string{"a --yes -- npx -y @acme/a", "b --yes --transport http https://b.example/mcp"},
		want:      []string{commandServer, remoteServer},
	}}
	for _, test := range tests {
		t.Run(test.client.runtime, func(t *testing.T) {
			t.Parallel()
			j := newJail(t)
			for _, arguments := range test.additions {
				j.run(test.client.program + " mcp add " + arguments)
			}
			var setup api.Setup
			j.ask("setup", &setup)
			got := enabledServers(setup)
			if !slices.Equal(got, test.want) || len(setup.Problems) > 0 {
				t.Errorf("got %q with the problems %v, want %q", got, setup.Problems, test.want)
			}
		})
	}
}

// configCase is a file under the home with one server, "probe", which the client may or may not load.
type configCase struct {
	client client
	name   string
	file   string
	text   string
}

func configCases() []configCase {
	const (
		servers       = `{"probe": {"command": "true"}}`
		clean         = `{"mcpServers": ` + servers + `}`
		commented     = "// note\n" + clean
		trailingComma = `{"mcpServers": ` + servers + `,}`
		codexProbe    = "[mcp_servers.probe]\ncommand = 'true'\n"
	)
	withFields := func(fields string) string { return `{"mcpServers": {"probe": {` + fields + `}}}` }
	return []configCase{
		{claudeCode(), "clean", "app/.mcp.json", clean},
		{claudeCode(), "above the root", ".mcp.json", clean},
		{claudeCode(), "BOM", "app/.mcp.json", "\uFEFF" + clean},
		{claudeCode(), "comment", "app/.mcp.json", commented},
		{claudeCode(), "no type", "app/.mcp.json", withFields(`"url": "http://127.0.0.1:9/mcp"`)},
		{claudeCode(), "foreign type", "app/.mcp.json", withFields(`"type": "local", "command": "true"`)},
		{claudeCode(), "unfit type", "app/.mcp.json", withFields(`"type": "http", "command": "true"`)},
		{claudeCode(), "no key", "app/.mcp.json", servers},
		{claudeCode(), "in settings", "app/.claude/settings.json", clean},
		{claudeCode(), "in mcp.json", ".claude/mcp.json", clean},
		{geminiCLI(), "comment", ".gemini/settings.json", commented},
		{geminiCLI(), "trailing comma", ".gemini/settings.json", trailingComma},
		{codex(), "clean", ".codex/config.toml", codexProbe + "type = 'stdio'"},
		{codex(), "wrong key", ".codex/config.toml", "[mcpServers.probe]\ncommand = 'true'"},
		{codex(), "mixed", ".codex/config.toml", codexProbe + "url = 'http://127.0.0.1:9'"},
		{openCode(), "comma", "app/opencode.json", `{"mcp": {"probe": {"type": "local", "command": ["true"]},}}`},
		{openCode(), "no type", "app/opencode.json", `{"mcp": {"probe": {"command": ["true"]}}}`},
		{qwenCode(), "comment", ".qwen/settings.json", commented},
		{qwenCode(), "BOM", ".qwen/settings.json", "\uFEFF" + clean},
		{qwenCode(), "trailing comma", ".qwen/settings.json", trailingComma},
		{qwenCode(), "no key", ".qwen/settings.json", servers},
		{qwenCode(), "in the project", "app/.qwen/settings.json", clean},
		{qwenCode(), "shared file", "app/.mcp.json", clean},
		{copilotCLI(), "comment", ".copilot/mcp-config.json", commented},
		{copilotCLI(), "trailing comma", ".copilot/mcp-config.json", trailingComma},
		{copilotCLI(), "no key", ".copilot/mcp-config.json", servers},
		{copilotCLI(), "comment in the project", "app/.github/mcp.json", commented},
		{cline(), "clean", cline().configFile, clean},
		{cline(), "comment", cline().configFile, commented},
		{cline(), "no key", cline().configFile, servers},
	}
}

// Ambit must report a problem if, and only if, the client does not list the server.
func TestProblemsAreTheClientsOwn(t *testing.T) {
	for _, test := range configCases() {
		t.Run(test.client.runtime+"/"+test.name, func(t *testing.T) {
			t.Parallel()
			j := newJail(t)
			j.write(test.file, test.text)
			var setup api.Setup
			j.ask("setup", &setup)
			hasProblem := len(setup.Problems) > 0
			listing, err := j.try(test.client.listCommand())
			if listsProbe(listing, err) == hasProblem {
				t.Errorf("Ambit finds the problems %v, and the client says:\n%s", setup.Problems, listing)
			}
		})
	}
}

// listsProbe reads the outcome of a client's "mcp list". An error message may
// name the server too, so the line must also have the server's command or transport.
func listsProbe(listing string, err error) bool {
	// OpenCode prints a server's state after its name, and its command on another line.
	if strings.Contains(listing, "probe \x1b[90mfailed") {
		return true
	}
	if err != nil {
		return false
	}
	for line := range strings.Lines(listing) {
		if strings.Contains(line, "probe") && (strings.Contains(line, "true") || endsWithTransport(line)) {
			return true
		}
	}
	return false
}
