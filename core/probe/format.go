package probe

import (
	"slices"
	"strings"
	"time"

	"ambit/core/secret"
)

// summarizeOutput returns the end of a program's output on one line. Secrets
// are masked before the text is cut, since half a key would not be recognized.
func summarizeOutput(output string, secrets []secret.Text) string {
	const maxRunes = 500
	masked := secret.Mask(stripColour(output), secrets...)
	lines := lastLinesWithError(informativeLines(masked))
	summary := []rune(strings.ToValidUTF8(strings.Join(lines, " | "), "?"))
	if len(summary) > maxRunes {
		return "…" + string(summary[len(summary)-maxRunes:])
	}
	return string(summary)
}

// informativeLines drops blank lines, lone brackets and the frames of a stack
// trace. The frames say where a program failed, and the line above them says why.
func informativeLines(output string) []string {
	var lines []string
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if len(line) > 1 && !strings.HasPrefix(line, "at ") {
			lines = append(lines, line)
		}
	}
	return lines
}

// lastLinesWithError returns the last few lines. If the first error message
// comes before those, it takes the place of one of them.
func lastLinesWithError(lines []string) []string {
	const maxLines = 5
	firstKept := max(0, len(lines)-maxLines)
	for _, line := range lines[:firstKept] {
		if strings.Contains(line, "Error: ") {
			return slices.Concat([]string{line, "…"}, lines[firstKept+1:])
		}
	}
	return lines[firstKept:]
}

// stripColour removes the escape codes that set a terminal's colours.
func stripColour(text string) string {
	parts := strings.Split(text, "\x1b[")
	for i := 1; i < len(parts); i++ {
		afterParameters := strings.TrimLeft(parts[i], "0123456789;")
		parts[i] = strings.TrimPrefix(afterParameters, "m")
	}
	return strings.Join(parts, "")
}

// outputSuffix returns a summary of output after a colon, for the end of a
// message. It is empty if the output says nothing.
func outputSuffix(output string, secrets []secret.Text) string {
	summary := summarizeOutput(output, secrets)
	if summary == "" {
		return ""
	}
	return ": " + summary
}

func formatDuration(duration time.Duration) string {
	if duration < time.Second {
		return duration.Round(time.Millisecond).String()
	}
	return duration.Round(100 * time.Millisecond).String()
}
