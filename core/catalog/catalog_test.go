package catalog

import (
	"slices"
	"strings"
	"testing"

	"ambit/core/identity"
	"ambit/core/node"
	"ambit/core/secret"
)

func testCatalog() *Catalog {
	servers := []Server{
		{
			ID:         "notes",
			Identities: []identity.ID{"npm:notes-server", "pypi:acme.notes", "url:*.notes.example"},
			Provides:   []string{"persistent-memory"},
			NameHints:  []string{"note book"},
		},
		{ID: "beta", Identities: []identity.ID{"url:beta.notes.example"}},
		{ID: "toolkit", Identities: []identity.ID{"npm:toolkit"}, GeneralPurpose: []identity.ID{"npm:toolkit"}},
	}
	providers := []Provider{
		{ID: "acme", Aliases: []string{"acme-ai"}, Hosts: []string{"api.acme.example", "*.models.example"}},
	}
	families := []Family{
		{Name: "Embed", NamePhrases: []string{"embed"}},
		{Name: "Llama", NamePhrases: []string{"llama"}},
	}
	return New(servers, providers, families)
}

// serverOf takes a URL or a command line.
func serverOf(line string) identity.Server {
	if strings.HasPrefix(line, "https://") {
		return identity.FromURL(secret.Hide(line))
	}
	return identity.FromCommand(secret.Hide(line), nil)
}

func TestLookingUpAServer(t *testing.T) {
	catalog := testCatalog()
	for line, want := range map[string]string{
		"npx notes-server@2":         "notes",
		"uvx acme-notes":             "notes",
		"uvx acme.notes":             "notes",
		"https://a.eu.notes.example": "notes",
		"https://beta.notes.example": "beta",
		"npx toolkit mcp":            "toolkit",
		"npx toolkit build":          "",
		"npx notes.server":           "",
		"https://notes.example":      "",
		"https://a.mynotes.example":  "",
	} {
		got := ""
		server := catalog.FindServer(serverOf(line))
		if server != nil {
			got = server.ID
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestCapabilitiesThatANameSuggests(t *testing.T) {
	catalog := testCatalog()
	for name, want := range map[string][]node.ID{
		"my note book": {node.PersistentMemory},
		"note":         nil,
	} {
		got := catalog.GuessCapabilities(strings.Fields(name))
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestLookingUpAProvider(t *testing.T) {
	catalog := testCatalog()
	for name, want := range map[string]bool{"acme": true, "Acme-AI": true, "other": false} {
		found := catalog.FindProvider(name) != nil
		if found != want {
			t.Errorf("name %s: found is %v", name, found)
		}
	}
	for host, want := range map[string]bool{
		"api.acme.example":    true,
		"eu.models.example":   true,
		"my.api.acme.example": false,
		"mymodels.example":    false,
	} {
		found := catalog.FindProviderByHost(host) != nil
		if found != want {
			t.Errorf("host %s: found is %v", host, found)
		}
	}
}

func TestAModelBelongsToTheFirstFamilyListed(t *testing.T) {
	catalog := testCatalog()
	for model, want := range map[string]string{"meta/Llama-3:8b": "Llama", "llama-embed": "Embed", "ollama": ""} {
		got := catalog.FindFamily(model).Name
		if got != want {
			t.Errorf("%s: got %q, want %q", model, got, want)
		}
	}
}
