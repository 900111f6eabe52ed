package ledger

import "strings"

// Price is what a model costs, in dollars for a million tokens.
type Price struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cache_read"`
	CacheWrite float64 `json:"cache_write"`
}

// Cost returns what tokens cost at this price, in dollars.
func (p Price) Cost(tokens Tokens) float64 {
	const tokensPerPrice = 1e6
	// Caching for an hour costs twice the input price, and an ordinary cache write 1.25 times.
	longWritePrice := p.CacheWrite * 2 / 1.25
	total := p.Input*float64(tokens.Input) +
		p.Output*float64(tokens.Output+tokens.Reasoning) +
		p.CacheRead*float64(tokens.CacheRead) +
		p.CacheWrite*float64(tokens.CacheWrite-tokens.LongWrite) +
		longWritePrice*float64(tokens.LongWrite)
	return total / tokensPerPrice
}

// Prices is the price of each model, as it stood on the day Dated.
type Prices struct {
	Dated  string           `json:"dated"`
	Models map[string]Price `json:"models"`
}

// Lookup looks a model up by its exact name, and failing that by the name without its provider and date.
func (p Prices) Lookup(model string) (Price, bool) {
	name := bareModelName(model)
	undated, _, _ := strings.Cut(name, "-202")
	dashed := strings.ReplaceAll(undated, ".", "-")
	for _, candidate := range []string{model, name, undated, dashed} {
		if price, ok := p.Models[candidate]; ok {
			return price, true
		}
	}
	return Price{}, false
}

// bareModelName removes what providers and runtimes add to a model's name.
func bareModelName(model string) string {
	// A router writes "vendor/NAME".
	name := strings.ToLower(model[strings.LastIndexByte(model, '/')+1:])
	// Bedrock writes "us.anthropic.NAME-v1:0".
	if _, versioned, ok := strings.Cut(name, "anthropic."); ok {
		name, _, _ = strings.Cut(versioned, "-v")
	}
	// Vertex writes "NAME@DATE".
	name = strings.ReplaceAll(name, "@", "-")
	// "[1m]" only asks for the larger context window.
	return strings.TrimSuffix(name, "[1m]")
}
