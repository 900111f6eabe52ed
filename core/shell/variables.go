package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// variableValues returns the values of a variable: one, or several for an array.
func (w *walker) variableValues(name string) []string {
	values := w.variables[name]
	if len(values) > 0 {
		return values
	}
	position, err := strconv.Atoi(name)
	if err == nil && position >= 0 && position < len(w.arguments) {
		return w.arguments[position : position+1]
	}
	return []string{w.inheritedValue(name)}
}

// variableValue returns what "$name" stands for, which for an array is its first value.
func (w *walker) variableValue(name string) string { return w.variableValues(name)[0] }

// inheritedValue returns the value of a variable that the script has not set.
func (w *walker) inheritedValue(name string) string {
	switch name {
	case "HOME":
		return w.environment.Home
	case "PWD":
		return w.dir
	}
	if value, ok := w.environment.Env[name]; ok {
		return value
	}
	switch name {
	case "SHELL", "0", "BASH":
		return "sh"
	case "$", "?", "!", "#", "RANDOM", "UID", "PPID":
		return "1" // These hold numbers, and any number will do.
	}
	return Unset
}

// positionalArguments returns $1 and the arguments after it.
func (w *walker) positionalArguments() []string {
	if len(w.arguments) == 0 {
		return nil
	}
	return w.arguments[1:]
}

// expandParameter returns the values that "${…}" stands for.
func (w *walker) expandParameter(parameter *syntax.ParamExp) []string {
	// The forms that are not computed here can still hold commands, so they are walked.
	if parameter.Param == nil || parameter.Length {
		w.walkNested(parameter, "")
		return []string{Unknown}
	}
	if parameter.Excl || parameter.Slice != nil || parameter.Repl != nil {
		w.walkNested(parameter, "")
		values := w.variableValues(parameter.Param.Value)
		return []string{unknownFrom(values...)}
	}
	values := w.selectValues(parameter.Param.Value, parameter.Index)
	if parameter.Exp == nil {
		return values
	}
	return w.applyOperator(parameter.Exp, values)
}

// selectValues returns the values of "${name[index]}", or of "${name}" if index is nil.
func (w *walker) selectValues(name string, index syntax.ArithmExpr) []string {
	if meansAllValues(name) {
		return w.positionalArguments()
	}
	if index == nil {
		return w.variableValues(name)[:1]
	}
	indexWord, isWord := index.(*syntax.Word)
	if isWord && meansAllValues(indexWord.Lit()) {
		return w.variableValues(name)
	}
	w.walkNested(index, "")
	return []string{Unknown}
}

func meansAllValues(text string) bool { return text == "@" || text == "*" }

// applyOperator computes "${name:-operand}" and similar forms from the variable's values.
func (w *walker) applyOperator(expansion *syntax.Expansion, values []string) []string {
	value := strings.Join(values, " ")
	operand := w.expandWord(expansion.Word)
	isMissing := value == Unset || value == ""
	switch expansion.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if isMissing {
			return []string{operand}
		}
		return values
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if !isMissing {
			return values
		}
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if isMissing {
			return []string{""}
		}
		return []string{operand}
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		if !hasWildcard(operand) {
			return []string{strings.TrimSuffix(value, operand)}
		}
	}
	return []string{unknownFrom(value)}
}

func hasWildcard(text string) bool { return strings.ContainsAny(text, "*?[") }

// assign carries out an assignment, or one argument of "export", "local" or "declare".
func (w *walker) assign(assignment *syntax.Assign) {
	value := w.expandWord(assignment.Value)
	if assignment.Name == nil {
		// In `export "A=1"`, the name appears only after expansion.
		if name, assigned, ok := strings.Cut(value, "="); ok {
			w.setVariable(name, assigned)
		}
		return
	}
	name := assignment.Name.Value
	switch {
	case assignment.Naked:
		// "export A" leaves the value as it is.
	case assignment.Index != nil:
		w.walkNested(assignment.Index, "")
		w.setVariable(name, unknownFrom(value))
	case assignment.Array != nil:
		w.assignArray(name, assignment)
	case assignment.Append:
		previous := strings.TrimPrefix(w.variableValue(name), Unset)
		w.setVariable(name, limitLength(previous+value))
	default:
		w.setVariable(name, value)
	}
}

func (w *walker) assignArray(name string, assignment *syntax.Assign) {
	var values []string
	if assignment.Append {
		values = slices.Clone(w.variables[name])
	}
	for _, element := range assignment.Array.Elems {
		if element.Value != nil {
			values = append(values, w.expandFields(element.Value)...)
		}
	}
	w.setVariable(name, values...)
}

// setVariable sets a variable. If a branch that may not run changes a value
// from outside that branch, either value is possible, so it becomes unknown.
func (w *walker) setVariable(name string, values ...string) {
	previous, wasSet := w.variables[name]
	inDeeperBranch := w.conditionalDepth > w.assignedAtDepth[name]
	// IFS is exempt, because words cannot be split at unknown separators.
	if wasSet && inDeeperBranch && name != "IFS" && !slices.Equal(previous, values) {
		values = []string{unknownFrom(slices.Concat(previous, values)...)}
	}
	w.variables[name] = values
	w.assignedAtDepth[name] = w.conditionalDepth
	if altersPrograms(name) {
		w.envAltered = true
	}
}

// altersPrograms reports whether a variable can make a program run other code,
// as PATH, LD_PRELOAD and NODE_OPTIONS can.
func altersPrograms(name string) bool {
	prefixes := []string{"LD_", "DYLD_", "GIT_", "BASH", "npm_config_", "NPM_CONFIG_"}
	for _, prefix := range prefixes {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	suffixes := []string{"PATH", "PAGER", "EDITOR", "_OPTIONS", "OPT", "FLAGS", "SHELL", "HOME", "WRAPPER", "_CONFIG"}
	for _, suffix := range suffixes {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}
