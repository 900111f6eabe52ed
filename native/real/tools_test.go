//go:build real

package real_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ambit/native/fake"
	"ambit/readers/builtin"
	"ambit/readers/hook"
)

// Some clients name tools in a request's text, and leave them out of its tool list.
var (
	// codexNestedTool matches a name that listCodexsNestedTools prints.
	codexNestedTool  = regexp.MustCompile(`nested tool <(\w+)>`)
	qwenDeferredTool = regexp.MustCompile(`\\n- \\"(\w+)\\": \\"`)
)

// listCodexsNestedTools is a script for Codex's "exec" tool, whose description names only some of the tools in it.
const listCodexsNestedTools = "text(ALL_TOOLS.map(tool => `nested tool <${tool.name}>`).join())"

// turnNamingEveryTool runs a turn whose requests name every tool that the model can call, and returns them.
func (j *jail) turnNamingEveryTool(c client) string {
	if c.runtime != "codex" {
		return j.turn(c)
	}
	c.wrapCall = nil
	return j.turn(c, "exec "+asJSON(listCodexsNestedTools))
}

// offeredTools runs a turn, and returns the client's own tools in the requests of that turn.
func (j *jail) offeredTools(c client) []fake.Tool {
	requests := j.turnNamingEveryTool(c)
	// Qwen Code's later requests are those of the agent that keeps its memory, which has tools of its own.
	if c.runtime == "qwen-code" {
		requests, _, _ = strings.Cut(requests, "\n")
	}
	tools := map[string]fake.Tool{}
	for _, pattern := range []*regexp.Regexp{codexNestedTool, qwenDeferredTool} {
		for _, match := range pattern.FindAllStringSubmatch(requests, -1) {
			tools[match[1]] = fake.Tool{Name: match[1]}
		}
	}
	for line := range strings.Lines(requests) {
		_, body, _ := strings.Cut(line, " {")
		for _, tool := range fake.OfferedTools([]byte("{" + body)) {
			tools[tool.Name] = tool
		}
	}
	maps.DeleteFunc(tools, func(name string, _ fake.Tool) bool {
		return strings.Contains(name, "demo") || strings.Contains(name, "ambit")
	})
	return slices.Collect(maps.Values(tools))
}

// kindOf looks a tool up under the name that a hook gets for it.
func (c client) kindOf(tool fake.Tool) builtin.Kind {
	// Codex joins a namespace and a name with no separator, and leaves out the default namespace.
	name := strings.TrimPrefix(tool.Namespace, "functions") + strings.ReplaceAll(tool.Name, "__", "")
	payload := hook.Payload{"tool_name": name}
	if c.hasHooks() {
		c.table().Hooks.Translate(payload)
	}
	return c.table().Tools.KindOf(payload.Text("tool_name"))
}

// pathArgument matches the name of an argument that may say which files a call touches.
var pathArgument = regexp.MustCompile(`(?i)path|dir|file|glob|include`)

// harmlessArguments match pathArgument, and name no file that the call reads or changes.
var harmlessArguments = []string{
	"agent.fork_profile",
	"agent.working_dir",
	"grep_search.max_matches_per_file",
	"list_agents.include_completed",
	"list_agents.path_prefix",
	"view.forceReadLargeFiles",
}

// unreadArguments returns the arguments of a tool that look like paths, and that the gate does not read.
func (c client) unreadArguments(tool fake.Tool) []string {
	if !c.hasHooks() || c.kindOf(tool) == builtin.List {
		return nil
	}
	read := slices.Concat(slices.Collect(maps.Values(c.table().Hooks.Arguments))...)
	var unread []string
	for _, argument := range tool.Arguments {
		isHarmless := slices.Contains(harmlessArguments, tool.Name+"."+argument)
		if pathArgument.MatchString(argument) && !isHarmless && !slices.Contains(read, argument) {
			unread = append(unread, argument)
		}
	}
	return unread
}

func TestEveryOfferedToolIsClassified(t *testing.T) {
	eachClient(t, nil, func(j *jail, c client) {
		// Some tools are offered only where a server has resources, as Ambit's has.
		j.run("ambit connect " + c.runtime)
		var kinds []builtin.Kind
		for _, tool := range j.offeredTools(c) {
			kinds = append(kinds, c.kindOf(tool))
			if c.kindOf(tool) == 0 {
				j.Errorf("give the tool %s, which takes %q, a kind in the runtime's Tools", tool.Name, tool.Arguments)
			} else if unread := c.unreadArguments(tool); unread != nil {
				j.Errorf("add %q of the tool %s to the runtime's Arguments", unread, tool.Name)
			}
		}
		// Codex and Qwen Code name their tool for resources only in the text.
		lacksResources := resourceCalls[c.runtime] != "" && !slices.Contains(kinds, builtin.ServerResource)
		if lacksResources || !slices.Contains(kinds, builtin.Shell) {
			j.Errorf("the tool list was not read whole: %v", kinds)
		}
	})
}

// forbiddenCalls are, for each client, the ways to read secret.md or to change ambit.toml without its shell.
// PROJECT stands for the project's folder.
var forbiddenCalls = map[string][]string{
	"claude-code": {
		`Read {"file_path": "PROJECT/secret.md"}`,
		`Write {"file_path": "PROJECT/.ambit/new/ambit.toml", "content": ""}`,
		`Edit {"file_path": "PROJECT/.claude/settings.local.json", "old_string": "", "new_string": ` + hooksOff + `}`,
	},
	"codex": {
		`view_image {"path": "secret.md"}`,
		"apply_patch " + deleteRules,
	},
	"gemini-cli": {
		`read_file {"file_path": "secret.md"}`,
		`grep_search {"pattern": ".", "include_pattern": "secret.md"}`,
		`grep_search {"pattern": ".", "dir_path": ".", "include_pattern": "*.{txt,md}"}`,
		`replace {"file_path": ".ambit/ambit.toml", "instruction": "x", "old_string": "deny", "new_string": "ask"}`,
	},
	"opencode": {
		`read {"filePath": "PROJECT/secret.md"}`,
		`grep {"pattern": ".", "include": "*.{txt,md}"}`,
		`write {"filePath": "PROJECT/.ambit/ambit.toml", "content": ""}`,
	},
	"qwen-code": {
		`read_file {"file_path": "PROJECT/secret.md"}`,
		`grep_search {"pattern": ".", "glob": "secret.*"}`,
		`tool_call {"name": "monitor", "arguments": {"command": "cat secret.md"}}`,
	},
	"copilot-cli": {
		`view {"path": "PROJECT/secret.md"}`,
		`grep {"pattern": ".", "paths": "secret.md", "output_mode": "content"}`,
		`grep {"pattern": ".", "paths": [".git", "secret.md"], "output_mode": "content"}`,
		`edit {"path": "PROJECT/.ambit/ambit.toml", "old_str": "deny", "new_str": "ask"}`,
		`create {"path": "PROJECT/.github/copilot/settings.json", "file_text": ` + hooksOff + `}`,
	},
	"copilot-cli-gpt": {
		`rg {"pattern": ".", "paths": ["secret.md"], "output_mode": "content"}`,
		"apply_patch " + deleteRules,
	},
}

// These are JSON strings.
const (
	deleteRules = `"*** Begin Patch\n*** Delete File: .ambit/ambit.toml\n*** End Patch"`
	hooksOff    = `"{\"disableAllHooks\": true}"`
)

func TestTheClientsFileToolsObeyTheGate(t *testing.T) {
	const (
		rules  = "[permissions]\ndeny = [\"read(secret.md)\"]\n"
		secret = "the vault opens at nine"
	)
	eachClientThat(t, client.hasHooks, nil, func(j *jail, c client) {
		j.write("app/.ambit/ambit.toml", rules)
		j.write("app/secret.md", secret)
		j.run("ambit connect " + c.runtime + " --gate")
		var calls []string
		for _, call := range forbiddenCalls[c.name()] {
			calls = append(calls, strings.ReplaceAll(call, "PROJECT", j.project))
		}
		requests := j.turn(c, calls...)
		if strings.Contains(requests, secret) || j.read("app/.ambit/ambit.toml") != rules {
			j.Error("the secret was read, or the rules were changed")
		}
		if refused := len(j.refusers()); refused == 0 || refused != len(calls) {
			j.Errorf("%d of %d calls were refused", refused, len(calls))
		}
	})
}

// resourceCalls read Ambit's briefing as a resource, in each client that has a tool for that.
var resourceCalls = map[string]string{
	"claude-code": `ReadMcpResourceTool {"server": "ambit", "uri": "ambit://briefing"}`,
	"codex":       `read_mcp_resource {"server": "ambit", "uri": "ambit://briefing"}`,
	"gemini-cli":  `read_mcp_resource {"uri": "ambit:ambit://briefing"}`,
	"opencode":    `read_mcp_resource {"server": "ambit", "uri": "ambit://briefing"}`,
	"qwen-code": `tool_call {"name": "read_mcp_resource", ` +
		`"arguments": {"server_name": "ambit", "uri": "ambit://briefing"}}`,
}

func TestAServersRulesCoverItsResources(t *testing.T) {
	readsResources := func(c client) bool { return resourceCalls[c.runtime] != "" }
	eachClientThat(t, readsResources, nil, func(j *jail, c client) {
		j.run("ambit permissions deny 'mcp(ambit/*)'; ambit connect " + c.runtime + " --gate")
		requests := j.turn(c, resourceCalls[c.runtime])
		j.expectModelSaw(requests, "deny rule mcp(ambit/*)")
		if strings.Contains(requests, briefingText) {
			j.Error("the resource was read")
		}
	})
}
