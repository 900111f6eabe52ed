package runtimes

import (
	"slices"
	"strings"

	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/engine"
)

// This file has what Codex rejects and ignores in its config.toml.

const codexEvents = `PreToolUse PermissionRequest PostToolUse PreCompact PostCompact SessionStart SessionEnd
	UserPromptSubmit SubagentStart SubagentStop Stop Interrupt PreModelRequest PostModelRequest`

// codexReservedProviders are built in, and a config may not define them.
const codexReservedProviders = "openai ollama lmstudio"

func codexStrictness() engine.Strictness {
	return engine.Strictness{
		EntryShapes: append(engine.Strings("command", "args.*", "env.*", "http_headers.*"),
			engine.Shape{Path: "args", Kind: doc.List},
			engine.Shape{Path: "enabled", Kind: doc.Bool},
			engine.Shape{Path: "startup_timeout_sec", Kind: doc.Number},
			engine.Shape{Path: "tool_timeout_sec", Kind: doc.Number},
		),
		OnBadEntry: engine.DoesNotStart,
		SettingShapes: []engine.Shape{
			{Path: "model_providers.*.wire_api", Kind: doc.String, OneOf: "responses"},
			{Path: "model_reasoning_summary", Kind: doc.String, OneOf: "auto concise detailed none"},
			{Path: "model_verbosity", Kind: doc.String, OneOf: "low medium high"},
			{Path: "web_search", Kind: doc.String, OneOf: "disabled cached indexed live"},
			{Path: "projects.*.trust_level", Kind: doc.String, OneOf: "trusted untrusted"},
			{Path: "model_context_window", Kind: doc.Number},
			{Path: "notify", Kind: doc.List},
		},
		ForeignFields: map[string]string{
			"headers":       "http_headers",
			"environment":   "env",
			"timeout":       "startup_timeout_sec",
			"disabledTools": "disabled_tools",
			"excludeTools":  "disabled_tools",
			"includeTools":  "enabled_tools",
		},
		LeavesPaths:  true,
		PassVariable: passCodexVariable,
		Prompts: map[node.Kind]engine.PromptRules{
			node.Skill: {NeedsHeader: true, RejectsByteOrderMark: true, Fields: []string{"description"}},
			node.Agent: {Fields: []string{"name", "description", "developer_instructions"}},
		},
	}
}

// passCodexVariable moves a value to the field in which Codex takes a variable's name for it.
func passCodexVariable(entry *doc.Node, path []string, variable string) []setup.ValueEdit {
	removal := setup.ValueEdit{Path: path}
	if len(path) == 2 && len(entry.Get(path[0]).Members()) == 1 {
		removal.Path = path[:1]
	}
	isBearer := strings.HasPrefix(entry.At(path...).Text(), "Bearer ")
	isAuthorization := path[0] == "http_headers" && strings.EqualFold(path[1], "Authorization")
	switch {
	case slices.Equal(path, []string{"env", variable}) && slices.Contains(entry.Get("env_vars").Strings(), variable):
		return []setup.ValueEdit{removal}
	case slices.Equal(path, []string{"env", variable}) && !isBearer:
		return []setup.ValueEdit{engine.SetTo(variable, "env_vars", doc.ListEnd), removal}
	case path[0] == "bearer_token", isAuthorization && isBearer:
		return []setup.ValueEdit{engine.SetTo(variable, "bearer_token_env_var"), removal}
	case path[0] == "http_headers" && !isBearer:
		return []setup.ValueEdit{engine.SetTo(variable, "env_http_headers", path[1]), removal}
	}
	return nil
}

func checkCodexServer(r *engine.Reading, server *engine.Server) {
	entry := server.Entry
	tokenVariable := entry.Get("bearer_token_env_var")
	hasCommandFields := hasAny(entry, "command", "args", "env", "env_vars", "cwd")
	hasURLFields := hasAny(entry, "url", "http_headers", "env_http_headers", "bearer_token_env_var")
	switch {
	case entry.Get("bearer_token") != nil:
		r.WarnOf(setup.WontStart, server, entry.Get("bearer_token"),
			"Codex rejects a bearer_token in the file; export it, and name the variable in bearer_token_env_var")
	case tokenVariable != nil && !engine.IsVariableName(tokenVariable.Text()):
		r.WarnOf(setup.ValueRejected, server, tokenVariable,
			"bearer_token_env_var of %q should be a variable's name, such as MY_TOKEN, and not the key itself",
			server.Name)
	case hasCommandFields && hasURLFields:
		r.WarnOf(setup.WontStart, server, nil,
			"Codex rejects %q, which mixes the fields of a command with those of a url; keep one set", server.Name)
	}
	if !words.IsAlphanumericWith(server.Name, "_:@/.-") {
		server.Off = "Codex rejects its name"
		r.WarnOf(setup.ValueRejected, server, nil,
			`Codex skips %q, because of its name; use only letters, digits, "_" and "-"`, server.Name)
	}
	for _, variable := range server.Launch.ForwardedEnv {
		r.CheckIsSet(server, nil, variable)
	}
}

func checkCodexProviders(r *engine.Reading) {
	for src, providers := range r.Each("model_providers") {
		for _, provider := range providers.Members() {
			switch {
			case words.InList(codexReservedProviders, provider.Key):
				r.Warn(setup.WontStart, src, provider.Line,
					"Codex does not start, because the provider %q is built in; give yours another id", provider.Key)
			case r.Value("model_providers", provider.Key, "name") == nil && !strings.Contains(provider.Key, "bedrock"):
				r.Warn(setup.WontStart, src, provider.Line,
					`Codex does not start, because the provider %q has no "name"; add one`, provider.Key)
			}
		}
	}
	src, chosen := r.Setting("model_provider")
	isBuiltIn := words.InList(codexReservedProviders, chosen.Text()) || strings.Contains(chosen.Text(), "bedrock")
	hasEveryFile := r.Discovering && !r.Found.IsProjectAlone
	if chosen != nil && hasEveryFile && !isBuiltIn && r.Value("model_providers", chosen.Text()) == nil {
		r.Warn(setup.WontStart, src, chosen.Line(),
			"Codex does not start, because it has no provider %q; define it under [model_providers]", chosen.Text())
	}
}
