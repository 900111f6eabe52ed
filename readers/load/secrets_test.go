package load_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ambit/core/api"
	"ambit/readers/fixture"
)

// findSecret returns the first secret in text with what leads up to it, or "".
// Every secret in the fixtures and in the generated configs holds the word "planted".
func findSecret(text string) string {
	match := plantedWord.FindStringIndex(text)
	if match == nil {
		return ""
	}
	return text[max(0, match[0]-60):match[1]]
}

var plantedWord = regexp.MustCompile(`(?i)planted`)

func TestNoSecretOfAFixtureIsInAnyAnswer(t *testing.T) {
	for _, home := range allHomes(t) {
		leak := findSecret(everyAnswer(t, discoverMap(home.Machine)))
		if leak != "" {
			t.Errorf("%s gives a secret away: %s", home.Name, leak)
		}
	}
}

func TestNoSecretInAnyAnswer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		config := drawConfigWithSecret(t)
		// Damage anywhere must not make the parser quote what is near it.
		cut := rapid.IntRange(0, len(config)).Draw(t, "cut")
		damagedConfig := config[:cut] + config[min(cut+1, len(config)):]
		whole := mapOfFile("home/u/.gemini/settings.json", config)
		damaged := mapOfFile("home/u/.cursor/mcp.json", damagedConfig)
		leak := findSecret(everyAnswer(t, whole) + fmt.Sprint(whole.Frontier(""), damaged.Errors()))
		if leak != "" {
			t.Fatalf("%s gives a secret away: %s", config, leak)
		}
	})
}

func mapOfFile(name, text string) *api.Map {
	return discoverMap(fixture.Parse("generated", "-- "+name+" --\n"+text+"\n").Machine)
}

// drawConfigWithSecret returns a config that has one secret in many of the places where people put one.
func drawConfigWithSecret(t *rapid.T) string {
	key := "PLANTED" + rapid.StringMatching(`[A-Za-z0-9_]{4,30}`).Draw(t, "key")
	// withKey draws one of forms, in which "K" stands for the key.
	withKey := func(forms ...string) string {
		return strings.ReplaceAll(drawOneOf(t, "form", forms...), "K", key)
	}
	url := withKey(
		"https://h.example/K/mcp", "https://h.example/mcp?t=K", "https://u:K@h.example",
		"https://K@h.example", "https://u:a/K@h.example/x", "https://h.example#K")
	launcher := drawOneOf(t, "launcher",
		"npx -y pkg", "uvx pkg", "docker run -i img", "node s.js", "python -m mod", "bin",
		"npx mcp-remote https://h.example", "npx @smithery/cli run @a/b")
	launcherOptions := withKey("", "--token K", "--token=K", "-e A=K", "--index https://u:K@i.example")
	serverOptions := withKey("K", "--key K", "postgres://u:K@db/x", `{"key":"K"}`, "--header Authorization:K")
	argv := slices.Insert(strings.Fields(launcher), 1, strings.Fields(launcherOptions)...)
	argv = append(argv, strings.Fields(serverOptions)...)
	commandLine := strings.Join(argv, " ")
	servers := map[string]map[string]any{
		"plain": {
			"command": argv[0],
			"args":    argv[1:],
			"env":     map[string]string{"API_KEY": key, "OTHER": withKey("K", "a$K", "Bearer K")},
		},
		"shell":  {"command": "sh", "args": []string{"-c", "TOKEN=" + key + " " + commandLine}},
		"joined": {"command": commandLine},
		"remote": {
			"type":    withKey("http", "K"),
			"url":     url,
			"headers": map[string]string{"Authorization": "Bearer " + key},
		},
	}
	config, _ := json.Marshal(map[string]any{"mcpServers": servers})
	return string(config)
}
