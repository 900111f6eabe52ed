package runtimes

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/shell"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/host"
)

// This file finds the hooks that never run: those on an unknown event, of the wrong shape, or with no program.

// hookSettings are the keys beside the events, which some runtimes have in "hooks".
const hookSettings = "enabled disabled notifications state managed_dir windows_managed_dir"

func (r *Runtime) checkHooks(p engine.Permissions, src *engine.Source) {
	isInPlugin := slices.ContainsFunc(p.PluginDirs, func(dir string) bool { return words.IsWithin(src.Path, dir) })
	if !p.IsThorough() || p.AssumesTrust || isInPlugin || src.PluginDir != "" {
		return
	}
	for _, event := range src.Parsed().Get("hooks").Members() {
		isComment := strings.IndexAny(event.Key, "_/$#") == 0
		switch {
		case isComment, words.InList(hookSettings, event.Key), event.Value.IsEmpty():
		case r.isUnknownEvent(event.Key):
			r.reportUnknownEvent(p, src, event)
		case event.Value.Kind() != doc.List:
			p.Warn(setup.HookNeverRuns, src, event.Line,
				"%s skips %q, which is not a list; write it as one", p.Name, event.Key)
		default:
			for _, item := range event.Value.Items() {
				r.checkHookItem(p, src, event.Key, item)
			}
		}
	}
}

// isUnknownEvent reports whether the runtime surely has no event of a name.
func (r *Runtime) isUnknownEvent(name string) bool {
	if words.InList(r.Hooks.KnownEvents, name) {
		return false
	}
	return !r.Hooks.MayHaveOtherEvents || len(words.Nearest(name, strings.Fields(r.Hooks.KnownEvents))) > 0
}

func (r *Runtime) reportUnknownEvent(p engine.Permissions, src *engine.Source, event doc.Member) {
	known := strings.Fields(r.Hooks.KnownEvents)
	nearest := words.Nearest(event.Key, known)
	advice := words.DidYouMean(event.Key, known)
	if advice == "" {
		advice = "; use one such as " + words.List([]string{r.Hooks.Gate[0].Name, r.Hooks.Start[0].Name}, "or")
	}
	mistake := engine.Mistake{
		Code:    setup.HookUnknownEvent,
		Source:  src,
		Line:    event.Line,
		Message: fmt.Sprintf("%s has no event %q%s", p.Name, event.Key, advice),
	}
	// A project's hook is code that came with the clone, so no repair makes it run.
	isOnlyCase := len(nearest) == 1 && strings.EqualFold(nearest[0], event.Key)
	if isOnlyCase && src.Scope == setup.User && src.Parsed().Get("hooks", nearest[0]) == nil {
		mistake = mistake.WithEdits("Rename the event to "+nearest[0], event.Value, engine.RenameTo(nearest[0]))
	}
	p.AddMistake(mistake)
}

// checkMatcher reports a matcher that names a built-in tool in the wrong case, or as a permission rule would.
func (r *Runtime) checkMatcher(p engine.Permissions, src *engine.Source, event string, matcher *doc.Node) {
	if !r.Hooks.MatchesToolNamesExactly || !strings.Contains(event, "Tool") {
		return
	}
	name, inside, isRule := strings.Cut(matcher.Text(), "(")
	// In a regular expression such as "Bash(Output)?", the brackets have no colon, space or wildcard.
	isRule = isRule && strings.HasSuffix(inside, ")") && strings.ContainsAny(inside, ": *") && inside[0] != '?'
	tool := r.Tools.Spelling(name)
	switch {
	case tool == "":
	case isRule && inside != ".*)":
		p.Warn(setup.HookNeverRuns, src, matcher.Line(),
			"a matcher takes only a tool's name, so this hook on %s never runs; write %q", event, tool)
	case name == matcher.Text() && name != tool:
		p.Warn(setup.HookNeverRuns, src, matcher.Line(),
			"no tool is called %q, so this hook on %s never runs; write %q", name, event, tool)
	}
}

// checkHookItem checks an item of an event's list, which is a handler or a group of them.
func (r *Runtime) checkHookItem(p engine.Permissions, src *engine.Source, event string, item *doc.Node) {
	r.checkMatcher(p, src, event, item.Get("matcher"))
	handlers := item.Get("hooks").Items()
	if item.Get("hooks") == nil && r.Hooks.NeedsGroups {
		p.Warn(setup.HookNeverRuns, src, cmp.Or(item.Get("command"), item).Line(),
			`%s skips this hook on %s; put it in a group, as in {"hooks": [{"type": "command", "command": "…"}]}`,
			p.Name, event)
		return
	}
	if handlers == nil {
		handlers = []*doc.Node{item}
	}
	for _, handler := range handlers {
		command := handler.GetFirst("command", "bash")
		if r.Hooks.NeedsGroups && handler.Get("type") == nil {
			p.Warn(setup.HookNeverRuns, src, cmp.Or(command, handler).Line(),
				`%s skips this hook on %s, which has no "type"; add "type": "command"`, p.Name, event)
			continue
		}
		// With any of these, the line is not what a Unix shell runs in the project's folder.
		if !p.Discovering || p.OS == host.Windows || hasAny(handler, "cwd", "env", "shell", "args") {
			continue
		}
		if fault := r.missingFromHook(p, src, command.Text()); fault != "" {
			p.Warn(setup.HookProgramMissing, src, command.Line(), "the hook on %s runs %s", event, fault)
		}
	}
}

// missingFromHook names the program or script that a hook's line starts with, and says what is wrong with it.
// It returns "" for a line that works, and for one that may look for its program before it runs it.
func (r *Runtime) missingFromHook(p engine.Permissions, src *engine.Source, line string) string {
	if strings.Contains(line, "||") || strings.Contains(line, "PATH") {
		return ""
	}
	// A user's hook runs in every project, and a path into the project need not be there in this one.
	project := shell.RemoteDir
	if src.Scope.IsInProject() {
		project = p.Start().Root
	}
	environment := shell.Environment{
		Dir:  project,
		Home: cmp.Or(p.Home, shell.RemoteDir),
		Env:  map[string]string{r.Hooks.ProjectVariable: project, "HOME": cmp.Or(p.Home, shell.RemoteDir)},
	}
	for _, command := range shell.Analyze(line, environment).Commands {
		if len(command.Argv) == 0 {
			continue
		}
		if !strings.HasPrefix(strings.TrimSpace(line), command.Source) {
			return ""
		}
		return missingFromCommand(p, src, command)
	}
	return ""
}

// shellBuiltins are the commands that a shell runs without a program.
const shellBuiltins = `. : [ [[ alias builtin cd command declare echo eval exec exit export false hash kill
	let local printf pushd pwd read readonly return set shift shopt source test trap true type ulimit umask unset wait`

func missingFromCommand(p engine.Permissions, src *engine.Source, command *shell.Command) string {
	isMissing := func(written string) bool {
		file := shell.AbsolutePath(command.Dir, written)
		// Some runtimes start a hook in the folder of its file.
		isBesideFile := p.Exists(shell.AbsolutePath(path.Dir(src.Path), written))
		return shell.IsKnown(file) && !words.IsWithin(file, shell.RemoteDir) && !isBesideFile && p.IsSurelyMissing(file)
	}
	program := command.Argv[0]
	file := shell.AbsolutePath(command.Dir, program)
	hasFolder := strings.Contains(program, "/")
	switch {
	case !shell.IsKnown(program), words.InList(shellBuiltins, program):
		return ""
	case !hasFolder && p.IsNotOnPath(program, ""):
		return secret.MaskCommand(program) + ", which is not on your PATH; install it, or remove the hook"
	case hasFolder && isMissing(program):
		return secret.MaskCommand(file) + ", which is not there; restore it, or remove the hook"
	case hasFolder && p.Exists(file) && !p.IsProgram(file):
		return secret.MaskCommand(file) + `, which is not executable; run "chmod +x" on it`
	}
	script := scriptOf(command)
	if script != "" && isMissing(script) {
		file = shell.AbsolutePath(command.Dir, script)
		return secret.MaskCommand(file) + ", which is not there; restore it, or remove the hook"
	}
	return ""
}

// scriptOf returns the script that an interpreter is to run, or "".
func scriptOf(command *shell.Command) string {
	isInterpreter := words.InList(engine.Interpreters, command.Name()) && command.Name() != "npx"
	operands := slices.DeleteFunc(slices.Clone(command.Argv[1:]), func(word string) bool { return word == "run" })
	if !isInterpreter || len(operands) == 0 || !engine.IsScript(operands[0]) {
		return ""
	}
	return operands[0]
}
