//go:build real

package real_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"ambit/core/permission"
	"ambit/core/rule"
)

// generator draws settings and calls. Their words come from the same small lists, so that rules and calls often meet.
type generator struct{ *rand.Rand }

// The fake server "demo" has these tools.
const (
	demoTools = "get_issue,create_issue,delete_repo"
	demoEntry = `"command": "fake", "args": ["server", "-tools", "` + demoTools + `"]`
)

// pick draws one of the choices, which have a comma and a space between them.
func (g generator) pick(choices string) string {
	all := strings.Split(choices, ", ")
	return strings.TrimSpace(all[g.IntN(len(all))])
}

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// several returns up to most results of draw.
func (g generator) several(most int, draw func() string) []string {
	drawn := []string{}
	for range g.IntN(most + 1) {
		drawn = append(drawn, draw())
	}
	return drawn
}

func (g generator) prefix() string {
	return g.pick("npm, npm test, npm run, npm run build, git, git push, git commit, git status, make, cargo test, " +
		"docker, rm, curl, cat, touch")
}

func (g generator) tool() string { return g.pick(strings.ReplaceAll(demoTools, ",", ", ")) }

func (g generator) decision() string { return g.pick("allow, allow, ask, deny") }

func (g generator) simpleCommand() string {
	return g.pick("npm test, npm test -- --watch, npm run build, npm run build:prod, npm install left, git push, " +
		"git push origin main, git commit -m fix, git status, git log --oneline, git diff, make, make check, " +
		"cargo test --lib, docker ps, docker build ., rm build/gone.txt, rm -rf build/tmp, ls -la, " +
		"cat README.md, cat .env, cat secrets/key.txt, grep text src/a.ts, touch src/touched, mkdir -p src/made, " +
		"echo hi, pytest -q, terraform plan, cat ../notes/todo.txt, curl https://a.test/")
}

func (g generator) command() string {
	shape := g.pick("A, A, A, A, A, A, A && B, A && B, A; B, A || B, A | head -3, A 2>&1, A > build/out.txt, " +
		"A > /dev/null, CI=1 A, FOO=1 A, timeout 5 A, env A, (A), bash -c 'A', echo $(A), cd src && A")
	return strings.NewReplacer("A", g.simpleCommand(), "B", g.simpleCommand()).Replace(shape)
}

// call draws a call of a kind that the client can make here. index keeps the names of new files apart.
func (g generator) call(c askingClient, index int) permission.Call {
	call := permission.Call{Kind: rule.Kind(g.pick("sh, sh, sh, sh, sh, sh, read, edit, mcp, fetch"))}
	switch call.Kind {
	case rule.Server:
		call.Server = "demo"
		call.Subject = g.tool()
		return call
	case rule.Read:
		call.Subject = g.pick("README.md, .env, src/a.ts, src/deep/b.ts, secrets/key.txt, cert.pem, ~/notes/todo.txt")
	case rule.Edit:
		name := g.pick("new%d.txt, src/new%d.ts, docs/new%d.md, secrets/new%d, ~/notes/new%d")
		call.Subject = fmt.Sprintf(name, index)
	case rule.Fetch:
		call.Subject = g.pick("https://a.test/page, https://docs.a.test/, https://b.test/")
	}
	if call.Subject == "" || c.formats[call.Kind] == "" {
		return permission.Command(g.command())
	}
	return call
}

// settings draws the files of a runtime, by their paths under the home.
func (g generator) settings(runtime string) map[string]string {
	return map[string]func() map[string]string{
		"claude-code": g.claudeCodeSettings,
		"codex":       g.codexSettings,
		"gemini-cli":  g.geminiSettings,
		"opencode":    g.openCodeSettings,
		"qwen-code":   g.qwenSettings,
		"copilot-cli": g.copilotSettings,
	}[runtime]()
}

// listedRule draws a rule in the language that Claude Code and Qwen Code nearly share.
func (g generator) listedRule(hostPrefix string) string {
	switch g.IntN(8) {
	case 0:
		tool := g.pick("Read, Edit")
		return tool + "(" + g.pick("./.env, .env, src/**, ./secrets/**, *.pem, **/*.md, ~/notes/**") + ")"
	case 1:
		return g.pick("mcp__demo, mcp__demo__*, mcp__demo__get_*, mcp__demo__" + g.tool())
	case 2:
		return "WebFetch(" + hostPrefix + g.pick("a.test, b.test, docs.a.test") + ")"
	}
	return "Bash(" + g.prefix() + g.pick(":*, :*, _*, _*, *, ") + ")"
}

func (g generator) ruleLists(hostPrefix string) map[string]any {
	draw := func() string { return strings.ReplaceAll(g.listedRule(hostPrefix), "_*)", " *)") }
	return map[string]any{"allow": g.several(6, draw), "ask": g.several(2, draw), "deny": g.several(2, draw)}
}

func (g generator) claudeCodeSettings() map[string]string {
	user := g.ruleLists("domain:")
	user["defaultMode"] = g.pick("default, default, acceptEdits, dontAsk")
	state := fmt.Sprintf(`{"mcpServers": {"demo": {%s}}, "projects": {"HOME/app": {"hasTrustDialogAccepted": %t}}}`,
		demoEntry, !g.oneIn(3))
	shared := g.ruleLists("domain:")
	local := map[string]any{"allow": g.ruleLists("domain:")["allow"]}
	return map[string]string{
		".claude.json":                    state,
		".claude/settings.json":           asJSON(map[string]any{"permissions": user}),
		"app/.claude/settings.json":       asJSON(map[string]any{"permissions": shared}),
		"app/.claude/settings.local.json": asJSON(map[string]any{"permissions": local}),
	}
}

func (g generator) qwenSettings() map[string]string {
	return map[string]string{
		".qwen/settings.json": fmt.Sprintf(`{"$version": 4, "mcpServers": {"demo": {%s, "trust": %t}},
			"tools": {"approvalMode": %q}, "permissions": %s}`,
			demoEntry, g.oneIn(3), g.pick("default, default, auto-edit, yolo"), asJSON(g.ruleLists(""))),
		"app/.qwen/settings.json": asJSON(map[string]any{"$version": 4, "permissions": g.ruleLists("")}),
	}
}

func (g generator) codexSettings() map[string]string {
	rules := func() string {
		return strings.Join(g.several(7, func() string {
			decision := g.pick("allow, allow, prompt, forbidden")
			return fmt.Sprintf("prefix_rule(pattern=%s, decision=%q)\n", asJSON(strings.Fields(g.prefix())), decision)
		}), "")
	}
	config := strings.Join([]string{
		g.pick(`, approval_policy = "on-request", approval_policy = "never"`),
		g.pick(`, sandbox_mode = "read-only", sandbox_mode = "workspace-write", sandbox_mode = "danger-full-access"`),
		"[mcp_servers.demo]\nrequired = true",
		`command = "fake"` + "\n" + `args = ["server", "-tools", "` + demoTools + `"]`,
		g.pick(`, default_tools_approval_mode = "approve", default_tools_approval_mode = "prompt"`),
		g.pick(`, , disabled_tools = ["delete_repo"]`),
		fmt.Sprintf("tools.%s.approval_mode = %q", g.tool(), g.pick("approve, prompt")),
		`[projects."HOME/app"]`,
		g.pick(`, trust_level = "trusted", trust_level = "trusted", trust_level = "untrusted"`),
	}, "\n")
	return map[string]string{
		".codex/config.toml":             config + "\n",
		".codex/rules/default.rules":     rules(),
		"app/.codex/rules/project.rules": rules(),
	}
}

func (g generator) geminiSettings() map[string]string {
	priorities := g.Perm(900)
	policies := g.several(8, func() string {
		matcher := fmt.Sprintf("toolName = \"run_shell_command\"\ncommandPrefix = %q", g.prefix())
		if g.oneIn(4) {
			matcher = g.pick(`toolName = "write_file", toolName = "web_fetch", toolName = "read_file", ` +
				fmt.Sprintf("mcpName = \"demo\"\ntoolName = %q", g.tool()))
		}
		priorities = priorities[1:]
		decision := strings.Replace(g.decision(), "ask", "ask_user", 1)
		return fmt.Sprintf("[[rule]]\n%s\ndecision = %q\npriority = %d\n", matcher, decision, priorities[0])
	})
	tools := map[string]any{}
	if g.oneIn(3) {
		tools["allowed"] = g.several(4, func() string { return "run_shell_command(" + g.prefix() + ")" })
	}
	if g.oneIn(4) {
		tools["exclude"] = []string{g.pick("web_fetch, write_file, run_shell_command(rm)")}
	}
	return map[string]string{
		".gemini/settings.json": fmt.Sprintf(`{"mcpServers": {"demo": {%s, "trust": %t}},
			"general": {"defaultApprovalMode": %q}, "tools": %s}`,
			demoEntry, g.oneIn(3), g.pick("default, default, auto_edit"), asJSON(tools)),
		".gemini/policies/mine.toml":  strings.Join(policies, "\n"),
		".gemini/trustedFolders.json": `{"HOME/app": "` + g.pick("TRUST_FOLDER, TRUST_FOLDER, DO_NOT_TRUST") + `"}`,
	}
}

// inOrder writes an object with the members in their order, and with each key once.
func (g generator) inOrder(keys []string, value func(key string) string) string {
	var members []string
	isWritten := map[string]bool{}
	for _, key := range keys {
		if !isWritten[key] {
			members = append(members, asJSON(key)+": "+value(key))
		}
		isWritten[key] = true
	}
	return "{" + strings.Join(members, ", ") + "}"
}

func (g generator) openCodePermission() string {
	decide := func(string) string { return asJSON(g.decision()) }
	keys := g.several(6, func() string {
		return g.pick("*, bash, bash, bash, read, edit, webfetch, external_directory, demo_*, demo_" + g.tool())
	})
	return g.inOrder(keys, func(key string) string {
		switch {
		case key == "bash" && !g.oneIn(5):
			patterns := g.several(7, func() string {
				return strings.Replace(g.prefix()+g.pick("_*, _*, *, "), "_", " ", 1)
			})
			return g.inOrder(append([]string{"*"}[g.IntN(2):], patterns...), decide)
		case key == "read" || key == "edit":
			return g.inOrder(g.several(3, func() string { return g.pick("*, src/*, *.env, secrets/*, *.md") }), decide)
		}
		return asJSON(g.pick("allow, ask, ask"))
	})
}

func (g generator) openCodeSettings() map[string]string {
	server := `{"type": "local", "command": ["fake", "server", "-tools", "` + demoTools + `"]}`
	user := `{"mcp": {"demo": ` + server + `}, "permission": ` + g.openCodePermission() + "}"
	return map[string]string{
		".config/opencode/opencode.json": user,
		"app/opencode.json":              `{"permission": ` + g.openCodePermission() + "}",
	}
}

func (g generator) copilotSettings() map[string]string {
	approvals := g.several(8, func() string {
		switch g.IntN(6) {
		case 0:
			return `{"kind": "write"}`
		case 1:
			return `{"kind": "mcp", "serverName": "demo", "toolName": ` + g.pick("null, "+asJSON(g.tool())) + "}"
		}
		return `{"kind": "commands", "commandIdentifiers": [` + asJSON(g.prefix()+g.pick(", , :*")) + "]}"
	})
	return map[string]string{
		".copilot/mcp-config.json": `{"mcpServers": {"demo": {` + demoEntry + `, "tools": ["*"]}}}`,
		".copilot/settings.json":   `{"allowedUrls": ` + g.pick(`[], ["a.test"]`) + "}",
		".copilot/permissions-config.json": `{"locations": {"HOME/app": {"tool_approvals": [` +
			strings.Join(approvals, ", ") + "]}}}",
	}
}
