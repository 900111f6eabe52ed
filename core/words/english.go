package words

import (
	"slices"
	"strconv"
	"strings"
)

// List joins items as a sentence does: "a", "a or b", "a, b or c".
func List(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// ShortList lists the first limit items and counts the others: "a, b and 3 more". If
// only one is left over it is named, since "1 more" would be no shorter.
func ShortList(items []string, limit int) string {
	leftOver := len(items) - limit
	if leftOver <= 1 {
		return List(items, "and")
	}
	shown := slices.Clone(items[:limit])
	shown = append(shown, strconv.Itoa(leftOver)+" more")
	return List(shown, "and")
}

// Count writes a number and its noun: "1 file", "2 capabilities".
func Count(number int, noun string) string {
	if number != 1 {
		noun = plural(noun)
	}
	return strconv.Itoa(number) + " " + noun
}

func plural(noun string) string {
	stem, endsInY := strings.CutSuffix(noun, "y")
	stemEndsInVowel := strings.TrimRight(stem, "aeou") != stem
	switch {
	case endsInY && !stemEndsInVowel:
		return stem + "ies"
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "sh"):
		return noun + "es"
	default:
		return noun + "s"
	}
}

// Shorten cuts text to at most limit characters, and marks a cut with an ellipsis.
func Shorten(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	return string(runes[:limit]) + "…"
}

// OneLine returns the words of a text with one space between them.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
