package runtimes

import (
	"cmp"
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

// This file reads the permissions in Gemini CLI's settings. Its policy files are in gemini_policies.go.

// The scores of Gemini CLI's rules. A policy's priority adds thousandths to its tier.
const (
	geminiAdminTier = 5
	geminiUserTier  = 4

	geminiWithheldScore     = 6
	geminiConfirmationScore = 4.35
	geminiAllowedScore      = 4.3
	geminiCoreScore         = 4.25
	geminiTrustScore        = 4.2
	geminiServerListScore   = 4.1
	// geminiRestScore is how far below a list's own score it refuses what it does not name.
	geminiRestScore = 0.01
)

const geminiShellTool = "run_shell_command"

func geminiLanguage(folders permission.Folders) language.RankedRules {
	return language.RankedRules{
		Folders: folders,
		ReadOnly: language.ReadOnlyCommands{
			Programs: `base64 cat cd cut echo expr false find grep head id ls nl numfmt paste pwd rev sed seq stat tac
				tail tr true uname uniq wc which whoami`,
			Subcommands: "git status, git log, git diff, git show, git branch$",
			UnsafeOptions: map[string]string{
				"base64": "-o --output",
				"find":   language.FindActions,
				"git":    "--output --ext-diff --textconv --exec --paginate -d -D -m -M --delete",
			},
			Check: func(argv []string) bool {
				const scriptAndFile = 2
				return argv[0] != "sed" || len(language.Operands(argv)) <= scriptAndFile &&
					language.SedPrintsLines(argv)
			},
		},
		IsBlockedName: func(name string) bool {
			name = strings.ToLower(name)
			isTemplate := words.InList(".env.example .env.sample .env.template .env.dist", name)
			return words.InList(".env .git node_modules", name) || strings.HasPrefix(name, ".env.") && !isTemplate
		},
		BuildFiles: `BUILD WORKSPACE *.bazel *.bzl .bazelrc Makefile makefile GNUmakefile *.mk CMakeLists.txt *.cmake
			package.json package-lock.json pnpm-lock.yaml yarn.lock bun.lockb setup.py setup.cfg pyproject.toml go.mod
			go.sum Cargo.toml Cargo.lock pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts
			Dockerfile Dockerfile.* Containerfile Containerfile.*`,
	}
}

// geminiRules collects the rules of Gemini CLI's settings and policies.
type geminiRules struct {
	engine.Permissions
	ranked []language.RankedRule
	// trusted has the rule of each server with "trust": true.
	trusted map[string]*permission.Rule
}

func readGeminiPermissions(p engine.Permissions, dir, systemDir string) {
	p.FailIfRejected()
	ranked := geminiLanguage(p.Start())
	ranked.IsTrusted = isTrustedByGemini(p, dir)
	if !ranked.IsTrusted {
		p.Reading = withoutGeminiProject(p)
	}
	p.Mode = readGeminiMode(p, ranked.IsTrusted)
	ranked.Mode = p.Mode

	rules := &geminiRules{Permissions: p, trusted: map[string]*permission.Rule{}}
	rules.readPolicies(dir, systemDir)
	rules.readToolLists()
	rules.readServerLists()
	slices.SortStableFunc(rules.ranked, func(x, y language.RankedRule) int { return cmp.Compare(y.Score, x.Score) })
	ranked.Rules = rules.ranked
	ranked.TrustedServers = rules.trusted
	for _, folders := range p.Each("context", "includeDirectories") {
		ranked.ExtraDirs = append(ranked.ExtraDirs, folderSettings(p, folders)...)
	}
	ranked.Ignored = readGeminiIgnoreFiles(p)
	p.Language = ranked
	p.Sandbox = containerSandbox(p, "GEMINI_SANDBOX")
	p.Translate = func(wish permission.Wish) (permission.Translation, error) {
		return translateForGemini(wish, ranked, p.Absolute(dir+"/policies/ambit.toml"))
	}

	p.CheckIgnoredKey("write a policy in ~/.gemini/policies", "allowedTools")
	p.CheckIgnoredKey(`write it as "tools": {"allowed": […]}`, "tools.allowed")
	p.CheckIgnoredKey("remove it", "tools", "autoAccept")
	if src, enabled := p.Setting("hooksConfig", "enabled"); enabled.IsFalse() {
		turnOffHooks(p, "all hooks are turned off in "+src.Path)
	}
}

func isTrustedByGemini(p engine.Permissions, dir string) bool {
	if variable := p.Env["GEMINI_CLI_TRUST_WORKSPACE"]; variable == "true" || variable == "false" {
		return variable == "true"
	}
	for src, enabled := range p.Each("security", "folderTrust", "enabled") {
		if src.Scope != setup.Project && enabled.IsFalse() {
			return true
		}
	}
	folders, _ := p.LoadRelated(p.EnvPath("GEMINI_CLI_TRUSTED_FOLDERS_PATH", dir+"/trustedFolders.json"))
	level := folderTrustLevel(p.Reading, folders)
	p.IsProjectTrusted = level != "" && level != distrustedFolder
	return p.IsProjectTrusted || p.AssumesTrust || !p.Discovering
}

// withoutGeminiProject returns the reading as it is in a folder that is not trusted, where no server or hook runs.
func withoutGeminiProject(p engine.Permissions) *engine.Reading {
	const why = "Gemini CLI has not been told to trust this folder"
	for i := range p.Settings.Servers {
		p.Settings.Servers[i].Off = cmp.Or(p.Settings.Servers[i].Off, why)
	}
	turnOffHooks(p, why)
	reading := *p.Reading
	reading.Sources = nil
	for _, src := range p.Sources {
		if src.Scope != setup.Project {
			reading.Sources = append(reading.Sources, src)
		} else if tools := src.Root.Get("tools"); tools != nil {
			p.WaitsForTrust(p.PlaceOf(src, tools.Line()), "these settings do not apply: "+why,
				"read them, then start Gemini CLI here and trust the folder")
		}
	}
	return &reading
}

func readGeminiMode(p engine.Permissions, isTrusted bool) permission.Setting {
	src, written := p.Setting("general", "defaultApprovalMode")
	mode := p.SettingOf(src, written, "default")
	isKnown := words.InList("default auto_edit plan", mode.Value)
	if !isKnown {
		p.AddProblem(permission.NeverApplies, mode.Place, "Gemini CLI ignores the mode "+mode.Value+" in a file",
			`write "default", "auto_edit" or "plan"`)
	}
	if !isKnown || !isTrusted {
		return permission.Setting{Value: "default"}
	}
	return mode
}

// geminiTool returns what a tool's name in a rule covers, and false for a tool that no Call stands for.
func geminiTool(name string) (language.RankedRule, bool) {
	switch name {
	case "*":
		return language.RankedRule{}, true
	case geminiShellTool, "ShellTool":
		return language.RankedRule{Kind: rule.Shell}, true
	case "read_file":
		return language.RankedRule{Kind: rule.Read}, true
	case "write_file":
		return language.RankedRule{Kind: rule.Edit, FileTool: language.WriteTool}, true
	case "replace":
		return language.RankedRule{Kind: rule.Edit, FileTool: language.ReplaceTool}, true
	case "web_fetch":
		return language.RankedRule{Kind: rule.Fetch}, true
	}
	tool, isServers := strings.CutPrefix(name, "mcp_")
	hasInnerStar := strings.Contains(strings.TrimSuffix(tool, "*"), "*")
	return language.RankedRule{Kind: rule.Server, Tool: tool}, isServers && !hasInnerStar
}

// add puts a rule into effect, and works out what it means.
func (g *geminiRules) add(read *permission.Rule, ranked language.RankedRule, score float64) {
	ranked.Rule = read
	ranked.Score = score
	g.ranked = append(g.ranked, ranked)
	if read.Meaning.Kind == "" && ranked.Arguments == nil && !ranked.NeedsReadOnly && ranked.FileTool == 0 {
		read.Meaning = g.meaningOf(ranked)
	}
	g.AddRule(read)
}

func (g *geminiRules) meaningOf(ranked language.RankedRule) rule.Rule {
	switch {
	case ranked.Kind == "":
		return rule.Rule{}
	case ranked.Prefix != "":
		return rule.New(rule.Shell, ranked.Prefix+" *")
	case ranked.Kind != rule.Server:
		return rule.New(ranked.Kind, wholeToolPattern(ranked.Kind))
	}
	for _, server := range g.Settings.Servers {
		if tool, isIts := strings.CutPrefix(ranked.Tool, server.Name+"_"); isIts {
			return rule.New(rule.Server, server.Name+"/"+tool)
		}
	}
	server, tool, _ := strings.Cut(ranked.Tool, "_")
	return rule.New(rule.Server, server+"/"+cmp.Or(tool, "*"))
}

// refuseRest adds the refusal of what a list does not name. It is no rule of the person's, so it is not listed.
func (g *geminiRules) refuseRest(
	src *engine.Source, list *doc.Node, key string, rest language.RankedRule, score float64,
) {
	rest.Rule = g.NewRule(permission.Deny, "not in tools."+key, src, list.Line())
	rest.Score = score
	g.ranked = append(g.ranked, rest)
}

func (g *geminiRules) readToolLists() {
	for src, list := range g.Each("tools", "exclude") {
		for _, item := range list.Items() {
			g.readExcluded(g.NewRule(permission.Deny, item.Text(), src, item.Line()))
		}
	}
	src, confirmed := g.Setting("tools", "confirmationRequired")
	for _, item := range confirmed.Items() {
		if ranked, isKnown := geminiTool(item.Text()); isKnown {
			g.add(g.NewRule(permission.Ask, item.Text(), src, item.Line()), ranked, geminiConfirmationScore)
		}
	}
	src, allowed := g.Setting("tools", "allowed")
	if narrowing := g.readAllowList(src, allowed, geminiAllowedScore); narrowing != nil {
		g.refuseRest(src, allowed, "allowed", language.RankedRule{Kind: rule.Shell}, geminiAllowedScore-geminiRestScore)
		if !slices.Contains(allowed.Strings(), geminiShellTool) {
			g.AddProblem(permission.TooWide, narrowing.Place,
				fmt.Sprintf(`%s in "tools.allowed" refuses every command that the list does not name`,
					narrowing.Text()),
				"move the commands to a policy in ~/.gemini/policies, if the others should only be asked about")
		}
	}
	if src, core := g.Setting("tools", "core"); core != nil {
		g.readCoreList(src, core)
	}
}

func (g *geminiRules) readExcluded(excluded *permission.Rule) {
	classes := map[string]string{
		"ReadFileTool": "read_file", "WriteFileTool": "write_file", "EditTool": "replace", "WebFetchTool": "web_fetch",
	}
	name, _, hasPattern, _ := splitToolRule(excluded.Written.Reveal())
	ranked, isKnown := geminiTool(cmp.Or(classes[name], name))
	switch {
	case hasPattern:
		g.NeverApplies(excluded, `"tools.exclude" takes only whole tools`,
			`write a policy with decision = "deny" in ~/.gemini/policies`)
	case isKnown:
		g.add(excluded, ranked, geminiWithheldScore)
	}
}

// readAllowList also returns the first rule that names a command, or nil.
func (g *geminiRules) readAllowList(src *engine.Source, list *doc.Node, score float64) (narrowing *permission.Rule) {
	for _, item := range list.Items() {
		read := g.NewRule(permission.Allow, item.Text(), src, item.Line())
		name, prefix, _, _ := splitToolRule(item.Text())
		ranked, isKnown := geminiTool(name)
		if ranked.Kind == rule.Shell && prefix != "" {
			ranked.Prefix = prefix
			narrowing = cmp.Or(narrowing, read)
		}
		if isKnown && g.checkPrefix(read, ranked.Prefix) {
			g.add(read, ranked, score)
		}
	}
	return narrowing
}

// checkPrefix reports whether a command's prefix can match.
func (g *geminiRules) checkPrefix(read *permission.Rule, prefix string) bool {
	if !strings.Contains(prefix, "*") {
		return true
	}
	start, _, _ := strings.Cut(prefix, "*")
	g.NeverApplies(read, "a prefix takes no wildcard",
		fmt.Sprintf("write the prefix %q", strings.TrimRight(start, " :")))
	return false
}

// readCoreList reads "tools.core". A built-in tool that it does not name is withheld, whatever else allows it.
func (g *geminiRules) readCoreList(src *engine.Source, core *doc.Node) {
	for _, name := range []string{geminiShellTool, "read_file", "write_file", "replace", "web_fetch"} {
		namesIt := func(item string) bool {
			return strings.HasPrefix(item, name) || name == geminiShellTool && strings.HasPrefix(item, "ShellTool")
		}
		if ranked, _ := geminiTool(name); !slices.ContainsFunc(core.Strings(), namesIt) {
			g.refuseRest(src, core, "core", ranked, geminiWithheldScore)
		}
	}
	if g.Mode.Value != language.PlanMode {
		g.readAllowList(src, core, geminiCoreScore)
		g.refuseRest(src, core, "core", language.RankedRule{}, geminiCoreScore-geminiRestScore)
	}
}

func (g *geminiRules) readServerLists() {
	if g.Mode.Value == language.PlanMode {
		return
	}
	for _, trusted := range trustedServerRules(g.Permissions) {
		server, _ := permission.ServerAndTool(trusted.Meaning.Pattern)
		ranked := language.RankedRule{Rule: trusted, Kind: rule.Server, Tool: server + "_*", Score: geminiTrustScore}
		g.ranked = append(g.ranked, ranked)
		g.trusted[server] = trusted
	}
	src, allowed := g.Setting("mcp", "allowed")
	for _, item := range allowed.Items() {
		read := g.NewRule(permission.Allow, item.Text()+" in mcp.allowed", src, item.Line())
		g.add(read, language.RankedRule{Kind: rule.Server, Tool: item.Text() + "_*"}, geminiServerListScore)
	}
}

// readGeminiIgnoreFiles returns the lines that hide a file from read_file.
func readGeminiIgnoreFiles(p engine.Permissions) []language.ListedRule {
	var lines []language.ListedRule
	for _, file := range [][2]string{{".gitignore", "respectGitIgnore"}, {".geminiignore", "respectGeminiIgnore"}} {
		if p.Value("context", "fileFiltering", file[1]).IsFalse() {
			continue
		}
		for _, src := range p.OpenFiles(p.Dir+"/"+file[0], engine.Strict) {
			for i, line := range strings.Split(src.Content(), "\n") {
				if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
					ignoring := p.NewRule(permission.Deny, line, src, i+1)
					lines = append(lines, language.ListedRule{Rule: ignoring, Pattern: line, Base: p.Dir})
				}
			}
		}
	}
	return lines
}
