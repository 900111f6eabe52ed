package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"syscall"
	"time"

	"ambit/core/health"
	"ambit/core/identity"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/llm"
	"ambit/native/verify"
)

// Model is the language model that the agent calls, and the fallback for when that one cannot answer.
type Model struct {
	// Secrets are the API key, and any secret in the provider's address.
	Secrets []secret.Text
	// Hosted is false for a model that this machine serves at no cost.
	Hosted bool

	client *llm.Client
	// fallback is nil if none was chosen, or once it has taken the place of client.
	fallback *llm.Client
	effort   string
}

// NewModel returns the model that settings choose, or an error that says which setting to correct.
func NewModel(settings setup.AgentSettings, env map[string]string) (*Model, error) {
	settings.Provider = cmp.Or(settings.Provider, "openai")
	if err := checkChoices(settings); err != nil {
		return nil, err
	}
	vendor := setup.VendorOf(settings.Provider)
	if settings.Provider == "custom" {
		vendor.BaseURL = "http://localhost:8000/v1"
	}
	name := cmp.Or(settings.Model, vendor.DefaultModel)
	if name == "" {
		return nil, errors.New("the provider custom has no default model; name one with --model")
	}
	address := vendor.ResolveBaseURL(settings.BaseURL.Reveal(), env)
	key, err := findKey(settings, vendor, address, env)
	if err != nil {
		return nil, err
	}

	var secrets secret.Finder
	secrets.AddFromURL(address)
	secrets.AddFromSetting("key", key)
	newClient := func(model string) *llm.Client {
		return llm.New(verify.NewHTTPClient(nil), vendor.ID, address, key, model).WithAPI(settings.API)
	}
	model := &Model{
		Secrets: secrets.Found,
		Hosted:  !isLocal(address) || vendor.KeyVariable != "",
		client:  newClient(name),
		effort:  settings.Effort,
	}
	if settings.Fallback != "" {
		model.fallback = newClient(settings.Fallback)
	}
	return model, nil
}

// checkChoices checks the settings that take one of a fixed list of words.
func checkChoices(settings setup.AgentSettings) error {
	switch {
	case !words.InList("anthropic openai openrouter ollama custom", settings.Provider):
		return fmt.Errorf("no provider %q; write anthropic, openai, openrouter, ollama or custom", settings.Provider)
	case settings.API != "" && !words.InList("auto messages chat responses", settings.API):
		return fmt.Errorf("no API %q; write messages, chat or responses", settings.API)
	case settings.Effort != "" && !words.InList("none minimal low medium high xhigh max", settings.Effort):
		return fmt.Errorf("no effort %q; write none, minimal, low, medium, high, xhigh or max", settings.Effort)
	}
	return nil
}

// findKey returns the API key for address, or "" if it needs none. The key in a vendor's own
// variable goes only to that vendor, or to a proxy on this machine.
func findKey(settings setup.AgentSettings, vendor setup.Vendor, address string, env map[string]string) (string, error) {
	mayGetVendorKey := settings.BaseURL.Reveal() == "" || vendor.IsOwnOrLocalAddress(address)
	key := cmp.Or(env[settings.KeyVariable], settings.Key.Reveal())
	if mayGetVendorKey && settings.KeyVariable == "" {
		key = cmp.Or(env[vendor.KeyVariable], key)
	}
	switch {
	case key != "":
		return key, nil
	case settings.KeyVariable != "":
		return "", fmt.Errorf("%s is not set, and [agent] in ambit.toml names it as the key", settings.KeyVariable)
	case vendor.KeyVariable == "":
		return "", nil
	case !mayGetVendorKey:
		return "", fmt.Errorf(
			"%s goes only to %s itself; name this address's key with api_key_env under [agent] in ambit.toml",
			vendor.KeyVariable, settings.Provider)
	case !isLocal(address):
		return "", fmt.Errorf("%s is not set; set it, or choose another --provider", vendor.KeyVariable)
	}
	return "", nil
}

func isLocal(address string) bool { return identity.IsLoopback(identity.Host(secret.Hide(address))) }

// Name returns the name of the model that is now in use.
func (m *Model) Name() string { return m.client.Model() }

// send gets one reply. It tries again while the server is overloaded. If that does not help, or the
// model is unknown, the fallback takes over for the rest of the run. notify is told of each of these.
func (m *Model) send(ctx context.Context, request llm.Request, notify func(string)) (llm.Reply, error) {
	const maxRetries = 4
	request.Effort = m.effort
	retries := 0
	for {
		reply, err := m.sendOnce(ctx, request)
		if ctx.Err() != nil {
			return reply, ctx.Err()
		}
		if err == nil {
			return reply, nil
		}
		refusal, isRefusal := asRefusal(err)
		if !isRefusal {
			return reply, fmt.Errorf("%s cannot be reached: %s", m.Name(), verify.DescribeNetworkError(err))
		}

		failure := fmt.Sprintf("%s answered %s", m.Name(), strings.TrimSuffix(refusal.Error(), "."))
		fallbackMayHelp := isOverload(refusal) || refusal.Cause() == health.UnknownModel
		switch {
		case isOverload(refusal) && retries < maxRetries:
			delay := retryDelay(refusal, retries)
			notify(fmt.Sprintf("%s. Trying again in %.1f s.", failure, delay.Seconds()))
			sleep(ctx, delay)
			retries++
		case fallbackMayHelp && m.fallback != nil:
			m.client = m.fallback
			m.fallback = nil
			retries = 0
			notify(fmt.Sprintf("%s. Going on with %s.", failure, m.Name()))
		default:
			return reply, errors.New(failure)
		}
	}
}

func (m *Model) sendOnce(ctx context.Context, request llm.Request) (llm.Reply, error) {
	const timeout = 15 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return m.client.Send(ctx, request)
}

// asRefusal returns the server's refusal that err holds. A connection that broke off counts
// as a bad gateway, so that the request is tried again.
func asRefusal(err error) (*llm.Error, bool) {
	brokeOff := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET)
	if brokeOff {
		return &llm.Error{Status: http.StatusBadGateway, Message: "its connection was lost"}, true
	}
	return errors.AsType[*llm.Error](err)
}

func isOverload(refusal *llm.Error) bool {
	return refusal.Status == http.StatusTooManyRequests || refusal.Status >= http.StatusInternalServerError
}

// retryDelay is the delay that the server asks for, or else one that doubles with each retry.
func retryDelay(refusal *llm.Error, retries int) time.Duration {
	const (
		firstDelay = 500 * time.Millisecond
		maxDelay   = time.Minute
	)
	if refusal.RetryAfter != nil {
		return min(*refusal.RetryAfter, maxDelay)
	}
	jitter := rand.N(firstDelay)
	return firstDelay<<retries + jitter
}

// sleep waits for delay, or until ctx ends.
func sleep(ctx context.Context, delay time.Duration) {
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
}
