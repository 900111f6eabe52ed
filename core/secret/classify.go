package secret

import (
	"slices"
	"strings"
	"unicode"

	"ambit/core/words"
)

// IsSecretName reports whether a variable, header or flag of this name usually holds a credential.
// It goes by whole words, so MAX_TOKENS and KEYBOARD do not.
func IsSecretName(name string) bool {
	parts := words.SplitIdentifier(name)
	if len(parts) == 0 {
		return false
	}
	switch parts[len(parts)-1] {
	case "path", "file", "dir", "type", "mode", "method", "id", "name", "url", "uri", "limit", "enabled":
		// These say something about a credential without holding it, but a webhook's address is one.
		return slices.Contains(parts, "webhook")
	case "key", "pat", "pass", "pwd", "auth", "dsn", "bearer", "cookie":
		// These count only as the last word. PWD by itself is the working directory.
		return name != "PWD" && !hasAnyWord(parts, "project", "public")
	}
	return hasAnyWord(parts,
		"token", "secret", "password", "passwd", "apikey", "credential", "credentials", "authorization")
}

func hasAnyWord(parts []string, wanted ...string) bool {
	for _, part := range parts {
		if slices.Contains(wanted, part) {
			return true
		}
	}
	return false
}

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
	if hasDigit(value) && strings.ContainsFunc(value, unicode.IsLetter) {
		minLength = 12
	}
	return len(value) >= minLength && !IsPlaceholder(value)
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// LooksLikeKey reports whether text, which should be a name, is a key that was pasted in its place.
func LooksLikeKey(text string) bool {
	return HasKeyFormat(text) || slices.ContainsFunc(words.Split(text), isLongWithScatteredDigits)
}

func isLongWithScatteredDigits(word string) bool {
	const (
		minLength    = 16
		minDigitRuns = 3
	)
	return len(word) >= minLength && len(strings.FieldsFunc(word, unicode.IsLetter)) >= minDigitRuns
}
