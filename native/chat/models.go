package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/core/setup"
	"ambit/native/agent"
	"ambit/native/term"
	"ambit/native/tui"
)

// This file has the commands that choose models. Each holds for this chat, until /save makes it the default.

// useSettings has the conversation go on with other settings. After an error nothing has changed.
func (s *session) useSettings(settings setup.AgentSettings) error {
	models, err := agent.NewModels(settings, s.machine)
	if err != nil {
		return err
	}
	provider := s.agent.Model().Provider
	s.byProvider[provider] = s.agent.Settings().AtProvider(provider)
	s.agent.UseModels(models)
	return nil
}

func (s *session) useAndShowModel(settings setup.AgentSettings) error {
	if err := s.useSettings(settings); err != nil {
		return err
	}
	model := s.agent.Model()
	s.say("Going on with %s at %s: %s. /save makes it the default.", model.Name(), model.Host(), s.priceOf(model))
	return nil
}

func (s *session) priceOf(model *agent.Model) string {
	if !model.IsHosted() && s.agent.PriceOf(model.Name()) == nil {
		return "it runs on this machine"
	}
	return s.formatPrice(model.Name())
}

func (s *session) formatPrice(model string) string {
	price := s.agent.PriceOf(model)
	if price == nil {
		return "no known price"
	}
	return fmt.Sprintf("$%.4g in, $%.4g out, per million tokens", price.Input, price.Output)
}

func (s *session) providerCommand(ctx context.Context, arguments string) error {
	settings, err := s.providerFrom(ctx, strings.Fields(arguments))
	if err != nil {
		return err
	}
	lacksAddress := settings.Provider == "custom" && settings.BaseURL.Reveal() == ""
	lacksModel := cmp.Or(settings.Model, agent.EndpointOf(settings, s.machine.Env).DefaultModel) == ""
	if lacksAddress || lacksModel {
		settings, err = s.completeAndTry(ctx, settings)
	} else {
		err = s.askForMissingKey(ctx, settings)
	}
	if err != nil {
		return err
	}
	return s.useAndShowModel(settings)
}

// providerFrom reads a provider's name, and after it a model or an address. With no words, the person chooses.
func (s *session) providerFrom(ctx context.Context, typed []string) (setup.AgentSettings, error) {
	current := s.agent.Settings().AtProvider(s.agent.Model().Provider)
	if len(typed) == 0 {
		return s.chooseProvider(ctx, current)
	}
	provider, err := s.chooseWord(ctx, "provider", typed[0], current.Provider, plainOptions(setup.AgentProviders()))
	if err != nil {
		return current, err
	}
	settings := s.settingsAt(current, provider)
	for _, word := range typed[1:] {
		if strings.Contains(word, "://") {
			settings = atAddress(settings, word)
		} else {
			settings = withModel(settings, word)
		}
	}
	return settings, nil
}

// withModel drops a context window that was given for another model.
func withModel(settings setup.AgentSettings, name string) setup.AgentSettings {
	if name != settings.Model {
		settings.ContextWindow = 0
	}
	settings.Model = name
	return settings
}

func (s *session) modelCommand(ctx context.Context, name string) error {
	if strings.ContainsAny(name, " \n") {
		return errors.New("name one model, as in /model " + s.agent.Model().Name())
	}
	if name == "" {
		var options []tui.Option
		for _, offered := range s.offeredModels(ctx) {
			options = append(options, tui.Option{Label: offered, Detail: s.formatPrice(offered)})
		}
		var err error
		name, err = s.chooseWord(ctx, "model", "", s.agent.Model().Name(), options)
		if err != nil {
			return err
		}
	}
	return s.useAndShowModel(withModel(s.agent.Settings(), name))
}

// offeredModels returns the current model and the provider's others, those with a price first.
func (s *session) offeredModels(ctx context.Context) []string {
	current := s.agent.Model()
	s.screen.SetActivity("Asking " + current.Host() + " for its models")
	names, err := current.ListOffered(ctx)
	if err != nil {
		s.warn("%s did not list its models (%s), so these are the ones that Ambit knows.", current.Host(), err)
		names = s.knownModels(current.Provider)
	}
	var priced, unpriced []string
	for _, name := range names {
		switch {
		case name == current.Name():
		case s.agent.PriceOf(name) != nil:
			priced = append(priced, name)
		default:
			unpriced = append(unpriced, name)
		}
	}
	return slices.Concat([]string{current.Name()}, priced, unpriced)
}

// knownModels returns a provider's models from the table of prices or from this machine, the newest names first.
func (s *session) knownModels(provider string) []string {
	prefixes := map[string]string{"anthropic": "claude-", "openai": "gpt-"}
	var names []string
	for _, name := range s.agent.PricedModels() {
		if prefix, hasPrefix := prefixes[provider]; hasPrefix && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	for _, model := range s.localModels() {
		if model.provider == provider {
			names = append(names, model.name)
		}
	}
	slices.Sort(names)
	slices.Reverse(names)
	return slices.Compact(names)
}

func (s *session) modelsCommand(ctx context.Context, arguments string) error {
	if arguments == "" {
		s.showJobs()
		return nil
	}
	typedJob, name := cutWord(arguments)
	var jobs []string
	for _, job := range setup.Jobs() {
		jobs = append(jobs, string(job))
	}
	job, err := s.chooseWord(ctx, "job", typedJob, "", plainOptions(jobs))
	if err != nil {
		return err
	}
	if name == "" || strings.ContainsAny(name, " \n") {
		return fmt.Errorf(`name one model after the job, or write "/models %s off"`, job)
	}
	if name == "off" {
		name = ""
	}
	if err := s.useSettings(s.agent.Settings().WithJobModel(setup.Job(job), name)); err != nil {
		return err
	}
	s.showJobs()
	return nil
}

func (s *session) showJobs() {
	models := s.agent.Settings().JobModels
	usual := cmp.Or(models[setup.CheapJob], s.agent.Model().Name())
	row := func(job setup.Job, otherwise, purpose string) term.Row {
		return term.Row{term.Dim.Of(string(job)), term.Plain.Of(cmp.Or(models[job], otherwise)), term.Dim.Of(purpose)}
	}
	s.showTable("Models by job", []term.Row{
		row(setup.ExploreJob, usual, "the subagent that reads and searches"),
		row(setup.CompactJob, usual, "summarises a long conversation"),
		row(setup.CheapJob, "off", "does those two if they have no model"),
		row(setup.ReviewJob, "off", "comments on a command that you are asked about"),
		row(setup.FallbackJob, "off", "takes over if the model stays overloaded"),
	}, "/models JOB MODEL sets one, and /save keeps them. Name another provider's as in ollama:qwen3:4b.")
}

func (s *session) effortCommand(ctx context.Context, typed string) error {
	const unset = "default"
	settings := s.agent.Settings()
	options := plainOptions(append([]string{unset}, setup.AgentEfforts()...))
	effort, err := s.chooseWord(ctx, "effort", typed, cmp.Or(settings.Effort, unset), options)
	if err != nil {
		return err
	}
	settings.Effort = effort
	if effort == unset {
		settings.Effort = ""
	}
	return s.useAndSay(settings, "The effort is "+effort+".")
}

func (s *session) apiCommand(ctx context.Context, typed string) error {
	settings := s.agent.Settings()
	name, err := s.chooseWord(ctx, "API", typed, cmp.Or(settings.API, "auto"), plainOptions(setup.AgentAPIs()))
	if err != nil {
		return err
	}
	settings.API = name
	return s.useAndSay(settings, "The API is "+name+".")
}

func (s *session) useAndSay(settings setup.AgentSettings, message string) error {
	if err := s.useSettings(settings); err != nil {
		return err
	}
	s.say("%s", message)
	return nil
}

func (s *session) saveCommand(ctx context.Context, _ string) error {
	return s.saveDefaults(ctx, s.agent.Settings().AtProvider(s.agent.Model().Provider))
}
