package secret

import "strings"

// shellWord is a word of a script, without its quotes.
type shellWord struct {
	text string
	// offsets has the place in the script of each byte of text.
	offsets []int
	// unquotedLength is how many bytes of text come before its first quote.
	unquotedLength int
}

// inScript returns spans that were found in the word's text as spans of its script.
func (w shellWord) inScript(spans []span) []span {
	for i, found := range spans {
		spans[i].start = w.offsets[found.start]
		spans[i].end = w.offsets[found.end-1] + 1
	}
	return spans
}

// wordsOf returns the arguments of a program as words of no script.
func wordsOf(argv []string) []shellWord {
	command := make([]shellWord, len(argv))
	for i, argument := range argv {
		command[i] = shellWord{text: argument}
	}
	return command
}

// commandEnds are the characters that end a command, or that start another inside it.
const commandEnds = ";|&()`\n"

// readCommand splits the command at script[start:] into words, and returns where the next one starts.
//
// It is not core/shell's parser, because it must know where each byte came from, must read text that is only
// partly a script, and is linked into the wasm. It errs towards ending a word, so that a mask ends early.
func readCommand(script string, start int) (command []shellWord, next int) {
	for start < len(script) {
		switch {
		case strings.IndexByte(commandEnds, script[start]) >= 0:
			return command, start + 1
		case strings.HasPrefix(script[start:], "\\\n"):
			start += len("\\\n")
		case endsWord(script[start]):
			start++
		default:
			var word shellWord
			word, start = readWord(script, start)
			command = append(command, word)
		}
	}
	return command, start
}

func endsWord(char byte) bool { return strings.IndexByte(commandEnds+" \t\r<>", char) >= 0 }

// readWord reads the word at script[start:], and returns where it ends. A quote that is never closed ends it.
func readWord(script string, start int) (word shellWord, end int) {
	var text []byte
	var openQuote byte
	word.unquotedLength = -1
	for end = start; end < len(script); end++ {
		char := script[end]
		isQuote := char == '"' || char == '\''
		switch {
		case openQuote == 0 && endsWord(char):
			return word.withText(text), end
		case openQuote == 0 && isQuote && strings.IndexByte(script[end+1:], char) < 0:
			return word.withText(text), end + 1
		case openQuote == 0 && isQuote:
			openQuote = char
			if word.unquotedLength < 0 {
				word.unquotedLength = len(text)
			}
			continue
		case openQuote != 0 && char == openQuote:
			openQuote = 0
			continue
		case isEscape(script[end:], openQuote):
			end++
		}
		text = append(text, script[end])
		word.offsets = append(word.offsets, end)
	}
	return word.withText(text), end
}

func (w shellWord) withText(text []byte) shellWord {
	w.text = string(text)
	if w.unquotedLength < 0 {
		w.unquotedLength = len(text)
	}
	return w
}

// isEscape reports whether text starts with a backslash that takes the meaning from the next character.
// Before a letter it is kept, since it may be part of a Windows path.
func isEscape(text string, openQuote byte) bool {
	if len(text) < 2 || text[0] != '\\' || openQuote == '\'' {
		return false
	}
	if openQuote == '"' {
		return text[1] == '"' || text[1] == '\\'
	}
	return !isAlphanumeric(text[1])
}
