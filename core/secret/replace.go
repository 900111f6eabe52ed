package secret

import (
	"cmp"
	"slices"
	"strings"

	"ambit/core/words"
)

// Replacer returns what to put in the place of a secret. isSure is false for text that only has the look of one.
type Replacer func(found string, isSure bool) string

// ReplaceInSetting is MaskSetting with another replacement than a mask.
func ReplaceInSetting(name, value string, replace Replacer) string {
	suspected := findInSetting(commandScanner{suspicious: true}, name, value)
	sure := findInSetting(commandScanner{}, name, value)
	return replaceSpans(value, suspected, sure, replace)
}

// ReplaceInLaunch is MaskLaunch with another replacement than a mask.
func ReplaceInLaunch(argv []string, replace Replacer) []string {
	suspected := commandScanner{suspicious: true}.findInCommand(wordsOf(argv))
	sure := commandScanner{}.findInCommand(wordsOf(argv))
	replaced := make([]string, len(argv))
	for i, word := range argv {
		replaced[i] = replaceSpans(word, suspected[i], sure[i], replace)
	}
	return replaced
}

// replaceSpans replaces the suspected spans of text. It leaves references and placeholders, which hold no secret.
func replaceSpans(text string, suspected, sure []span, replace Replacer) string {
	if isStoreReference(text) {
		return text
	}
	// In some services' addresses, a part that only looks random is known to be the key.
	_, address, _ := strings.Cut(text, "://")
	keyOfService := keyInPath(address)
	spans := slices.Concat(suspected, sure)
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var replaced strings.Builder
	copied := 0
	for _, found := range spans {
		value := withoutScheme(strings.Trim(text[found.start:found.end], `"'`))
		start := found.start + strings.Index(text[found.start:], value)
		isInReference := strings.LastIndex(text[:start], "${") > strings.LastIndex(text[:start], "}")
		standsForKey := strings.Contains(value, "${") || PlaceholderIn(value) != ""
		if start < copied || value == "" || isInReference || standsForKey {
			continue
		}
		overlaps := func(other span) bool {
			return other.kind != randomKind && other.start < found.end && found.start < other.end
		}
		replaced.WriteString(text[copied:start])
		isSure := slices.ContainsFunc(sure, overlaps) && !words.InList(stockPasswords, value)
		replaced.WriteString(replace(value, isSure || value == keyOfService))
		copied = start + len(value)
	}
	return replaced.String() + text[copied:]
}
