package secret

import (
	"slices"
	"strings"

	"ambit/core/words"
)

// MaskCommand masks the secrets in a command line. A person may approve the command by what is shown, so a secret is
// masked only where it stands, and no mask reaches beyond one word or covers a program's name.
func MaskCommand(line string, known ...Text) string {
	// A known value that is an ordinary word may also be a program or a file.
	distinctive := slices.DeleteFunc(slices.Clone(known), func(value Text) bool {
		return !IsDistinctive(value.Reveal()) && !looksLikeToken(value.Reveal())
	})
	spans := commandScanner{}.findInScript(line)
	return redact(line, append(spans, findKnown(line, distinctive)...))
}

// IsInCommand reports whether a command line has a secret, which MaskCommand would hide.
func IsInCommand(line string) bool { return MaskCommand(line) != line }

// MaskLaunch is MaskCommand for the words of a command that a config holds. People put keys there under
// any name or none, so it also masks a word that only looks like one.
func MaskLaunch(argv []string) []string {
	masked := make([]string, len(argv))
	// A program such as ssh joins its arguments into a script.
	runsCommand := hasSubstitution(strings.Join(argv, " "))
	for i, spans := range (commandScanner{suspicious: true}).findInCommand(wordsOf(argv)) {
		if runsCommand {
			spans = withoutSubstitutions(argv[i], spans)
		}
		masked[i] = redact(argv[i], spans)
	}
	return masked
}

// MaskSetting masks the value of a variable, a header or a URL that a config holds.
func MaskSetting(name, value string) string {
	return redact(value, findInSetting(commandScanner{suspicious: true}, name, value))
}

func findInSetting(scanner commandScanner, name, value string) []span {
	spans := findNamedValue(name, value)
	if spans == nil {
		spans = scanner.findInOperand(value)
	}
	return append(findKeys(value), spans...)
}

// MaskConfigLine masks a line of a config whose strings may be commands or the words of one,
// such as `command = ["mysql", "-pabc"]`. Like MaskCommand, it hides nothing that would run.
func MaskConfigLine(line string) string {
	// With spaces for its punctuation, the line reads as the words of a command, and no byte has moved.
	asWords := strings.NewReplacer(`["`, ` "`, `['`, ` '`, `",`, `" `, `',`, `' `, `"]`, `" `, `']`, `' `).Replace(line)
	spans := commandScanner{suspicious: true}.findInScript(asWords)
	return redact(line, append(spans, findWithinWords(line)...))
}

// maxScriptDepth is how many scripts are followed, one quoted inside the other.
const maxScriptDepth = 8

// commandScanner finds the secrets in commands.
type commandScanner struct {
	// suspicious also finds words that have only the look of a key.
	suspicious bool
	// depth counts the scripts around the one that is being read.
	depth int
}

func (s commandScanner) findInScript(script string) []span {
	var spans []span
	for start := 0; start < len(script); {
		var command []shellWord
		command, start = readCommand(script, start)
		for i, found := range s.findInCommand(command) {
			spans = append(spans, command[i].inScript(found)...)
		}
	}
	if hasSubstitution(script) {
		return withoutSubstitutions(script, spans)
	}
	return spans
}

// findInCommand returns the secrets in each word of one command.
func (s commandScanner) findInCommand(command []shellWord) [][]span {
	found := findPasswordOptions(command)
	context := contextOf(command)
	for i := range command {
		if found[i] == nil {
			found[i] = s.findInWord(context, i)
		}
		// A vendor's name says more than "secret" does, so its span comes first.
		found[i] = append(findKeys(command[i].text), found[i]...)
	}
	return found
}

func hasSeveralWords(text string) bool { return strings.ContainsAny(text, commandEnds+" \t<>") }

func (s commandScanner) findInWord(c commandContext, index int) []span {
	word := c.wordAt(index)
	previous := c.wordAt(index - 1)
	if words.InList("-c -lc -ec -ic -xc eval /c /C -Command", previous) && s.depth < maxScriptDepth {
		return s.findInQuotedScript(word)
	}
	if spans := findValueOfPrevious(c, index); spans != nil {
		return spans
	}
	name, value, hasEquals := strings.Cut(word, "=")
	if hasEquals && isName(name) && c.isOneAssignment(index, len(name)) {
		spans := findNamedValue(name, value)
		if spans == nil {
			spans = s.findInOperand(value)
		}
		return shifted(spans, len(name)+1)
	}
	if spans := findHeaderValue(previous, word); spans != nil {
		return spans
	}
	if c.isProgram(index) && !hasSeveralWords(word) && !strings.Contains(word, "://") {
		return nil
	}
	if s.suspicious && previous == "-p" && c.looksLikePassword(word) {
		return []span{{end: len(word), kind: passwordKind}}
	}
	return s.findInOperand(word)
}

// findHeaderValue finds the secret in a word such as "X-Api-Key: abc" that follows an option for headers.
func findHeaderValue(previous, word string) []span {
	name, value, hasColon := strings.Cut(word, ":")
	if !hasColon || !isName(name) || !words.InList("-H --header --headers", previous) {
		return nil
	}
	return shifted(findNamedValue(name, value), len(name)+1)
}

// looksLikePassword judges the word after "-p", which is also the option for a port, a project and node's code.
func (c commandContext) looksLikePassword(word string) bool {
	if looksLikeCode(word) || holdsNoSecret(word) {
		return false
	}
	return looksLikeToken(word) || c.hasUser && hasLetter(word) && !hasSeveralWords(word)
}

// findValueOfPrevious finds a word that is secret because of the word before it, as in
// "--token WORD", "config set token WORD" and a mistyped "docker run -e TOKEN WORD".
func findValueOfPrevious(c commandContext, index int) []span {
	word := c.wordAt(index)
	previous := c.wordAt(index - 1)
	name := strings.TrimSuffix(previous, "=")
	if strings.HasPrefix(word, "--") || !isName(name) || c.isNpmPackage(index) || isScriptName(word) {
		return nil
	}
	isFlag := strings.HasPrefix(previous, "-") && name == previous
	isSetting := c.wordAt(index-2) == "set"
	isStray := words.InList("-e --env", c.wordAt(index-2)) && IsStrayValue(previous, word, c.wordAt(index+1))
	switch {
	case isStray:
		return []span{{end: len(word), kind: secretKind}}
	case isFlag && !isShortOption(word), isSetting:
		return findNamedValue(name, word)
	}
	return nil
}

func isShortOption(word string) bool { return len(word) == len("-p") && word[0] == '-' }

// isName reports whether text could be the name of a variable, a flag or a header.
func isName(text string) bool {
	for i := range len(text) {
		if !isAlphanumeric(text[i]) && strings.IndexByte("_.-", text[i]) < 0 {
			return false
		}
	}
	return text != ""
}

// findNamedValue finds a value that is secret by its name. It leaves a scheme such as "Bearer" in sight.
func findNamedValue(name, value string) []span {
	token := strings.TrimLeft(value, " ")
	scheme, afterScheme, hasScheme := strings.Cut(token, " ")
	if hasScheme && words.InList("bearer basic token", strings.ToLower(scheme)) {
		token = afterScheme
	}
	kind := kindOfValue(name, token)
	if kind == "" {
		return nil
	}
	return []span{{start: len(value) - len(token), end: len(value), kind: kind}}
}

// findInOperand finds the secrets inside a word that is not itself known to be one: a script, a URL or some JSON.
func (s commandScanner) findInOperand(word string) []span {
	isJSON := strings.HasPrefix(word, `{"`) || strings.HasPrefix(word, `[{"`)
	isURL := strings.Contains(word, "://") && !strings.ContainsAny(word, " \t\n;|`")
	isPrivateKey := strings.HasPrefix(word, "-----BEGIN ")
	isText := isJSON || isURL || isPrivateKey || !hasSeveralWords(word)
	if (!isText || mayOpenSubstitution(word)) && s.depth < maxScriptDepth {
		return s.findInQuotedScript(word)
	}
	spans := findInText(word)
	switch {
	case s.suspicious && isURL:
		spans = append(spans, findInURL(word)...)
	case s.suspicious && isOpaque(word):
		spans = append(spans, span{end: len(word), kind: secretKind})
	}
	return spans
}

func (s commandScanner) findInQuotedScript(script string) []span {
	s.depth++
	return append(s.findInScript(script), findWithinWords(script)...)
}

// findWithinWords finds labelled secrets in text that may be a script, or may be code in another language
// or a phrase such as "Bearer abc". It drops each one that a shell would read as more than one word.
func findWithinWords(text string) []span {
	return slices.DeleteFunc(findInText(text), func(found span) bool {
		return found.kind == randomKind || hasSeveralWords(text[found.start:found.end])
	})
}
