package runtimes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/permission/language"
	"ambit/core/rule"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/engine"
)

// This file reads the permissions in Codex's config.toml. Its files of rules are in codex_rules.go.

func readCodexPermissions(p engine.Permissions, dir string) {
	level := codexTrustLevel(p.Reading)
	p.IsProjectTrusted = level == "trusted"
	if !p.Discovering || p.AssumesTrust {
		level = cmp.Or(level, "trusted")
	}
	if level != "trusted" {
		p.Reading = withoutCodexProject(p)
	}
	p.FailIfRejected()
	prefixes := language.PrefixRules{Folders: p.Start(), ProtectedNames: ".git .codex .agents"}
	readCodexApproval(p, level, &prefixes)
	readCodexSandbox(p, level, &prefixes)
	prefixes.ToolModes = readCodexToolModes(p)
	readCodexRules(p, dir, level == "trusted", &prefixes)
	if src, enabled := p.Setting("features", "shell_tool"); enabled.IsFalse() {
		prefixes.NoShell = p.SettingOf(src, enabled, "")
	}
	if src, search := p.Setting("web_search"); search.Text() == "disabled" {
		prefixes.NoWeb = p.SettingOf(src, search, "")
	}
	if p.Sandbox.Value == "" && prefixes.Approval.Value != language.AsksAlways {
		p.Blanket(prefixes.Sandbox.Place,
			"with no sandbox, Codex runs every command unasked, but for rm -f and your rules",
			`write sandbox_mode = "workspace-write"`)
	}
	p.Language = prefixes
	p.Translate = func(wish permission.Wish) (permission.Translation, error) {
		if wish.Rule.Kind == rule.Server {
			return translateCodexToolMode(p, wish)
		}
		return translateCodexRule(wish, fileFor(p, wish, dir+"/rules/ambit.rules", ".codex/rules/ambit.rules"))
	}
	checkCodexHooks(p)
}

func withoutCodexProject(p engine.Permissions) *engine.Reading {
	const why = "Codex has not been told to trust this project"
	reading := *p.Reading
	reading.Sources = slices.DeleteFunc(slices.Clone(p.Sources), func(src *engine.Source) bool {
		return src.Scope == setup.Project
	})
	for i, server := range p.Settings.Servers {
		isFromProject := func(src *engine.Source) bool { return src.Path == server.File && src.Scope == setup.Project }
		if slices.ContainsFunc(p.Sources, isFromProject) {
			p.Settings.Servers[i].Off = cmp.Or(server.Off, why)
		}
	}
	p.Hooks = slices.DeleteFunc(p.Hooks, func(hook permission.Hook) bool { return hook.Project != "" })
	for _, src := range p.OpenFiles("./.codex/rules/*.rules", engine.Strict) {
		p.WaitsForTrust(p.PlaceOf(src, 1), "these rules do not apply: "+why,
			"read them, then start Codex here and trust the project")
	}
	return &reading
}

func readCodexApproval(p engine.Permissions, trustLevel string, prefixes *language.PrefixRules) {
	src, written := p.Setting("approval_policy")
	usual := "on-request"
	if trustLevel == "untrusted" && written == nil {
		usual = language.AsksAlways
	}
	p.Mode = p.SettingOf(src, written, usual)
	granular := written.Get("granular")
	switch {
	case granular != nil:
		p.Mode.Value = "granular"
		prefixes.RefusesRulePrompts = granular.Get("rules").IsFalse()
		prefixes.RefusesEscalation = granular.Get("sandbox_approval").IsFalse()
	case written != nil && !words.InList("on-request on-failure never", written.Text()):
		p.Fail(p.Mode.Place, "it does not take this approval_policy", `write "on-request" or "never"`)
	}
	prefixes.Approval = p.Mode
	if src, reviewer := p.Setting("approvals_reviewer"); reviewer != nil && reviewer.Text() != "user" {
		prefixes.Reviewer = p.SettingOf(src, reviewer, "")
	}
	if src, profile := p.Setting("profile"); profile != nil {
		p.Fail(p.PlaceOf(src, profile.Line()), `it no longer takes "profile"`, "move the profile's keys to the top")
	}
}

func readCodexSandbox(p engine.Permissions, trustLevel string, prefixes *language.PrefixRules) {
	usual := language.WorkspaceSandbox
	if trustLevel == "" {
		usual = language.ReadOnlySandbox
	}
	src, written := p.Setting("sandbox_mode")
	sandbox := p.SettingOf(src, written, usual)
	if !words.InList("read-only workspace-write danger-full-access", sandbox.Value) {
		p.Fail(sandbox.Place, "it does not take this sandbox_mode", `write "read-only" or "workspace-write"`)
	}
	if src, profile := p.Setting("default_permissions"); profile != nil && written == nil {
		sandbox = p.SettingOf(src, profile, "")
		sandbox.Value = strings.Replace(sandbox.Value, ":workspace", language.WorkspaceSandbox, 1)
		sandbox.Value = strings.TrimPrefix(sandbox.Value, ":")
	}
	prefixes.Sandbox = sandbox
	if sandbox.Value != language.NoSandbox {
		p.Sandbox = sandbox
	}
	setting := func(key string) *doc.Node { return p.Value("sandbox_workspace_write", key) }
	prefixes.HasNetwork = sandbox.Value == language.WorkspaceSandbox && setting("network_access").IsTrue()
	prefixes.WritableDirs = append(folderSettings(p, setting("writable_roots")), p.Start().Dir)
	for _, temporary := range p.Start().Temporary {
		excluding := "exclude_tmpdir_env_var"
		if temporary == "/tmp" {
			excluding = "exclude_slash_tmp"
		}
		if !setting(excluding).IsTrue() {
			prefixes.WritableDirs = append(prefixes.WritableDirs, temporary)
		}
	}
}

// readCodexToolModes maps a tool whose mode leaves it to the tool's own marks to nil.
func readCodexToolModes(p engine.Permissions) map[string]*permission.Rule {
	modes := map[string]*permission.Rule{}
	read := func(src *engine.Source, pattern string, mode *doc.Node) {
		if _, isRead := modes[pattern]; isRead || mode == nil {
			return
		}
		modes[pattern] = nil
		decision := map[string]permission.Decision{"approve": permission.Allow, "prompt": permission.Ask}[mode.Text()]
		if decision != "" {
			modes[pattern] = p.NewRule(decision, codexToolModeText(pattern, mode.Text()), src, mode.Line())
			modes[pattern].Meaning = rule.New(rule.Server, pattern)
			p.AddRule(modes[pattern])
		}
	}
	for src, servers := range p.Each("mcp_servers") {
		for _, server := range servers.Members() {
			read(src, server.Key+"/*", server.Value.Get("default_tools_approval_mode"))
			for _, tool := range server.Value.Get("tools").Members() {
				read(src, server.Key+"/"+tool.Key, tool.Value.Get("approval_mode"))
			}
			if ignored := server.Value.GetFirst("autoApprove", "alwaysAllow"); !ignored.IsEmpty() {
				p.AddProblem(permission.NeverApplies, p.PlaceOf(src, ignored.Line()),
					"Codex ignores this list of approved tools", `give each tool approval_mode = "approve"`)
			}
		}
	}
	return modes
}

func codexToolModeText(pattern, mode string) string {
	return fmt.Sprintf("approval_mode = %q for %s", mode, pattern)
}

func translateCodexToolMode(p engine.Permissions, wish permission.Wish) (permission.Translation, error) {
	name, tool := permission.ServerAndTool(wish.Rule.Pattern)
	server := p.Server(name)
	switch {
	case server == nil:
		return permission.Translation{}, errors.New("its rules for a tool stand in the entry of one server")
	case wish.Rule.Root != "" && !words.IsWithin(server.File, wish.Rule.Root):
		return permission.Translation{}, errors.New("the rule is for one project, and the server's entry is for all")
	case strings.Contains(tool, "*") && (tool != "*" || wish.Decision == permission.Deny):
		return permission.Translation{}, errors.New("it takes only whole names of tools")
	case wish.Decision == permission.Deny:
		translation := listAddition(tool, server.File, "mcp_servers", name, "disabled_tools")
		translation.Text = fmt.Sprintf("%s in disabled_tools of %s", tool, name)
		return translation, nil
	}
	mode := map[permission.Decision]string{permission.Allow: "approve", permission.Ask: "prompt"}[wish.Decision]
	edit := permission.Edit{
		File:       server.File,
		Key:        []string{"mcp_servers", name, "tools", tool, "approval_mode"},
		Value:      language.QuoteJSON(mode),
		Overwrites: wish.Decision != permission.Allow,
	}
	if tool == "*" {
		edit.Key = []string{"mcp_servers", name, "default_tools_approval_mode"}
	}
	return permission.Translation{Text: codexToolModeText(name+"/"+tool, mode), Edits: []permission.Edit{edit}}, nil
}

// checkCodexHooks turns off a hook that the person has not trusted. Codex
// also asks again after a hook has changed, which is not detected here.
func checkCodexHooks(p engine.Permissions) {
	if src, enabled := p.Setting("features", "hooks"); enabled.IsFalse() {
		turnOffHooks(p, "all hooks are turned off in "+src.Path)
	}
	isGates := func(state doc.Member) bool {
		return strings.HasPrefix(state.Key, p.Gate.File+":pre_tool_use:") && !state.Value.Get("enabled").IsFalse()
	}
	if p.Gate.IsLive() && !slices.ContainsFunc(p.Value("hooks", "state").Members(), isGates) {
		p.Gate.Off = "Codex skips a hook until you trust it, with /hooks"
	}
}
