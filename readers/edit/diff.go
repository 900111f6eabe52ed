package edit

import (
	"fmt"
	"slices"
	"strings"

	"ambit/core/secret"
	"ambit/readers/doc"
)

// Hunk returns the unified diff of two files that differ in one place. Any line of a person's config may hold a
// secret, so there are no context lines, and the unchanged part of a changed line is cut down to its punctuation.
func Hunk(before, after []byte) string {
	oldLines := splitLines(before)
	newLines := splitLines(after)
	head, tail := commonEnds(oldLines, newLines)
	oldLines = oldLines[head : len(oldLines)-tail]
	newLines = newLines[head : len(newLines)-tail]
	removed, added := redactChange(strings.Join(oldLines, ""), strings.Join(newLines, ""))

	var hunk strings.Builder
	fmt.Fprintf(&hunk, "@@ -%s +%s @@\n", lineRange(head, len(oldLines)), lineRange(head, len(newLines)))
	for line := range strings.Lines(removed) {
		hunk.WriteString("-" + line)
	}
	for line := range strings.Lines(added) {
		hunk.WriteString("+" + line)
	}
	return hunk.String()
}

// splitLines returns a file's lines. Each ends in "\n", the last one too.
func splitLines(data []byte) []string {
	if len(data) == 0 {
		return nil
	}
	text := string(doc.Decode(data))
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return slices.Collect(strings.Lines(text))
}

// lineRange writes one side of a hunk's header. An empty range is named by the line before it.
func lineRange(linesBefore, count int) string {
	if count == 0 {
		return fmt.Sprintf("%d,0", linesBefore)
	}
	return fmt.Sprintf("%d,%d", linesBefore+1, count)
}

// commonEnds counts what two lists have in common at their start, and then at their end.
func commonEnds[T comparable](a, b []T) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// redactChange returns the lines that go and the lines that come, as they may be shown.
func redactChange(oldText, newText string) (removed, added string) {
	if oldText == "" || newText == "" {
		return redactRemoved(oldText), newText
	}
	oldRunes := []rune(oldText)
	newRunes := []rune(newText)
	head, tail := commonEnds(oldRunes, newRunes)
	// The common end must not start inside a word, or "false" to "true" would read as "fals" to "tru".
	for tail > 0 && !strings.ContainsRune(punctuation, oldRunes[len(oldRunes)-tail]) {
		tail--
	}
	prefix := elideUnlessKey(string(oldRunes[:head]))
	suffix := elide(string(oldRunes[len(oldRunes)-tail:]))
	removed = redactRemoved(string(oldRunes[head : len(oldRunes)-tail]))
	added = secret.Mask(string(newRunes[head : len(newRunes)-tail]))
	return prefix + removed + suffix, prefix + added + suffix
}

// punctuation is what gives a config its structure, and can be shown safely.
const punctuation = " \t\n{}[],:="

// redactRemoved shows text that an edit removes: a single word, such as "true", masked, and anything else
// without its values.
func redactRemoved(text string) string {
	if !strings.ContainsAny(text, punctuation) {
		return secret.Mask(text)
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
