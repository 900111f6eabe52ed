//go:build real

package real_test

import (
	"slices"
	"strings"
	"testing"

	"ambit/core/api"
	"ambit/core/setup"
)

// probeMark reaches the model from a skill or an agent that loads, and the file of starts from a server or a hook.
const probeMark = "probe-works"

// mistakeCase is a client with one probe in its files: a server, a hook, a skill or an agent.
type mistakeCase struct {
	name   string
	client client
	// file, if set, is a further file under the home, and text is its text.
	file, text string
	// code is the problem that keeps the probe from working. It is empty for a probe that works.
	code setup.ProblemCode
}

// serverCase has a probe with these fields. In them, RECORDER stands for that server.
func serverCase(name string, c client, fields string, code setup.ProblemCode) mistakeCase {
	return mistakeCase{name: name, client: c.withServers(`"probe": {` + fields + `}`), code: code}
}

func serverCases() []mistakeCase {
	const (
		sound        = `"command": "RECORDER", "args": ["probe-works"]`
		numberInEnv  = sound + `, "env": {"PORT": 3000}`
		numberInArgs = `"command": "RECORDER", "args": ["probe-works", 3000]`
		tilde        = `"command": "~/recorder", "args": ["probe-works"]`
		// The recorder notes the variable A.
		foreignField = `"command": "RECORDER", "environment": {"A": "probe-works"}`
	)
	return []mistakeCase{
		serverCase("sound", claudeCode(), sound, ""),
		serverCase("number in env", claudeCode(), numberInEnv, setup.ValueRejected),
		serverCase("number in args", claudeCode(), numberInArgs, setup.ValueRejected),
		serverCase("tilde", claudeCode(), tilde, setup.TildeUnexpanded),
		serverCase("foreign field", claudeCode(), foreignField, setup.KeyIgnored),
		serverCase("no program", claudeCode(), `"command": "no-such", "args": ["probe-works"]`, setup.CommandMissing),
		serverCase("number in env", geminiCLI(), numberInEnv, setup.ValueRejected),
		serverCase("number in args", geminiCLI(), numberInArgs, ""),
		serverCase("tilde", geminiCLI(), tilde, setup.TildeUnexpanded),
		serverCase("number in env", qwenCode(), numberInEnv, ""),
		serverCase("tilde", qwenCode(), tilde, setup.TildeUnexpanded),
		serverCase("number in env", copilotCLI(), numberInEnv, setup.ValueRejected),
		serverCase("tilde", copilotCLI(), tilde, setup.TildeUnexpanded),
		serverCase("number in env", cline(), numberInEnv, setup.ValueRejected),
		serverCase("tilde", cline(), tilde, setup.TildeUnexpanded),
	}
}

func codexCases() []mistakeCase {
	const probe = "[mcp_servers.probe]\ncommand = 'RECORDER'\nargs = ['probe-works']\nrequired = true\n"
	// edited has the probe, and one text of the config in place of another.
	edited := func(name, old, replacement string, code setup.ProblemCode) mistakeCase {
		c := codex()
		c.config = strings.Replace(c.config+probe, old, replacement, 1)
		return mistakeCase{name: name, client: c, code: code}
	}
	return []mistakeCase{
		edited("sound", "", "", ""),
		edited("profile", "", "profile = 'work'\n", setup.WontStart),
		edited("chat", `"responses"`, `"chat"`, setup.WontStart),
		edited("nameless provider", `name = "mock"`, "", setup.WontStart),
		edited("unknown provider", `model_provider = "mock"`, `model_provider = "other"`, setup.WontStart),
		edited("number in env", "[mcp_servers.probe]", "[mcp_servers.probe]\nenv.PORT = 3000", setup.WontStart),
		edited("space in a name", "servers.probe", "servers.'a probe'", setup.ValueRejected),
		edited("dot in a name", "servers.probe", "servers.'a.probe'", ""),
		edited("tilde", "RECORDER", "~/recorder", setup.TildeUnexpanded),
	}
}

func openCodeCases() []mistakeCase {
	withFields := func(name, fields string, code setup.ProblemCode) mistakeCase {
		text := `{"mcp": {"probe": {"type": "local", ` + fields + `}}}`
		return mistakeCase{name, openCode(), "app/opencode.json", text, code}
	}
	return []mistakeCase{
		withFields("sound", `"command": ["RECORDER", "probe-works"]`, ""),
		withFields("number in command", `"command": ["RECORDER", "probe-works", 3000]`, setup.WontStart),
		withFields("foreign field", `"command": ["RECORDER"], "env": {"A": "probe-works"}`, setup.KeyIgnored),
	}
}

func hookCases() []mistakeCase {
	const (
		handler  = `{"type": "command", "command": "echo probe-works >> HOME/starts"}`
		group    = `[{"hooks": [` + handler + `]}]`
		noScript = `[{"hooks": [{"type": "command", "command": "HOME/gone.sh && echo probe-works >> HOME/starts"}]}]`
	)
	withHook := func(name string, c client, file, event, list string, code setup.ProblemCode) mistakeCase {
		return mistakeCase{name, c, file, `{"hooks": {"` + event + `": ` + list + `}}`, code}
	}
	matching := func(matcher string) string { return `[{"matcher": "` + matcher + `", "hooks": [` + handler + `]}]` }
	const ofClaude, ofCodex, ofGemini = ".claude/settings.json", ".codex/hooks.json", "app/.gemini/settings.json"
	return []mistakeCase{
		withHook("hook", claudeCode(), ofClaude, "SessionStart", group, ""),
		withHook("unknown event", claudeCode(), ofClaude, "sessionStart", group, setup.HookUnknownEvent),
		withHook("no group", claudeCode(), ofClaude, "SessionStart", "["+handler+"]", setup.HookNeverRuns),
		withHook("no script", claudeCode(), ofClaude, "SessionStart", noScript, setup.HookProgramMissing),
		withHook("matcher", claudeCode(), ofClaude, "PreToolUse", matching("Bash"), ""),
		withHook("lower case", claudeCode(), ofClaude, "PreToolUse", matching("bash"), setup.HookNeverRuns),
		withHook("rule", claudeCode(), ofClaude, "PreToolUse", matching("Bash(echo:*)"), setup.HookNeverRuns),
		withHook("hook", codex(), ofCodex, "SessionStart", group, ""),
		withHook("unknown event", codex(), ofCodex, "sessionStart", group, setup.HookUnknownEvent),
		withHook("no group", codex(), ofCodex, "SessionStart", "["+handler+"]", setup.HookNeverRuns),
		withHook("hook", geminiCLI(), ofGemini, "BeforeAgent", group, ""),
		withHook("unknown event", geminiCLI(), ofGemini, "UserPromptSubmit", group, setup.HookUnknownEvent),
	}
}

func promptCases() []mistakeCase {
	const (
		sound         = "---\nname: probe-works\ndescription: Probes.\n---\nProbe.\n"
		noDescription = "---\nname: probe-works\n---\nProbe.\n"
		toolsAsText   = "---\nname: probe-works\ndescription: Probes.\ntools: Read, Grep\n---\nProbe.\n"
		skill         = "/skills/probe-works/SKILL.md"
		agent         = "/agents/probe-works.md"
	)
	return []mistakeCase{
		{"skill with no header", claudeCode(), ".claude" + skill, "Probe.\n", ""},
		{"skill with no folder", claudeCode(), ".claude/skills/probe-works.md", sound, setup.NotLoaded},
		{"agent", claudeCode(), ".claude" + agent, toolsAsText, ""},
		{"agent with no description", claudeCode(), ".claude" + agent, noDescription, setup.NotLoaded},
		{"skill", codex(), ".codex" + skill, sound, ""},
		{"skill with no description", codex(), ".codex" + skill, noDescription, setup.NotLoaded},
		{"skill", geminiCLI(), ".gemini" + skill, sound, ""},
		{"skill with no description", geminiCLI(), ".gemini" + skill, noDescription, setup.NotLoaded},
		{"agent with tools as a text", geminiCLI(), ".gemini" + agent, toolsAsText, setup.NotLoaded},
		{"agent with tools as a text", openCode(), ".config/opencode" + agent, toolsAsText, setup.WontStart},
		{"skill", copilotCLI(), ".copilot" + skill, sound, ""},
		{"nested skill", copilotCLI(), ".copilot/skills/group/probe-works/SKILL.md", sound, ""},
	}
}

// The doctor must name a problem if, and only if, the probe does not work in the client.
func TestTheDoctorsProblemsAreTheClientsOwn(t *testing.T) {
	for _, test := range slices.Concat(serverCases(), codexCases(), openCodeCases(), hookCases(), promptCases()) {
		t.Run(test.client.runtime+"/"+test.name, func(t *testing.T) {
			t.Parallel()
			j := newClientJail(t, test.client)
			j.writeWithRecorder(test.client.configFile, j.read(test.client.configFile))
			if test.file != "" {
				j.writeWithRecorder(test.file, test.text)
			}
			var doctor api.Doctor
			j.ask("doctor", &doctor)
			var found setup.ProblemCode
			if len(doctor.Problems) > 0 {
				found = doctor.Problems[0].Code
			}
			if found != test.code {
				t.Errorf("the doctor finds %v, want %q", doctor.Problems, test.code)
			}

			output, err := j.try(j.prepareTurn(test.client, test.client.shellCall("echo hi")))
			works := strings.Contains(j.read(startsFile)+j.read("requests"), probeMark)
			hasStarted := err == nil && j.read("requests") != ""
			if works != (test.code == "") || test.code == setup.WontStart && hasStarted {
				t.Errorf("the probe works: %t, and the client says:\n%s", works, output)
			}
		})
	}
}
