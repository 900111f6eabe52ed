package secret

import (
	"slices"
	"strings"
)

// This file tells a shell's variables and substitutions from passwords that only hold the same characters.
// A person who is asked to trust a command must be able to see what it reads and runs.

// isShellExpansion reports whether value refers to a variable or runs a command.
func isShellExpansion(value string) bool {
	value = strings.TrimPrefix(value, "Bearer ")
	startsSubstitution := strings.HasPrefix(value, "$(") || strings.HasPrefix(value, "`")
	// Some runtimes refer to a variable with no "$".
	isReference := strings.HasPrefix(value, "{env:") && strings.IndexByte(value, '}') == len(value)-1
	return isReference || startsSubstitution || hasSubstitution(value) || startsWithVariable(value)
}

// startsWithVariable reports whether value starts like ${name}, $NAME, $env:NAME or $token. "$ecret99" does not.
func startsWithVariable(value string) bool {
	afterDollar, hasDollar := strings.CutPrefix(value, "$")
	if !hasDollar {
		return false
	}
	if strings.HasPrefix(afterDollar, "{") || strings.HasPrefix(strings.ToLower(afterDollar), "env:") {
		return true
	}
	nameLength := 0
	for nameLength < len(afterDollar) && (isAlphanumeric(afterDollar[nameLength]) || afterDollar[nameLength] == '_') {
		nameLength++
	}
	name := afterDollar[:nameLength]
	rest := afterDollar[nameLength:]
	isUsualName := isUpperCase(name) || IsSecretName(name) && !hasDigit(name)
	endsHere := rest == "" || strings.ContainsAny(rest[:1], `/\:)}`) || startsWithVariable(rest)
	return isUsualName && endsHere
}

// hasSubstitution reports whether text has both ends of a $(command) or a `command`.
func hasSubstitution(text string) bool {
	_, afterOpening, isOpened := strings.Cut(text, "$(")
	return isOpened && strings.Contains(afterOpening, ")") || strings.Count(text, "`") > 1
}

// mayOpenSubstitution reports whether text has what starts a $(command) or a `command`.
func mayOpenSubstitution(text string) bool {
	return strings.Contains(text, "$(") || strings.Contains(text, "`")
}

// withoutSubstitutions drops each span of text in which a substitution may start.
// Call it where the whole command has a substitution, since that may end in a later word.
func withoutSubstitutions(text string, spans []span) []span {
	return slices.DeleteFunc(spans, func(found span) bool {
		return mayOpenSubstitution(text[found.start:found.end])
	})
}
