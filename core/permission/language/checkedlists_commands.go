package language

import (
	"path"
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
)

// This file has how CheckedLists decides about a command line.

const (
	// hidingConstructs keep every allow rule from matching, but for one that spells the whole line.
	hidingConstructs = shell.Background | shell.Block | shell.Braces | shell.Declaration | shell.HereDocument |
		shell.Subshell | shell.Substitution | shell.Unparsed | shell.Variable
	// ornateConstructs keep a line of read-only commands from running without a rule.
	ornateConstructs = shell.Comment | shell.ControlFlow | shell.QuotedHereDocument | shell.Timed | shell.Message

	// transparentWrappers are those that an allow rule sees through. A deny rule sees through all.
	transparentWrappers = "timeout time nice nohup stdbuf command xargs"
	// fileCommands are those that a mode which accepts edits runs too.
	fileCommands = "mkdir touch rm rmdir cp mv sed"
	// pathCommands are those whose files are checked, and listingCommands those whose operands all are paths.
	pathCommands = fileCommands + ` tee cat head tail sort uniq wc cut paste column tr file stat diff cmp comm awk
		strings hexdump od base64 nl tac rev fold grep egrep fgrep rg jq md5sum sha1sum sha256sum`
	listingCommands = "cd ls find du tree file stat"
)

func (l CheckedLists) predictCommand(line string) permission.Prediction {
	outline := shell.OutlineOf(line)
	if restricted, isRestricted := l.restriction(outline); isRestricted {
		return restricted
	}
	isWholeTool := func(listed *ListedRule) bool { return listed.Pattern == "" && !l.IsIgnored(listed) }
	if everything := l.lists().find(allow, rule.Shell, isWholeTool); everything != nil {
		return permission.ByRule(everything.Rule)
	}
	predictions := l.checkPaths(outline)
	isWholeLine := func(listed *ListedRule) bool {
		return listed.Pattern == strings.TrimSpace(line) && !l.IsIgnored(listed)
	}
	if spelled := l.lists().find(allow, rule.Shell, isWholeLine); spelled != nil {
		return permission.Strictest(append(predictions, permission.ByRule(spelled.Rule))...)
	}
	if outline.Constructs.Has(hidingConstructs) {
		return permission.ByDefault(ask, "no rule matches a line with a subshell, a variable or a substitution")
	}
	for _, statement := range outline.Statements {
		if !statement.IsNested {
			predictions = append(predictions, l.predictStatement(outline, statement).About(statement.Text))
		}
	}
	return permission.Strictest(append(predictions, permission.ByDefault(allow, "it runs no command"))...)
}

// restriction returns the prediction of a deny or an ask rule, or of a protected file. No allow rule lifts those.
func (l CheckedLists) restriction(outline *shell.Outline) (prediction permission.Prediction, isRestricted bool) {
	if denial, isDenied := l.restrictionByRule(outline, deny); isDenied {
		return denial, true
	}
	touchesProtected := false
	for folders, statement := range l.withFolders(outline) {
		for _, access := range l.filesOf(folders, statement) {
			if denial := l.denialOf(access); denial != nil {
				return permission.ByRule(denial.Rule).About(statement.FullText), true
			}
			touchesProtected = touchesProtected || access.Changes() && l.isProtected(access.Path)
		}
	}
	if question, isAsked := l.restrictionByRule(outline, ask); isAsked {
		return question, true
	}
	return permission.ByDefault(ask, "it changes a protected file"), touchesProtected
}

func (l CheckedLists) restrictionByRule(
	outline *shell.Outline, decision permission.Decision,
) (permission.Prediction, bool) {
	wholeLine := []string{strings.TrimSpace(outline.Source)}
	for _, statement := range outline.Statements {
		if matched := l.lists().find(decision, rule.Shell, matchesAny(everySpelling(statement))); matched != nil {
			return permission.ByRule(matched.Rule).About(statement.Text), true
		}
	}
	if matched := l.lists().find(decision, rule.Shell, matchesAny(wholeLine)); matched != nil {
		return permission.ByRule(matched.Rule), true
	}
	return permission.Prediction{}, false
}

// everySpelling returns the texts of a statement that a deny or an ask rule is matched against.
func everySpelling(statement *shell.Statement) []string {
	spellings := []string{statement.Text}
	for argv := statement.Argv(); len(argv) > 0; argv = shell.Unwrap(argv) {
		withBareName := slices.Concat([]string{path.Base(argv[0])}, argv[1:])
		spellings = append(spellings, strings.Join(argv, " "), strings.Join(withBareName, " "))
	}
	return spellings
}

func matchesAny(spellings []string) func(*ListedRule) bool {
	return func(listed *ListedRule) bool {
		return listed.Pattern == "" || slices.ContainsFunc(spellings, func(text string) bool {
			return matchesCommandPattern(listed.Pattern, text)
		})
	}
}

// matchesCommandPattern takes "x:*" and "x *" for x alone or with arguments. A pattern without a star is exact.
func matchesCommandPattern(pattern, text string) bool {
	if !strings.Contains(pattern, "*") {
		return pattern == text
	}
	if strings.Contains(text, "  ") {
		text = words.OneLine(text)
	}
	if prefix, isPrefix := strings.CutSuffix(pattern, ":*"); isPrefix {
		return hasWordPrefix(text, prefix)
	}
	if strings.Count(pattern, "*") == 1 {
		return words.MatchWithOptionalArguments(pattern, text)
	}
	return words.MatchWildcard(pattern, text)
}

// withFolders yields each statement with the folders that it runs in.
func (l CheckedLists) withFolders(outline *shell.Outline) func(func(permission.Folders, *shell.Statement) bool) {
	return func(yield func(permission.Folders, *shell.Statement) bool) {
		folders := l.Folders
		for _, statement := range outline.Statements {
			if !yield(folders, statement) {
				return
			}
			folders = afterStatement(folders, statement)
		}
	}
}

// unwrapped returns a command without the wrappers that an allow rule sees through.
func unwrapped(argv []string) []string {
	for len(argv) > 0 && words.InList(transparentWrappers, argv[0]) && shell.Unwrap(argv) != nil {
		argv = shell.Unwrap(argv)
	}
	return argv
}

// filesOf returns the files of a statement that are checked.
func (l CheckedLists) filesOf(folders permission.Folders, statement *shell.Statement) []shell.FileAccess {
	argv := unwrapped(statement.Argv())
	program := append(argv, "")[0]
	accesses := usedFiles(folders, statement, argv, words.InList(pathCommands, program))
	var listed []string
	switch {
	case program == "find":
		firstOption := slices.IndexFunc(append(argv, "-"), func(word string) bool {
			return strings.HasPrefix(word, "-")
		})
		listed = argv[1:firstOption]
	case words.InList(listingCommands, program):
		listed = Operands(argv)
	case program == "git" && len(argv) > 1 && argv[1] == "diff":
		listed = Operands(argv[1:])
	}
	for _, file := range listed {
		accesses = append(accesses, shell.FileAccess{Path: folders.Absolute(file), Effect: shell.Reads})
	}
	return accesses
}

// denialOf returns the deny rule whose path fits a file that a command uses, or nil.
func (l CheckedLists) denialOf(access shell.FileAccess) *ListedRule {
	if !access.Changes() {
		return l.lists().find(deny, rule.Read, l.namesFile(access.Path))
	}
	return l.lists().find(deny, rule.Edit, func(listed *ListedRule) bool {
		return l.namesFile(access.Path)(listed) || access.Recursive && l.coversFolder(listed, access.Path)
	})
}

// checkPaths returns a question for each statement that reaches too far, whatever rule allows its command.
func (l CheckedLists) checkPaths(outline *shell.Outline) []permission.Prediction {
	var questions []permission.Prediction
	folderChanges := 0
	for folders, statement := range l.withFolders(outline) {
		accesses := l.filesOf(folders, statement)
		reason := l.whyTooFar(statement, accesses)
		hasMoved := folders.Dir != l.Dir
		if hasMoved && (statement.Program() == "git" || slices.ContainsFunc(accesses, shell.FileAccess.Changes)) {
			reason = "it changes the folder before it runs git or writes a file"
		}
		if statement.Program() == "cd" {
			folderChanges++
		}
		if folderChanges > 1 {
			reason = "it changes the folder more than once"
		}
		if reason != "" {
			questions = append(questions, permission.ByDefault(ask, reason).About(statement.FullText))
		}
	}
	return questions
}

// whyTooFar says why the files of a statement lead to a question, or returns "".
func (l CheckedLists) whyTooFar(statement *shell.Statement, accesses []shell.FileAccess) string {
	argv := unwrapped(statement.Argv())
	program := append(argv, "")[0]
	for _, access := range accesses {
		isAllowedEdit := l.lists().find(allow, rule.Edit, l.namesFile(access.Path)) != nil
		isAllowedRead := !access.Changes() && l.lists().find(allow, rule.Read, l.namesFile(access.Path)) != nil
		switch {
		case access.Changes() && (statement.Has(shell.Tilde) || strings.ContainsAny(access.Path, "*?[")):
			return "it changes a file that it names with a wildcard or a tilde"
		case isAllowedEdit, isAllowedRead:
		case !l.isInProject(access.Path):
			return "it uses a file outside the project"
		case access.Redirect && access.Changes() && !l.acceptsEdits():
			return "its redirect writes a file that no rule lets it edit"
		}
	}
	switch {
	case words.InList("cp mv", program) && len(Operands(argv)) < len(argv)-1:
		return program + " with an option is always asked about"
	case program == "find" && hasAnyOption(argv, FindActions):
		return "find with an action is always asked about"
	}
	return ""
}

func (l CheckedLists) predictStatement(outline *shell.Outline, statement *shell.Statement) permission.Prediction {
	argv := unwrapped(statement.Argv())
	if len(argv) == 0 {
		return permission.ByDefault(allow, "it runs no command")
	}
	spellings := l.allowedSpellings(statement)
	matched := l.lists().find(allow, rule.Shell, func(listed *ListedRule) bool {
		return listed.Pattern != "" && matchesAny(spellings)(listed) && !l.IsIgnored(listed)
	})
	// Of the wrappers, the mode sees only through nohup.
	isWrapped := statement.Program() != argv[0] && statement.Program() != "nohup" || outline.Constructs.Has(shell.Timed)
	isFileCommand := words.InList(fileCommands, argv[0]) && argv[0] != "mv" && !isWrapped
	switch {
	case matched != nil:
		return permission.ByRule(matched.Rule)
	case l.isReadOnly(outline, statement, argv):
		return permission.ByDefault(allow, "the command only reads")
	case l.acceptsEdits() && isFileCommand && statement.Assignments == nil:
		return permission.BySetting(allow, l.Mode, l.Mode.Value+" mode runs file commands in the project unasked")
	}
	return permission.ByDefault(ask, "no rule allows it")
}

// allowedSpellings returns the texts of a statement that an allow rule is matched against. Quotes stay in them.
func (l CheckedLists) allowedSpellings(statement *shell.Statement) []string {
	spellings := []string{statement.Text}
	for _, assignment := range statement.Assignments {
		if name, _, _ := strings.Cut(assignment, "="); !words.InList(l.SafeVariables, name) {
			return spellings
		}
	}
	skipped := len(statement.Words) - len(unwrapped(statement.Argv()))
	if skipped == 0 && statement.Assignments == nil {
		return spellings
	}
	var texts []string
	for _, word := range statement.Words {
		texts = append(texts, word.Text)
	}
	return append(spellings, strings.Join(texts, " "), strings.Join(texts[skipped:], " "))
}

func (l CheckedLists) isReadOnly(outline *shell.Outline, statement *shell.Statement, argv []string) bool {
	hasDollar := strings.Contains(statement.Text, "$")
	if statement.Assignments != nil || hasDollar || statement.Has(shell.Tilde) || !l.ReadOnly.Has(argv) {
		return false
	}
	if statement.Program() == "xargs" {
		return words.InList("echo printf wc grep head tail", argv[0])
	}
	// A wildcard could turn into an option.
	if statement.Has(shell.Glob) && words.InList("git find sort sed rg jq", argv[0]) {
		return false
	}
	return !outline.Constructs.Has(ornateConstructs) || l.hasAllowedStatement(outline)
}

// hasAllowedStatement reports whether a rule allows any statement of a line. The read-only ones then pass too.
func (l CheckedLists) hasAllowedStatement(outline *shell.Outline) bool {
	return slices.ContainsFunc(outline.Statements, func(statement *shell.Statement) bool {
		return l.lists().find(allow, rule.Shell, matchesAny(l.allowedSpellings(statement))) != nil
	})
}
