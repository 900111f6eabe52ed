package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Append adds a paragraph to a text file, in its own encoding and line ends.
func Append(data []byte, paragraph string) []byte {
	v := newView(data)
	if text := v.text; text != "" {
		paragraph = strings.Repeat("\n", 2-min(2, len(text)-len(strings.TrimRight(text, "\n")))) + paragraph
	}
	end := v.fileOffset(len(v.text))
	return slices.Concat(data[:end], v.encode(paragraph), data[end:])
}

// Swap replaces the one place where old stands in a text file, or without old all
// of it. The file keeps its encoding and line ends.
func Swap(data []byte, old, text string) ([]byte, error) {
	if len(data) == 0 && old == "" {
		return []byte(text), nil
	}
	v, unix := newView(data), strings.NewReplacer("\r\n", "\n").Replace
	old = cmp.Or(unix(old), v.text)
	if count := strings.Count(v.text, old); count != 1 {
		return nil, fmt.Errorf("the old text stands in %d places, not in one", count)
	}
	start := strings.Index(v.text, old)
	return slices.Concat(data[:v.fileOffset(start)], v.encode(unix(text)), data[v.fileOffset(start+len(old)):]), nil
}
