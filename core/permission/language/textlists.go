package language

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
)

// TextLists has lists of rules in which deny beats ask and ask beats allow. It matches the
// text of a command, so an allow rule also covers that command's redirects and substitutions.
type TextLists struct {
	permission.Folders
	Rules     []ListedRule
	Mode      permission.Setting
	ExtraDirs []string
	// TrustedServers has the rule by which each trusted server's tools run unasked.
	TrustedServers map[string]*permission.Rule

	ReadOnly ReadOnlyCommands
	// ReviewedFiles are patterns for the files whose edits AutoMode leaves to a model.
	ReviewedFiles string
	// BroadPrograms are those for which AutoMode ignores an allow rule with a wildcard.
	BroadPrograms string
}

// The modes of TextLists, beside the default one, AutoMode and PlanMode.
const (
	AutoEditMode = "auto-edit"
	YoloMode     = "yolo"
)

// Predict implements permission.Language.
func (l TextLists) Predict(call permission.Call) permission.Prediction {
	prediction := l.predictByKind(call)
	if prediction.Decision != ask {
		return prediction
	}
	switch l.Mode.Value {
	case YoloMode:
		return permission.BySetting(allow, l.Mode, "yolo mode asks about nothing")
	case AutoEditMode:
		if call.Kind != rule.Shell && call.Kind != rule.Server {
			return permission.BySetting(allow, l.Mode, "auto-edit mode asks only about commands and servers' tools")
		}
	case PlanMode:
		if call.Kind == rule.Edit || call.Kind == rule.Server {
			return permission.BySetting(deny, l.Mode, "plan mode changes nothing")
		}
	case AutoMode:
		if prediction.Rule == nil {
			return l.predictInAutoMode(call)
		}
	}
	return prediction
}

func (l TextLists) predictInAutoMode(call permission.Call) permission.Prediction {
	switch {
	case call.Kind == rule.Read:
		return permission.BySetting(allow, l.Mode, "auto mode reads any file")
	case call.Kind == rule.Edit && l.isInProject(call.Subject) && !l.isReviewed(call.Subject):
		return permission.BySetting(allow, l.Mode, "auto mode edits the project unasked")
	}
	return permission.BySetting(unknown, l.Mode, "in auto mode, a model decides what no rule does")
}

func (l TextLists) isReviewed(file string) bool {
	return slices.ContainsFunc(strings.Fields(l.ReviewedFiles), func(pattern string) bool {
		return matchesGitignore(pattern, "/", strings.ToLower(file))
	})
}

func (l TextLists) isInProject(file string) bool {
	return l.IsWithin(file, l.Dir) || l.IsWithin(file, l.ExtraDirs...)
}

func (l TextLists) lists() ruleLists { return l.Rules }

func (l TextLists) predictByKind(call permission.Call) permission.Prediction {
	switch call.Kind {
	case rule.Shell:
		return l.predictCommand(call.Subject)
	case rule.Edit:
		return loosestEdit(fileToolsFor(l.Folders, call.Subject), func(tool FileTool) permission.Prediction {
			return l.predictEdit(call.Subject, tool)
		})
	}
	switch matched := l.ruleFor(call, 0); {
	case matched != nil:
		return permission.ByRule(matched.Rule)
	case call.Kind == rule.Read && l.isInProject(call.Subject):
		return permission.ByDefault(allow, "files in the project are read unasked")
	case call.Kind == rule.Server && l.TrustedServers[call.Server] != nil:
		return permission.ByRule(l.TrustedServers[call.Server])
	}
	return permission.ByDefault(ask, "no rule allows it")
}

func (l TextLists) predictEdit(file string, tool FileTool) permission.Prediction {
	matched := l.ruleFor(permission.Call{Kind: rule.Edit, Subject: file}, tool)
	if matched == nil || matched.Decision == allow && l.Mode.Value == AutoMode && l.isReviewed(file) {
		return permission.ByDefault(ask, "no rule allows it")
	}
	return permission.ByRule(matched.Rule)
}

// ruleFor returns the rule that decides a call which is no command, or nil.
func (l TextLists) ruleFor(call permission.Call, tool FileTool) *ListedRule {
	return l.lists().strictest(call.Kind, func(listed *ListedRule) bool {
		switch {
		case listed.FileTool != 0 && listed.FileTool != tool:
			return false
		case listed.Pattern == "":
			return true
		case call.Kind == rule.Fetch:
			host := permission.HostOf(call.Subject)
			return host == listed.Pattern || strings.HasSuffix(host, "."+listed.Pattern)
		case call.Kind == rule.Server:
			return words.MatchWildcard(listed.Pattern, InToolName(call.Server)+"/"+InToolName(call.Subject))
		}
		pattern := l.absolutePattern(listed.Pattern)
		return doublestar.MatchUnvalidated(pattern, call.Subject) ||
			listed.Decision != allow && doublestar.MatchUnvalidated(pattern, l.Resolve(call.Subject))
	})
}

func (l TextLists) absolutePattern(pattern string) string {
	switch {
	case strings.HasPrefix(pattern, "//"):
		return pattern[1:]
	case strings.HasPrefix(pattern, "~/"):
		return path.Join(l.Home, pattern[1:])
	}
	return path.Join(l.Dir, pattern)
}

// compoundConstructs stay in the text of the commands inside them, so that no rule for those commands matches.
const compoundConstructs = shell.Block | shell.ControlFlow | shell.Subshell | shell.Timed | shell.Unparsed

func (l TextLists) predictCommand(line string) permission.Prediction {
	outline := shell.OutlineOf(line)
	predictions := l.restrictionsOnFiles(outline)
	if outline.Constructs.Has(compoundConstructs) {
		predictions = append(predictions, l.predictText(line, l.isReadOnlyLine(outline)))
	} else {
		for _, statement := range outline.Statements {
			if !statement.IsNested {
				isReadOnly := l.isReadOnlyStatement(outline, statement)
				// A change of folder needs a rule, unless the whole line only reads.
				isReadOnly = isReadOnly && (statement.Program() != "cd" || l.isReadOnlyLine(outline))
				predictions = append(predictions, l.predictText(textOf(statement), isReadOnly).About(statement.Text))
			}
		}
	}
	prediction := permission.Strictest(append(predictions, permission.ByDefault(allow, "it runs no command"))...)
	if l.Mode.Value == PlanMode && prediction.Decision != deny && !l.isReadOnlyLine(outline) {
		return permission.BySetting(unknown, l.Mode,
			"plan mode refuses what it knows to write, and asks about the rest")
	}
	return prediction
}

// textOf returns a statement as a rule sees it: without its assignments and quotes, and with its redirects.
func textOf(statement *shell.Statement) string {
	_, redirects, _ := strings.Cut(statement.FullText, statement.Text)
	return strings.Join(statement.Argv(), " ") + redirects
}

func (l TextLists) predictText(text string, isReadOnly bool) permission.Prediction {
	matched := l.lists().strictest(rule.Shell, func(listed *ListedRule) bool {
		return !l.IsIgnored(listed) && matchesTextPattern(listed.Pattern, text)
	})
	switch {
	case matched != nil:
		return permission.ByRule(matched.Rule)
	case isReadOnly:
		return permission.ByDefault(allow, "the command only reads")
	}
	return permission.ByDefault(ask, "no rule allows it")
}

// matchesTextPattern takes a pattern without a star for a command with any arguments, and " *" for none or some.
func matchesTextPattern(pattern, text string) bool {
	start, rest, hasStar := strings.Cut(pattern, "*")
	switch {
	case !hasStar:
		return pattern == "" || hasWordPrefix(text, pattern)
	case !strings.HasPrefix(text, strings.TrimSuffix(start, " ")):
		return false
	case rest == "":
		return words.MatchWithOptionalArguments(pattern, text)
	}
	expression := strings.NewReplacer(` \*`, "( .*)?", `\*`, ".*").Replace(regexp.QuoteMeta(pattern))
	matches, err := regexp.MatchString("(?s)^"+expression+"$", text)
	return err == nil && matches
}

// IsIgnored reports whether the mode ignores an allow rule for commands, as too broad.
func (l TextLists) IsIgnored(listed *ListedRule) bool {
	if l.Mode.Value != AutoMode || listed.Decision != allow || listed.Kind != rule.Shell {
		return false
	}
	program, _, hasArguments := strings.Cut(listed.Pattern, " ")
	program = strings.TrimRight(program, "*")
	isOpen := !hasArguments || strings.Contains(listed.Pattern, "*")
	return program == "" || isOpen && words.InList(l.BroadPrograms, path.Base(program))
}

// restrictionsOnFiles applies the deny and ask rules for files and hosts to what a command line uses.
func (l TextLists) restrictionsOnFiles(outline *shell.Outline) []permission.Prediction {
	var predictions []permission.Prediction
	folders := l.Folders
	for _, statement := range outline.Statements {
		if script, isShell := shell.ScriptOf(statement.Argv()); isShell {
			predictions = append(predictions, l.restrictionsOnFiles(shell.OutlineOf(script))...)
		}
		argv := statement.Argv()
		for len(argv) > 0 && argv[0] != "xargs" && shell.Unwrap(argv) != nil {
			argv = shell.Unwrap(argv)
		}
		var calls []permission.Call
		for _, access := range usedFiles(folders, statement, argv, true) {
			call := permission.Call{Kind: rule.Read, Subject: access.Path}
			if access.Changes() {
				call.Kind = rule.Edit
			}
			calls = append(calls, call)
		}
		for _, url := range shell.FetchedURLs(argv) {
			calls = append(calls, permission.Call{Kind: rule.Fetch, Subject: url})
		}
		for _, call := range calls {
			if matched := l.ruleFor(call, WriteTool); matched != nil && matched.Decision != allow {
				predictions = append(predictions, permission.ByRule(matched.Rule).About(statement.FullText))
			}
		}
		folders = afterStatement(folders, statement)
	}
	return predictions
}

func (l TextLists) isReadOnlyLine(outline *shell.Outline) bool {
	const unsure = shell.ControlFlow | shell.Declaration | shell.Timed | shell.Unparsed
	isUnsafe := func(statement *shell.Statement) bool { return !l.isReadOnlyStatement(outline, statement) }
	return !outline.Constructs.Has(unsure) && !slices.ContainsFunc(outline.Statements, isUnsafe)
}

func (l TextLists) isReadOnlyStatement(outline *shell.Outline, statement *shell.Statement) bool {
	argv := statement.Argv()
	if script, isShell := shell.ScriptOf(argv); isShell && len(outline.Statements) == 1 {
		return l.isReadOnlyLine(shell.OutlineOf(script))
	}
	// Even a redirect to /dev/null counts as a write.
	writes := slices.ContainsFunc(statement.Redirects, func(redirect shell.Redirect) bool { return redirect.Writes })
	if writes || statement.Assignments != nil || statement.Has(shell.Substitution) || !l.ReadOnly.Has(argv) {
		return false
	}
	if words.InList("awk find git printf rg sed sort tree uniq", argv[0]) {
		return !statement.Has(shell.Glob|shell.Variable|shell.HomeVariable) && !runsGitElsewhere(outline, argv)
	}
	return true
}

// runsGitElsewhere reports whether git might read the settings of another repository, which can name programs.
func runsGitElsewhere(outline *shell.Outline, argv []string) bool {
	changesFolder := slices.ContainsFunc(outline.Statements, func(s *shell.Statement) bool {
		return s.Program() == "cd"
	})
	return changesFolder && len(argv) > 1 && argv[0] == "git" && words.InList("diff status", argv[1])
}
