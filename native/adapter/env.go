package adapter

import (
	"maps"
	"slices"
	"strings"

	"ambit/core/secret"
	"ambit/core/setup"
)

// WithoutProviderKeys returns a copy of env without the model providers' keys. It drops the well-known
// variables, the extraVariables, and any other variable that holds a copy of one of their values.
func WithoutProviderKeys(env map[string]string, extraVariables ...string) map[string]string {
	keyVariables := append(providerKeyVariables(), extraVariables...)
	kept := maps.Clone(env)
	maps.DeleteFunc(kept, func(name, value string) bool {
		return slices.ContainsFunc(keyVariables, func(keyVariable string) bool {
			isCopy := value == env[keyVariable] && secret.IsDistinctive(value)
			return name == keyVariable || isCopy
		})
	})
	return kept
}

func providerKeyVariables() []string {
	variables := []string{
		"ANTHROPIC_AUTH_TOKEN",
		"CLAUDE_CODE_OAUTH_TOKEN",
		"GEMINI_API_KEY",
		"GOOGLE_API_KEY",
		"AZURE_OPENAI_API_KEY",
	}
	for _, vendor := range []string{"anthropic", "openai", "openrouter"} {
		variables = append(variables, setup.VendorOf(vendor).KeyVariable)
	}
	return variables
}

// withoutSecrets returns a copy of env without the variables that look like secrets, and without the
// address of the SSH agent.
func withoutSecrets(env map[string]string) map[string]string {
	kept := maps.Clone(env)
	maps.DeleteFunc(kept, func(name, value string) bool {
		holdsSecret := secret.IsSecretName(name) || holdsCredential(value)
		return holdsSecret || name == "SSH_AUTH_SOCK"
	})
	return kept
}

// holdsCredential reports whether a value is a key, or is an address or a connection string with one in it.
func holdsCredential(value string) bool {
	var finder secret.Finder
	finder.AddFromURL(value)
	for setting := range strings.SplitSeq(value, ";") {
		finder.AddFromCommand(setting)
	}
	return len(finder.Found) > 0
}
