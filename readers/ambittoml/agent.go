package ambittoml

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"ambit/core/authority"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/edit"
	"ambit/readers/scan"
)

// This file reads what a person declares for Ambit's own agent: its settings, hooks and chat commands.

func (r fileReader) agentSettings(root *doc.Node) setup.AgentSettings {
	table := r.table(root, "agent")
	keys := []string{
		"provider", "model", "base_url", "api_key_env", "api", "effort",
		"mode", "sandbox", "max_tokens", "context_window", "web", "memory_embeddings",
	}
	maxTokens, _ := r.amount(table, "max_tokens")
	window, _ := r.amount(table, "context_window")
	settings := setup.AgentSettings{
		Provider:         table.Get("provider").Text(),
		Model:            table.Get("model").Text(),
		API:              table.Get("api").Text(),
		Effort:           table.Get("effort").Text(),
		Mode:             table.Get("mode").Text(),
		Sandbox:          table.Get("sandbox").Text(),
		BaseURL:          secret.Hide(table.Get("base_url").Text()),
		KeyVariable:      table.Get("api_key_env").Text(),
		MaxTokens:        int(min(maxTokens, math.MaxInt32)),
		ContextWindow:    int(min(window, math.MaxInt32)),
		Web:              r.isSwitchedOn(table, "web"),
		MemoryEmbeddings: r.isSwitchedOn(table, "memory_embeddings"),
	}
	for _, job := range setup.Jobs() {
		keys = append(keys, job.SettingKey())
		if model := table.Get(job.SettingKey()).Text(); model != "" {
			settings = settings.WithJobModel(job, model)
		}
	}
	r.checkKeys(table, keys...)
	r.checkChoice(table, "provider", setup.AgentProviders())
	r.checkChoice(table, "api", setup.AgentAPIs())
	r.checkChoice(table, "effort", setup.AgentEfforts())
	var modes []string
	for _, mode := range authority.Modes() {
		modes = append(modes, string(mode))
	}
	r.checkChoice(table, "mode", modes)
	return settings
}

// checkChoice reports a value that is none of some words.
func (r fileReader) checkChoice(table *doc.Node, key string, choices []string) {
	if value := table.Get(key); value.Text() != "" && !slices.Contains(choices, value.Text()) {
		r.reportError(value.Line(), "%s is %s", key, words.List(choices, "or"))
	}
}

// WithModelSettings returns the text of an ambit.toml whose [agent] has the provider and the models of settings.
// What an agent may do is left as it is: the mode, the sandbox, the web tools and the limit of tokens.
func WithModelSettings(data []byte, settings setup.AgentSettings) ([]byte, error) {
	// A zero value stands for a key that is left out.
	values := map[string]any{
		"provider":          settings.Provider,
		"model":             settings.Model,
		"base_url":          settings.BaseURL.Reveal(),
		"api_key_env":       settings.KeyVariable,
		"api":               settings.API,
		"effort":            settings.Effort,
		"context_window":    settings.ContextWindow,
		"memory_embeddings": settings.MemoryEmbeddings,
	}
	for _, job := range setup.Jobs() {
		values[job.SettingKey()] = settings.JobModels[job]
	}
	file, err := edit.Open(data, doc.TOML)
	if err != nil {
		return nil, err
	}
	// In this order a new table starts with its provider.
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(values))) {
		file, err = withAgentSetting(file, key, values[key])
		if err != nil {
			return nil, err
		}
	}
	return file.Data, nil
}

func withAgentSetting(file *edit.File, key string, value any) (*edit.File, error) {
	current := file.Root.Get("agent", key)
	isUnset := value == "" || value == 0 || value == false
	switch {
	case isUnset && current == nil, doc.Equal(current, doc.NodeOf(value)):
		return file, nil
	case isUnset:
		return file.Remove([]string{"agent", key})
	}
	return file.Set([]string{"agent", key}, doc.NodeOf(value))
}

// hooks reads [hooks], in the order of the file, which is the order in which they run.
func (r fileReader) hooks(root *doc.Node) []setup.ToolHook {
	var hooks []setup.ToolHook
	for _, member := range r.table(root, "hooks").Members() {
		hooks = append(hooks, r.hook(member))
	}
	return hooks
}

// hook returns a hook with no command, before every tool, if the table has a mistake.
func (r fileReader) hook(member doc.Member) setup.ToolHook {
	problemsBefore := len(r.Found.Problems)
	r.checkKeys(member.Value, "when", "tools", "command", "timeout")
	command, _ := r.command("hook", member)
	when := member.Value.Get("when")
	tools := member.Value.Get("tools")
	hook := setup.ToolHook{CommandCheck: command, When: setup.HookTime(when.Text()), Tools: tools.Strings()}
	if hook.When != setup.BeforeTool && hook.When != setup.AfterTool {
		r.reportError(cmp.Or(when.Line(), member.Line),
			`the hook %q needs when = "before" or when = "after"`, member.Key)
	}
	for _, pattern := range hook.Tools {
		if !namesATool(pattern) {
			r.reportError(tools.Line(), "the agent has no tool %q; its tools are %s, and %sSERVER__TOOL",
				pattern, strings.Join(setup.AgentTools(), ", "), setup.ServerToolPrefix)
		}
	}
	if len(r.Found.Problems) > problemsBefore {
		broken := setup.CommandCheck{Mention: r.mention(member), FromProject: r.isFromProject()}
		return setup.ToolHook{CommandCheck: broken, When: setup.BeforeTool}
	}
	return hook
}

func namesATool(pattern string) bool {
	matches := func(name string) bool { return words.MatchWildcard(pattern, name) }
	mayMatchAServer := strings.HasPrefix(pattern, setup.ServerToolPrefix) || strings.HasPrefix(pattern, "*") ||
		matches(setup.ServerToolPrefix)
	return mayMatchAServer || slices.ContainsFunc(setup.AgentTools(), matches)
}

// DiscoverCommands reads the chat commands beside the user's ambit.toml, and then those of the project.
func DiscoverCommands(s *scan.Scan) {
	const commands = "/commands/*.md"
	var places []scan.Place
	if hasConfigHome(s.Machine) {
		places = s.Expand(path.Dir(UserFile(s.Machine)) + commands)
	}
	for _, place := range append(places, s.Expand("./.ambit"+commands)...) {
		data, err := s.ReadFile(place.Path)
		if err != nil {
			s.AddProblem(scan.Unreadable(place.Path, err).Problem)
			continue
		}
		header := doc.ParseFrontMatter(data)
		s.Found.ChatCommands = append(s.Found.ChatCommands, setup.ChatCommand{
			Name:        strings.TrimSuffix(path.Base(place.Path), ".md"),
			File:        place.Path,
			Description: secret.Mask(header.Fields.Get("description").Text()),
			Prompt:      secret.Hide(strings.TrimSpace(header.Body)),
			FromProject: place.Scope == setup.Project,
		})
	}
}
