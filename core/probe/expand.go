package probe

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ambit/core/health"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/vars"
	"ambit/core/words"
)

// expander expands the variables in one declaration as its runtime would. It
// collects the variables that have no value, and the values that must be masked.
type expander struct {
	declaration *setup.Declaration
	runtime     setup.Runtime
	machine     Machine
	projectRoot string
	// variables are the values that a reference can read.
	variables map[string]string

	// missing names the variables that nothing sets and the files that cannot be read.
	missing []string
	// heldByRuntime names the values that the runtime stores where Ambit cannot read them.
	heldByRuntime []string
	secrets       secret.Finder
}

func (p Planner) newExpander(declaration *setup.Declaration) *expander {
	e := &expander{
		declaration: declaration,
		runtime:     p.RuntimeOf(declaration),
		machine:     p.Machine,
		projectRoot: p.ProjectRoot,
		variables:   map[string]string{},
	}
	maps.Copy(e.variables, p.Env)
	e.secrets.AddFromEnvironment(p.Env)
	return e
}

// location returns the file and line of the declaration.
func (e *expander) location() string {
	return fmt.Sprintf("%s:%d", e.declaration.File, e.declaration.Line)
}

// expand returns a setting with the references in it replaced by their values.
func (e *expander) expand(setting secret.Text) string {
	return e.expandExcept(setting, nil)
}

// expandArgument expands a word of a server's command line. A reference to a
// variable that only the entry's own "env" sets is left as it is, since a shell
// or a bridge such as mcp-remote may expand it later.
func (e *expander) expandArgument(argument secret.Text) string {
	return e.expandExcept(argument, e.declaration.Launch.Env)
}

// expandExcept expands a setting, but leaves a reference that has no value yet if setLater has its name.
func (e *expander) expandExcept(setting secret.Text, setLater map[string]secret.Text) string {
	text := setting.Reveal()
	if e.hasEditorVariables() {
		text = strings.ReplaceAll(text, "${/}", "/")
	}
	if strings.Contains(text, "${user_config.") {
		e.heldByRuntime = append(e.heldByRuntime, "its settings")
	}
	return vars.Replace(text, func(ref vars.Ref) string {
		if value, ok := e.builtInVariable(ref.Name); ok && ref.Syntax == vars.Braced {
			return value
		}
		unexpanded := text[ref.Start:ref.End]
		runtimeKnowsSyntax := ref.Syntax&e.runtime.VariableSyntax != 0
		value, isSet := e.lookUp(ref.Name)
		_, isSetLater := setLater[ref.Name]
		switch {
		case ref.IsPastedKey, !runtimeKnowsSyntax:
			return unexpanded
		case ref.Syntax == vars.Indirect:
			return e.expandIndirect(ref.Name)
		case ref.HasDefault:
			return cmp.Or(value, ref.Default)
		case !isSet && isSetLater:
			return unexpanded
		}
		if secret.IsSecretName(ref.Name) {
			e.secrets.Add(value)
		}
		return e.require(ref.Name)
	})
}

// hasEditorVariables reports whether the runtime has variables such as
// ${workspaceFolder}. Those that write ${env:NAME} for the environment do.
func (e *expander) hasEditorVariables() bool { return e.runtime.VariableSyntax&vars.EnvPrefix != 0 }

// builtInVariable returns the value of a variable that the runtime defines itself.
func (e *expander) builtInVariable(name string) (value string, ok bool) {
	root := cmp.Or(e.projectRoot, e.machine.Dir)
	if slices.Contains(e.runtime.ProjectRootVariables, name) {
		return root, true
	}
	fromPluginOrAgent := e.declaration.Via != ""
	if !e.hasEditorVariables() && !fromPluginOrAgent {
		return "", false
	}
	switch name {
	case "workspaceFolder", "workspaceRoot", "workspacePath":
		return root, true
	case "workspaceFolderBasename":
		return path.Base(root), true
	case "userHome":
		return e.machine.Home, true
	case "pathSeparator":
		return "/", true
	case "cwd":
		return e.machine.Dir, true
	}
	return "", false
}

func (e *expander) lookUp(name string) (value string, ok bool) {
	// Windows ignores the case of a variable's name.
	if e.machine.Windows {
		if value, ok := e.variables[strings.ToUpper(name)]; ok {
			return value, true
		}
	}
	value, ok = e.variables[name]
	return value, ok
}

// require returns the value of a variable, and notes the variable if it has none.
func (e *expander) require(name string) string {
	if value, ok := e.lookUp(name); ok {
		return value
	}
	if e.runtimeHolds(name) {
		e.heldByRuntime = append(e.heldByRuntime, name)
	} else {
		e.missing = append(e.missing, name)
	}
	return ""
}

// runtimeHolds reports whether the runtime has its own value for a variable that the environment lacks.
func (e *expander) runtimeHolds(name string) bool {
	if slices.Contains(e.runtime.PrivateVariables, name) {
		return true
	}
	launch := e.declaration.Launch
	return e.runtime.HasSecretStore && launch != nil && slices.Contains(launch.ForwardedEnv, name)
}

// expandIndirect returns the text of the file that "file:PATH" names. Any other
// name is an input that the runtime asks the person for.
func (e *expander) expandIndirect(name string) string {
	file, isFile := strings.CutPrefix(name, "file:")
	if !isFile {
		e.heldByRuntime = append(e.heldByRuntime, name)
		return ""
	}
	if strings.HasPrefix(file, ".") {
		file = path.Join(path.Dir(e.declaration.File), file)
	}
	text := e.requireFile(file)
	e.secrets.Add(text)
	return strings.TrimSpace(text)
}

// requireFile returns the text of a file, and notes the file if it cannot be read.
func (e *expander) requireFile(file string) string {
	file = e.absolutePath(file)
	text, err := e.machine.ReadFile(file)
	if err != nil {
		e.missing = append(e.missing, "the file "+file)
	}
	return text
}

func (e *expander) absolutePath(file string) string {
	switch {
	case file == "~", strings.HasPrefix(file, "~/"):
		return e.machine.Home + strings.TrimPrefix(file, "~")
	case path.IsAbs(file), e.machine.Windows && startsWithDriveOrShare(file):
		return file
	}
	return path.Join(e.machine.Dir, file)
}

// startsWithDriveOrShare reports whether a Windows path starts like C:\ or \\server.
func startsWithDriveOrShare(file string) bool {
	return words.StartsWithDrive(file) || strings.HasPrefix(file, `\`)
}

// unresolvedResult returns the failure or skip for references that had no value, or nil if all had one.
func (e *expander) unresolvedResult() *health.Result {
	missing := sortedUnique(e.missing)
	isFile := func(name string) bool { return !vars.IsName(name) }
	var result health.Result
	switch {
	case slices.ContainsFunc(missing, isFile):
		result = health.Fail(health.MissingVariable, "it needs %s, which cannot be read", words.List(missing, "and")).
			WithFix("create it, or correct the entry at %s", e.location())
	case len(missing) > 0:
		result = health.Fail(health.MissingVariable,
			"it needs %s, which the environment does not set", words.List(missing, "and")).
			WithFix(`run "export %s=…" before you start %s`, missing[0], e.runtime.Name)
	case len(e.heldByRuntime) > 0:
		held := words.List(sortedUnique(e.heldByRuntime), "and")
		result = health.Skip(health.NeedsInput,
			"%s stores the value of %s where Ambit cannot read it", e.runtime.Name, held).
			WithFix("start it in %s to see that it works", e.runtime.Name)
	default:
		return nil
	}
	return &result
}

func sortedUnique(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
