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

// Model is the model to call, and the one to turn to when it cannot answer.
type Model struct {
	clients []*llm.Client
	effort  string
	// Secrets are its key, and what its address holds.
	Secrets []secret.Text
	// Hosted is false for a model that this machine serves for nothing.
	Hosted bool
}

// NewModel checks the settings. A vendor's key goes only to that vendor, or to a proxy on this machine.
func NewModel(a setup.AgentSettings, env map[string]string) (*Model, error) {
	provider := cmp.Or(a.Provider, "openai")
	vendor := setup.VendorOf(provider)
	if provider == "custom" {
		vendor.BaseURL = "http://localhost:8000/v1"
	}
	name, address := cmp.Or(a.Model, vendor.DefaultModel), vendor.ResolveBaseURL(a.BaseURL.Reveal(), env)
	key, local := cmp.Or(env[a.KeyVariable], a.Key.Reveal()), identity.IsLoopback(identity.Host(secret.Hide(address)))
	owned := a.BaseURL.Reveal() == "" || vendor.IsOwnOrLocalAddress(address)
	if owned && a.KeyVariable == "" {
		key = cmp.Or(env[vendor.KeyVariable], key)
	}
	switch {
	case !words.InList("anthropic openai openrouter ollama custom", provider):
		return nil, fmt.Errorf("no provider %q; write anthropic, openai, openrouter, ollama or custom", provider)
	case a.API != "" && !words.InList("auto messages chat responses", a.API):
		return nil, fmt.Errorf("no API %q; write messages, chat or responses", a.API)
	case a.Effort != "" && !words.InList("none minimal low medium high xhigh max", a.Effort):
		return nil, fmt.Errorf("no effort %q; write none, minimal, low, medium, high, xhigh or max", a.Effort)
	case name == "":
		return nil, errors.New("the provider custom has no default model; name one with --model")
	case key == "" && a.KeyVariable != "":
		return nil, fmt.Errorf("%s is not set, and [agent] in ambit.toml names it as the key", a.KeyVariable)
	case key == "" && vendor.KeyVariable != "" && !owned:
		return nil, fmt.Errorf("%s goes only to %s itself; name this address's key with api_key_env under [agent] in ambit.toml", vendor.KeyVariable, provider)
	case key == "" && vendor.KeyVariable != "" && !local:
		return nil, fmt.Errorf("%s is not set; set it, or choose another --provider", vendor.KeyVariable)
	}
	var found secret.Finder
	found.AddFromURL(address)
	found.AddFromSetting("key", key)
	m := &Model{effort: a.Effort, Secrets: found.Found, Hosted: !local || vendor.KeyVariable != ""}
	for _, model := range []string{name, a.Fallback} {
		if model != "" {
			m.clients = append(m.clients, llm.New(verify.NewHTTPClient(nil), vendor.ID, address, key, model).WithAPI(a.API))
		}
	}
	return m, nil
}

// Name is the model now in use.
func (m *Model) Name() string { return m.clients[0].Model() }

// send tries again after an overload, and turns to the fallback for good once that does not help.
func (m *Model) send(ctx context.Context, request llm.Request, note func(string)) (llm.Reply, error) {
	const retries, firstWait, longestWait, longestReply = 4, 500 * time.Millisecond, time.Minute, 15 * time.Minute
	request.Effort = m.effort
	for attempt := 0; ; attempt++ {
		limited, cancel := context.WithTimeout(ctx, longestReply)
		reply, err := m.clients[0].Send(limited, request)
		if cancel(); err == nil || ctx.Err() != nil {
			return reply, cmp.Or(ctx.Err(), err)
		}
		var refusal *llm.Error
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) {
			refusal = &llm.Error{Status: http.StatusBadGateway, Message: "its connection broke off"}
		} else if !errors.As(err, &refusal) {
			return reply, fmt.Errorf("%s cannot be reached: %s", m.Name(), verify.DescribeNetworkError(err))
		}
		overloaded := refusal.Status == http.StatusTooManyRequests || refusal.Status >= http.StatusInternalServerError
		failure := fmt.Sprintf("%s answered %s", m.Name(), strings.TrimSuffix(refusal.Error(), "."))
		switch {
		case overloaded && attempt < retries:
			wait := firstWait<<attempt + rand.N(firstWait)
			if refusal.RetryAfter != nil {
				wait = min(*refusal.RetryAfter, longestWait)
			}
			note(fmt.Sprintf("%s. Trying again in %.1f s.", failure, wait.Seconds()))
			select {
			case <-time.After(wait):
			case <-ctx.Done():
			}
		case len(m.clients) > 1 && (overloaded || refusal.Cause() == health.UnknownModel):
			m.clients, attempt = m.clients[1:], -1
			note(fmt.Sprintf("%s. Going on with %s.", failure, m.Name()))
		default:
			return reply, errors.New(failure)
		}
	}
}
