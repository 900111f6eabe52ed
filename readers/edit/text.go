package edit

import (
	"fmt"
	"slices"
	"strings"
)

// AppendParagraph adds a paragraph to a text file, after a blank line, in the file's own encoding and line ends.
func AppendParagraph(data []byte, paragraph string) []byte {
	file := newView(data)
	var separator string
	switch {
	case file.text == "", strings.HasSuffix(file.text, "\n\n"):
		separator = ""
	case strings.HasSuffix(file.text, "\n"):
		separator = "\n"
	default:
		separator = "\n\n"
	}
	end := file.fileOffset(len(file.text))
	return slices.Concat(data[:end], file.encode(separator+paragraph), data[end:])
}

// ReplaceText replaces oldText, which must occur exactly once in a text file, with newText. An empty oldText stands for
// the whole file. The file keeps its encoding and line ends.
func ReplaceText(data []byte, oldText, newText string) ([]byte, error) {
	if len(data) == 0 && oldText == "" {
		return []byte(newText), nil
	}
	file := newView(data)
	oldText = strings.ReplaceAll(oldText, "\r\n", "\n")
	newText = strings.ReplaceAll(newText, "\r\n", "\n")
	if oldText == "" {
		oldText = file.text
	}
	count := strings.Count(file.text, oldText)
	if count != 1 {
		return nil, fmt.Errorf("the text to replace must occur once, and it occurs %d times", count)
	}
	start := strings.Index(file.text, oldText)
	before := data[:file.fileOffset(start)]
	after := data[file.fileOffset(start+len(oldText)):]
	return slices.Concat(before, file.encode(newText), after), nil
}

// HasParagraph reports whether a text file has some whole lines in a row. paragraph ends with a line end.
func HasParagraph(data []byte, paragraph string) bool {
	return strings.Contains("\n"+newView(data).text+"\n", "\n"+paragraph)
}

// RemoveParagraph undoes AppendParagraph, wherever the paragraph now stands. It changes nothing if that is not there.
func RemoveParagraph(data []byte, paragraph string) []byte {
	file := newView(data)
	start := strings.LastIndex("\n"+file.text+"\n", "\n"+paragraph)
	if start < 0 {
		return data
	}
	end := min(start+len(paragraph), len(file.text))
	switch {
	case strings.HasSuffix(file.text[:start], "\n\n"):
		start--
	case start == 0 && strings.HasPrefix(file.text[end:], "\n"):
		end++
	}
	return slices.Concat(data[:file.fileOffset(start)], data[file.fileOffset(end):])
}

// RemoveLines takes out of a text file each line that isRemoved accepts.
func RemoveLines(data []byte, isRemoved func(line string) bool) []byte {
	file := newView(data)
	end := len(file.text)
	for _, line := range slices.Backward(slices.Collect(strings.Lines(file.text))) {
		start := end - len(line)
		if isRemoved(line) {
			data = slices.Concat(data[:file.fileOffset(start)], data[file.fileOffset(end):])
		}
		end = start
	}
	return data
}
