package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ambit/core/authority"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/adapter"
	"ambit/native/agent"
	"ambit/native/control"
	"ambit/native/ops"
	"ambit/native/source"
	"ambit/readers/load"
)

// This file has what chat and run share: their flags, and the making of their agent.

type agentFlags struct {
	options       control.Options
	settings      setup.AgentSettings
	baseURL       string
	fallbackModel string
	reviewModel   string
	servers       []string
	assumeYes     bool
	noMemory      bool
	continues     bool
	traceFile     string
	live          bool
	noOpen        bool
}

func addAgentFlags(command *cobra.Command) *agentFlags {
	const maxOutput = 32 << 10
	chosen := &agentFlags{options: control.Options{MaxOutput: maxOutput}}
	addPlaneFlags(command, &chosen.options)
	addModeFlag(command, &chosen.options.Mode, "the `MODE` that decides what no rule does")
	settings := &chosen.settings
	flags := command.Flags()
	flags.StringVar(&settings.Provider, "provider", "", "the `PROVIDER`: "+words.List(setup.AgentProviders(), "or"))
	flags.StringVar(&settings.Model, "model", "", "the `MODEL`, if not the provider's default")
	flags.StringVar(&chosen.fallbackModel, "fallback-model", "",
		"the `MODEL` to go on with when the first stays overloaded")
	flags.StringVar(&chosen.reviewModel, "review-model", "", "a `MODEL` to comment on each command that asks")
	flags.StringVar(&chosen.baseURL, "base-url", "", "the provider's `URL`")
	flags.StringVar(&settings.API, "api", "", "the `API` to speak: messages, chat or responses")
	flags.StringVar(&settings.Effort, "effort", "", "the `EFFORT` of its reasoning, such as low or high")
	flags.IntVar(&settings.MaxTokens, "max-tokens", 0, "stop once the agent has used `N` tokens")
	flags.IntVar(&settings.ContextWindow, "context-window", 0, "take the model's window to be `N` tokens")
	flags.StringArrayVar(&chosen.servers, "mcp", nil,
		"offer the tools of this verified `SERVER`, or of all; may be repeated")
	flags.BoolVar(&settings.Web, "web", false, "let the model search and fetch the web")
	flags.BoolVar(&chosen.assumeYes, "yes", false, "answer yes, except to the floor and to leaving the sandbox")
	flags.BoolVar(&chosen.options.TrustsProject, "trust-project", false,
		"use this project's hooks, commands and allow rules, this once")
	flags.BoolVar(&chosen.noMemory, "no-memory", false, "neither show the agent its notes, nor let it keep any")
	flags.BoolVar(&chosen.continues, "continue", false, "go on with this project's latest saved chat")
	flags.StringVar(&chosen.traceFile, "trace", "", "append each message and step to `FILE`, as lines of JSON")
	flags.BoolVar(&chosen.live, "live", false, "show the steps and diffs in your browser too")
	flags.BoolVar(&chosen.noOpen, "no-open", false, "with --live, print the link and open no browser")
	return chosen
}

func (a *app) checkAgentFlags(chosen *agentFlags) error {
	if err := a.checkPlaneFlags(&chosen.options); err != nil {
		return err
	}
	switch {
	case chosen.options.Name == adapter.WASI:
		return errors.New("the adapter wasi has no shell for an agent; choose another")
	case chosen.settings.MaxTokens < 0:
		return errors.New("--max-tokens takes a number of tokens")
	case chosen.settings.ContextWindow < 0:
		return errors.New("--context-window takes a number of tokens")
	}
	return ops.CheckMode(chosen.options.Mode)
}

// agentPlan is all that an agent is made from, but its models.
type agentPlan struct {
	app      *app
	chosen   *agentFlags
	loaded   *source.Loaded
	settings setup.AgentSettings
	options  control.Options
	// recorders must be stopped when the agent has ended.
	recorders *recorders
}

// planAgent takes each setting from the flags, or else from ambit.toml, or else from another runtime's config.
func (a *app) planAgent(chosen *agentFlags) (*agentPlan, error) {
	loaded := a.loadForSteps()
	fromOtherRuntimes, rules, err := load.AgentDefaults(a.machine)
	if err != nil {
		return nil, failure{err}
	}
	fromFiles := loaded.AgentSettings().WithDefaults(fromOtherRuntimes)
	fromFlags := chosen.settings.
		WithJobModel(setup.FallbackJob, chosen.fallbackModel).
		WithJobModel(setup.ReviewJob, chosen.reviewModel)
	fromFlags.BaseURL = secret.Hide(chosen.baseURL)
	fromFlags.Mode = string(chosen.options.Mode)
	settings := fromFlags.WithDefaults(fromFiles)

	options := chosen.options
	options.Mode = cmp.Or(authority.Mode(settings.Mode), authority.Default)
	if err := cmp.Or(agent.CheckChoices(settings), ops.CheckMode(options.Mode)); err != nil {
		return nil, err
	}
	options.Level = a.sandboxLevel(options.Level, settings.Sandbox)
	options.Rules = rules
	recorders, err := a.startRecorders(chosen)
	if err != nil {
		return nil, err
	}
	return &agentPlan{
		app:       a,
		chosen:    chosen,
		loaded:    loaded,
		settings:  settings,
		options:   options,
		recorders: recorders,
	}, nil
}

// newAgent completes options, of which the caller sets how events are shown and questions asked.
func (p *agentPlan) newAgent(ctx context.Context, models *agent.Models, options agent.Options) (*agent.Agent, error) {
	session := &ops.Session{Source: p.app.session().Source, Actor: string(setup.AmbitRuntime)}
	plane, err := control.New(ctx, session, p.loaded, p.options)
	if err != nil {
		return nil, err
	}
	options.AssumeYes = p.chosen.assumeYes
	options.NoMemory = p.chosen.noMemory
	options.Observe = p.recorders.around(options.Observe)
	return agent.New(plane, models, options)
}
