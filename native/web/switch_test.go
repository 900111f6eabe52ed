package web_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ambit/core/api"
	"ambit/core/setup"
)

// startWith serves the project ~/app of a home that has some files. "@APP@" in them stands for the project.
func startWith(t *testing.T, files map[string]string) testServer {
	s := newTestServer(t)
	s.dir = filepath.Join(s.home, "app")
	s.must(os.Mkdir(s.dir, 0o700))
	for name, text := range files {
		file := filepath.Join(s.home, name)
		s.must(os.MkdirAll(filepath.Dir(file), 0o700))
		s.must(os.WriteFile(file, []byte(strings.ReplaceAll(text, "@APP@", s.dir)), 0o600))
	}
	s.serve()
	return s
}

// files returns the text of each file in the home, and apart from them the names of Ambit's backups.
func (s testServer) files() (texts map[string]string, backups []string) {
	texts = map[string]string{}
	s.must(fs.WalkDir(os.DirFS(s.home), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
			return err
		case strings.HasSuffix(name, ".bak") && strings.HasPrefix(name, ".local/state/ambit/"):
			backups = append(backups, name)
		case !strings.HasPrefix(name, ".local/"):
			data, err := os.ReadFile(filepath.Join(s.home, name))
			texts[name] = string(data)
			return err
		}
		return nil
	}))
	return texts, backups
}

// declaration returns the first declaration of a server, as "ambit setup" shows it.
func (s testServer) declaration(runtime setup.RuntimeID, name string) api.Declaration {
	s.Helper()
	printed, err := s.ambit("setup", "--json").Output()
	s.must(err)
	var answer api.Setup
	s.must(json.Unmarshal(printed, &answer))
	for _, entry := range answer.Entries {
		for _, declared := range entry.Declared {
			if declared.Runtime == runtime && declared.Name == name {
				return declared
			}
		}
	}
	s.Fatalf("%s has no server %s", runtime, name)
	return api.Declaration{}
}

func (s testServer) flip(runtime setup.RuntimeID, name string, on bool) {
	s.Helper()
	request := api.ToggleRequest{Runtime: runtime, File: s.declaration(runtime, name).File, Name: name, On: on}
	s.post("/api/switch", request, 204, "")
	if s.declaration(runtime, name).Enabled != on {
		s.Fatalf("%s has not moved", name)
	}
}

func (s testServer) expectFiles(want map[string]string) {
	s.Helper()
	if got, _ := s.files(); !maps.Equal(got, want) {
		s.Errorf("the files are\n%v\nand not\n%v", got, want)
	}
}

const trustsApp = "[projects.\"@APP@\"]\ntrust_level = \"trusted\"\n"

// The first flip may change only the project's file, so that no other project is affected. The second restores it.
func TestASwitchEditsTheFileThatDecides(t *testing.T) {
	for i, test := range []struct {
		runtime           setup.RuntimeID
		userFile, user    string
		projectFile, text string
	}{
		{
			"codex", ".codex/config.toml", trustsApp + "[mcp_servers.a]\ncommand = \"a\"\n",
			"app/.codex/config.toml", "[mcp_servers.a]\nenabled = true\n",
		},
		{
			"codex", ".codex/config.toml", trustsApp + "[mcp_servers.a]\ncommand = \"a\"\nenabled = false\n",
			"app/.codex/config.toml", "[mcp_servers.a]\ncommand = \"b\"\n",
		},
		{
			"opencode", ".config/opencode/opencode.json", `{"mcp": {"a": {"type": "local", "command": ["a"]}}}`,
			"app/opencode.json", `{"mcp": {"a": {"enabled": true}}}`,
		},
		{
			"gemini-cli", ".gemini/settings.json", `{}`,
			"app/.gemini/settings.json", `{"mcpServers": {"a": {"command": "a"}}}`,
		},
	} {
		t.Run(fmt.Sprint(test.runtime, i), func(t *testing.T) {
			s := startWith(t, map[string]string{test.userFile: test.user, test.projectFile: test.text})
			before, _ := s.files()
			isOn := s.declaration(test.runtime, "a").Enabled
			s.flip(test.runtime, "a", !isOn)
			if after, _ := s.files(); after[test.userFile] != before[test.userFile] {
				t.Errorf("the user's file is now\n%s", after[test.userFile])
			}
			s.flip(test.runtime, "a", isOn)
			s.expectFiles(before)
		})
	}
}

const twoServers = `{"mcpServers": {"a": {"command": "a"}, "b": {"command": "b"}}}`

func TestOffOffOnOnLeavesNothingBehind(t *testing.T) {
	for runtime, file := range map[setup.RuntimeID]string{
		"claude-code": ".claude.json",
		"gemini-cli":  ".gemini/settings.json",
		"copilot-cli": ".copilot/mcp-config.json",
	} {
		s := startWith(t, map[string]string{file: twoServers})
		before, _ := s.files()
		for _, on := range []bool{false, true, false, true, false, true} {
			s.flip(runtime, "a", on)
			s.flip(runtime, "b", on)
		}
		s.expectFiles(before)
		if _, backups := s.files(); len(backups) != 1 {
			t.Errorf("%s has the backups %v", runtime, backups)
		}
	}
}

func TestOnOffRestoresTheEntrysOwnField(t *testing.T) {
	const bothOff = `{"mcpServers": {"a": {"command": "a", "disabled": true}, "b": {"command": "b", "disabled": true}}}`
	s := startWith(t, map[string]string{".copilot/mcp-config.json": bothOff})
	before, _ := s.files()
	for _, on := range []bool{true, false, true, false} {
		s.flip("copilot-cli", "a", on)
		s.flip("copilot-cli", "b", on)
	}
	s.expectFiles(before)
}

func TestOffOnLeavesNoFolderInTheProject(t *testing.T) {
	s := startWith(t, map[string]string{".qwen/settings.json": "{}", "app/.mcp.json": twoServers})
	s.flip("qwen-code", "a", false)
	s.flip("qwen-code", "a", true)
	if entries, _ := os.ReadDir(s.dir); len(entries) != 1 {
		t.Errorf("the project holds %v", entries)
	}
}

func TestASwitchThatCannotMoveIsNotOffered(t *testing.T) {
	s := startWith(t, map[string]string{
		".gemini/settings.json":   `{"mcp": {"allowed": ["b"]}, ` + twoServers[1:],
		".kiro/settings/mcp.json": twoServers,
	})
	s.must(os.Chmod(filepath.Join(s.home, ".kiro/settings/mcp.json"), 0o400))
	if s.declaration("gemini-cli", "a").CanToggle || s.declaration("kiro", "a").CanToggle {
		t.Error("a server that a policy turns off, or that is in a read-only file, has a switch")
	}
	if !s.declaration("gemini-cli", "b").CanToggle {
		t.Error("an allowed server has no switch")
	}
}
