package language

import (
	"cmp"
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/shell"
	"ambit/core/words"
)

// This file has how RankedRules decides about a command line. It judges the whole line, and then each part.

func (l RankedRules) predictCommand(line string) permission.Prediction {
	prediction, top := l.judgeLine(strings.TrimSpace(line), 0)
	substitutes := shell.OutlineOf(line).Constructs.Has(shell.Substitution | shell.Message)
	if prediction.Decision == allow && substitutes && (top == nil || !top.AllowsSubstitutions) {
		return permission.ByDefault(deny, "it refuses a command with a substitution")
	}
	return prediction
}

// judgeLine also returns the rule that matched the whole line, or nil. depth counts the lines that hold this one.
func (l RankedRules) judgeLine(line string, depth int) (permission.Prediction, *RankedRule) {
	const maxDepth = 5
	call := permission.Command(line)
	top := l.topRule(call, 0)
	whole := l.predictByRank(call, top)
	outline := shell.OutlineOf(line)
	if whole.Decision == deny {
		return whole, top
	}
	if outline.Constructs.Has(shell.Unparsed) || depth > maxDepth {
		return permission.ByDefault(ask, "it cannot parse the command"), nil
	}

	objection := l.objectionToSyntax(outline, top)
	if !top.hasPattern() && depth == 0 {
		objection = cmp.Or(l.objectionToCommand(outline), objection)
		if whole.Decision == ask && l.isKnownSafe(outline) {
			whole = permission.ByDefault(allow, "the command only reads")
		}
	}
	parts, allHaveRules := l.judgeParts(outline, depth)
	switch {
	case objection != "" && whole.Decision == allow:
		whole = permission.ByDefault(ask, objection)
	case objection == "" && !top.hasPattern() && allHaveRules:
		whole = parts[0]
	}
	return permission.Strictest(append(parts, whole)...), top
}

// judgeParts judges the commands of a line that has several, and the scripts that it hands to a shell.
// It also reports whether there are any, and each is allowed by a rule with a pattern.
func (l RankedRules) judgeParts(outline *shell.Outline, depth int) (parts []permission.Prediction, allHaveRules bool) {
	allHaveRules = true
	for _, statement := range outline.Statements {
		var texts []string
		if script, isShell := shell.ScriptOf(statement.Argv()); isShell {
			texts = append(texts, script)
		}
		if statement.Text != outline.Source && statement.Text != "" {
			texts = append(texts, statement.Text)
		}
		for _, text := range texts {
			part, top := l.judgeLine(text, depth+1)
			parts = append(parts, part.About(text))
			allHaveRules = allHaveRules && part.Decision == allow && top.hasPattern()
		}
	}
	return parts, allHaveRules && parts != nil
}

// objectionToSyntax says why a line is asked about though its rule allows it, or returns "".
func (l RankedRules) objectionToSyntax(outline *shell.Outline, top *RankedRule) string {
	allowsRedirects := top != nil && top.AllowsRedirects || l.Mode.Value == EditMode && !top.hasPattern()
	switch {
	case outline.Constructs.Has(shell.Redirection) && !allowsRedirects:
		return "it asks about a command with a redirect"
	case outline.Constructs.Has(shell.Substitution|shell.Message) && (top == nil || !top.AllowsSubstitutions):
		return "it asks about a command with a substitution"
	}
	return ""
}

// objectionToCommand says why a line is asked about though a rule allows the whole shell, or returns "".
func (l RankedRules) objectionToCommand(outline *shell.Outline) string {
	runsGit := func(statement *shell.Statement) bool { return statement.Program() == "git" }
	if !l.IsTrusted && slices.ContainsFunc(outline.Statements, runsGit) {
		return "it asks about git in a folder that is not trusted"
	}
	if l.isDangerous(flatWords(outline)) {
		return "it takes the command for a dangerous one"
	}
	return ""
}

// flatWords returns all words of a line as one command, which is how the checks of safety see it.
func flatWords(outline *shell.Outline) []string {
	var all []string
	for _, statement := range outline.Statements {
		all = slices.Concat(all, statement.Assignments, statement.Argv())
	}
	return all
}

func (l RankedRules) isDangerous(argv []string) bool {
	if len(argv) < 2 {
		return false
	}
	switch argv[0] {
	case "sudo":
		return l.isDangerous(argv[1:])
	case "rm":
		return words.InList("-f -rf -fr", argv[1])
	case "ln":
		return shell.ParseOptions(argv[1:], "").Has("-s --symbolic")
	case "find":
		return hasAnyOption(argv, FindActions)
	case "git":
		return argv[1] == "-c" || words.InList("status log diff show branch", argv[1]) && !l.ReadOnly.Has(argv)
	}
	return false
}

func (l RankedRules) isKnownSafe(outline *shell.Outline) bool {
	const expansions = shell.Braces | shell.Glob | shell.HomeVariable | shell.Variable | shell.Substitution
	argv := flatWords(outline)
	if len(argv) == 0 || outline.Constructs.Has(expansions|shell.Subshell|shell.ControlFlow) {
		return false
	}
	if argv[0] == "git" {
		command := shell.Command{Argv: argv}
		return l.IsTrusted && argv[min(1, len(argv)-1)] != "-c" && l.ReadOnly.Has(command.NormalizedArgv())
	}
	takesNoFiles := words.InList("echo expr id pwd seq tr uname which whoami true false", argv[0])
	isOutside := func(operand string) bool { return !l.IsWithin(l.Absolute(operand), l.Dir) }
	return l.ReadOnly.Has(argv) && (takesNoFiles || !slices.ContainsFunc(Operands(argv), isOutside))
}
