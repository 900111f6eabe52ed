package llm

import (
	"context"
	"time"
)

// ServedWindow asks Ollama or llama-server how many tokens of context it gives the model, which may be
// far fewer than the model could take. It returns 0 for any other server, and before the model's first reply.
func (c *Client) ServedWindow(ctx context.Context) int {
	const timeout = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// An error below only means that the server does not tell.
	switch {
	case c.vendor == "ollama":
		running, _ := c.callForJSON(ctx, c.endpoint("/api/ps"), nil)
		for _, model := range running.Get("models").Array() {
			if name := model.Get("name").Str; name == c.model || name == c.model+":latest" {
				return int(model.Get("context_length").Int())
			}
		}
	case c.isLlamaServer:
		properties, _ := c.callForJSON(ctx, c.endpoint("/props"), nil)
		return int(properties.Get("default_generation_settings.n_ctx").Int())
	}
	return 0
}

// ListModels returns the names of the models that the server offers.
func (c *Client) ListModels(ctx context.Context) ([]string, error) {
	const timeout = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	path := "models"
	if c.api == messagesAPI {
		path = "/v1/models"
	}
	list, err := c.callForJSON(ctx, c.endpoint(path), nil)
	var names []string
	for _, id := range list.Get("data.#.id").Array() {
		names = append(names, id.Str)
	}
	return names, err
}
