package language

import (
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
)

// Approvals asks about everything but reading, and remembers what the person has approved for a project.
type Approvals struct {
	permission.Folders
	// Rules has, as patterns, a command's name as CommandName gives it or with ":*"
	// after its program, "server/tool" for an MCP tool, and a URL for a fetch.
	Rules []ListedRule
	// Mode is AllowAllMode, AssistedMode or the default one.
	Mode      permission.Setting
	ExtraDirs []string
	// NoWeb has a Value if the tool for fetching is off.
	NoWeb permission.Setting

	ReadOnly ReadOnlyCommands
	// ProgramsWithVerbs are those whose second word is part of a command's name.
	ProgramsWithVerbs string
}

// The modes of Approvals, beside the default one.
const (
	AllowAllMode = "allow-all"
	AssistedMode = "assisted"
)

// Predict implements permission.Language.
func (l Approvals) Predict(call permission.Call) permission.Prediction {
	prediction := l.predictByKind(call)
	switch {
	case prediction.Decision != ask:
		return prediction
	case l.Mode.Value == AllowAllMode:
		return permission.BySetting(allow, l.Mode, "allow-all mode asks about nothing")
	case l.Mode.Value == AssistedMode:
		return permission.BySetting(unknown, l.Mode, "in assisted mode, a model decides what you have not approved")
	}
	return prediction
}

func (l Approvals) predictByKind(call permission.Call) permission.Prediction {
	switch {
	case call.Kind == rule.Shell:
		return l.predictCommand(call.Subject)
	case call.Kind == rule.Fetch && l.NoWeb.Value != "":
		return permission.BySetting(deny, l.NoWeb, l.NoWeb.Value)
	case call.Kind == rule.Fetch:
		return l.predictURL(call.Subject)
	case call.Kind == rule.Server && call.IsReadOnly:
		return permission.ByDefault(allow, "its server marks the tool as read-only")
	case call.Kind == rule.Server:
		return l.approval(rule.Server, call.Server+"/"+call.Subject)
	case !l.isInReach(call.Subject):
		return permission.ByDefault(ask, "the file is outside the project")
	case call.Kind == rule.Edit:
		return l.approval(rule.Edit, "")
	}
	return permission.ByDefault(allow, "files in the project are read unasked")
}

func (l Approvals) isInReach(file string) bool {
	return l.IsWithin(file, slices.Concat([]string{l.Dir}, l.ExtraDirs, l.Temporary)...)
}

func (l Approvals) approval(kind rule.Kind, name string) permission.Prediction {
	matched := ruleLists(l.Rules).find(allow, kind, func(listed *ListedRule) bool {
		program, isWholeProgram := strings.CutSuffix(listed.Pattern, ":*")
		server, isWholeServer := strings.CutSuffix(listed.Pattern, "/*")
		return listed.Pattern == name || isWholeProgram && hasWordPrefix(name, program) ||
			kind == rule.Server && isWholeServer && strings.HasPrefix(name, server+"/")
	})
	if matched == nil {
		return permission.ByDefault(ask, "you have not approved it for this project")
	}
	return permission.ByRule(matched.Rule)
}

func (l Approvals) predictURL(url string) permission.Prediction {
	matched := ruleLists(l.Rules).strictest(rule.Fetch, func(listed *ListedRule) bool {
		return matchesURL(listed.Pattern, url)
	})
	if matched == nil {
		return permission.ByDefault(ask, "you have not approved the address")
	}
	return permission.ByRule(matched.Rule)
}

// matchesURL compares the scheme, which is https unless one is given, the host and the port.
// "*.a.test" also stands for "a.test", and a pattern with a path for that one page.
func matchesURL(pattern, url string) bool {
	originPattern, pathPattern := splitURL(pattern)
	origin, urlPath := splitURL(url)
	isOrigin := words.MatchWildcard(originPattern, origin) || strings.Replace(originPattern, "*.", "", 1) == origin
	return isOrigin && (pathPattern == "" || words.MatchWildcard(pathPattern, urlPath))
}

func splitURL(url string) (origin, urlPath string) {
	scheme, rest, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		scheme = "https"
		rest = url
	}
	host, urlPath, _ := strings.Cut(rest, "/")
	return strings.ToLower(scheme + "://" + host), urlPath
}

func (l Approvals) predictCommand(line string) permission.Prediction {
	outline := shell.OutlineOf(line)
	if outline.Constructs.Has(shell.Unparsed | shell.Declaration | shell.Timed) {
		return permission.ByDefault(ask, "you have not approved it for this project")
	}
	var predictions []permission.Prediction
	folders := l.Folders
	for _, statement := range outline.Statements {
		argv := statement.Argv()
		for _, url := range shell.FetchedURLs(argv) {
			if strings.Contains(url, "://") {
				predictions = append(predictions, l.predictURL(url).About(statement.Text))
			}
		}
		if l.reachesOutside(folders, statement) {
			outside := permission.ByDefault(ask, "it names a path outside the project")
			predictions = append(predictions, outside.About(statement.Text))
		}
		if statement.WrittenFiles() != nil {
			predictions = append(predictions, l.approval(rule.Edit, "").About(statement.FullText))
		}
		if statement.Text != "" {
			predictions = append(predictions, l.predictStatement(statement).About(statement.Text))
		}
		folders = afterStatement(folders, statement)
	}
	return permission.Strictest(append(predictions, permission.ByDefault(allow, "it runs no command"))...)
}

// reachesOutside takes every word for a path. It does not expand "~", so that counts as a folder in the project.
func (l Approvals) reachesOutside(folders permission.Folders, statement *shell.Statement) bool {
	paths := statement.Argv()
	if words.InList("echo printf", statement.Program()) {
		paths = nil
	}
	for _, redirect := range statement.Redirects {
		if !redirect.IsStream() {
			paths = append(paths, redirect.Target.Value)
		}
	}
	return slices.ContainsFunc(paths, func(word string) bool {
		isPath := strings.HasPrefix(word, "/") || strings.Contains(word, "..") && !strings.HasPrefix(word, "~")
		return isPath && word != "/dev/null" && !l.isInReach(folders.Absolute(word))
	})
}

func (l Approvals) predictStatement(statement *shell.Statement) permission.Prediction {
	argv := statement.Argv()
	if len(argv) > 1 && argv[0] == "git" && argv[1] == "--no-pager" {
		argv = slices.Delete(argv, 1, 2)
	}
	// A read-only command needs an approval too where its arguments come from another.
	if l.ReadOnly.Has(argv) && !statement.Has(shell.Substitution) {
		return permission.ByDefault(allow, "the command only reads")
	}
	return l.approval(rule.Shell, l.CommandName(statement))
}

// CommandName returns the name under which a command is approved, such as "make" or "npm test".
func (l Approvals) CommandName(statement *shell.Statement) string {
	argv := statement.Argv()
	if len(argv) == 0 {
		return statement.Text
	}
	if argv[0] == "git" {
		command := shell.Command{Argv: argv}
		argv = command.NormalizedArgv()
	}
	hasVerb := len(argv) > 1 && words.InList(l.ProgramsWithVerbs, argv[0])
	if hasVerb && !strings.ContainsAny(statement.Words[1].Text, `"'`) {
		return argv[0] + " " + argv[1]
	}
	return argv[0]
}
