package shell

import "strings"

// A mark is a private-use character that takes the place of text that is not
// known until the script runs. It may stand for any text, or for none.
const (
	// Unknown is the mark for text such as the output of a program.
	Unknown = "\uE000"
	// Unset is the mark for a variable that neither the script nor the environment sets.
	Unset = "\uE001"

	// These two marks also say where the text came from, so that running it is seen as a hazard.
	downloadedMark = "\uE002"
	decodedMark    = "\uE003"

	allMarks = Unknown + Unset + downloadedMark + decodedMark
)

// IsKnown reports whether text holds no mark.
func IsKnown(text string) bool { return !strings.ContainsFunc(text, isMark) }

// ReplaceMarks returns text with each mark replaced by replacement.
func ReplaceMarks(text, replacement string) string {
	if IsKnown(text) {
		return text
	}
	replacer := strings.NewReplacer(
		Unknown, replacement,
		Unset, replacement,
		downloadedMark, replacement,
		decodedMark, replacement,
	)
	return replacer.Replace(text)
}

// KnownEnds returns what comes before the first mark in text, and what comes after the last.
func KnownEnds(text string) (start, end string) {
	first := strings.IndexFunc(text, isMark)
	if first < 0 {
		return text, text
	}
	return text[:first], text[strings.LastIndexFunc(text, isMark)+len(Unknown):]
}

func isMark(r rune) bool { return '\uE000' <= r && r <= '\uE003' }

func startsWithMark(text string) bool {
	const markLength = len(Unknown)
	return len(text) >= markLength && !IsKnown(text[:markLength])
}

// isOnlyMarks reports whether text consists of marks, apart from spaces and line ends.
func isOnlyMarks(text string) bool {
	return !IsKnown(text) && strings.Trim(text, allMarks+" \n") == ""
}

// unknownFrom returns the marks for unknown text that was computed from inputs.
// Text that was computed from a download, or from decoded text, still counts as such.
func unknownFrom(inputs ...string) string {
	input := strings.Join(inputs, "")
	marks := Unknown
	if strings.Contains(input, downloadedMark) {
		marks += downloadedMark
	}
	if strings.Contains(input, decodedMark) {
		marks += decodedMark
	}
	return marks
}

// limitLength replaces very long text with marks, so that a script that keeps
// doubling a value cannot fill memory.
func limitLength(text string) string {
	const maxLength = 1 << 18
	if len(text) > maxLength {
		return unknownFrom(text)
	}
	return text
}
