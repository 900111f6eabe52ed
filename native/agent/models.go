package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ambit/core/ledger"
	"ambit/core/setup"
	"ambit/readers/host"
)

// Models are the agent's main model, and those of the jobs that have their own.
type Models struct {
	settings setup.AgentSettings
	// chosen is the model of the settings. main is that one, or the fallback once it has taken over.
	chosen *Model
	main   *Model
	byJob  map[setup.Job]*Model
}

// NewModels returns the models that settings choose, or an error that says which setting to correct.
func NewModels(settings setup.AgentSettings, machine host.Machine) (*Models, error) {
	main, err := NewModel(settings, machine, "")
	if err != nil {
		return nil, err
	}
	models := &Models{settings: settings, chosen: main, main: main, byJob: map[setup.Job]*Model{}}
	for job, name := range settings.JobModels {
		if name == "" {
			continue
		}
		models.byJob[job], err = NewModel(settingsForJob(settings, name), machine, "")
		if err != nil {
			return nil, fmt.Errorf("the %s model: %w", job, err)
		}
	}
	return models, nil
}

// settingsForJob returns the settings for a job's model. One at another provider is named as in "ollama:qwen3:4b".
func settingsForJob(settings setup.AgentSettings, name string) setup.AgentSettings {
	provider, model, _ := strings.Cut(name, ":")
	if model == "" || !slices.Contains(setup.AgentProviders(), provider) {
		provider = settings.ProviderInUse()
		model = name
	}
	settings = settings.AtProvider(provider)
	settings.Model = model
	settings.ContextWindow = 0
	return settings
}

// forJob returns the model that does a job, or for "" the main model.
func (m *Models) forJob(job setup.Job) *Model {
	if job == "" {
		return m.main
	}
	return cmp.Or(m.byJob[job], m.byJob[setup.CheapJob], m.main)
}

// fallBackFrom makes the fallback the main model, if it is the main one that failed. It reports whether it did.
func (m *Models) fallBackFrom(failed *Model) bool {
	fallback := m.byJob[setup.FallbackJob]
	if failed != m.main || fallback == nil || fallback == failed {
		return false
	}
	m.main = fallback
	return true
}

// endFallback gives the chosen model the next message again.
func (m *Models) endFallback() { m.main = m.chosen }

// UseModels has the conversation go on with other models.
func (a *Agent) UseModels(models *Models) {
	if a.models != nil && a.models.main.isSameAs(models.main) {
		models.main.servedWindow = a.models.main.servedWindow
		models.main.hasAskedWindow = a.models.main.hasAskedWindow
	}
	a.models = models
	a.embeddings = map[string][]float64{}
	a.Plane.Secrets = append(a.Plane.Secrets, models.main.secrets()...)
	for _, model := range models.byJob {
		a.Plane.Secrets = append(a.Plane.Secrets, model.secrets()...)
	}
}

// Settings returns the settings that the models were chosen by.
func (a *Agent) Settings() setup.AgentSettings { return a.models.settings }

// Model returns the main model.
func (a *Agent) Model() *Model { return a.models.main }

// PricedModels returns the name of every model that has a price.
func (a *Agent) PricedModels() []string { return a.pricedModels() }

// PriceOf returns a model's price, or nil.
func (a *Agent) PriceOf(model string) *ledger.Price { return a.pricer.PriceOf(model) }

// windowOf returns a model's context window in tokens, or 0 if that is not known.
func (a *Agent) windowOf(model *Model) int {
	window := cmp.Or(model.givenWindow, model.servedWindow)
	// A local server seldom gives a model the window that its maker lists.
	if price := a.PriceOf(model.Name()); window == 0 && price != nil && model.IsHosted() {
		return price.Window
	}
	return window
}

// learnWindow asks a model's server for its window, once, and warns if Ollama's is too small.
func (a *Agent) learnWindow(ctx context.Context, model *Model) {
	// This is the least that Ollama's manual advises for an agent.
	const advisedWindow = 64_000
	if model.hasAskedWindow {
		return
	}
	model.hasAskedWindow = true
	model.servedWindow = cmp.Or(model.client.ServedWindow(ctx), model.servedWindow)
	if model.Provider != "ollama" || model.servedWindow >= advisedWindow {
		return
	}
	finding := fmt.Sprintf("Ollama gives %s a context window of %d tokens, which is small for an agent",
		model.Name(), model.servedWindow)
	if model.servedWindow == 0 {
		finding = "Ollama's default context window can be as small as 4096 tokens, which is too small for an agent"
	}
	a.warn("%s. It drops what does not fit, with no error. Start Ollama with OLLAMA_CONTEXT_LENGTH=%d.",
		finding, advisedWindow)
}
