//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// serverEntry is one of a mix of known and unknown packages. Every two share a key.
func serverEntry(number int) map[string]any {
	known := []string{
		"@playwright/mcp@latest", "@modelcontextprotocol/server-github", "@upstash/context7-mcp", "@sentry/mcp-server",
	}
	args := []string{"-y", fmt.Sprintf("unknown-server-%d", number)}
	switch number % 5 {
	case 0:
		database := fmt.Sprintf("postgres://u:p%d@db/d%d", number, number)
		args = []string{"-y", "@modelcontextprotocol/server-postgres", database}
	case 1, 2:
		args = []string{"-y", known[number/5%len(known)]}
	}
	return map[string]any{"command": "npx", "args": args, "env": map[string]string{"API_KEY": keyOf(number)}}
}

func keyOf(server int) string { return fmt.Sprintf("key-%016d", server/2) }

// home spreads servers over four runtimes. Claude Code's state file is padded to at least stateSize bytes.
func (b *bench) home(servers, stateSize int) string {
	claude := map[string]any{}
	cursor := map[string]any{}
	gemini := map[string]any{}
	var codex strings.Builder
	for number := range servers {
		name := fmt.Sprintf("server-%d", number)
		entry := serverEntry(number)
		switch number % 4 {
		case 0:
			claude[name] = entry
		case 1:
			cursor[name] = entry
		case 2:
			gemini[name] = entry
		default:
			fmt.Fprintf(&codex, "[mcp_servers.%s]\ncommand = \"npx\"\nargs = %s\nenv = { API_KEY = %q }\n\n",
				name, must(json.Marshal(entry["args"])), keyOf(number))
		}
	}
	home := must(os.MkdirTemp(b.scratch, "home"))
	write(home, ".claude.json", indented(map[string]any{"mcpServers": claude, "projects": otherProjects(stateSize)}))
	write(home, ".cursor/mcp.json", indented(map[string]any{"mcpServers": cursor}))
	write(home, ".gemini/settings.json", indented(map[string]any{"mcpServers": gemini}))
	write(home, ".codex/config.toml", []byte(codex.String()))

	listing := string(b.command(home, "setup", "--json").output())
	if read := strings.Count(listing, `"transport"`); read != servers {
		log.Fatalf("%d of %d servers were read", read, servers)
	}
	return home
}

// otherProjects are what use pads a state file with: a small record of each project, to at least size bytes in all.
func otherProjects(size int) map[string]any {
	prompt := map[string]any{
		"display":        strings.Repeat(`fix the "failing" test `, 4),
		"pastedContents": map[string]any{},
	}
	record := map[string]any{
		"allowedTools":           []string{},
		"mcpServers":             map[string]any{},
		"hasTrustDialogAccepted": true,
		"lastCost":               0.42,
		"lastDuration":           123456,
		"history":                []map[string]any{prompt},
	}
	recordSize := len(must(json.MarshalIndent(record, "    ", "  ")))
	projects := map[string]any{}
	for number := 0; number*recordSize < size; number++ {
		projects[fmt.Sprintf("/home/u/project-%d", number)] = record
	}
	return projects
}

func indented(value any) []byte { return must(json.MarshalIndent(value, "", "  ")) }

func write(home, name string, data []byte) {
	path := filepath.Join(home, name)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, data, 0o600))
}
