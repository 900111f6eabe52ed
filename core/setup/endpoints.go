package setup

import (
	"cmp"
	"slices"
	"strings"

	"ambit/core/identity"
	"ambit/core/node"
	"ambit/core/secret"
)

// Vendor is a model provider whose API Ambit can call.
type Vendor struct {
	ID      string
	BaseURL string
	// URLVariable is the environment variable that overrides BaseURL.
	URLVariable string
	// KeyVariable is the environment variable that holds the key for this vendor and no other.
	KeyVariable  string
	DefaultModel string
}

// ResolveBaseURL returns the base URL to call. It prefers the given URL, then the one
// in the environment, then the vendor's default.
func (v Vendor) ResolveBaseURL(given string, env map[string]string) string {
	address := strings.TrimRight(cmp.Or(given, env[v.URLVariable], v.BaseURL), "/")
	if !strings.Contains(address, "://") {
		if v.ID == "ollama" && !strings.Contains(address, ":") {
			address += ":11434"
		}
		address = "http://" + address
	}
	if v.ID == "ollama" {
		address = strings.TrimSuffix(address, "/api")
		address = strings.TrimSuffix(address, "/v1") + "/v1"
	}
	return address
}

// IsOwnOrLocalAddress reports whether an address is the vendor's own host over HTTPS, or a proxy on this machine.
func (v Vendor) IsOwnOrLocalAddress(address string) bool {
	host := identity.Host(secret.Hide(address))
	if identity.IsLoopback(host) {
		return true
	}
	return strings.HasPrefix(address, "https://") && host == identity.Host(secret.Hide(v.BaseURL))
}

// VendorOf returns the vendor with this name, or the zero Vendor if there is none.
func VendorOf(name string) Vendor {
	switch strings.ToLower(name) {
	case "anthropic":
		return Vendor{
			ID:           "anthropic",
			BaseURL:      "https://api.anthropic.com",
			URLVariable:  "ANTHROPIC_BASE_URL",
			KeyVariable:  "ANTHROPIC_API_KEY",
			DefaultModel: "claude-opus-5-5",
		}
	case "openai":
		return Vendor{
			ID:           "openai",
			BaseURL:      "https://api.openai.com/v1",
			URLVariable:  "OPENAI_BASE_URL",
			KeyVariable:  "OPENAI_API_KEY",
			DefaultModel: "gpt-6.1-sol",
		}
	case "openrouter":
		return Vendor{
			ID:           "openrouter",
			BaseURL:      "https://openrouter.ai/api/v1",
			KeyVariable:  "OPENROUTER_API_KEY",
			DefaultModel: "openai/gpt-4.1",
		}
	case "ollama":
		return Vendor{
			ID:           "ollama",
			BaseURL:      "http://localhost:11434/v1",
			URLVariable:  "OLLAMA_HOST",
			DefaultModel: "qwen2.5-coder:7b",
		}
	case "lmstudio":
		return Vendor{ID: "lmstudio", BaseURL: "http://localhost:1234/v1"}
	}
	return Vendor{}
}

// VendorOfModel returns the vendor that serves the model d. Its BaseURL is empty if
// Ambit cannot call the model. Its ID is "custom" if the config gives a base URL
// for a vendor that Ambit does not know.
func VendorOfModel(d *Declaration) Vendor {
	vendor := VendorOf(d.Model.Provider)
	if d.IsDownloadedModel() {
		vendor = VendorOf(string(d.Runtime))
	}
	if d.Model.BaseURL.Reveal() != "" {
		vendor.ID = cmp.Or(vendor.ID, "custom")
		vendor.BaseURL = cmp.Or(vendor.BaseURL, "http://localhost:8000/v1")
	}
	return vendor
}

// IsDownloadedModel reports whether d stands for a downloaded model's files. Such a model
// is listed even if no agent is configured to use it.
func (d *Declaration) IsDownloadedModel() bool { return d.Runtime.IsModelStore() }

// DeclareModel adds a declaration for a model that was named on the command line,
// as in "model:openai/gpt-6.1-sol", and returns the id that its entry will have.
// The name "default" stands for the vendor's default model. It reports false if
// text does not name a model at a known vendor.
func (f *Findings) DeclareModel(text string) (node.ID, bool) {
	vendorName, name, _ := strings.Cut(strings.TrimPrefix(text, "model:"), "/")
	vendor := VendorOf(vendorName)
	if name == "default" {
		name = vendor.DefaultModel
	}
	if vendor.ID == "" || name == "" {
		return "", false
	}
	f.Declarations = append(slices.Clip(f.Declarations), Declaration{
		Kind:    node.Model,
		Name:    name,
		Runtime: AmbitRuntime,
		Scope:   User,
		File:    "(command line)",
		Line:    1,
		Model:   &Model{Provider: vendor.ID},
	})
	// The vendors that take no key are the ones that run on this machine.
	if vendor.KeyVariable == "" {
		return modelID(LocalProvider, name), true
	}
	return modelID(vendor.ID, name), true
}
