package secret

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"ambit/core/words"
)

// IsPlaceholder reports whether value is what a README shows in place of a key.
func IsPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	if lower == "" || lower == "true" || lower == "false" {
		return true
	}
	isBracketed := strings.ContainsAny(value[:1], "<{[") && strings.ContainsAny(value[len(value)-1:], ">}]")
	hasFiller := strings.Contains(lower, "xxxx") || strings.Contains(lower, "...") || strings.Contains(lower, "***")
	if isBracketed || hasFiller {
		return true
	}
	return hasAnyWord(words.Split(lower), "your", "here", "placeholder", "redacted", "none")
}

// IsDistinctive reports whether value is too unusual for two entries to hold it by chance.
func IsDistinctive(value string) bool {
	minLength := 20
	if hasDigit(value) && hasLetter(value) {
		minLength = 12
	}
	return len(value) >= minLength && !IsPlaceholder(value)
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// LooksLikeKey reports whether text, which should be a name, is a key that was pasted in its place.
func LooksLikeKey(text string) bool {
	return HasKeyFormat(text) || slices.ContainsFunc(words.Split(text), isLongWithScatteredDigits)
}

func isLongWithScatteredDigits(word string) bool {
	const (
		minLength    = 16
		minDigitRuns = 3
	)
	return len(word) >= minLength && digitRuns(word) >= minDigitRuns
}

// digitRuns counts the groups of digits in a word of letters and digits.
func digitRuns(word string) int { return len(strings.FieldsFunc(word, unicode.IsLetter)) }

// IsKeyInHost reports whether one label of a host name is a key, as where a service gives each user a secret address.
func IsKeyInHost(label string) bool {
	const minLength = 16
	isLongToken := len(label) >= minLength && isOpaque(label) && !strings.Contains(label, "-")
	return LooksLikeKey(label) || isUUID(label) || isLongToken
}

func isUUID(text string) bool {
	const (
		length = 36
		dashes = 4
	)
	return len(text) == length && strings.Count(text, "-") == dashes && isHex(strings.ReplaceAll(text, "-", ""))
}

// isHex reports whether text is a hexadecimal number in one letter case.
func isHex(text string) bool {
	return strings.Trim(text, "0123456789abcdef") == "" || strings.Trim(text, "0123456789ABCDEF") == ""
}

// looksLikeToken reports whether word has digits among other characters, and is no path, address or phrase.
func looksLikeToken(word string) bool {
	const digits = "0123456789"
	isMixed := strings.ContainsAny(word, digits) && strings.Trim(word, digits) != ""
	return len(word) >= minSuspectLength && isMixed && !strings.ContainsAny(word, `/\@. `)
}

// isOpaque reports whether a word that has no name to judge it by is more like a key than like a name.
func isOpaque(word string) bool {
	return IsDistinctive(word) && looksLikeToken(word) && !isJoinedNames(word) && !looksLikeCode(word)
}

// isJoinedNames reports whether word is several short lower-case names, as in "mcp-server-e2b" or "gpt-5-mini".
func isJoinedNames(word string) bool {
	const maxNameLength = 14
	names := strings.FieldsFunc(word, func(r rune) bool { return r == '-' || r == '_' })
	for _, name := range names {
		if name != strings.ToLower(name) || len(name) > maxNameLength || digitRuns(name) > 1 {
			return false
		}
	}
	return len(names) > 1 && !isUUID(word)
}

func looksLikeCode(word string) bool { return strings.ContainsAny(word, "()[]{}:;") }

// isRelativePath reports whether value names a file. An absolute path does not count, as base64 may start with "/".
func isRelativePath(value string) bool {
	return strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../") || strings.HasPrefix(value, "~/")
}

// isScriptName reports whether word names a file of code. After "node --use-token", it is what runs.
func isScriptName(word string) bool {
	return words.InList(".js .mjs .cjs .ts .py .sh .rb .pl .php .ps1 .jar", path.Ext(word))
}

// looksRandom goes by how often a word changes between letters and digits, and from lower to upper case, which a
// name or a path seldom does. The second kind of change counts half, because camelCase has it too.
func looksRandom(word string) bool {
	score := 0
	for i := 1; i < len(word); i++ {
		previous := rune(word[i-1])
		current := rune(word[i])
		switch {
		case unicode.IsDigit(previous) != unicode.IsDigit(current):
			score += 2
		case unicode.IsLower(previous) && unicode.IsUpper(current):
			score++
		}
	}
	const maxCharactersPerPoint = 4
	return len(word) <= score*maxCharactersPerPoint
}

// kindOfValue names the kind of secret that a value is, going by the name that it is given under.
// It returns "" for a value that is to be shown.
func kindOfValue(name, value string) string {
	if !IsSecretName(name) || isCommandName(name) || holdsNoSecret(value) {
		return ""
	}
	isSecret := isSurelySecretName(name) || looksLikeToken(value) && !looksLikeCode(value)
	// "pass" is a password, unless it has a count or a word such as "ok", which holdsNoSecret knows.
	endsInPass := strings.HasSuffix(strings.ToLower(name), "pass") && hasLetter(value)
	switch {
	case !isSecret && !endsInPass:
		return ""
	case isPasswordName(name):
		return passwordKind
	case isCount(name, value):
		return ""
	}
	return secretKind
}

// isCount reports whether value is a small number, or any number under a name such as "max_token".
func isCount(name, value string) bool {
	isAmount := hasAnyWord(words.SplitIdentifier(name), "max", "min", "num", "total")
	return isNumber(value) && (len(value) < minSecretLength || isAmount)
}

func isNumber(value string) bool { return value != "" && strings.Trim(value, "0123456789") == "" }

// holdsNoSecret reports whether value is what stands where a secret is missing, is kept elsewhere, or is only
// being spoken of.
func holdsNoSecret(value string) bool {
	const (
		absent   = "undefined null nil none unset missing empty bearer basic"
		outcomes = "true false yes no on off ok pass passed fail failed skip skipped error required optional"
		types    = "string str text bytes int bool boolean number any await new"
	)
	word := strings.ToLower(strings.Trim(value, " .,;:)]}"))
	isWord := words.InList(absent, word) || words.InList(outcomes, word) || words.InList(types, word)
	isPunctuation := !hasLetter(value) && !hasDigit(value)
	isMasked := strings.HasPrefix(value, redactionStart)
	return isWord || isPunctuation || isMasked || isShellExpansion(value) || isRelativePath(value)
}
