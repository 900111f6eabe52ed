package llm

import (
	"context"
	"errors"
	"net/http"
	"strings"
)

// Client calls one model, and remembers what its server has refused.
type Client struct {
	http    *http.Client
	vendor  string
	baseURL string
	key     string
	model   string

	api *api
	// mayTryResponses and mayTryChat say whether a refusal may still move the
	// client to that API. Each move happens at most once, and the one to Chat
	// Completions is final, so that the client cannot go back and forth.
	mayTryResponses bool
	mayTryChat      bool
	// noReasoningOnChat is for a model that takes tools over Chat Completions only with its reasoning turned off.
	noReasoningOnChat bool
	// refusedOptions are the keys that are left out of every later request.
	refusedOptions map[string]bool
	// refusesImages is set once the server has said that the model takes no pictures.
	refusesImages bool
	// isLlamaServer is set once a response has come from llama.cpp's server.
	isLlamaServer bool
}

// New returns a client for a model. vendor is the id of a setup.Vendor.
func New(httpClient *http.Client, vendor, baseURL, key, model string) *Client {
	c := &Client{
		http:            httpClient,
		vendor:          vendor,
		baseURL:         baseURL,
		key:             key,
		model:           model,
		mayTryResponses: true,
		mayTryChat:      true,
		refusedOptions:  map[string]bool{},
	}
	switch {
	case vendor == "anthropic":
		c.api = messagesAPI
	case c.isOpenAIReasoningModel():
		c.api = responsesAPI
	default:
		c.api = chatAPI
	}
	return c
}

// WithAPI fixes the client's API to "messages", "chat" or "responses", and
// returns the client. With any other name, the client still finds the API out.
func (c *Client) WithAPI(apiName string) *Client {
	if named := apiNamed(apiName); named != nil {
		c.settleOn(named)
	}
	return c
}

// settleOn makes the client use an API from now on, whatever the server says.
func (c *Client) settleOn(final *api) {
	c.api = final
	c.mayTryResponses = false
	c.mayTryChat = false
}

// Model returns the name of the model.
func (c *Client) Model() string { return c.model }

// RefusesImages reports whether the server has refused a picture, so that the client now leaves them out.
func (c *Client) RefusesImages() bool { return c.refusesImages }

// Send asks the model for its next reply. If the server's refusal says what to
// change, Send changes that and tries again.
func (c *Client) Send(ctx context.Context, request Request) (Reply, error) {
	for {
		body := c.api.encode(c, request)
		for option := range c.refusedOptions {
			dropOption(body, option)
		}
		onDelta := func(Delta) {}
		if request.OnDelta != nil {
			body["stream"] = true
			onDelta = request.OnDelta
		}
		reply, err := c.exchange(ctx, body, onDelta)
		reply.Role = Assistant
		reply.origin = c.originOf(request)
		var refusal *Error
		if !errors.As(err, &refusal) {
			return reply, err
		}
		if adapted := c.adaptTo(refusal, request, body); !adapted {
			return reply, err
		}
	}
}

// adaptTo changes one thing that the refusal of a request's body objects to, and reports whether it could.
func (c *Client) adaptTo(refusal *Error, request Request, body object) bool {
	if refusal.Status < http.StatusBadRequest {
		return false
	}
	if !c.refusesImages && hasImages(request.Messages) && refusal.isAboutImages() {
		c.refusesImages = true
		return true
	}
	if adapted := c.adaptAPI(refusal); adapted {
		return true
	}
	option, ok := c.findRefusedOption(refusal, body)
	if ok {
		c.refusedOptions[option] = true
	}
	return ok
}

// adaptAPI reacts to a refusal that points to the other of OpenAI's two APIs, and reports whether it did.
func (c *Client) adaptAPI(refusal *Error) bool {
	noEndpoint := refusal.isMissingEndpoint()
	wantsResponses := refusal.mentions("/responses", "responses api")
	wantsChat := refusal.mentions("/chat/completions")
	switch {
	case c.api == chatAPI && c.mayTryResponses && (noEndpoint || wantsResponses):
		c.api = responsesAPI
		c.mayTryResponses = false
		// If the server then turns out to lack Responses, Chat Completions needs reasoning turned off.
		c.noReasoningOnChat = !noEndpoint
		return true
	case c.api == chatAPI && !c.noReasoningOnChat && wantsResponses:
		c.noReasoningOnChat = true
		return true
	case c.api == responsesAPI && c.mayTryChat && (noEndpoint || wantsChat):
		c.settleOn(chatAPI)
		if c.isOpenAIReasoningModel() {
			c.noReasoningOnChat = true
		}
		return true
	}
	return false
}

// findRefusedOption returns a key of body that the refusal blames, and that a request can do without.
func (c *Client) findRefusedOption(refusal *Error, body object) (option string, ok bool) {
	if refusal.Status != http.StatusBadRequest && refusal.Status != http.StatusUnprocessableEntity {
		return "", false
	}
	for _, option := range c.api.droppableOptions {
		if hasOption(body, option) && refusal.blames(option) {
			return option, true
		}
	}
	return "", false
}

// isOpenAIReasoningModel reports whether the model is GPT-5 or later, of the o series, or a Codex model.
func (c *Client) isOpenAIReasoningModel() bool {
	if c.vendor != "openai" {
		return false
	}
	isOSeries := len(c.model) > 1 && c.model[0] == 'o' && '1' <= c.model[1] && c.model[1] <= '9'
	return isOSeries || isGPT5OrLater(c.model) || strings.Contains(c.model, "codex")
}

func isGPT5OrLater(model string) bool {
	major, isGPT := strings.CutPrefix(model, "gpt-")
	if end := strings.IndexAny(major, ".-"); end >= 0 {
		major = major[:end]
	}
	isNumber := major != "" && strings.Trim(major, "0123456789") == ""
	return isGPT && isNumber && (len(major) > 1 || major >= "5")
}

// setCacheKey adds the conversation's key for OpenAI's prompt cache. Other servers have no use for it.
func (c *Client) setCacheKey(body object, request Request) {
	if c.vendor == "openai" && request.CacheKey != "" {
		body["prompt_cache_key"] = request.CacheKey
	}
}
