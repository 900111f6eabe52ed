package load_test

import (
	"testing"

	"ambit/readers/host"
	"ambit/readers/load"
)

// Qwen Code's settings have the keys by which Gemini CLI's are told, and a few of their own.
func TestAPasteOfQwenCodesIsToldFromGeminiCLIs(t *testing.T) {
	const shared = `"security": {"auth": {"selectedType": "openai"}}, "mcpServers": {"a": {"command": "x"}}}`
	for text, want := range map[string]string{
		`{` + shared:                       "gemini-cli",
		`{"$version": 4, ` + shared:        "qwen-code",
		`{"modelProviders": {}, ` + shared: "qwen-code",
	} {
		found := load.Read(host.Machine{}, []load.Given{{Data: []byte(text)}})
		if len(found.Runtimes) != 1 || string(found.Runtimes[0].ID) != want {
			t.Errorf("%s is read as %v, want %s", text, found.Runtimes, want)
		}
	}
}
