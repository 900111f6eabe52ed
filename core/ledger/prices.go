package ledger

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// LocalModelPrefix starts the name of a model with no price that this machine served to Ambit's own agent.
const LocalModelPrefix = "local/"

// Prices is every price that Ambit knows.
type Prices struct {
	// Dated is the day on which the prices in Models were gathered.
	Dated string `json:"dated"`
	// Sources explains each Source of a price in Models.
	Sources map[string]string `json:"sources"`
	// Families has, by the start of a model's name, the factors and the price of a search that all such models share.
	Families map[string]Price `json:"families"`
	// Models has the prices that ship with Ambit.
	Models map[string]Price `json:"models"`
	// Imported has the prices from "ambit prices import", and Configured those from ambit.toml.
	Imported   map[string]Price `json:"-"`
	Configured map[string]Price `json:"-"`
}

// Lookup returns a model's price. One in ambit.toml comes first, and then a shipped one,
// unless a newer table has the maker's own price.
func (p *Prices) Lookup(model string) (Price, bool) {
	if price, ok := p.lookupInTables(model); ok {
		return price, true
	}
	name := bareModelName(model)
	if strings.HasSuffix(name, ":free") || strings.HasSuffix(name, "-free") || strings.Contains(model, "-free/") {
		return Price{Source: "its name"}, true
	}
	// Some runtimes offer a mode as a model of its own, such as "gpt-5.5-fast".
	if dash := strings.LastIndexByte(name, '-'); dash > 0 {
		plain, _ := p.lookupInTables(name[:dash])
		if factor, isMode := plain.Factors[name[dash+1:]]; isMode {
			return plain.scaled(factor), true
		}
	}
	return Price{}, false
}

func (p *Prices) lookupInTables(model string) (Price, bool) {
	shipped, isShipped := findPrice(p.Models, model)
	imported, isImported := findPrice(p.Imported, model)
	configured, isConfigured := p.findConfigured(model)
	price := shipped
	isBetter := imported.Dated >= p.Dated && !imported.IsResale && imported.Rates != Rates{}
	if isImported && (!isShipped || isBetter) {
		price = imported.completedBy(shipped)
	}
	if isConfigured {
		price = configured.completedBy(price)
	}
	for start, family := range p.Families {
		if strings.HasPrefix(bareModelName(model), start) {
			price = price.completedBy(family)
		}
	}
	return price, isShipped || isImported || isConfigured
}

// findConfigured also finds a name with its vendor, such as "lab/model", behind a router's prefix.
func (p *Prices) findConfigured(model string) (Price, bool) {
	if price, ok := findPrice(p.Configured, model); ok {
		return price, true
	}
	for _, name := range slices.Sorted(maps.Keys(p.Configured)) {
		if strings.HasSuffix(strings.ToLower(model), "/"+strings.ToLower(name)) {
			return p.Configured[name], true
		}
	}
	return Price{}, false
}

// findPrice looks a model up by its exact name, and failing that by the name without its provider and date.
func findPrice(table map[string]Price, model string) (Price, bool) {
	name := bareModelName(model)
	for _, candidate := range []string{model, name, withoutDate(name), ModelKey(model)} {
		if price, ok := table[candidate]; ok {
			return price, true
		}
	}
	return Price{}, false
}

// ModelKey is the same for the different spellings of one model's name.
func ModelKey(model string) string {
	return strings.ReplaceAll(withoutDate(bareModelName(model)), ".", "-")
}

func withoutDate(name string) string {
	undated, _, _ := strings.Cut(name, "-202")
	return undated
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

// Pricer prices many uses, and looks each model up once.
type Pricer struct {
	prices Prices
	// byModel has nil for a model with no price.
	byModel map[string]*Price
}

// NewPricer returns a Pricer that goes by prices.
func NewPricer(prices Prices) *Pricer { return &Pricer{prices: prices, byModel: map[string]*Price{}} }

// PriceOf returns a model's price, or nil.
func (p *Pricer) PriceOf(model string) *Price {
	price, isCached := p.byModel[model]
	if isCached {
		return price
	}
	if found, ok := p.prices.Lookup(model); ok {
		price = &found
	}
	p.byModel[model] = price
	return price
}

// Cost returns what a use costs in dollars. If it cannot tell of some or all of the use, unpriced
// says of what, as in "my-model" or "my-model (fast)". The runtime's own figure stands in for a missing price.
func (p *Pricer) Cost(use *TokenUsage) (dollars float64, unpriced string) {
	const microsPerDollar = 1e6
	price := p.PriceOf(use.Model)
	// A model that its maker serves for nothing may have been bought from another provider.
	if use.LoggedMicros > 0 && (price == nil || price.Rates == Rates{}) {
		return float64(use.LoggedMicros) / microsPerDollar, ""
	}
	if price == nil {
		return 0, cmp.Or(use.Model, "unknown")
	}
	dollars, uncovered := price.Cost(use)
	return dollars, describeUncovered(use.Model, uncovered)
}

// prefixOf returns how the first tokens of a use's prompt were billed.
func prefixOf(use *TokenUsage, size int64) Tokens {
	size = min(size, use.Prompt())
	// A session's first request finds only the runtime's own text in the cache, and writes the rest.
	isFirstRequest := use.CacheWrite >= size && use.CacheWrite > use.CacheRead
	if use.CacheRead >= size && !isFirstRequest {
		return Tokens{CacheRead: size}
	}
	written := min(size, use.CacheWrite)
	uncached := min(size-written, use.Input)
	return Tokens{
		Input:      uncached,
		CacheRead:  size - written - uncached,
		CacheWrite: written,
		LongWrite:  min(written, use.LongWrite),
	}
}

// CostOfPrefix is Cost for only the first tokens of each of a use's prompts.
func (p *Pricer) CostOfPrefix(use TokenUsage, size int64) (dollars float64, unpriced string) {
	price := p.PriceOf(use.Model)
	if price == nil {
		return 0, cmp.Or(use.Model, "unknown")
	}
	dollars, uncovered := price.costOf(prefixOf(&use, size*int64(use.Responses)), &use)
	return dollars, describeUncovered(use.Model, uncovered)
}

func describeUncovered(model, uncovered string) string {
	if uncovered == "" {
		return ""
	}
	return model + " (" + uncovered + ")"
}
