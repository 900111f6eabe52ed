package llm

import (
	"context"
	"fmt"

	"ambit/core/ledger"
)

// Embed returns a vector for each of texts, from OpenAI's Embeddings API or a server that speaks it.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float64, ledger.Tokens, error) {
	answer, err := c.callForJSON(ctx, c.endpoint("embeddings"), object{"model": c.model, "input": texts})
	if err != nil {
		return nil, ledger.Tokens{}, err
	}
	tokens := ledger.Tokens{Input: answer.Get("usage.prompt_tokens").Int()}
	var vectors [][]float64
	for _, item := range answer.Get("data").Array() {
		var vector []float64
		for _, number := range item.Get("embedding").Array() {
			vector = append(vector, number.Num)
		}
		vectors = append(vectors, vector)
	}
	if len(vectors) != len(texts) {
		return nil, tokens, fmt.Errorf("it sent %d embeddings for %d texts", len(vectors), len(texts))
	}
	return vectors, tokens, nil
}
