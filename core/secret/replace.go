package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Replacer returns what to put in the place of a secret. isSure is false for text that only has the look of one.
type Replacer func(found string, isSure bool) string

// ReplaceInSetting is MaskSetting with another replacement than a mask.
func ReplaceInSetting(name, value string, replace Replacer) string {
	return replaceSpans(value, findInSetting(commandScanner{suspicious: true}, name, value),
		findInSetting(commandScanner{}, name, value), replace)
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
	spans := slices.Concat(suspected, sure)
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var replaced strings.Builder
	copied := 0
	for _, found := range spans {
		value := strings.Trim(text[found.start:found.end], `"'`)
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
		replaced.WriteString(replace(value, slices.ContainsFunc(sure, overlaps)))
		copied = start + len(value)
	}
	return replaced.String() + text[copied:]
}
