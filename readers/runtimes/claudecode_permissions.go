package runtimes

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/permission/language"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/host"
)

// This file reads which of Claude Code's settings count, and its mode. Its rules are in claudecode_rules.go.

const claudeCodeModes = "default manual acceptEdits plan auto dontAsk bypassPermissions"

// claudeCodeKnownHosts are the documentation sites that it fetches unasked.
const claudeCodeKnownHosts = `agentskills.io angular.io asp.net blazor.net bun.sh cloud.google.com code.claude.com
	cypress.io d3js.org dev.mysql.com devcenter.heroku.com developer.android.com developer.apple.com
	developer.mozilla.org doc.rust-lang.org docs.aws.amazon.com docs.djangoproject.com docs.flutter.dev
	docs.netlify.com docs.oracle.com docs.python.org docs.spring.io docs.swift.org docs.unity.com
	docs.unrealengine.com dotnet.microsoft.com en.cppreference.com expressjs.com fastapi.tiangolo.com
	flask.palletsprojects.com getbootstrap.com git-scm.com gradle.org graphql.org hibernate.org httpd.apache.org
	jestjs.io jquery.com jupyter.org keras.io kotlinlang.org kubernetes.io laravel.com learn.microsoft.com
	matplotlib.org maven.apache.org modelcontextprotocol.io nextjs.org nginx.org nodejs.org numpy.org
	pandas.pydata.org platform.claude.com prisma.io pytorch.org react.dev reactnative.dev reactrouter.com redis.io
	redux.js.org requests.readthedocs.io ruby-doc.org scikit-learn.org selenium.dev spark.apache.org symfony.com
	tailwindcss.com threejs.org tomcat.apache.org vuejs.org webpack.js.org www.ansible.com www.docker.com
	www.mongodb.com www.php.net www.postgresql.org www.sqlite.org www.tensorflow.org www.terraform.io
	www.typescriptlang.org`

func claudeCodeLanguage(folders permission.Folders) language.CheckedLists {
	return language.CheckedLists{
		Folders:  folders,
		ReadOnly: claudeCodeReadOnly(),
		SafeVariables: `CGO_ENABLED CHARSET CI CLICOLOR COLORTERM COLUMNS DEBIAN_FRONTEND FORCE_COLOR
			GIT_TERMINAL_PROMPT GO111MODULE GOARCH GOEXPERIMENT GOOS LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME LINES
			NODE_ENV NO_COLOR PYTEST_DEBUG PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED
			RUST_BACKTRACE RUST_LOG TERM TZ`,
		ProtectedNames: `.git .claude .vscode .idea .husky .cargo .devcontainer .mcp.json .claude.json .gitconfig
			.gitmodules .bashrc .bash_profile .zshrc .zprofile .profile .envrc .npmrc .yarnrc .ripgreprc
			.pre-commit-config.yaml`,
		KnownHosts: claudeCodeKnownHosts,
		BroadCommands: "python, python3, node, deno, tsx, ruby, perl, php, lua, npx, bunx, npm run, yarn run, " +
			"pnpm run, bun run, bash, sh, zsh, fish, ssh, eval, exec, env, xargs, sudo",
	}
}

func claudeCodeReadOnly() language.ReadOnlyCommands {
	return language.ReadOnlyCommands{
		Programs: `base64 basename cal cat cd cmp column comm cut date df diff dirname du echo egrep expr false fd fgrep
			file find fold free grep groups head hexdump history hostname id jq locale ls lsof md5sum netstat nl nproc
			od paste pgrep printf ps pwd readlink realpath rev rg sed seq sha1sum sha256sum sleep sort stat strings tac
			tail test tr tree true type uname uniq uptime wc which whoami`,
		Subcommands: `git status, git log, git diff, git show, git blame, git grep, git describe, git shortlog,
			git ls-files, git ls-remote$, git rev-parse, git rev-list, git merge-base, git cat-file, git reflog$,
			git branch$, git tag$, git remote$, git stash list, git stash show, git worktree list, git config --get,
			docker ps, docker images, docker logs, docker inspect,
			node --version!, node -v!, python --version!, python3 --version!`,
		UnsafeOptions: map[string]string{
			"date": "-s --set",
			"fd":   "-x -X --exec --exec-batch",
			"find": language.FindActions,
			"git":  "--output --ext-diff -d -D -m -M --delete",
			"rg":   "--pre",
			"sed":  "-i --in-place -e -f",
			"sort": "-o --output",
			"tree": "-o",
		},
		Check: func(argv []string) bool {
			operands := language.Operands(argv)
			switch argv[0] {
			case "sed":
				return language.SedPrintsLines(argv) || len(operands) == 1 && strings.HasPrefix(operands[0], "s/")
			case "uniq":
				return len(operands) == 0
			}
			return true
		},
	}
}

func readClaudeCodePermissions(p engine.Permissions, dir string) {
	lists := claudeCodeLanguage(p.Start())
	p.IsProjectTrusted = p.ForProject(p.Value("projects")).Get("hasTrustDialogAccepted").IsTrue()
	sources := claudeCodeSettingsInEffect(p)
	p.Mode = readClaudeCodeMode(p, sources)
	lists.Mode = p.Mode
	_, managedOnly := claudeCodeManagedSetting(p.Reading, "allowManagedPermissionRulesOnly")
	for _, src := range sources {
		if src.Scope == setup.System || !managedOnly.IsTrue() {
			readClaudeCodeLists(p, src, &lists)
		}
	}
	readClaudeCodeSandbox(p, sources, &lists)
	for i := range lists.Rules {
		if listed := &lists.Rules[i]; lists.IsIgnored(listed) {
			p.NeverApplies(listed.Rule, "auto mode ignores a rule that runs any code, and leaves the call to a model",
				"name the commands that you mean, one rule for each")
		}
	}
	p.Language = lists
	p.Translate = func(wish permission.Wish) (permission.Translation, error) {
		return translateForClaudeCode(wish, fileFor(p, wish, dir+"/settings.json", ".claude/settings.local.json"))
	}
	p.ImpliedServers = claudeCodeImpliedServers(p)
	nameClaudeCodePluginServers(p)
	checkClaudeCodeIgnoredKeys(p, sources)
	for _, key := range []string{"disableAllHooks", "allowManagedHooksOnly"} {
		if src, setting := claudeCodeManagedSetting(p.Reading, key); setting.IsTrue() && p.Gate.File != src.Path {
			turnOffHooks(p, fmt.Sprintf("%q is set in %s", key, src.Path))
		}
	}
}

// isClaudeCodeSettingsName tells the files that may have permissions from the state file and from lists of servers.
func isClaudeCodeSettingsName(src *engine.Source) bool {
	return strings.Contains(src.Pattern, "settings") || src.Given && src.Pattern == ""
}

// claudeCodeRejection says why Claude Code ignores a whole file of settings, and at which line, or returns "".
func claudeCodeRejection(r *engine.Reading, src *engine.Source) (line int, why string) {
	if line, why := r.Rejection(src); why != "" {
		return line, why
	}
	root := src.Parsed()
	mode := root.Get("permissions", "defaultMode")
	if mode != nil && !words.InList(claudeCodeModes, mode.Text()) {
		return mode.Line(), `"defaultMode" is none of ` + words.List(strings.Fields(claudeCodeModes), "and")
	}
	for _, key := range []string{"allow", "ask", "deny", "additionalDirectories"} {
		if list := root.Get("permissions", key); list != nil && list.Kind() != doc.List {
			return list.Line(), fmt.Sprintf("%q is not a list", key)
		}
	}
	if model := root.Get("model"); model != nil && model.Kind() != doc.String {
		return model.Line(), `"model" is not a text`
	}
	return 0, ""
}

// ignoreRejectedClaudeCodeSettings keeps the denials of a file that Claude Code ignores from taking tools off the map.
func ignoreRejectedClaudeCodeSettings(r *engine.Reading) {
	for _, src := range r.Sources {
		if !isClaudeCodeSettingsName(src) || !r.Discovering {
			continue
		}
		if _, why := claudeCodeRejection(r, src); why != "" {
			src.Root = nil
		}
	}
}

// claudeCodeSettingsInEffect returns the files of settings that count, highest precedence first.
func claudeCodeSettingsInEffect(p engine.Permissions) []*engine.Source {
	var sources []*engine.Source
	for _, src := range p.Sources {
		if !isClaudeCodeSettingsName(src) {
			continue
		}
		folder := path.Dir(path.Dir(src.Path))
		line, why := claudeCodeRejection(p.Reading, src)
		switch {
		case why != "":
			p.AddProblem(permission.VoidsFile, p.PlaceOf(src, line),
				"Claude Code ignores this whole file, with its deny rules: "+why, p.FixOfRejection(src))
		case src.Given || src.Scope != setup.Project || folder == p.Dir:
			sources = append(sources, src)
		case src.Root.Get("permissions") != nil:
			p.AddProblem(permission.NeverApplies, p.PlaceOf(src, src.Root.Get("permissions").Line()),
				"these rules do not apply in this subfolder", "start Claude Code in "+folder)
			p.MarkLastAsMaybeMeant()
		}
	}
	return sources
}

func readClaudeCodeMode(p engine.Permissions, sources []*engine.Source) permission.Setting {
	isDisabled := func(key string) bool {
		return slices.ContainsFunc(sources, func(src *engine.Source) bool {
			return cmp.Or(src.Root.Get("permissions", key), src.Root.Get(key)).Text() == "disable"
		})
	}
	for _, src := range sources {
		written := src.Root.Get("permissions", "defaultMode")
		mode := p.SettingOf(src, written, "")
		isForUserOnly := mode.Value == language.AutoMode || mode.Value == language.BypassMode
		switch {
		case written == nil:
		case isForUserOnly && mode.Project != "":
			p.AddProblem(permission.NeverApplies, mode.Place, "a project cannot choose the mode "+mode.Value,
				"remove the line, or move it to your own settings")
		case mode.Value == language.BypassMode && isDisabled("disableBypassPermissionsMode"):
		case mode.Value == language.AutoMode && isDisabled("disableAutoMode"):
		case mode.Value == language.BypassMode:
			p.Blanket(mode.Place, "bypassPermissions runs every call unasked, but for your deny and ask rules",
				`write "default" or "acceptEdits"`)
			return mode
		default:
			return mode
		}
	}
	if isDisabled("disableAutoMode") {
		return permission.Setting{Value: "default"}
	}
	p.HeadlessMode = "default"
	return permission.Setting{Value: language.AutoMode}
}

// mayWidenInClaudeCode reports whether a file's allow rules and extra folders count.
func mayWidenInClaudeCode(p engine.Permissions, src *engine.Source) bool {
	isShared := src.Scope == setup.Project || src.Scope == setup.Local && p.GitStateOf(src.Path) == host.Tracked
	return !isShared || p.IsProjectTrusted || p.AssumesTrust || !p.Discovering
}

func readClaudeCodeLists(p engine.Permissions, src *engine.Source, lists *language.CheckedLists) {
	base := p.Start().Dir
	if src.Scope == setup.User && !src.Given {
		base = path.Dir(src.Path)
	}
	for _, decision := range permission.StrictestFirst() {
		list := src.Root.Get("permissions", string(decision))
		if decision == permission.Allow && !list.IsEmpty() && !mayWidenInClaudeCode(p, src) {
			p.WaitsForTrust(p.PlaceOf(src, list.Line()),
				"these allow rules do not apply, because Claude Code has not been told to trust this project",
				"read them, then start Claude Code here and accept its question")
			continue
		}
		for _, item := range list.Items() {
			read := p.NewRule(decision, item.Text(), src, item.Line())
			if decision == permission.Allow && src.Scope != setup.System {
				read.Removal = removalOf(src, item, "permissions", "allow")
			}
			addClaudeCodeRule(p, read, base, lists)
		}
	}
	if mayWidenInClaudeCode(p, src) {
		folders := folderSettings(p, src.Root.Get("permissions", "additionalDirectories"))
		lists.ExtraDirs = append(lists.ExtraDirs, folders...)
	}
}

func addClaudeCodeRule(p engine.Permissions, read *permission.Rule, base string, lists *language.CheckedLists) {
	covered, mistake := parseClaudeCodeRule(read.Decision, read.Written.Reveal())
	if mistake != nil {
		p.NeverApplies(read, mistake.why, mistake.fix)
		return
	}
	p.AddRule(read)
	for _, listed := range covered {
		listed.Rule = read
		listed.Base = base
		lists.Rules = append(lists.Rules, listed)
	}
	if len(covered) == 1 {
		isProjectsBase := read.Project != "" && base == read.Project
		read.Meaning = claudeCodeMeaning(read.Decision, covered[0], engine.OffIf(!isProjectsBase, base))
	}
}

func readClaudeCodeSandbox(p engine.Permissions, sources []*engine.Source, lists *language.CheckedLists) {
	setting := func(key string) (*engine.Source, *doc.Node) {
		for _, src := range sources {
			if value := src.Root.Get("sandbox", key); value != nil {
				return src, value
			}
		}
		return nil, nil
	}
	src, enabled := setting("enabled")
	if !enabled.IsTrue() {
		return
	}
	p.Sandbox = permission.Setting{Value: "on", Place: p.PlaceOf(src, enabled.Line())}
	if _, allows := setting("autoAllowBashIfSandboxed"); !allows.IsFalse() {
		lists.Sandbox = p.Sandbox
	}
}

// claudeCodeImpliedServers are those of an account, a plugin or an editor, and the others as a rule spells them.
func claudeCodeImpliedServers(p engine.Permissions) []string {
	names := []string{"claude_ai_*", "plugin_*", "ide", "claude-in-chrome", "computer-use"}
	for _, server := range p.Settings.Servers {
		names = append(names, language.InToolName(server.Name))
	}
	return names
}

// nameClaudeCodePluginServers gives each plugin's server the name that its tools have.
func nameClaudeCodePluginServers(p engine.Permissions) {
	for _, listed := range p.Listed {
		if server := p.Server(listed.Name); server != nil && server.File == listed.Source.Path {
			server.NameInRules = claudeCodeServerName(listed)
		}
	}
}

func checkClaudeCodeIgnoredKeys(p engine.Permissions, sources []*engine.Source) {
	p.CheckIgnoredKey(`move its rules to "permissions.allow"`, "allowedTools")
	p.CheckIgnoredKey(`write rules such as Read(.env) in "permissions.deny"`, "ignorePatterns")
	for _, src := range sources {
		for _, key := range []string{"allow", "ask", "deny", "defaultMode"} {
			if value := src.Root.Get(key); value != nil {
				p.AddProblem(permission.NeverApplies, p.PlaceOf(src, value.Line()),
					fmt.Sprintf("Claude Code ignores %q at the top of the file", key), `move it into "permissions"`)
			}
		}
	}
	for _, src := range p.OpenFiles("./.claudeignore", engine.Strict) {
		p.AddProblem(permission.NeverApplies, p.PlaceOf(src, 1), "Claude Code does not read .claudeignore",
			"deny each path with a rule such as Read(secrets/**)")
	}
}
