package identity

import (
	"slices"
	"strings"
)

// SplitProgram splits a config's "command" into words if it holds a whole
// command line, as some runtimes allow. A path with spaces stays in one piece.
func SplitProgram(command string) []string {
	command = strings.TrimSpace(command)
	if !strings.ContainsAny(command, " \t\"'") {
		return []string{command}
	}
	words := splitWords(command)
	if len(words) == 0 {
		return []string{""}
	}
	// "/usr/bin/node dist/a.js" is a command line, but "/opt/node 20/bin/npx" is a path.
	startsWithLauncher := isLauncher(words[0]) && !isLauncher(command)
	if startsWithLauncher || !hasSlash(words[0]) || isAssignment(words[0]) {
		return words
	}
	length := pathWordCount(words)
	program := strings.Join(words[:length], " ")
	return slices.Concat([]string{program}, words[length:])
}

// pathWordCount guesses how many of the first words are one path with spaces in
// it. The path goes on to the last word with a slash, but stops before a word
// that looks like an option, a URL or the start of another path.
func pathWordCount(words []string) int {
	count := 1
	for i := 1; i < len(words); i++ {
		if startsWithAny(words[i], `-/.~$@`) || strings.ContainsAny(words[i], ":=") {
			break
		}
		if hasSlash(words[i]) {
			count = i + 1
		}
	}
	return count
}

func isLauncher(file string) bool { return launcherOf(programName(file)) != nil }

func hasSlash(word string) bool { return strings.ContainsAny(word, `/\`) }

func splitWords(line string) []string { return slices.Concat(splitCommands(line)...) }

// splitCommands splits a script into commands, and those into words. It drops
// redirections. No command in the result is empty.
//
// The script may be for sh, cmd or PowerShell, so a backslash is kept unless it
// escapes a double quote, a space or a line end. A real shell parser would read
// only one of the three languages and would enlarge the wasm build, and finding
// a server's name does not need one.
func splitCommands(script string) [][]string {
	var s splitter
	for i := 0; i < len(script); i++ {
		rest := script[i:]
		inSingleQuotes := s.openQuote == '\''
		switch {
		case !inSingleQuotes && startsWithEscape(rest):
			i++
			if script[i] != '\n' {
				s.add(script[i])
			}
		case !inSingleQuotes && strings.HasPrefix(rest, "$("):
			s.substitutionDepth++
			s.add(script[i])
		default:
			s.read(script[i])
		}
	}
	s.endCommand()
	return s.commands
}

func startsWithEscape(text string) bool {
	return len(text) > 1 && text[0] == '\\' && strings.IndexByte("\" \n", text[1]) >= 0
}

// splitter is the state of splitCommands.
type splitter struct {
	commands [][]string
	command  []string
	word     []byte
	// wordStarted tells an empty word, as in "", from no word.
	wordStarted bool
	// inRedirect is set while the word being read is the target of a redirection.
	inRedirect bool
	// openQuote is the quote character that has yet to be closed, or 0.
	openQuote byte
	// substitutionDepth counts the open "$(". The text inside one stays in the word as it is.
	substitutionDepth int
}

// read takes one character that is not escaped.
func (s *splitter) read(char byte) {
	switch {
	case s.substitutionDepth > 0:
		s.add(char)
		if char == ')' {
			s.substitutionDepth--
		}
	case s.openQuote == 0:
		s.readUnquoted(char)
	case char == s.openQuote:
		s.openQuote = 0
	default:
		s.add(char)
	}
}

func (s *splitter) readUnquoted(char byte) {
	switch char {
	case '"', '\'':
		s.openQuote = char
		s.wordStarted = true
	case ' ', '\t':
		s.endWord()
	case '>', '<':
		s.startRedirect()
	case ';', '|', '&', '\n':
		if s.inRedirect {
			s.add(char) // The "&" in "2>&1" ends no command.
		} else {
			s.endCommand()
		}
	default:
		s.add(char)
	}
}

func (s *splitter) add(char byte) {
	s.word = append(s.word, char)
	s.wordStarted = true
}

func (s *splitter) startRedirect() {
	// The number in "2>file" belongs to the redirection.
	if string(s.word) == "1" || string(s.word) == "2" {
		s.dropWord()
	}
	s.endWord()
	s.inRedirect = true
}

func (s *splitter) dropWord() {
	s.word = nil
	s.wordStarted = false
}

func (s *splitter) endWord() {
	if !s.wordStarted {
		return
	}
	if !s.inRedirect {
		s.command = append(s.command, string(s.word))
	}
	s.dropWord()
	s.inRedirect = false
}

func (s *splitter) endCommand() {
	s.endWord()
	if len(s.command) > 0 {
		s.commands = append(s.commands, s.command)
		s.command = nil
	}
}
