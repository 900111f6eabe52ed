// Package term lays out styled text, paragraphs and tables for a terminal. All
// that Ambit prints passes through it, so that a control character in a name
// from a config never reaches the terminal.
package term

import (
	"strings"

	"github.com/rivo/uniseg"

	"ambit/core/words"
)

// Style is the parameter of the terminal's escape code for a colour or weight (SGR). The zero Style is plain.
type Style string

// The styles. A colour must only repeat what a symbol or a word already says, since it may be turned off.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Italic Style = "3"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Text is a run of styled spans.
type Text []span

type span struct {
	text  string
	style Style
}

// Of returns text in this style, with its control characters made harmless.
func (s Style) Of(text string) Text {
	if text == "" {
		return nil
	}
	return Text{{text: words.Printable(text), style: s}}
}

// And returns a style that is both styles.
func (s Style) And(other Style) Style {
	if s == Plain || other == Plain {
		return s + other
	}
	return s + ";" + other
}

// ExpandTabs replaces each tab with spaces, since a Text takes a tab for a control character.
func ExpandTabs(text string) string { return strings.ReplaceAll(text, "\t", "    ") }

// Join puts texts together, with separator between those that are not empty.
func Join(separator string, texts ...Text) Text {
	var joined Text
	for _, text := range texts {
		if len(joined) > 0 && len(text) > 0 {
			joined = append(joined, Plain.Of(separator)...)
		}
		joined = append(joined, text...)
	}
	return joined
}

// Width returns the number of columns that the text takes.
func (t Text) Width() int {
	total := 0
	for _, span := range t {
		total += displayWidth(span.text)
	}
	return total
}

func displayWidth(text string) int {
	// Most text is ASCII, where a byte is a column and segmenting would be wasted work.
	if !strings.ContainsFunc(text, func(char rune) bool { return char > '~' }) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

// Wrap breaks the text at spaces into lines of at most width columns. A longer
// word, which is usually a path, stays whole so that it can be copied.
func (t Text) Wrap(width int) []Text {
	if t.Width() <= width {
		return []Text{t}
	}
	var lines []Text
	var line Text
	for _, word := range t.splitWords() {
		if len(line) > 0 && line.Width()+word.spacesBefore+word.text.Width() > width {
			lines = append(lines, line)
			line = nil
		}
		if len(line) > 0 {
			previousStyle := line[len(line)-1].style
			line = append(line, span{text: strings.Repeat(" ", word.spacesBefore), style: previousStyle})
		}
		line = append(line, word.text...)
	}
	return append(lines, line)
}

// word is a run of text without spaces. It may have several styles.
type word struct {
	spacesBefore int
	text         Text
}

func (t Text) splitWords() []word {
	var finished []word
	var current word
	for _, styled := range t {
		for i, part := range strings.Split(styled.text, " ") {
			followsSpace := i > 0
			if followsSpace && len(current.text) > 0 {
				finished = append(finished, current)
				current = word{}
			}
			if followsSpace {
				current.spacesBefore++
			}
			if part != "" {
				current.text = append(current.text, span{text: part, style: styled.style})
			}
		}
	}
	if len(current.text) > 0 {
		finished = append(finished, current)
	}
	return finished
}
