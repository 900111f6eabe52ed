package runtimes

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"ambit/core/setup"
	"ambit/core/vars"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/host"
)

const clineServersFile = "cline_mcp_settings.json"

const clineHostedModel = `{
  "providers": {
    "anthropic": { "settings": { "provider": "anthropic", "model": "claude-opus-5-5" } }
  }
}`

func cline(m *host.Machine) *Runtime {
	dir := m.EnvPath("CLINE_DIR", "~/.cline")
	settingsDir := m.EnvPath("CLINE_DATA_DIR", dir+"/data") + "/settings"
	files := []engine.File{
		{Pattern: m.EnvPath("CLINE_MCP_SETTINGS_PATH", settingsDir+"/"+clineServersFile), Main: true},
		{Pattern: settingsDir + "/providers.json", Role: engine.SettingsOnly},
	}
	for _, editor := range editorUserDirs(m) {
		storage := editor + "/globalStorage/saoudrizwan.claude-dev"
		files = append(files, engine.File{Pattern: storage + "/settings/" + clineServersFile})
	}
	return &Runtime{
		Table: engine.Table{
			ID:             "cline",
			Name:           "Cline",
			Provides:       shellAndEditor(),
			VariableSyntax: vars.EnvPrefix,
			Behavior:       setup.ServerBehavior{Desktop: true},
			Servers: engine.ServerSyntax{
				Key:        []string{"mcpServers"},
				Clash:      engine.BothStay,
				RemoteType: "streamableHttp",
				UntypedURL: setup.SSE,
				Switch:     engine.Switch{Field: "disabled", Hint: `write "disabled": true`},
				Timeouts:   []engine.Timeout{{Key: []string{"timeout"}, Unit: time.Second}},
			},
			Files: files,
			Folders: slices.Concat(
				engine.OwnFolders(skillsAndAgents(), dir, "./.cline"),
				engine.BorrowedSkills(".agents"),
			),
			ReadSettings: func(r *engine.Reading) {
				turnOffClineLeftovers(r)
				readClineModels(r)
			},
			FileNames: []string{clineServersFile},
			OwnsEntry: isClineEntry,
		},
		Writing: Writing{
			AddCommand:  "cline mcp add %s -- %s",
			HostedModel: Setting{File: settingsDir + "/providers.json", Text: clineHostedModel},
		},
	}
}

func isClineEntry(entry *doc.Node) bool {
	// Kiro has "autoApprove" too, and these two signs are Kiro's.
	looksLikeKiro := hasAny(entry, "disabledTools") || hasAny(entry, "url") && !hasAny(entry, "type")
	return hasAny(entry, "transportType") ||
		entry.Get("transport").Kind() == doc.Object ||
		entry.Get("type").Text() == "streamableHttp" ||
		hasAny(entry, "autoApprove") && !looksLikeKiro
}

// turnOffClineLeftovers is for the file in an editor's storage, which Cline stops reading once it has its own.
func turnOffClineLeftovers(r *engine.Reading) {
	if !r.Discovering || len(r.Sources) == 0 || !r.Sources[0].Main {
		return
	}
	current := r.Sources[0]
	for _, server := range r.Listed {
		if server.Source != current && strings.Contains(path.Dir(server.Source.Path), "/globalStorage/") {
			server.Off = "not in use: Cline imported this file once, and now reads " + current.Path
		}
	}
}

func readClineModels(r *engine.Reading) {
	for src, providers := range r.Each("providers") {
		for _, provider := range providers.Members() {
			settings := cmp.Or(provider.Value.Get("settings"), provider.Value)
			endpoint := engine.Endpoint(provider.Key, settings.Get("baseUrl"), settings.Get("apiKey"))
			r.AddProvider(src, provider.Line, endpoint)
			r.AddModel(src, settings.Get("model"), setup.Model{Provider: provider.Key})
		}
	}
}
