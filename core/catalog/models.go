package catalog

import (
	"slices"
	"strings"

	"ambit/core/words"
)

// Provider is a service or program that serves models.
type Provider struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Aliases holds the other names that runtimes use for the provider, in lower case.
	Aliases []string `json:"aliases"`
	// Hosts holds the hosts of the provider's API. A leading "*" matches any text.
	Hosts []string `json:"hosts"`
	// Local is set if the provider runs on the user's machine, unless a config gives it another address.
	Local bool `json:"local"`
}

// Role is what a model is for.
type Role string

// The roles. An empty role means that it is not known, and counts as Chat.
const (
	Chat      Role = "chat"
	Embedding Role = "embedding"
	Decision  Role = "decision"
	Reranker  Role = "reranker"
)

// Family is a group of related models, with the facts that hold for all of them.
type Family struct {
	Name string `json:"name"`
	// NamePhrases holds the phrases that put a model in the family when they occur in its name.
	NamePhrases []string `json:"match"`
	Role        Role     `json:"role"`
	// ContextTokens is the size of the context window, in tokens.
	ContextTokens int `json:"context"`
	// CallsTools is set if the models can call tools.
	CallsTools bool `json:"tools"`
}

// FindProvider returns the provider that a runtime calls name, or nil.
func (c *Catalog) FindProvider(name string) *Provider {
	name = strings.ToLower(name)
	for i := range c.Providers {
		provider := &c.Providers[i]
		if provider.ID == name || slices.Contains(provider.Aliases, name) {
			return provider
		}
	}
	return nil
}

// FindProviderByHost returns the provider that answers at host, or nil.
func (c *Catalog) FindProviderByHost(host string) *Provider {
	for i := range c.Providers {
		provider := &c.Providers[i]
		for _, pattern := range provider.Hosts {
			if hostMatches(pattern, host) {
				return provider
			}
		}
	}
	return nil
}

func hostMatches(pattern, host string) bool {
	if suffix, hasWildcard := strings.CutPrefix(pattern, "*"); hasWildcard {
		return strings.HasSuffix(host, suffix)
	}
	return host == pattern
}

// FindFamily returns the family that a model's name matches, or the zero value. If
// several match, it returns the one that the catalog lists first.
func (c *Catalog) FindFamily(model string) Family {
	positions := c.familyPositions.Find(words.Split(model))
	if len(positions) == 0 {
		return Family{}
	}
	return c.Families[slices.Min(positions)]
}
