package load_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"ambit/core/node"
	"ambit/readers/host"
	"ambit/readers/load"
)

func servers(configs ...load.Given) string {
	var found []string
	for _, entry := range given(configs...).Setup().Entries {
		if d := entry.Declared[0]; entry.Kind == node.Server && d.Enabled {
			found = append(found, fmt.Sprintf("%s/%s", d.Runtime, d.Name))
		}
	}
	return strings.Join(found, " ")
}

func TestPastesAreToldByShape(t *testing.T) {
	for text, want := range map[string]string{
		`{"mcpServers": {"a": {"command": "x"}}}`:                                          "unknown/a",
		`"mcpServers": {"a": {"command": "x"}}`:                                            "unknown/a",
		`{"a": {"command": "x"}, "b": {"url": "https://b.example"}}`:                       "unknown/a unknown/b",
		`"a": {"command": "x"},`:                                                           "unknown/a",
		`{"command": "npx", "args": ["@playwright/mcp"]}`:                                  "unknown/playwright",
		"```json\n{“mcpServers”: {“a”: {“command”: “x”}}}\n```":                            "unknown/a",
		`{"statusLine": {"type": "command", "command": "x"}}`:                              "",
		"[mcp_servers.a]\ncommand = 'x'":                                                   "codex/a",
		"extensions:\n  a: {type: stdio, cmd: x}\n  developer: {type: builtin}":            "goose/a",
		`{"context_servers": {"a": {"command": {"path": "x"}}, "b": {"settings": {}}}}`:    "zed/a zed/b",
		`{"amp.mcpServers": {"a": {"command": "x"}}}`:                                      "amp/a",
		"mcpServers:\n  - name: a\n    command: x":                                         "continue/a",
		"- name: a\n  command: x":                                                          "unknown/a",
		`{"mcp": {"servers": {"a": {"type": "local", "command": ["x"]}}}}`:                 "opencode/a",
		`{"mcp": {"servers": {"type": "local", "command": ["x"]}, "timeout": 5}}`:          "opencode/servers",
		`"a": {"type": "local", "command": ["x"]}`:                                         "opencode/a",
		`{"mcp": {"servers": {"a": {"command": "x"}}}}`:                                    "vscode/a",
		`{"servers": {"a": {"command": "x"}}}`:                                             "vscode/a",
		`{"provider": "anthropic", "maxTokens": 9, "mcpServers": {"a": {"command": "x"}}}`: "amness/a",
		`{"projects": {"/p": {"mcpServers": {"a": {"command": "x"}}}}}`:                    "claude-code/a",
		`{"mcpServers": {"a": {"httpUrl": "https://a.example"}}}`:                          "gemini-cli/a",
		`{"mcpServers": {"a": {"serverUrl": "https://a.example"}}}`:                        "windsurf/a",
		`{"mcpServers": {"a": {"type": "local", "command": "x"}}}`:                         "copilot-cli/a",
		`{"mcpServers": {"a": {"transport": {"type": "stdio", "command": "x"}}}}`:          "cline/a",
		`{"mcpServers": {"a": {"command": "x", "alwaysAllow": []}}}`:                       "roo/a",
		`{"mcpServers": {"a": {"command": "x", "autoApprove": [], "disabledTools": []}}}`:  "kiro/a",
		`{"mcpServers": {"a": {"command": "x", "envFile": ".env"}}}`:                       "cursor/a",
	} {
		if got := servers(load.Given{Data: []byte(text)}); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestFilesAreToldByPath(t *testing.T) {
	for path, want := range map[string]string{
		"x/.mcp.json": "claude-code", "/b/.claude.json": "claude-code", `C:\Users\u\.cursor\mcp.json`: "cursor", "claude_desktop_config.json": "claude-desktop",
		"/b/.kiro/settings/mcp.json": "kiro", "/b/.roo/mcp.json": "roo", "/b/.gemini/settings.json": "gemini-cli", "mcp-config.json": "copilot-cli",
		"/b/windsurf/mcp_config.json": "windsurf", "cline_mcp_settings.json": "cline", "/b/.amness/config.json": "amness", "mcp.json": "unknown",
	} {
		if got := servers(load.Given{Path: path, Data: []byte(`{"mcpServers": {"a": {"command": "x"}}}`)}); got != want+"/a" {
			t.Errorf("%s: got %q, want %s", path, got, want)
		}
	}
}

// gguf writes a header whose pairs are a key, then a string, a number or a list of strings.
func gguf(pairs ...any) []byte {
	text := func(data []byte, s string) []byte {
		return append(binary.LittleEndian.AppendUint64(data, uint64(len(s))), s...)
	}
	data := binary.LittleEndian.AppendUint64(append([]byte("GGUF\x03\x00\x00\x00"), make([]byte, 8)...), uint64(len(pairs)/2))
	for i := 0; i < len(pairs); i += 2 {
		data = text(data, pairs[i].(string))
		switch value := pairs[i+1].(type) {
		case string:
			data = text(append(data, 8, 0, 0, 0), value)
		case int:
			data = binary.LittleEndian.AppendUint32(append(data, 4, 0, 0, 0), uint32(value))
		case []string:
			data = binary.LittleEndian.AppendUint64(append(data, 9, 0, 0, 0, 8, 0, 0, 0), uint64(len(value)))
			for _, item := range value {
				data = text(data, item)
			}
		}
	}
	return data
}

func TestWeightsTellEmbeddersFromChatModels(t *testing.T) {
	vocabulary := strings.Fields(strings.Repeat("token ", 20_000))
	chat := gguf("general.architecture", "llama", "llama.context_length", 131072, "tokenizer.chat_template", "{% if tools %}")
	for name, c := range map[string]struct {
		weights []byte
		want    string
	}{
		"plain":      {gguf("general.architecture", "qwen3", "tokenizer.ggml.tokens", vocabulary, "qwen3.pooling_type", 3), "local-runtime embeddings local-embeddings"},
		"not-embed":  {chat, "local-runtime local-tool-calling extended-context"},
		"cut-embed":  {chat[:40], "local-runtime embeddings local-embeddings"},
		"huge-count": {append(gguf("a", []string{})[:41], 255, 255, 255, 255, 255, 255, 255, 127), "local-runtime"},
	} {
		digest := strings.Repeat("ab", 32)
		manifest := `{"layers": [{"mediaType": "application/vnd.ollama.image.model", "digest": "sha256:` + digest + `"}]}`
		for _, disk := range []fstest.MapFS{
			{"h/.lmstudio/models/acme/" + name + "/q4.gguf": {Data: c.weights}},
			{"h/.ollama/models/manifests/registry.ollama.ai/library/" + name + "/1b": {Data: []byte(manifest)}, "h/.ollama/models/blobs/sha256-" + digest: {Data: c.weights}},
		} {
			entries := discover(host.Machine{FS: disk, Home: "/h"}).Setup().Entries
			if got := strings.ReplaceAll(fmt.Sprint(entries[len(entries)-1].Provides), "combo:", ""); got != "["+c.want+"]" {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"mcpServers": {"a": {"command": "npx", "args": ["x"], "env": {"KEY": "${A}"}}}} // c`))
	f.Add([]byte("[mcp_servers.a]\nurl = 'https://a'\n[[b.c]]\nd = [{e = 1}]"))
	f.Add([]byte("extensions:\n  a: &a {cmd: x}\n  b: *a\nmodels: [{provider: p, model: m}]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, problem := range given(load.Given{Data: data}).Setup().Problems {
			if problem.Line < 1 || problem.Message == "" {
				t.Errorf("a problem lacks its line or cause: %+v", problem)
			}
		}
	})
}
