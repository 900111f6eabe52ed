package probe

import (
	"testing"

	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
)

const (
	localAPI  = "http://localhost:8000/v1"
	remoteAPI = "https://models.example/v1"
)

// modelConfig is a model's entry. An empty runtime stands for the terminal.
type modelConfig struct {
	runtime                      setup.RuntimeID
	provider, name, baseURL, key string
}

func (c modelConfig) plan(planner Planner, named bool) Attempt {
	declaration := declare(node.Model, c.runtime, c.name)
	if c.runtime == "" {
		declaration.Runtime = terminal
	}
	declaration.Model = &setup.Model{Provider: c.provider, BaseURL: secret.Hide(c.baseURL), Key: secret.Hide(c.key)}
	return planner.Plan(checkOf(declaration), named).Attempts[0]
}

func TestPlanRunsOrSkipsAModel(t *testing.T) {
	const (
		runs     = "runs"
		notNamed = "skipped not-named"
		missing  = "failed missing-variable"
	)
	tests := []struct {
		name              string
		model             modelConfig
		want, wantIfNamed string
	}{
		{"a local server", modelConfig{baseURL: localAPI}, runs, runs},
		{"a local gateway with a key", modelConfig{baseURL: localAPI, key: "k"}, notNamed, runs},
		{"a local proxy for a vendor", modelConfig{provider: "openai", baseURL: localAPI}, notNamed, runs},
		{"an unknown remote server", modelConfig{baseURL: remoteAPI}, notNamed, runs},
		{"Ollama", modelConfig{provider: "ollama"}, runs, runs},
		{"Ollama on another machine", modelConfig{provider: "ollama", baseURL: remoteAPI}, "skipped remote", runs},
		{"an Ollama cloud model", modelConfig{provider: "ollama", name: "big:cloud"}, notNamed, runs},
		{"Ollama's own service", modelConfig{provider: "ollama", baseURL: "https://ollama.com"}, notNamed, runs},
		{"a model that is only on disk", modelConfig{runtime: "ollama"}, notNamed, runs},
		{"a vendor with a key", modelConfig{provider: "openai", key: "k"}, notNamed, runs},
		{"a key in an unset variable", modelConfig{provider: "openai", key: "${UNSET}"}, notNamed, missing},
		{"no key, but a sign-in", modelConfig{provider: "openai"}, notNamed, "skipped needs-sign-in"},
		{"no key and no sign-in", modelConfig{runtime: cautious, provider: "openai"}, notNamed, missing},
		{"no key for Ambit itself", modelConfig{runtime: setup.AmbitRuntime, provider: "openai"}, notNamed, missing},
		{
			"a runtime's alias",
			modelConfig{runtime: terminal, provider: "anthropic", name: "opus[1m]", key: "k"},
			notNamed, "skipped no-check",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := planOf(test.model.plan(newPlanner(), false)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if got := planOf(test.model.plan(newPlanner(), true)); got != test.wantIfNamed {
				t.Errorf("named: got %q, want %q", got, test.wantIfNamed)
			}
		})
	}
}

func TestAVariableThatIsMissingTwiceIsNamedOnce(t *testing.T) {
	model := modelConfig{provider: "openai", baseURL: remoteAPI + "/${UNSET}", key: "${UNSET}"}
	const want = "it needs UNSET, which the environment does not set"
	if got := model.plan(newPlanner(), true).KnownResult.Detail; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheVendorsKeyGoesOnlyToTheVendor(t *testing.T) {
	tests := []struct{ name, baseURL, key, want string }{
		{"the default address", "", "saved", "from-environment"},
		{"the vendor's address", "https://api.openai.com/v1", "saved", "from-environment"},
		{"a proxy on this machine", localAPI, "saved", "from-environment"},
		{"another host", remoteAPI, "saved", "saved"},
		{"the vendor's host without TLS", "http://api.openai.com/v1", "saved", "saved"},
		{"a config that names another variable", "", "${DB_PASSWORD}", password},
	}
	for _, test := range tests {
		planner := newPlanner()
		planner.Env["OPENAI_API_KEY"] = "from-environment"
		model := modelConfig{provider: "openai", baseURL: test.baseURL, key: test.key}
		if got := model.plan(planner, true).Model.Key; got != test.want {
			t.Errorf("%s: got the key %q, want %q", test.name, got, test.want)
		}
	}
}

func TestJudgeModel(t *testing.T) {
	tests := []struct {
		reply          ModelObservation
		want, wantText string
	}{
		{ModelObservation{CalledTool: true}, "passed", "calls a tool"},
		{ModelObservation{Error: "no tools here"}, "passed +no-tool-call", "no tools here"},
		{ModelObservation{Cause: health.CredentialRejected}, "failed credential-rejected", "/config.json:4"},
		{ModelObservation{Cause: health.RateLimited}, "failed rate-limited", "quota"},
		{ModelObservation{Cause: health.UnknownModel}, "failed unknown-model", "ollama pull"},
		{ModelObservation{Cause: health.Timeout}, "failed timeout", "2m0s"},
		{ModelObservation{Cause: health.Unreachable, Error: "refused"}, "failed unreachable", "refused"},
		{ModelObservation{Cause: health.Protocol}, "failed protocol", "/v1"},
	}
	model := modelConfig{provider: "ollama", name: "small"}.plan(newPlanner(), true).Model
	for _, test := range tests {
		t.Run(test.want, func(t *testing.T) { checkResult(t, model.Judge(test.reply), test.want, test.wantText) })
	}
}
