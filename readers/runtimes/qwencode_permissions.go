package runtimes

import (
	"errors"
	"path"
	"strings"

	"ambit/core/permission"
	"ambit/core/permission/language"
	"ambit/core/rule"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/engine"
)

func qwenLanguage(folders permission.Folders) language.TextLists {
	return language.TextLists{
		Folders:        folders,
		TrustedServers: map[string]*permission.Rule{},
		ReadOnly: language.ReadOnlyCommands{
			Programs: `awk basename cat cd column cut df dirname du echo find grep head ls printenv printf ps pwd rg sed
				sort stat tail tree uniq wc where which whoami`,
			Subcommands: `git status, git log, git diff, git show, git blame, git grep, git describe, git ls-files,
				git rev-parse, git cat-file, git branch$, git remote$, git remote show, git remote get-url,
				git --version!`,
			UnsafeOptions: map[string]string{
				"find": language.FindActions,
				"git":  "--output --ext-diff --textconv -d -D -m -M --delete",
				"rg":   "--pre -z --search-zip",
				"sed":  "-i --in-place -f",
				"sort": "-o --output",
				"tree": "-o",
			},
			Check: func(argv []string) bool {
				switch argv[0] {
				case "awk":
					script := strings.Join(argv, " ")
					return !strings.Contains(script, "system(") && !strings.ContainsAny(script, ">|")
				case "uniq":
					return len(language.Operands(argv)) < 2
				}
				return true
			},
		},
		ReviewedFiles: `.git .husky package.json .npmrc makefile gnumakefile justfile .justfile taskfile.y*ml
			**/.github/workflows .qwen qwen.md agents.md .mcp.json`,
		BroadPrograms: `bash sh zsh fish csh tcsh dash ksh cmd pwsh powershell python python2 python3 node deno tsx bun
			ruby perl php lua julia r rscript groovy awk gawk cargo npm pnpm yarn make gmake gradle mvn rake task just
			go npx bunx pnpx uvx pipx dlx ssh eval exec source`,
	}
}

// qwenRuleTool returns the tool that a rule's name stands for. It has no Kind if no Call stands for that tool.
func qwenRuleTool(name string) language.ListedRule {
	switch name {
	case "run_shell_command", "Bash", "Shell", "ShellTool":
		return language.ListedRule{Kind: rule.Shell}
	case "read_file", "Read", "ReadFile", "ReadFileTool":
		return language.ListedRule{Kind: rule.Read}
	case "edit", "Edit", "EditTool", "replace":
		return language.ListedRule{Kind: rule.Edit}
	case "write_file", "Write", "WriteFile", "WriteFileTool":
		return language.ListedRule{Kind: rule.Edit, FileTool: language.WriteTool}
	case "web_fetch", "WebFetch", "WebFetchTool":
		return language.ListedRule{Kind: rule.Fetch}
	}
	return language.ListedRule{}
}

func readQwenPermissions(p engine.Permissions, paths qwenPaths) {
	p.FailIfRejected()
	lists := qwenLanguage(p.Start())
	level, _ := qwenProjectTrust(p.Reading, paths.dir)
	p.IsProjectTrusted = level != "" && level != distrustedFolder
	p.Mode = readQwenMode(p, level == distrustedFolder)
	lists.Mode = p.Mode
	// Each pair is a list and the older key whose rules join it.
	olderKeys := map[permission.Decision]string{permission.Allow: "allowed", permission.Deny: "exclude"}
	for _, decision := range permission.StrictestFirst() {
		readQwenList(p, &lists, decision, "permissions", string(decision))
		readQwenList(p, &lists, decision, "tools", olderKeys[decision])
	}
	readQwenList(p, &lists, permission.Deny, "tools", "disabled")
	withholdUnlistedQwenTools(p, &lists)
	for _, folders := range p.Each("context", "includeDirectories") {
		lists.ExtraDirs = append(lists.ExtraDirs, folderSettings(p, folders)...)
	}
	for _, trusted := range trustedServerRules(p) {
		server, _ := permission.ServerAndTool(trusted.Meaning.Pattern)
		lists.TrustedServers[server] = trusted
	}
	for i := range lists.Rules {
		if listed := &lists.Rules[i]; lists.IsIgnored(listed) {
			p.NeverApplies(listed.Rule, "auto mode ignores a rule that runs any code, and leaves the call to a model",
				`name whole commands, or set "tools.approvalMode" to "default"`)
		}
	}
	p.Sandbox = containerSandbox(p, "QWEN_SANDBOX")
	p.Language = lists
	p.Translate = func(wish permission.Wish) (permission.Translation, error) {
		return translateForQwen(wish, fileFor(p, wish, paths.userSettings(), qwenProjectSettings))
	}
	for _, variable := range []string{"QWEN_CODE_SAFE_MODE", "QWEN_CODE_SIMPLE"} {
		if p.IsVariableOn(variable) {
			turnOffHooks(p, variable+" is set")
		}
	}
}

func readQwenMode(p engine.Permissions, isDistrusted bool) permission.Setting {
	src, written := p.Setting("tools", "approvalMode")
	mode := p.SettingOf(src, written, language.AutoMode)
	mode.Value = strings.ToLower(mode.Value)
	switch {
	case words.InList("auto_edit autoedit", mode.Value):
		mode.Value = language.AutoEditMode
	case !words.InList("plan default auto-edit auto yolo", mode.Value):
		p.Fail(mode.Place, `"tools.approvalMode" names no mode`, "write plan, default, auto-edit, auto or yolo")
	}
	if isDistrusted && mode.Value != language.PlanMode {
		return permission.Setting{Value: "default"}
	}
	if mode.Value == language.YoloMode {
		p.Blanket(mode.Place, "yolo mode runs every call unasked, but for your deny rules",
			`write "default" or "auto-edit"`)
	}
	return mode
}

func readQwenList(p engine.Permissions, lists *language.TextLists, decision permission.Decision, key ...string) {
	for src, list := range p.Each(key...) {
		for _, item := range list.Items() {
			read := p.NewRule(decision, item.Text(), src, item.Line())
			if decision == permission.Allow {
				read.Removal = removalOf(src, item, key...)
			}
			listed, mistake := parseQwenRule(item.Text())
			if mistake != nil {
				p.NeverApplies(read, mistake.why, mistake.fix)
				continue
			}
			listed.Rule = read
			read.Meaning = qwenMeaning(listed)
			p.AddRule(read)
			lists.Rules = append(lists.Rules, listed)
		}
	}
}

func parseQwenRule(text string) (language.ListedRule, *ruleMistake) {
	tool, pattern, hasPattern, isWellFormed := splitToolRule(text)
	listed := qwenRuleTool(strings.TrimSpace(tool))
	switch {
	case !isWellFormed && !strings.HasSuffix(text, "()"):
		return listed, &ruleMistake{"it does not have the form Tool(pattern)", "close its bracket"}
	case strings.HasPrefix(tool, "mcp__") && hasPattern:
		return listed, &ruleMistake{"a rule for an MCP tool takes no brackets", "write " + tool}
	case strings.HasPrefix(tool, "mcp__"):
		listed = language.ListedRule{Kind: rule.Server, Pattern: serverToolPattern(tool)}
		if strings.Contains(strings.TrimSuffix(tool, "*"), "*") {
			return listed, &ruleMistake{"a wildcard works only at the end of a tool's name", "name each server"}
		}
	case listed.Kind == rule.Shell:
		listed.Pattern = strings.ReplaceAll(pattern, ":*", " *")
	case listed.Kind == rule.Fetch:
		listed.Pattern = strings.ToLower(strings.TrimPrefix(pattern, "domain:"))
		if strings.ContainsAny(listed.Pattern, "/*") {
			host := strings.TrimPrefix(permission.HostOf(listed.Pattern), "*.")
			return listed, &ruleMistake{
				"it takes a domain, which covers its subdomains",
				"write WebFetch(" + host + ")",
			}
		}
	case words.InList("bash read write shell", tool):
		return listed, &ruleMistake{
			"a tool's name starts with a capital",
			"write " + strings.ToUpper(text[:1]) + text[1:],
		}
	default:
		listed.Pattern = pattern
	}
	return listed, nil
}

func qwenMeaning(listed language.ListedRule) rule.Rule {
	pattern := listed.Pattern
	switch {
	case listed.Kind == "", listed.FileTool != 0:
		return rule.Rule{}
	case pattern == "":
		pattern = wholeToolPattern(listed.Kind)
	case listed.Kind == rule.Shell && !strings.Contains(pattern, "*"):
		pattern += " *"
	case listed.Kind != rule.Read && listed.Kind != rule.Edit, strings.HasPrefix(pattern, "~/"):
	case strings.HasPrefix(pattern, "//"):
		pattern = pattern[1:]
	default:
		pattern = "./" + strings.TrimPrefix(path.Clean(pattern), "/")
	}
	return rule.New(listed.Kind, pattern)
}

// withholdUnlistedQwenTools reads "tools.core", which takes away each core tool that it does not name.
func withholdUnlistedQwenTools(p engine.Permissions, lists *language.TextLists) {
	src, core := p.Setting("tools", "core")
	if core.IsEmpty() {
		return
	}
	kept := map[language.ListedRule]bool{}
	for _, name := range core.Strings() {
		tool, _, _, _ := splitToolRule(name)
		listed := qwenRuleTool(tool)
		kept[listed] = true
	}
	denial := p.NewRule(permission.Deny, "not in tools.core", src, core.Line())
	for _, name := range []string{"run_shell_command", "read_file", "edit", "write_file", "web_fetch"} {
		listed := qwenRuleTool(name)
		if kept[listed] {
			continue
		}
		if name == "edit" {
			listed.FileTool = language.ReplaceTool
		}
		listed.Rule = denial
		lists.Rules = append(lists.Rules, listed)
	}
}

// trustedServerRules returns a rule for each server that has "trust": true.
func trustedServerRules(p engine.Permissions) []*permission.Rule {
	var rules []*permission.Rule
	for _, server := range p.Listed {
		trust := server.Entry.Get("trust")
		if trust.Kind() != doc.Bool || !trust.IsTrue() || server.Off != "" || server.Source.PluginDir != "" {
			continue
		}
		trusted := p.NewRule(permission.Allow, "trust: true for "+server.Name, server.Source, trust.Line())
		trusted.Meaning = rule.New(rule.Server, server.Name+"/*")
		p.AddRule(trusted)
		rules = append(rules, trusted)
	}
	return rules
}

// containerSandbox reads "tools.sandbox", or the variable that overrides it.
func containerSandbox(p engine.Permissions, variable string) permission.Setting {
	src, written := p.Setting("tools", "sandbox")
	sandbox := p.SettingOf(src, written.GetFirst("command", "enabled"), written.Text())
	if value := p.Env[variable]; value != "" {
		sandbox = permission.Setting{Value: value}
	}
	switch value := doc.NodeOf(sandbox.Value); {
	case value.IsFalse():
		sandbox.Value = ""
	case value.IsTrue():
		sandbox.Value = "on"
	}
	return sandbox
}

func translateForQwen(wish permission.Wish, file string) (permission.Translation, error) {
	text, err := qwenRuleFor(wish)
	if err != nil {
		return permission.Translation{}, err
	}
	translation := listAddition(text, file, "permissions", string(wish.Decision))
	if wish.Rule.Kind == rule.Shell && wish.Decision == permission.Allow {
		translation.Note = "Qwen Code lets an allowed command have any redirect or substitution."
	}
	return translation, nil
}

func qwenRuleFor(wish permission.Wish) (string, error) {
	pattern := wish.Rule.Pattern
	switch wish.Rule.Kind {
	case rule.Server:
		return serverToolName(pattern), nil
	case rule.Read:
		return "Read(" + anchoredPath(wish) + ")", nil
	case rule.Edit:
		return "Edit(" + anchoredPath(wish) + ")", nil
	case rule.Fetch:
		if pattern == "*" {
			return "WebFetch", nil
		}
		return "", errors.New("its rule for a host always covers both the host and its subdomains")
	}
	pattern = wish.CommandPattern()
	switch shape, start := permission.ShapeOf(pattern); {
	case shape == permission.Exact, strings.Contains(pattern, ":*"):
		return "", errOnlyPrefixes
	case shape == permission.AnyArguments && strings.Contains(start, " "):
		// Without a star it means the same, and auto mode does not ignore it.
		pattern = start
	}
	return "Bash(" + pattern + ")", nil
}
