package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ambit/core/catalog"
	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/native/agent"
	"ambit/native/ops"
	"ambit/native/tui"
)

// This file asks for a provider, its key and a model: at the first start, with --setup, and for /provider.

// firstModels returns the models that the chat starts with, and asks for whatever the settings lack.
func (s *session) firstModels(ctx context.Context) (*agent.Models, error) {
	settings := s.Settings
	isUnset := settings.Provider == "" && settings.Model == "" && settings.BaseURL.Reveal() == ""
	var err error
	if isUnset || s.ForcesSetup {
		settings, err = s.setUp(ctx)
	} else {
		err = s.askForMissingKey(ctx, settings)
	}
	if err != nil {
		return nil, err
	}
	return agent.NewModels(settings, s.machine)
}

// setUp asks until a model has passed the test calls, and makes that one the default.
func (s *session) setUp(ctx context.Context) (setup.AgentSettings, error) {
	s.say("Ambit's agent needs a model. It makes two short test calls to the one that you choose.")
	for {
		chosen, err := s.chooseProvider(ctx, s.Settings)
		if err != nil {
			return chosen, err
		}
		chosen, err = s.completeAndTry(ctx, chosen)
		if ctx.Err() != nil {
			return chosen, ErrBackedOut
		}
		if err != nil {
			s.showError(err)
			continue
		}
		// Other flags of this one chat, such as --effort, do not become defaults.
		defaults := s.Loaded.AgentSettings().AtProvider(chosen.Provider)
		defaults.Model = chosen.Model
		defaults.BaseURL = chosen.BaseURL
		s.showError(s.saveDefaults(ctx, defaults))
		return chosen, nil
	}
}

// completeAndTry asks for the rest of what a provider needs, and makes the test calls.
func (s *session) completeAndTry(ctx context.Context, settings setup.AgentSettings) (setup.AgentSettings, error) {
	settings, err := s.askForAddress(ctx, settings)
	if err != nil {
		return settings, err
	}
	key, err := s.askForKey(ctx, settings)
	if err != nil {
		return settings, err
	}
	settings, err = s.askForModel(ctx, settings)
	if err != nil {
		return settings, err
	}
	return settings, s.tryAndSaveKey(ctx, settings, key)
}

func (s *session) saveDefaults(ctx context.Context, settings setup.AgentSettings) error {
	saved, err := ops.SaveModels.Call(ctx, s.Person, settings)
	if err != nil {
		return fmt.Errorf("the default was not saved: %w", err)
	}
	s.inform(`This is now the default of "ambit chat" and "ambit run", under [agent] in %s.`, saved.File)
	return nil
}

// localModel is a chat model that Ollama or LM Studio has on this machine.
type localModel struct {
	provider string
	name     string
	// lacksTools is set if its file says that it calls no tools.
	lacksTools bool
}

func (s *session) localModels() []localModel {
	var found []localModel
	for _, entry := range s.Loaded.AssembledSetup().Entries {
		for _, declared := range entry.Declarations {
			model := declared.Model
			if declared.Kind != node.Model || !declared.IsDownloadedModel() || model.Role == catalog.Embedding {
				continue
			}
			found = append(found, localModel{
				provider:   setup.VendorOfModel(declared).ID,
				name:       declared.Name,
				lacksTools: model.CallsTools != nil && !*model.CallsTools,
			})
		}
	}
	return found
}

// chooseProvider offers the providers, and the models on this machine.
func (s *session) chooseProvider(ctx context.Context, current setup.AgentSettings) (setup.AgentSettings, error) {
	menu := tui.Menu{Title: "Which provider?"}
	var choices []setup.AgentSettings
	for _, provider := range setup.AgentProviders() {
		if provider == current.Provider {
			menu.Selected = len(choices)
		}
		choices = append(choices, s.settingsAt(current, provider))
		menu.Options = append(menu.Options, tui.Option{Label: provider, Detail: s.describeProvider(provider)})
	}
	for _, model := range s.localModels() {
		settings := s.settingsAt(current, model.provider)
		settings.Model = model.name
		choices = append(choices, settings)
		detail := "found on this machine, in " + model.provider
		if model.lacksTools {
			detail += "; it calls no tools"
		}
		menu.Options = append(menu.Options, tui.Option{Label: model.name, Detail: detail})
	}
	index, ok := s.screen.Choose(ctx, menu)
	if !ok {
		return current, ErrBackedOut
	}
	return choices[index], nil
}

// settingsAt returns the settings for going on at a provider, with the model and address that it last had.
func (s *session) settingsAt(current setup.AgentSettings, provider string) setup.AgentSettings {
	for _, earlier := range []setup.AgentSettings{s.byProvider[provider], s.Loaded.AgentSettings()} {
		if earlier.Provider == provider && provider != current.Provider {
			return keepingGeneral(earlier, current)
		}
	}
	return current.AtProvider(provider)
}

// keepingGeneral returns the settings of one provider, with those of general that suit any.
func keepingGeneral(ofProvider, general setup.AgentSettings) setup.AgentSettings {
	ofProvider.Effort = general.Effort
	ofProvider.MaxTokens = general.MaxTokens
	ofProvider.Web = general.Web
	ofProvider.MemoryEmbeddings = general.MemoryEmbeddings
	return ofProvider
}

func (s *session) describeProvider(provider string) string {
	endpoint := agent.EndpointOf(setup.AgentSettings{Provider: provider}, s.machine.Env)
	switch {
	case provider == "custom":
		return "any server that speaks OpenAI's API, such as llama-server"
	case endpoint.KeyVariable == "":
		return "a server at " + endpoint.Host() + ", with no key"
	case s.machine.Env[endpoint.KeyVariable] != "":
		return endpoint.Host() + ", with the key in " + endpoint.KeyVariable
	}
	return endpoint.Host()
}

func (s *session) askForAddress(ctx context.Context, settings setup.AgentSettings) (setup.AgentSettings, error) {
	if settings.Provider != "custom" {
		return settings, nil
	}
	current := agent.EndpointOf(settings, s.machine.Env).Address
	shown := secret.MaskSetting("", current)
	address, ok := s.screen.AskText(ctx, tui.Field{Title: "What is the server's base URL?", Default: shown})
	if !ok {
		return settings, ErrBackedOut
	}
	if address == shown {
		address = current
	}
	return atAddress(settings, address), nil
}

// atAddress returns settings with a base URL. The key of one address never goes to another.
func atAddress(settings setup.AgentSettings, address string) setup.AgentSettings {
	if address != settings.BaseURL.Reveal() {
		settings.Key = secret.Text{}
		settings.KeyVariable = ""
	}
	settings.BaseURL = secret.Hide(address)
	return settings
}

func (s *session) askForModel(ctx context.Context, settings setup.AgentSettings) (setup.AgentSettings, error) {
	isFoundModel := func(model localModel) bool {
		return model.provider == settings.Provider && model.name == settings.Model
	}
	if slices.ContainsFunc(s.localModels(), isFoundModel) {
		return settings, nil
	}
	usual := cmp.Or(settings.Model, agent.EndpointOf(settings, s.machine.Env).DefaultModel)
	field := tui.Field{Title: "Which model?", Note: "/model changes it later.", Default: usual}
	name, ok := s.screen.AskText(ctx, field)
	if !ok {
		return settings, ErrBackedOut
	}
	if name == "" {
		return settings, errors.New("name the model as its server does")
	}
	settings.Model = name
	return settings, nil
}
