package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"ambit/core/words"
	"ambit/native/term"
)

// input is the message that the person is writing.
type input struct {
	area textarea.Model
	// pasted has pairs of a label in the text and what it stands for.
	pasted []string

	// history is oldest first. recalled is the index of the line that is shown, or len(history) for draft.
	history  []string
	recalled int
	draft    string

	completions []Completion
	selected    int
}

func newInput() input {
	const maxRows = 8
	area := textarea.New()
	area.ShowLineNumbers = false
	area.DynamicHeight = true
	area.MinHeight = 1
	area.MaxHeight = maxRows
	area.MaxContentHeight = math.MaxInt
	area.MaxWidth = 0
	area.SetStyles(textarea.Styles{})
	area.SetVirtualCursor(false)
	area.SetPromptFunc(2, func(line textarea.PromptInfo) string {
		if line.LineNumber == 0 {
			return "> "
		}
		return "  "
	})
	// The terminal pastes. These would run a program for the clipboard.
	area.KeyMap.Paste.SetEnabled(false)
	area.KeyMap.CopySelection.SetEnabled(false)
	area.SetHeight(1)
	area.Focus()
	return input{area: area}
}

func (in *input) isEmpty() bool { return in.area.Value() == "" }

// text returns the message, with what was pasted in place of each label.
func (in *input) text() string { return strings.NewReplacer(in.pasted...).Replace(in.area.Value()) }

func (in *input) clear() {
	in.area.Reset()
	in.pasted = nil
	in.completions = nil
}

func (in *input) setText(text string) {
	in.clear()
	in.paste(text)
}

// paste shows a label for a text that is long, or that the text area would change, as it does with a tab.
func (in *input) paste(text string) {
	const (
		maxLines = 6
		maxBytes = 1000
	)
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	hasControl := strings.ContainsFunc(text, func(char rune) bool { return char != '\n' && words.IsControl(char) })
	if lines > maxLines || len(text) > maxBytes || hasControl {
		label := fmt.Sprintf("[paste %d: %s]", len(in.pasted)/2+1, words.Count(lines, "line"))
		in.pasted = append(in.pasted, label, text)
		text = label
	}
	in.area.InsertString(text)
	in.completions = nil
}

func (in *input) setHistory(lines []string) {
	in.history = append(lines, in.history...)
	in.recalled = len(in.history)
}

// press handles a key, and returns the message if the key sends it.
func (in *input) press(key tea.KeyPressMsg, complete func(string, bool) []Completion) (sent Message, isSent bool) {
	if in.completions != nil && in.pressInCompletions(key) {
		return Message{}, false
	}
	switch key.String() {
	case "enter":
		return in.pressEnter()
	case "shift+enter", "alt+enter", "ctrl+j":
		in.area.InsertString("\n")
	case "backspace":
		in.erase(in.erasedByBackspace())
	case "up":
		in.moveOrRecall(key, -1)
		return Message{}, false
	case "down":
		in.moveOrRecall(key, 1)
		return Message{}, false
	default:
		in.area, _ = in.area.Update(key) // its commands are for a cursor that blinks, and the clipboard
	}
	in.offerCompletions(complete)
	return Message{}, false
}

func (in *input) pressEnter() (sent Message, isSent bool) {
	if continued, hasBackslash := strings.CutSuffix(in.area.Value(), `\`); hasBackslash {
		in.area.SetValue(continued + "\n")
		return Message{}, false
	}
	line := strings.TrimSpace(in.text())
	typed := in.area.Value()
	in.clear()
	if line == "" {
		return Message{}, false
	}
	if len(in.history) == 0 || in.history[len(in.history)-1] != line {
		in.history = append(in.history, line)
	}
	in.recalled = len(in.history)
	return Message{Text: line, Typed: typed}, true
}

// moveOrRecall moves the cursor a row up or down. From the first or last row, it goes through the history.
func (in *input) moveOrRecall(key tea.KeyPressMsg, direction int) {
	row := in.area.LineInfo()
	isAtEdge := in.area.Line() == 0 && row.RowOffset == 0
	if direction > 0 {
		isAtEdge = in.area.Line() == in.area.LineCount()-1 && row.RowOffset >= row.Height-1
	}
	next := in.recalled + direction
	if !isAtEdge || next < 0 || next > len(in.history) {
		in.area, _ = in.area.Update(key)
		return
	}
	if in.recalled == len(in.history) {
		in.draft = in.text()
	}
	in.recalled = next
	if next == len(in.history) {
		in.setText(in.draft)
	} else {
		in.setText(in.history[next])
	}
}

// beforeCursor returns the cursor's line up to the cursor.
func (in *input) beforeCursor() string {
	line := []rune(strings.Split(in.area.Value(), "\n")[in.area.Line()])
	return string(line[:min(in.area.Column(), len(line))])
}

// erasedByBackspace counts the characters of a paste's label, since part of one stands for nothing. Otherwise it is 1.
func (in *input) erasedByBackspace() int {
	for pair := range slices.Chunk(in.pasted, 2) {
		if label := pair[0]; strings.HasSuffix(in.beforeCursor(), label) {
			return len(label)
		}
	}
	return 1
}

func (in *input) erase(characters int) {
	for range characters {
		in.area, _ = in.area.Update(tea.KeyPressMsg{Code: tea.KeyBackspace})
	}
}

// wordAtCursor returns the part of a word that is before the cursor.
func (in *input) wordAtCursor() string {
	before := in.beforeCursor()
	return before[len(strings.TrimRightFunc(before, func(char rune) bool { return !unicode.IsSpace(char) })):]
}

func (in *input) offerCompletions(complete func(string, bool) []Completion) {
	in.completions = nil
	in.selected = 0
	if word := in.wordAtCursor(); word != "" && complete != nil {
		in.completions = complete(word, word == in.area.Value())
	}
}

// pressInCompletions reports whether the key was one for the list of completions.
func (in *input) pressInCompletions(key tea.KeyPressMsg) bool {
	chosen := in.completions[in.selected].Text
	switch key.String() {
	case "up":
		in.selected = max(0, in.selected-1)
	case "down":
		in.selected = min(len(in.completions)-1, in.selected+1)
	case "tab":
		in.replaceWord(chosen)
	case "enter":
		if chosen == in.wordAtCursor() {
			return false
		}
		in.replaceWord(chosen)
	default:
		return false
	}
	return true
}

func (in *input) replaceWord(text string) {
	in.erase(utf8.RuneCountInString(in.wordAtCursor()))
	in.area.InsertString(text + " ")
	in.completions = nil
}

func (in *input) drawCompletions(p *term.Page) {
	const maxShown = 6
	var options []Option
	for _, completion := range in.completions {
		options = append(options, Option{Label: completion.Text, Detail: completion.Detail})
	}
	drawOptions(p, options, in.selected, maxShown)
}
