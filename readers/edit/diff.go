package edit

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ambit/readers/doc"
)

// Diff returns the unified diff from the first version of a file to the last. Each version differs from the one
// before it in one place. Any line of a person's config may hold a secret, so there are no context lines, and the
// unchanged parts of a changed line are cut down to their punctuation. Following the versions, instead of comparing
// the first with the last, ensures that text between two edits is never shown as added.
func (m Masking) Diff(versions ...[]byte) string { return diffOf(versions, m.redactChange) }

// WholeLineDiff is Diff for a reader who has the file before them, as on the page. It shows each changed line whole,
// as mask returns it.
func WholeLineDiff(mask func(line string) string, versions ...[]byte) string {
	maskLines := func(text string) string {
		var masked strings.Builder
		for line := range strings.Lines(text) {
			masked.WriteString(mask(strings.TrimSuffix(line, "\n")) + "\n")
		}
		return masked.String()
	}
	return diffOf(versions, func(oldText, newText string, _ []region) (removed, added string) {
		return maskLines(oldText), maskLines(newText)
	})
}

// redactor returns the lines that go and the lines that come, as they may be
// shown. changed are the regions of bytes in which the two texts differ.
type redactor func(oldText, newText string, changed []region) (removed, added string)

func diffOf(versions [][]byte, redact redactor) string {
	if len(versions) == 0 {
		return ""
	}
	var changed changedRegions
	first := splitLines(versions[0])
	last := first
	for _, version := range versions[1:] {
		next := splitLines(version)
		changed.addEdit(last, next)
		last = next
	}
	var diff strings.Builder
	for _, lines := range changed.lines {
		diff.WriteString(changed.hunk(first, last, lines, redact))
	}
	return diff.String()
}

// changedRegions are the places in which a file has changed, counted in lines and in bytes.
type changedRegions struct {
	lines, bytes regions
}

// addEdit notes the one place in which two successive versions differ.
func (c *changedRegions) addEdit(oldLines, newLines []string) {
	head, tail := CommonEnds(oldLines, newLines)
	c.lines.replace(head, len(oldLines)-tail, len(newLines)-len(oldLines))

	offset := byteCount(oldLines[:head])
	oldText := strings.Join(oldLines[head:len(oldLines)-tail], "")
	newText := strings.Join(newLines[head:len(newLines)-tail], "")
	start, end := replacedRange(oldText, newText)
	c.bytes.replace(offset+start, offset+end, len(newText)-len(oldText))
}

// replacedRange returns the range of bytes in oldText that newText does not keep.
func replacedRange(oldText, newText string) (start, end int) {
	start, tail := CommonEnds([]byte(oldText), []byte(newText))
	for start > 0 && start < len(oldText) && !utf8.RuneStart(oldText[start]) {
		start--
	}
	// The common end must not start inside a word, or "false" to "true" would read as "fals" to "tru".
	end = len(oldText) - tail
	for end < len(oldText) && strings.IndexByte(punctuation, oldText[end]) < 0 {
		end++
	}
	return start, end
}

// hunk writes the part of the diff for one region of lines.
func (c *changedRegions) hunk(oldLines, newLines []string, lines region, redact redactor) string {
	oldText := strings.Join(oldLines[lines.oldStart:lines.oldEnd], "")
	newText := strings.Join(newLines[lines.newStart:lines.newEnd], "")
	if oldText == newText {
		return ""
	}
	oldOffset := byteCount(oldLines[:lines.oldStart])
	newOffset := byteCount(newLines[:lines.newStart])
	changedBytes := c.bytes.within(region{
		oldStart: oldOffset,
		oldEnd:   oldOffset + len(oldText),
		newStart: newOffset,
		newEnd:   newOffset + len(newText),
	})
	removed, added := redact(oldText, newText, changedBytes)

	var hunk strings.Builder
	oldRange := lineRange(lines.oldStart, lines.oldEnd-lines.oldStart)
	newRange := lineRange(lines.newStart, lines.newEnd-lines.newStart)
	fmt.Fprintf(&hunk, "@@ -%s +%s @@\n", oldRange, newRange)
	for line := range strings.Lines(removed) {
		hunk.WriteString("-" + line)
	}
	for line := range strings.Lines(added) {
		hunk.WriteString("+" + line)
	}
	return hunk.String()
}

func byteCount(lines []string) int {
	count := 0
	for _, line := range lines {
		count += len(line)
	}
	return count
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

// CommonEnds counts what two lists have in common at their start, and then at their end.
func CommonEnds[T comparable](a, b []T) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}
