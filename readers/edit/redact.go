package edit

import (
	"strings"

	"ambit/core/secret"
)

// Masking is what a diff hides, beside what it always does.
type Masking struct {
	// Known are values that the edit adds or moves, and that must not be shown.
	Known []secret.Text
	// HidesRemoved and HidesAdded hide every value that goes, and every value that comes.
	HidesRemoved, HidesAdded bool
}

func (m Masking) removed(text string) string {
	// A single word is shown, since it is often all that changes.
	if !m.HidesRemoved && !strings.ContainsAny(text, punctuation) {
		return secret.Mask(text, m.Known...)
	}
	return withoutValues(text)
}

// added masks what only looks like a key in part of a line. Whole lines are Ambit's own text, but for the known values.
func (m Masking) added(text string, isWholeLines bool) string {
	switch {
	case m.HidesAdded:
		return withoutValues(text)
	case isWholeLines:
		return secret.MaskKnown(text, m.Known...)
	}
	return secret.Mask(text, m.Known...)
}

// redactChange is the redactor that shows only what has changed.
func (m Masking) redactChange(oldText, newText string, changed []region) (removed, added string) {
	if oldText == "" || newText == "" {
		return m.removed(oldText), m.added(newText, true)
	}
	position := 0
	for i, change := range changed {
		unchanged := elideLines(oldText[position:change.oldStart])
		if i == 0 {
			unchanged = elideUnlessKey(oldText[:change.oldStart])
		}
		removed += unchanged + m.removed(oldText[change.oldStart:change.oldEnd])
		added += unchanged + m.added(newText[change.newStart:change.newEnd], false)
		position = change.oldEnd
	}
	suffix := elideLines(oldText[position:])
	return removed + suffix, added + suffix
}

// punctuation is what gives a config its structure, and can be shown safely.
const punctuation = " \t\n{}[],:="

// withoutValues keeps the keys and the punctuation of text, and a lone "true" or "false".
func withoutValues(text string) string {
	if text == "true" || text == "false" {
		return text
	}
	var shown strings.Builder
	for line := range strings.Lines(text) {
		shown.WriteString(withoutValue(line))
	}
	return shown.String()
}

// withoutValue keeps a line's key and punctuation.
func withoutValue(line string) string {
	key, value, found := strings.Cut(line, ": ")
	if found && !strings.Contains(strings.TrimLeft(key, " \t-"), " ") {
		return key + ": " + elide(value)
	}
	key, value, found = strings.Cut(line, " = ")
	if found && !strings.Contains(strings.TrimSpace(key), " ") {
		return key + " = " + elide(value)
	}
	isTableHeader := strings.HasPrefix(line, "[") && !strings.ContainsAny(line, `"'`)
	if isTableHeader {
		return line
	}
	return elide(line)
}

// elide keeps the punctuation at both ends of text, and puts an ellipsis for what is between.
func elide(text string) string {
	inner := strings.Trim(text, punctuation)
	if inner == "" {
		return text
	}
	return strings.Replace(text, inner, "…", 1)
}

// elideUnlessKey is elide for the start of a line, which is kept if it is one key with its ":" or "=".
func elideUnlessKey(text string) string {
	isOneWord := !strings.ContainsAny(strings.Trim(text, punctuation), punctuation)
	if isOneWord && strings.ContainsAny(text, ":=") {
		return text
	}
	return elide(text)
}

// elideLines is elide for each line of text.
func elideLines(text string) string {
	var shown strings.Builder
	for line := range strings.Lines(text) {
		shown.WriteString(elide(line))
	}
	return shown.String()
}
