package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"ambit/core/health"
	"ambit/core/identity"
	"ambit/core/probe"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/keys"
	"ambit/native/llm"
	"ambit/native/verify"
	"ambit/readers/host"
)

// Endpoint is a provider at an address.
type Endpoint struct {
	setup.Vendor
	Provider string
	// Address is the base URL, which may hold a secret.
	Address string
}

// EndpointOf returns where settings have the agent send its requests.
func EndpointOf(settings setup.AgentSettings, env map[string]string) Endpoint {
	provider := settings.ProviderInUse()
	vendor := setup.VendorOf(provider)
	if provider == "custom" {
		vendor.ID = provider
		vendor.BaseURL = "http://localhost:8000/v1"
	}
	return Endpoint{Vendor: vendor, Provider: provider, Address: vendor.ResolveBaseURL(settings.BaseURL.Reveal(), env)}
}

// Host returns the address's host with any port, which is fit to show.
func (e Endpoint) Host() string {
	host := identity.Host(secret.Hide(e.Address))
	if parsed, err := url.Parse(e.Address); err == nil && parsed.Port() != "" {
		return net.JoinHostPort(host, parsed.Port())
	}
	return host
}

// IsLocal reports whether the address is on this machine.
func (e Endpoint) IsLocal() bool { return identity.IsLoopback(identity.Host(secret.Hide(e.Address))) }

// KeyVariableFor returns the variable whose key may be sent to the endpoint, or "".
// The key in a vendor's own variable goes only to that vendor, or to a proxy on this machine.
func (e Endpoint) KeyVariableFor(settings setup.AgentSettings) string {
	mayGetVendorKey := settings.BaseURL.Reveal() == "" || e.IsOwnOrLocalAddress(e.Address)
	if settings.KeyVariable == "" && mayGetVendorKey {
		return e.KeyVariable
	}
	return settings.KeyVariable
}

// Model is a language model at a provider.
type Model struct {
	Endpoint
	// KeySource says where the key came from. It is empty if there is no key.
	KeySource string

	isKeyFromVariable bool
	key               string
	client            *llm.Client
	effort            string
	// givenWindow is the context window that the settings give, and servedWindow the one that the server does.
	givenWindow  int
	servedWindow int
	// hasAskedWindow is set once the server has been asked for servedWindow.
	hasAskedWindow bool
}

// NewModel returns the model that settings choose, or an error that says which setting to correct.
// With a key, it uses that one, and looks for no other.
func NewModel(settings setup.AgentSettings, machine host.Machine, key string) (*Model, error) {
	if err := CheckChoices(settings); err != nil {
		return nil, err
	}
	model := &Model{
		Endpoint:    EndpointOf(settings, machine.Env),
		key:         key,
		effort:      settings.Effort,
		givenWindow: settings.ContextWindow,
	}
	name := cmp.Or(settings.Model, model.DefaultModel)
	if name == "" {
		return nil, fmt.Errorf("the provider %s has no default model; name one with --model", model.Provider)
	}
	if key == "" {
		if err := model.findKey(settings, machine); err != nil {
			return nil, err
		}
	}
	model.client = llm.New(verify.NewHTTPClient(nil), model.ID, model.Address, model.key, name).WithAPI(settings.API)
	return model, nil
}

// CheckChoices checks the settings that take one of a fixed list of words.
func CheckChoices(settings setup.AgentSettings) error {
	switch {
	case settings.Provider != "" && !slices.Contains(setup.AgentProviders(), settings.Provider):
		return fmt.Errorf("no provider %q; write %s", settings.Provider, words.List(setup.AgentProviders(), "or"))
	case settings.API != "" && !slices.Contains(setup.AgentAPIs(), settings.API):
		return fmt.Errorf("no API %q; write messages, chat or responses", settings.API)
	case settings.Effort != "" && !slices.Contains(setup.AgentEfforts(), settings.Effort):
		return fmt.Errorf("no effort %q; write %s", settings.Effort, words.List(setup.AgentEfforts(), "or"))
	}
	return nil
}

// MissingKeyError is the error for a provider that needs a key, where a person could type one.
type MissingKeyError struct{ error }

// findKey takes the key from the environment, or else the one that was saved for this very address, or else that
// of another runtime's config.
func (m *Model) findKey(settings setup.AgentSettings, machine host.Machine) error {
	variable := m.KeyVariableFor(settings)
	saved, err := keys.Open(machine).Find(m.Provider, m.Address)
	switch {
	case machine.Env[variable] != "":
		m.useKey(machine.Env[variable], variable)
		m.isKeyFromVariable = true
	case err != nil:
		return err
	case saved != "":
		m.useKey(saved, "the saved key")
	case settings.Key.Reveal() != "":
		m.useKey(settings.Key.Reveal(), "the key in another runtime's config")
	case settings.KeyVariable != "":
		return fmt.Errorf("%s is not set, and [agent] in ambit.toml names it as the key", settings.KeyVariable)
	case m.KeyVariable == "":
	case variable == "":
		return MissingKeyError{fmt.Errorf(
			"%s goes only to %s itself; name this address's key with api_key_env under [agent] in ambit.toml",
			m.KeyVariable, m.Provider)}
	case !m.IsLocal():
		return MissingKeyError{fmt.Errorf(
			`%s is not set; set it, choose another --provider, or run "ambit chat --setup"`, m.KeyVariable)}
	}
	return nil
}

func (m *Model) useKey(key, source string) {
	m.key = key
	m.KeySource = source
}

// Name returns the model's name.
func (m *Model) Name() string { return m.client.Model() }

func (m *Model) isSameAs(other *Model) bool {
	return m.Address == other.Address && m.Name() == other.Name()
}

// ListOffered asks the model's provider for the names of all its models.
func (m *Model) ListOffered(ctx context.Context) ([]string, error) {
	names, err := m.client.ListModels(ctx)
	if err != nil {
		return nil, errors.New(secret.Mask(verify.DescribeNetworkError(err), m.secrets()...))
	}
	return names, nil
}

// IsHosted is false for a model that this machine serves at no cost.
func (m *Model) IsHosted() bool { return !m.IsLocal() || m.KeyVariable != "" }

// secrets returns the key, and any secret in the provider's address.
func (m *Model) secrets() []secret.Text {
	var secrets secret.Finder
	secrets.AddFromURL(m.Address)
	secrets.AddFromSetting("key", m.key)
	return secrets.Found
}

// Try makes the two test calls of "ambit verify". It reports whether the model called a tool when asked to.
func (m *Model) Try(ctx context.Context) (callsTools bool, err error) {
	const timeout = 2 * time.Minute
	checked := &probe.Model{Vendor: m.ID, BaseURL: m.Address, Key: m.key, Name: m.Name(), Timeout: timeout}
	observed := verify.TryModel(ctx, checked)
	if ctx.Err() != nil {
		return false, errors.New("the test calls were interrupted")
	}
	reason := secret.Mask(strings.TrimSuffix(observed.Error, "."), m.secrets()...)
	switch observed.Cause {
	case "":
		return observed.CalledTool, nil
	case health.CredentialRejected:
		return false, fmt.Errorf("%s refused the key: %s", m.Host(), reason)
	case health.Timeout:
		return false, fmt.Errorf("%s did not reply in %s", m.Host(), timeout)
	case health.Redirected:
		return false, errors.New(m.Host() + " redirects to another address, which Ambit does not follow")
	case health.Unreachable:
		return false, fmt.Errorf("%s cannot be reached: %s", m.Host(), reason)
	}
	return false, fmt.Errorf("%s answered %s", m.Host(), reason)
}
