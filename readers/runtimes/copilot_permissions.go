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
	"ambit/core/shell"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/engine"
)

const copilotApprovalsFile = "permissions-config.json"

func copilotLanguage(folders permission.Folders) language.Approvals {
	return language.Approvals{
		Folders: folders,
		ReadOnly: language.ReadOnlyCommands{
			Programs: `basename cal cat cd cut date df diff dirname du echo expr false file find free grep groups head
				hostname id ls nl printenv ps pwd readlink realpath rg sort stat tail tr true type uname uniq uptime wc
				which whoami`,
			Subcommands: `git status, git log, git diff, git show, git blame, git grep, git describe, git ls-files,
				git ls-remote, git rev-parse, git branch, git tag, git remote$, gh pr view, gh pr list, gh pr diff,
				gh pr checks, gh pr status, gh issue view, gh issue list, gh run view, gh run list, gh repo view`,
			UnsafeOptions: map[string]string{
				"find": language.FindActions,
				"git":  "-d -D -m -M --delete",
				"rg":   "--pre",
				"sort": "-o --output",
			},
		},
		ProgramsWithVerbs: "git gh npm npx pnpm yarn cargo go pip dotnet mvn gradle composer bundle poetry",
	}
}

func readCopilotPermissions(p engine.Permissions, dir string) {
	approvals := copilotLanguage(p.Start())
	isTrusted := func(folder string) bool { return words.IsWithin(p.Dir, folder) }
	for src, folders := range p.Each("trustedFolders") {
		isUsers := src.Scope != setup.Project
		p.IsProjectTrusted = p.IsProjectTrusted || isUsers && slices.ContainsFunc(folderSettings(p, folders), isTrusted)
	}
	p.Mode = readCopilotMode(p)
	approvals.Mode = p.Mode
	readCopilotURLs(p, &approvals)
	location := readCopilotApprovals(p, dir, &approvals)
	if p.IsVariableOn("COPILOT_OFFLINE") {
		approvals.NoWeb = permission.Setting{Value: "COPILOT_OFFLINE takes its web tools away"}
	}
	if src, enabled := p.Setting("sandbox", "enabled"); enabled.IsTrue() {
		p.Sandbox = permission.Setting{Value: "on", Place: p.PlaceOf(src, enabled.Line())}
	}
	p.Language = approvals
	p.ImpliedServers = []string{copilotGitHubServer}
	p.Translate = func(wish permission.Wish) (permission.Translation, error) {
		if wish.Rule.Kind == rule.Fetch {
			return translateCopilotURL(wish, p.Absolute(dir+"/settings.json"))
		}
		return translateCopilotApproval(wish, approvals, p.Absolute(dir+"/"+copilotApprovalsFile), location)
	}
	if src, disabled := p.Setting("disableAllHooks"); disabled.IsTrue() {
		turnOffHooks(p, "all hooks are turned off in "+src.Path)
	}
	if !p.IsProjectTrusted {
		p.Hooks = slices.DeleteFunc(p.Hooks, func(hook permission.Hook) bool { return hook.Project != "" })
	}
}

func readCopilotMode(p engine.Permissions) permission.Setting {
	mode := permission.Setting{Value: "manual"}
	for src, written := range p.Each("defaultPermissionMode") {
		if src.Scope == setup.Project {
			p.AddProblem(permission.NeverApplies, p.PlaceOf(src, written.Line()), "a project cannot choose the mode",
				"remove the line, or move it to your own settings")
		} else if mode.File == "" {
			mode = p.SettingOf(src, written, mode.Value)
		}
	}
	if mode.Value == language.AllowAllMode {
		p.Blanket(mode.Place, "allow-all mode runs every call unasked", `write "manual"`)
	}
	return mode
}

func readCopilotURLs(p engine.Permissions, approvals *language.Approvals) {
	for _, decision := range []permission.Decision{permission.Deny, permission.Allow} {
		for src, list := range p.Each(copilotURLsKey(decision)) {
			for _, item := range list.Items() {
				read := p.NewRule(decision, item.Text(), src, item.Line())
				switch {
				case src.Scope == setup.Project && decision == permission.Allow:
					p.NeverApplies(read, "a project cannot allow an address", "move it to your own settings")
				case src.Scope != setup.Project || p.IsProjectTrusted || !p.Discovering:
					if host := permission.HostOf(item.Text()); strings.TrimPrefix(item.Text(), "https://") == host {
						read.Meaning = rule.New(rule.Fetch, host)
					}
					listed := language.ListedRule{Rule: read, Kind: rule.Fetch, Pattern: item.Text()}
					addCopilotRule(p, approvals, listed)
				}
			}
		}
	}
}

func copilotURLsKey(decision permission.Decision) string {
	if decision == permission.Allow {
		return "allowedUrls"
	}
	return "deniedUrls"
}

func addCopilotRule(p engine.Permissions, approvals *language.Approvals, listed language.ListedRule) {
	p.AddRule(listed.Rule)
	approvals.Rules = append(approvals.Rules, listed)
}

// readCopilotApprovals returns the key under which this project's approvals are filed.
func readCopilotApprovals(p engine.Permissions, dir string, approvals *language.Approvals) (location string) {
	location = p.Start().Root
	isGiven := func(src *engine.Source) bool { return src.Root.Get("locations") != nil }
	for _, src := range p.OpenOrGiven(dir+"/"+copilotApprovalsFile, engine.CommentsAndCommas, isGiven) {
		if line, why := copilotRejection(p, src); why != "" {
			p.AddProblem(permission.VoidsFile, p.PlaceOf(src, line),
				"Copilot CLI ignores every approval in this file: "+why, p.FixOfRejection(src))
			continue
		}
		locations := src.Root.Get("locations")
		location = cmp.Or(p.ProjectKey(locations), location)
		here := locations.Get(location)
		// A file that was given may come from another machine.
		if here == nil && src.Given && len(locations.Members()) > 0 {
			here = locations.Members()[0].Value
		}
		approvals.ExtraDirs = folderSettings(p, here.Get("allowed_directories"))
		for _, approval := range here.Get("tool_approvals").Items() {
			readCopilotApproval(p, src, approval, approvals)
		}
	}
	return location
}

func copilotRejection(p engine.Permissions, src *engine.Source) (line int, why string) {
	const kinds = `commands read write mcp mcp-sampling memory custom-tool workflow
		extension-management extension-permission-access extension-env-access`
	for _, location := range src.Root.Get("locations").Members() {
		for _, approval := range location.Value.Get("tool_approvals").Items() {
			if !words.InList(kinds, approval.Get("kind").Text()) {
				return approval.Line(), `an approval has no "kind" that it knows`
			}
		}
	}
	return p.Rejection(src)
}

func readCopilotApproval(p engine.Permissions, src *engine.Source, approval *doc.Node, approvals *language.Approvals) {
	add := func(written string, line int, listed language.ListedRule, meaning string) {
		listed.Rule = p.NewRule(permission.Allow, written, src, line)
		listed.Project = p.Start().Root
		listed.Meaning = rule.New(listed.Kind, meaning)
		addCopilotRule(p, approvals, listed)
	}
	switch approval.Get("kind").Text() {
	case "write":
		add("write", approval.Line(), language.ListedRule{Kind: rule.Edit}, "./**")
	case "mcp":
		pattern := approval.Get("serverName").Text() + "/" + cmp.Or(approval.Get("toolName").Text(), "*")
		add(pattern, approval.Line(), language.ListedRule{Kind: rule.Server, Pattern: pattern}, pattern)
	case "commands":
		for _, item := range approval.Get("commandIdentifiers").Items() {
			command := strings.TrimSuffix(item.Text(), ":*")
			meaning := command + " *"
			switch name := copilotCommandName(*approvals, command+" "+permission.AnyName); {
			case command != item.Text() && !strings.Contains(command, " "), name == command:
			case name == command+" "+permission.AnyName:
				meaning = command
			default:
				p.NeverApplies(p.NewRule(permission.Allow, item.Text(), src, item.Line()),
					"Copilot CLI knows this command as "+name, "approve it when Copilot CLI asks")
				continue
			}
			add(item.Text(), item.Line(), language.ListedRule{Kind: rule.Shell, Pattern: item.Text()}, meaning)
		}
	}
}

// copilotCommandName returns the name under which a line's one command is approved, or "".
func copilotCommandName(approvals language.Approvals, line string) string {
	if statements := shell.OutlineOf(line).Statements; len(statements) == 1 {
		return approvals.CommandName(statements[0])
	}
	return ""
}

func translateCopilotURL(wish permission.Wish, file string) (permission.Translation, error) {
	switch {
	case wish.Decision == permission.Ask:
		return permission.Translation{}, errors.New("it has no rules that ask")
	case wish.Rule.Root != "":
		return permission.Translation{}, errors.New("the rule is for one project, and its list of addresses is for all")
	case strings.Contains(wish.Rule.Pattern, "*"):
		return permission.Translation{}, errors.New("its wildcard for subdomains also covers the domain itself")
	}
	key := copilotURLsKey(wish.Decision)
	translation := listAddition(wish.Rule.Pattern, file, key)
	if wish.Decision == permission.Deny {
		// A host with no scheme stands for https alone.
		translation.Edits = append(translation.Edits, listAddition("http://"+wish.Rule.Pattern, file, key).Edits...)
	}
	return translation, nil
}

func translateCopilotApproval(
	wish permission.Wish, approvals language.Approvals, file, location string,
) (permission.Translation, error) {
	if wish.Decision != permission.Allow {
		return permission.Translation{}, errors.New("its files hold only approvals, and no refusals")
	}
	text, value, err := copilotApprovalFor(wish.Rule, approvals)
	edit := permission.Edit{
		File:   file,
		Key:    []string{"locations", location, "tool_approvals"},
		IsList: true,
		Value:  value,
	}
	note := fmt.Sprintf("Copilot CLI keeps an approval for one project, here %s.", location)
	return permission.Translation{Text: text, Edits: []permission.Edit{edit}, Note: note}, err
}

// copilotApprovalFor returns an approval as it is shown, and as JSON.
func copilotApprovalFor(allowed rule.Rule, approvals language.Approvals) (text, value string, err error) {
	switch allowed.Kind {
	case rule.Server:
		server, tool := permission.ServerAndTool(allowed.Pattern)
		toolName := strings.Replace(language.QuoteJSON(tool), `"*"`, "null", 1)
		value = fmt.Sprintf(`{"kind": "mcp", "serverName": %s, "toolName": %s}`, language.QuoteJSON(server), toolName)
		if strings.Contains(value, "*") {
			err = errors.New("it takes only whole names of servers and tools")
		}
		return server + "/" + tool, value, err
	case rule.Shell:
		shape, command := permission.ShapeOf(allowed.Pattern)
		name := copilotCommandName(approvals, command+" "+permission.AnyName)
		switch {
		case command == "":
			return "", "", errors.New("it approves commands only by their names")
		case shape == permission.Exact, shape == permission.Wildcards, name == "":
			return "", "", errOnlyPrefixes
		case name == command+" "+permission.AnyName:
			command += ":*"
		case name != command:
			return "", "", fmt.Errorf("it would approve all of %s", name)
		}
		value = fmt.Sprintf(`{"kind": "commands", "commandIdentifiers": [%s]}`, language.QuoteJSON(command))
		return command, value, nil
	}
	if allowed.Kind == rule.Edit && strings.TrimPrefix(allowed.Pattern, "./") == "**" {
		return "write", `{"kind": "write"}`, nil
	}
	return "", "", errors.New("it approves files only as a whole project")
}
