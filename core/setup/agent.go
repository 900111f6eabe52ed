package setup

import (
	"cmp"
	"maps"
	"time"

	"ambit/core/secret"
)

// AgentSettings holds the settings of "ambit chat" and "ambit run". Any of them may be empty.
type AgentSettings struct {
	Provider string
	Model    string
	API      string
	Effort   string
	Mode     string
	Sandbox  string
	// JobModels has the model of each job that has one of its own.
	JobModels map[Job]string
	BaseURL   secret.Text
	Key       secret.Text
	// KeyVariable is the environment variable that holds the key of a custom provider.
	KeyVariable string
	MaxTokens   int
	// ContextWindow is the model's window in tokens, for a model whose window Ambit does not know.
	ContextWindow int
	// Web switches the web tools on.
	Web bool
	// MemoryEmbeddings has the agent's notes searched by the provider's embeddings.
	MemoryEmbeddings bool
}

// AgentProviders lists the values of the setting "provider".
func AgentProviders() []string {
	return []string{"anthropic", "openai", "openrouter", "ollama", "lmstudio", "custom"}
}

// AgentEfforts lists the values of the setting "effort".
func AgentEfforts() []string {
	return []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
}

// AgentAPIs lists the values of the setting "api".
func AgentAPIs() []string { return []string{"auto", "messages", "chat", "responses"} }

// AgentTools lists the names of the agent's own tools. That of a server's tool starts with ServerToolPrefix.
func AgentTools() []string {
	return []string{
		"read", "edit", "shell", "search", "glob", "process", "explore",
		"remember", "recall", "fetch_url", "web_search",
	}
}

// ServerToolPrefix starts the name under which the agent offers a server's tool, as in "mcp__github__create_issue".
const ServerToolPrefix = "mcp__"

// Job is a part of the agent's work that can have a model of its own.
type Job string

// The jobs.
const (
	// ExploreJob is the read-only subagent.
	ExploreJob Job = "explore"
	// CompactJob summarises a long conversation.
	CompactJob Job = "compact"
	// ReviewJob comments on a command that the person is asked about. Without a model it is not done.
	ReviewJob Job = "review"
	// CheapJob stands in for ExploreJob and CompactJob, where those have no model.
	CheapJob Job = "cheap"
	// FallbackJob takes over when the main model stays overloaded.
	FallbackJob Job = "fallback"
)

// Jobs lists the jobs.
func Jobs() []Job { return []Job{ExploreJob, CompactJob, ReviewJob, CheapJob, FallbackJob} }

// SettingKey returns the key under [agent] in ambit.toml that names the job's model.
func (j Job) SettingKey() string { return string(j) + "_model" }

// WithJobModel returns the settings with a model for a job. With "", the job has none of its own.
func (a AgentSettings) WithJobModel(job Job, model string) AgentSettings {
	models := map[Job]string{}
	maps.Copy(models, a.JobModels)
	models[job] = model
	a.JobModels = models
	return a
}

// withoutProvider returns only those of the settings that make sense with any provider.
func (a AgentSettings) withoutProvider() AgentSettings {
	return AgentSettings{
		Effort:           a.Effort,
		Mode:             a.Mode,
		Sandbox:          a.Sandbox,
		MaxTokens:        a.MaxTokens,
		Web:              a.Web,
		MemoryEmbeddings: a.MemoryEmbeddings,
	}
}

// ProviderInUse returns the provider, which is openai where none is set.
func (a AgentSettings) ProviderInUse() string { return cmp.Or(a.Provider, "openai") }

// AtProvider returns the settings for a provider. Those that belong to another provider are dropped.
func (a AgentSettings) AtProvider(provider string) AgentSettings {
	if a.ProviderInUse() != provider {
		a = a.withoutProvider()
	}
	a.Provider = provider
	return a
}

// WithDefaults returns a with its empty settings filled in from defaults. A model, an
// address and a key only make sense with their provider, so they are not taken
// from defaults that name another provider.
func (a AgentSettings) WithDefaults(defaults AgentSettings) AgentSettings {
	providersDiffer := a.Provider != "" && defaults.Provider != "" && a.Provider != defaults.Provider
	if providersDiffer {
		defaults = defaults.withoutProvider()
	}
	// The default key belongs to the default address, and must not be sent to another.
	if a.BaseURL.Reveal() == "" {
		a.BaseURL = defaults.BaseURL
		a.Key = secret.Hide(cmp.Or(a.Key.Reveal(), defaults.Key.Reveal()))
	}
	for job, model := range defaults.JobModels {
		a = a.WithJobModel(job, cmp.Or(a.JobModels[job], model))
	}
	return AgentSettings{
		Provider:         cmp.Or(a.Provider, defaults.Provider),
		Model:            cmp.Or(a.Model, defaults.Model),
		API:              cmp.Or(a.API, defaults.API),
		Effort:           cmp.Or(a.Effort, defaults.Effort),
		Mode:             cmp.Or(a.Mode, defaults.Mode),
		Sandbox:          cmp.Or(a.Sandbox, defaults.Sandbox),
		JobModels:        a.JobModels,
		BaseURL:          a.BaseURL,
		Key:              a.Key,
		KeyVariable:      cmp.Or(a.KeyVariable, defaults.KeyVariable),
		MaxTokens:        cmp.Or(a.MaxTokens, defaults.MaxTokens),
		ContextWindow:    cmp.Or(a.ContextWindow, defaults.ContextWindow),
		Web:              a.Web || defaults.Web,
		MemoryEmbeddings: a.MemoryEmbeddings || defaults.MemoryEmbeddings,
	}
}

// HookTime says when a ToolHook runs.
type HookTime string

// The times at which a hook runs.
const (
	BeforeTool HookTime = "before"
	AfterTool  HookTime = "after"
)

// ToolHook is a command that ambit.toml has run before or after the tool calls of Ambit's own agent.
// A hook with a mistake has no Argv. It always fails, since it may have been meant to refuse the call.
type ToolHook struct {
	CommandCheck
	When HookTime
	// Tools lists the tools that the hook is for, and is empty for all. A name may hold "*".
	Tools []string
}

// RunTime is how long the hook may run.
func (h ToolHook) RunTime() time.Duration { return cmp.Or(h.Timeout, time.Minute) }

// ChatCommand is a prompt that a person keeps in a Markdown file, and sends by typing "/" and its name.
type ChatCommand struct {
	Name string
	File string
	// Description is from the file's header, and may be empty.
	Description string
	Prompt      secret.Text
	FromProject bool
}
