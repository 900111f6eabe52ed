package secret

import (
	"slices"
	"strings"
	"unicode"

	"ambit/core/words"
)

// IsName reports whether a variable, header or flag of this name usually holds
// a credential. It goes by whole words: MAX_TOKENS and KEYBOARD do not.
func IsName(name string) bool {
	parts := words.OfName(name)
	if len(parts) == 0 {
		return false
	}
	switch parts[len(parts)-1] {
	case "path", "file", "dir", "type", "mode", "method", "id", "name", "url", "uri", "limit", "enabled":
		return slices.Contains(parts, "webhook")
	case "key", "pat", "pass", "pwd", "auth", "dsn", "bearer", "cookie":
		return name != "PWD" && !slices.Contains(parts, "project") && !slices.Contains(parts, "public")
	}
	return slices.ContainsFunc(parts, func(part string) bool {
		switch part {
		case "token", "secret", "password", "passwd", "apikey", "credential", "credentials", "authorization":
			return true
		}
		return false
	})
}

// IsPlaceholder reports whether value is what a README shows in place of a key.
func IsPlaceholder(value string) bool {
	if value == "" || strings.ContainsAny(value[:1], "<{[") && strings.ContainsAny(value[len(value)-1:], ">}]") {
		return true
	}
	lower := strings.ToLower(value)
	if strings.Contains(lower, "xxxx") || strings.Contains(lower, "...") || strings.Contains(lower, "***") {
		return true
	}
	return lower == "true" || lower == "false" || slices.ContainsFunc(words.Of(lower), func(word string) bool {
		return word == "your" || word == "here" || word == "placeholder" || word == "redacted" || word == "none"
	})
}

// IsDistinctive reports whether value is too unusual for two entries to hold it
// by chance.
func IsDistinctive(value string) bool {
	mixed := strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
	return !IsPlaceholder(value) && (len(value) >= 20 || len(value) >= 12 && mixed)
}

// HasKeyFormat reports whether value starts like a well-known vendor's key.
func HasKeyFormat(value string) bool { return formatOf(value) != "" }

// IsKey reports whether text, which should be a name, is a key pasted in its place.
func IsKey(text string) bool {
	return HasKeyFormat(text) || slices.ContainsFunc(words.Of(text), func(word string) bool {
		const long, digits = 16, 3
		return len(word) >= long && len(strings.FieldsFunc(word, unicode.IsLetter)) >= digits
	})
}
