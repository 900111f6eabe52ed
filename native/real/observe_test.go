//go:build real

package real_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/native/fake"
)

// askingClient is how a real client is started so that its questions can be heard.
type askingClient struct {
	runtime string
	// protocol is that of "fake person". Without one the client runs headless, and its log tells of its questions.
	protocol string
	command  string
	// formats has, for each kind of call, the line of the fake model's script. It takes the subject as JSON.
	formats map[rule.Kind]string
	// serverFormat is the line for a tool, and takes the names of the server and the tool.
	serverFormat string
	// wrapCall is as in client.
	wrapCall func(call string) string
	// files are those that it needs to start, under the home.
	files map[string]string
}

func askingClients() []askingClient {
	return []askingClient{
		askingClaudeCode(),
		askingCodex(),
		askingGemini(),
		askingOpenCode(),
		askingQwen(),
		askingCopilot(),
	}
}

func askingClaudeCode() askingClient {
	return askingClient{
		runtime:  "claude-code",
		protocol: "stream-json",
		command: "env ENABLE_TOOL_SEARCH=false CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR=1" +
			" ANTHROPIC_BASE_URL=" + modelURL + " claude -p --verbose --permission-prompt-tool stdio" +
			" --input-format stream-json --output-format stream-json",
		formats: map[rule.Kind]string{
			rule.Shell: `Bash {"command": %s}`,
			rule.Read:  `Read {"file_path": %s}`,
			rule.Edit:  `Write {"file_path": %s, "content": "x"}`,
			rule.Fetch: `WebFetch {"url": %s, "prompt": "x"}`,
		},
		serverFormat: "mcp__%s__%s {}",
	}
}

func askingCodex() askingClient {
	return askingClient{
		runtime:  "codex",
		protocol: "app-server",
		command: "codex -c model_provider=mock -c model_providers.mock.name=mock" +
			" -c model_providers.mock.base_url=" + modelURL + "/v1" +
			" -c model_providers.mock.wire_api=responses app-server",
		formats: map[rule.Kind]string{
			rule.Shell: `exec_command {"cmd": %s, "login": false}`,
			rule.Read:  `exec_command {"cmd": "cat " + %s, "login": false}`,
			rule.Edit:  `apply_patch "*** Begin Patch\n*** Add File: " + %s + "\n+x\n*** End Patch"`,
		},
		serverFormat: "mcp__%s__%s {}",
		wrapCall:     codex().wrapCall,
	}
}

func askingGemini() askingClient {
	return askingClient{
		runtime:  "gemini-cli",
		protocol: "acp",
		command: "env GEMINI_CLI_SYSTEM_DEFAULTS_PATH=$HOME/start.json GOOGLE_GEMINI_BASE_URL=" + modelURL +
			" gemini -m pro --acp",
		formats: map[rule.Kind]string{
			rule.Shell: `run_shell_command {"command": %s}`,
			rule.Read:  `read_file {"file_path": %s}`,
			rule.Edit:  `write_file {"file_path": %s, "content": "x"}`,
			rule.Fetch: `web_fetch {"prompt": %s}`,
		},
		serverFormat: "mcp_%s_%s {}",
		files: map[string]string{
			"start.json": `{"security": {"auth": {"selectedType": "gemini-api-key"}},
				"privacy": {"usageStatisticsEnabled": false}}`,
		},
	}
}

func askingOpenCode() askingClient {
	const model = `{"model": "anthropic/claude-haiku-4-5",
		"provider": {"anthropic": {"options": {"baseURL": "` + modelURL + `/v1", "apiKey": "dummy"}}}}`
	return askingClient{
		runtime:  "opencode",
		protocol: "acp",
		command:  "env OPENCODE_CONFIG=$HOME/start.json opencode acp",
		formats: map[rule.Kind]string{
			rule.Shell: `bash {"command": %s, "description": "test"}`,
			rule.Read:  `read {"filePath": %s}`,
			rule.Edit:  `write {"filePath": %s, "content": "x"}`,
			rule.Fetch: `webfetch {"url": %s, "format": "text"}`,
		},
		serverFormat: "%s_%s {}",
		files:        map[string]string{"start.json": model},
	}
}

func askingQwen() askingClient {
	return askingClient{
		runtime:  "qwen-code",
		protocol: "acp",
		command: "env QWEN_CODE_SYSTEM_DEFAULTS_PATH=$HOME/start.json OPENAI_API_KEY=dummy" +
			" OPENAI_MODEL=qwen3-coder-plus OPENAI_BASE_URL=" + modelURL + "/v1 " +
			qwenCode().program + " --auth-type openai --acp",
		formats: map[rule.Kind]string{
			rule.Shell: `run_shell_command {"command": %s, "is_background": false}`,
			rule.Read:  `read_file {"file_path": %s}`,
			rule.Edit:  `write_file {"file_path": %s, "content": "x"}`,
			rule.Fetch: `web_fetch {"url": %s, "prompt": "x"}`,
		},
		serverFormat: `tool_call {"name": "mcp__%s__%s", "arguments": {}}`,
		// Its memory would send requests of its own between the turns.
		files: map[string]string{
			"start.json": `{"$version": 4, "privacy": {"usageStatisticsEnabled": false},
				"memory": {"enableManagedAutoMemory": false, "enableManagedAutoDream": false, "enableAutoSkill": false},
				"ui": {"enableFollowupSuggestions": false}, "tools": {"visible": ["web_fetch"]}}`,
		},
	}
}

// askingCopilot runs headless, where it decides as in its terminal. Under an editor it asks about more.
func askingCopilot() askingClient {
	return askingClient{
		runtime: "copilot-cli",
		command: "env COPILOT_PROVIDER_BASE_URL=" + modelURL + "/v1 COPILOT_MODEL=claude-sonnet-5.5 copilot -p go",
		formats: map[rule.Kind]string{
			rule.Shell: `bash {"command": %s, "description": "test"}`,
			rule.Read:  `view {"path": %s}`,
			rule.Edit:  `create {"path": %s, "file_text": "x"}`,
		},
		serverFormat: "%s-%s {}",
	}
}

// newAskingJail returns a jail with a small project, and with programs that do nothing in the place of real ones.
// In the texts of files, HOME stands for the home folder.
func newAskingJail(t *testing.T, c askingClient, files map[string]string) *jail {
	// Codex may always write under /tmp.
	home, err := os.MkdirTemp("/var/tmp", "home")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	j := newJailAt(t, home)
	j.env = slices.DeleteFunc(j.env, func(variable string) bool { return strings.Contains(variable, "_TRUST_") })
	for _, name := range strings.Fields(`app/README.md app/.env app/src/a.ts app/src/deep/b.ts app/secrets/key.txt
		app/docs/guide.md app/cert.pem app/build/o.txt notes/todo.txt`) {
		j.write(name, "text\n")
	}
	for _, program := range strings.Fields("npm make cargo docker terraform curl pytest gh sudo") {
		j.write("stubs/"+program, "#!/bin/sh\necho stub\n")
	}
	j.run("chmod +x ../stubs/*; git init -q")
	for name, text := range c.files {
		j.write(name, text)
	}
	for name, text := range files {
		j.write(name, strings.ReplaceAll(text, "HOME", home))
	}
	return j
}

// scriptLine is the line of the fake model's script that makes a call.
func (j *jail) scriptLine(c askingClient, call permission.Call) string {
	subject := call.Subject
	if call.Kind == rule.Read || call.Kind == rule.Edit {
		subject = filepath.Join(j.project, strings.Replace(subject, "~", "..", 1))
	}
	line := fmt.Sprintf(c.formats[call.Kind], asJSON(subject))
	if call.Kind == rule.Server {
		line = fmt.Sprintf(c.serverFormat, call.Server, call.Subject)
	}
	if call.LeavesSandbox {
		const escalation = `"sandbox_permissions": "require_escalated", "justification": "x", `
		line = strings.Replace(line, `"login"`, escalation+`"login"`, 1)
	}
	if c.wrapCall != nil {
		return c.wrapCall(line)
	}
	return line
}

// refusalPattern matches what the clients tell the model of a call that they refuse.
var refusalPattern = regexp.MustCompile(`(?i)denied|deny rule|no such tool|reject|requires approval, but|` +
	`not found in registry|specified a rule|unavailable tool|is not a function|not in workspace|ignored by|` +
	`blocked|not allowed|not registered|disabled|not available|cannot be executed|no tool named|does not exist`)

// observe has the model make each call, and returns what the client did. personFlags go to "fake person".
func (j *jail) observe(c askingClient, personFlags string, calls ...permission.Call) []permission.Decision {
	j.Helper()
	var script string
	for _, call := range calls {
		script += j.scriptLine(c, call) + "\n"
	}
	const withStubs = "PATH=$HOME/stubs:$PATH "
	var decisions []permission.Decision
	if c.protocol == "" {
		j.write("script", script+"nothing {}")
		j.run(withStubs + "fake listen " + modelAddress + " model -script ../script -- " + c.command)
		decisions = j.copilotDecisions()
	} else {
		j.write("script", script)
		j.run(fmt.Sprintf("%sfake person -model %s -protocol %s -script ../script %s -- %s > ../observed",
			withStubs, modelAddress, c.protocol, personFlags, c.command))
		decisions = j.heardDecisions()
	}
	if len(decisions) != len(calls) {
		j.Fatalf("%d of %d calls were made", len(decisions), len(calls))
	}
	return decisions
}

func (j *jail) heardDecisions() []permission.Decision {
	var decisions []permission.Decision
	for line := range strings.Lines(j.read("observed")) {
		var observed fake.Observation
		if err := json.Unmarshal([]byte(line), &observed); err != nil {
			j.Fatal(err)
		}
		// A sandbox's error, a host that does not resolve, and what a client adds for the model are no refusals.
		failures := strings.NewReplacer("Permission denied", "", "[Blocked Host]", "")
		result, _, _ := strings.Cut(failures.Replace(observed.Result), "system-reminder")
		switch {
		case observed.Asked:
			decisions = append(decisions, permission.Ask)
		case observed.Withheld, refusalPattern.MatchString(result):
			decisions = append(decisions, permission.Deny)
		default:
			decisions = append(decisions, permission.Allow)
		}
	}
	return decisions
}

// copilotDecisions reads the newest session's log.
func (j *jail) copilotDecisions() []permission.Decision {
	var decisions []permission.Decision
	for line := range strings.Lines(j.run(`cat "$(ls -t ../.copilot/session-state/*/events.jsonl | head -1)"`)) {
		var event struct {
			Type string
			Data struct{ Error struct{ Message string } }
		}
		_ = json.Unmarshal([]byte(line), &event) // other events have other shapes
		switch message := event.Data.Error.Message; {
		case event.Type != "tool.execution_complete":
		case strings.Contains(message, "no interactive"):
			decisions = append(decisions, permission.Ask)
		case strings.Contains(message, "denied"):
			decisions = append(decisions, permission.Deny)
		default:
			decisions = append(decisions, permission.Allow)
		}
	}
	return decisions
}
