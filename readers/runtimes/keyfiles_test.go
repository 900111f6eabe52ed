package runtimes_test

import (
	"slices"
	"testing"

	"ambit/readers/fixture"
	"ambit/readers/runtimes"
)

func TestKeyFilesHoldEveryRuntimesKeysAndSignIns(t *testing.T) {
	want := []string{
		".claude.json",
		".claude.json.backup",
		".claude/backups",
		".claude/settings.json",
		".config/Claude/claude_desktop_config.json",
		".config/cursor/auth.json",
		".config/Cursor/User/globalStorage/state.vscdb",
		".local/share/devin/credentials.toml",
		".gemini/gemini-credentials.json",
		".gemini/mcp-oauth-tokens.json",
		".gemini/extensions/maps/.env",
		".codex/.credentials.json",
		".codex/config.toml",
		".config/opencode/opencode.json",
		".local/share/opencode/mcp-auth.json",
		".local/share/opencode/opencode.db",
		".local/share/opencode/opencode.db-wal",
		".cline/data/secrets.json",
		".cline/data/settings/providers.json",
		".cline/data/settings/cline_mcp_settings.json",
		".config/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json",
		".continue/.env",
		".continue/config.yaml",
		".config/zed/settings.json",
		".config/Code/User/globalStorage/state.vscdb",
		".copilot/config.json",
		".copilot/mcp-oauth-config",
		".local/share/amp/secrets.json",
		".config/goose/secrets.yaml",
		".config/goose/chatgpt_codex/tokens.json",
		".local/share/kiro-cli/data.sqlite3",
		".amness/config.json",
		".amness/mcp-auth.json",
		".qwen/settings.json",
	}
	disk := ""
	for _, file := range want {
		disk += "-- home/u/" + file + " --\n"
	}
	got := runtimes.KeyFiles(fixture.Parse("keys", disk).Machine)
	for _, file := range want {
		if !slices.Contains(got, "/home/u/"+file) {
			t.Errorf("%s is not among the key files", file)
		}
	}
}

func TestKeyFilesFollowVariablesAndLeaveTheProjectAlone(t *testing.T) {
	home := fixture.Parse("moved", `dir /home/u/app
env CLINE_PROVIDER_SETTINGS_PATH=/keys/cline.json
-- home/u/app/.mcp.json --
`)
	got := runtimes.KeyFiles(home.Machine)
	for file, want := range map[string]bool{
		"/keys/cline.json": true,
		"/home/u/.cline/data/settings/providers.json": true,
		"/home/u/app/.mcp.json":                       false,
		"/home/u/app":                                 false,
		"/home/u":                                     false,
	} {
		if slices.Contains(got, file) != want {
			t.Errorf("%s among the key files: want %t", file, want)
		}
	}
}
