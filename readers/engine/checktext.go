package engine

import (
	"path"
	"slices"
	"strings"

	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/vars"
	"ambit/core/words"
	"ambit/readers/doc"
)

// This file finds text that was meant to be replaced, and reaches a server as it is: placeholders, "~" and code.

func (r *Reading) checkPlaceholders(server *Server) {
	for _, value := range valuesOf(server.Entry) {
		placeholder := secret.PlaceholderIn(value.Text())
		// In a script, angle brackets are redirects.
		isScript := value.isArgument && strings.HasPrefix(placeholder, "<") && strings.ContainsAny(value.Text(), "|;")
		isTemplate := words.AnyInList("format template pattern prompt regex", words.SplitIdentifier(value.name))
		if placeholder != "" && !isScript && !isTemplate {
			r.WarnOf(setup.Placeholder, server, value.Node, "%s of %q has the placeholder %s; put your own value there",
				value.label, server.Name, placeholder)
		}
	}
}

// programName returns the name of a program without its folder or a Windows extension.
func programName(command string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(command, `\`, "/")))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// runsThrough reports whether any word of a server's command is one of some programs, with or without a version.
func runsThrough(server *Server, programs string) bool {
	return slices.ContainsFunc(commandWordsOf(FieldsOf(server.Entry)), func(word *doc.Node) bool {
		name, _, _ := strings.Cut(programName(word.Text()), "@")
		first, _, _ := strings.Cut(word.Text(), " ")
		return words.InList(programs, name) || words.InList(programs, first)
	})
}

// expandingPrograms fill in the variables and the "~" of their arguments, or hand them to a shell.
const expandingPrograms = "sh bash zsh dash fish nu cmd powershell pwsh wsl ssh env-cmd cross-env dotenv " +
	"dotenv-cli dotenvx envmcp op doppler infisical mcp-remote supergateway"

// tildeReaders are the servers that are known to read a "~" as the home folder.
const tildeReaders = "server-filesystem mcp-server-filesystem desktop-commander"

func (r *Reading) checkTildes(server *Server) {
	if !r.Strictness.LeavesPaths {
		return
	}
	values := valuesOf(server.Entry)
	if dir := server.Entry.Get("cwd"); server.Launch.Dir.Reveal() != "" && !r.Strictness.ExpandsTildeInDir {
		values = append(values, entryValue{Node: dir, label: `"cwd"`})
	}
	isReadLater := runsThrough(server, expandingPrograms+" "+tildeReaders)
	for i, value := range values {
		isCommand := i == 0 && value.isArgument
		before, after, hasTilde := strings.Cut(value.Text(), "~/")
		flag, hasEquals := strings.CutSuffix(before, "=")
		startsPath := before == "" || value.isArgument && hasEquals && isFlag(flag)
		if !hasTilde || !startsPath || isReadLater && !isCommand && value.label != `"cwd"` {
			continue
		}
		mistake := r.MistakeOf(setup.TildeUnexpanded, server, value.Node,
			`%s passes on the "~" in %s of %q as it is; write the whole path`, r.Name, value.label, server.Name)
		// One person's home is no answer in a file that a team shares.
		if mistake.Source.Scope != setup.Project && r.Home != "" {
			expanded := before + r.Home + "/" + after
			mistake = mistake.WithEdits(`Write the home folder in place of "~"`, value.Node, SetTo(expanded))
		}
		r.AddMistake(mistake)
	}
}

func isFlag(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "= ")
}

// checkExpressions finds code where a value belongs, and references that only another runtime would fill in.
func (r *Reading) checkExpressions(server *Server) {
	if r.ID == setup.UnknownRuntime {
		return
	}
	isReadLater := runsThrough(server, expandingPrograms)
	for _, value := range valuesOf(server.Entry) {
		start, end, variable := findExpression(value.Text())
		switch {
		case value.isArgument && (isReadLater || words.InList("-c -e -p --eval", value.name) && variable != ""):
		case variable != "":
			r.warnOfWrongSyntax(server, value.Node, vars.Ref{Start: start, End: end, Name: variable})
		case hasCommandSubstitution(value.Text()) && r.Strictness.LeavesPaths && !isReadLater:
			r.WarnOf(setup.VariableUnexpanded, server, value.Node,
				"%s runs no shell, so %q gets $(…) in %s as plain text; start the server with a script",
				r.Name, server.Name, value.label)
		case r.Strictness.LeavesPaths:
			r.checkOthersReferences(server, value)
		}
	}
}

// findExpression finds the way in which JavaScript or PowerShell reads a variable. The name is "" if there is none.
func findExpression(text string) (start, end int, variable string) {
	forms := [][2]string{{"${process.env.", "}"}, {"${env.", "}"}, {"process.env.", ""}, {"$env:", ""}}
	for _, form := range forms {
		before, after, isFound := strings.Cut(text, form[0])
		name := after[:len(after)-len(strings.TrimLeft(after, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"))]
		isWholeValue := before == "" || before == "Bearer "
		isClosedName := IsVariableName(name) && strings.HasPrefix(after[len(name):], form[1])
		if isFound && isClosedName && (form[1] != "" || isWholeValue) {
			return len(before), len(before) + len(form[0]) + len(name) + len(form[1]), name
		}
	}
	return 0, 0, ""
}

func hasCommandSubstitution(text string) bool {
	before, after, isFound := strings.Cut(text, "$(")
	startsWord := before == "" || strings.ContainsAny(before[len(before)-1:], " =")
	return isFound && strings.Contains(after, ")") && startsWord
}

// checkOthersReferences finds an editor's own variables, and arguments in another runtime's syntax.
// checkVariables has judged the syntax of all other values.
func (r *Reading) checkOthersReferences(server *Server, value entryValue) {
	for _, ref := range vars.Find(value.Text()) {
		_, isSetByEntry := server.Launch.Env[ref.Name]
		isEditorVariable := words.InList("workspaceFolder workspaceRoot workspaceFolderBasename userHome", ref.Name) ||
			strings.HasPrefix(ref.Name, "input:")
		isFilled := ref.Syntax&r.VariableSyntax != 0
		switch {
		case isEditorVariable && r.VariableSyntax&vars.EnvPrefix == 0 && !ref.HasDefault && server.Source.Via == "":
			r.WarnOf(setup.VariableUnexpanded, server, value.Node,
				"%s does not know ${%s}, which is an editor's variable; write its value in %s of %q",
				r.Name, ref.Name, value.label, server.Name)
		case value.isArgument && !isFilled && !isSetByEntry && ref.Syntax != vars.Percent && IsVariableName(ref.Name):
			r.warnOfWrongSyntax(server, value.Node, ref)
		}
	}
}
