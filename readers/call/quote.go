package call

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ambit/core/api"
	"ambit/core/portable"
	"ambit/core/secret"
	"ambit/core/words"
	"ambit/readers/configedit"
	"ambit/readers/doc"
	"ambit/readers/edit"
)

// A ~/.claude.json can have megabytes of history, and looking for secrets in all of it would take half a minute.
const (
	// contextLines is how far from a shown line a secret is looked for.
	contextLines = 20
	// longestLine is the length of the longest line that is looked at, and so can be shown.
	longestLine = 4000
)

// quoter shows some lines of a given file without its secrets. The file need not parse.
type quoter struct {
	lines []string
	// isLookedAt is set, by number, for the lines that may be shown and for those around them.
	isLookedAt map[int]bool
	// secrets are the values that the file's structure shows to be secret, though their own lines may not.
	secrets secret.Finder
	// parsedWords are the words of the file's keys and values. Any other is in a comment, or in a file that does not
	// parse, where nothing says what it is.
	parsedWords map[string]bool
	// hiddenWords are those others that may be a secret.
	hiddenWords map[string]bool
	word        *regexp.Regexp
}

func newQuoter() *quoter {
	return &quoter{
		parsedWords: map[string]bool{},
		hiddenWords: map[string]bool{},
		word:        regexp.MustCompile(`[^\s"'“”‘’,\[\]{}=]+`),
	}
}

// linesOf returns the lines of a file. Binary data has none.
func linesOf(data []byte) []string {
	text := string(doc.Decode(data))
	if text == "" || strings.ContainsRune(text, 0) {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func isTooLong(line string) bool { return len(line) > longestLine }

// read looks for the secrets around some lines of a file, and makes it the one that is quoted.
// The secrets of a file that was read before stay hidden.
func (q *quoter) read(name string, data []byte, lineNumbers []int) {
	q.lines = linesOf(data)
	q.isLookedAt = map[int]bool{}
	for _, number := range lineNumbers {
		for near := max(1, number-contextLines); near <= min(len(q.lines), number+contextLines); near++ {
			q.isLookedAt[near] = !isTooLong(q.lines[near-1])
		}
	}
	// A text that parses as one long string is no config, and has no structure either.
	if document, err := doc.Parse(data, doc.SyntaxOf(name)); err == nil && !document.Root.IsScalar() {
		q.readValue("", document.Root)
	}
	var lookedAt strings.Builder
	for i, line := range q.lines {
		if q.isLookedAt[i+1] {
			lookedAt.WriteString(line + "\n")
		}
	}
	q.readLooseWords(lookedAt.String())
}

// readValue notes the words and the secrets of a value, which stands under a name.
func (q *quoter) readValue(name string, value *doc.Node) {
	for _, member := range value.Members() {
		q.readValue(member.Key, member.Value)
		if q.isLookedAt[member.Line] {
			q.readMember(name, member)
		}
	}
	for _, item := range value.Items() {
		q.readValue(name, item)
	}
	isLookedAt := func(node *doc.Node) bool { return q.isLookedAt[node.Line()] }
	// Which of a program's arguments are secret depends on the program.
	if arguments := value.Get("args"); slices.ContainsFunc(arguments.Items(), isLookedAt) {
		q.readArguments(slices.Concat(value.GetFirst("command", "cmd").Strings(), arguments.Strings()))
	}
	if slices.ContainsFunc(value.Items(), isLookedAt) {
		q.readArguments(append([]string{"program"}, value.Strings()...))
	}
	if value.IsScalar() && isLookedAt(value) {
		q.noteParsed(value.Text())
		secret.ReplaceInSetting(name, portable.MarksAsRefs(value.Text()), q.noteSecret)
	}
}

// readMember notes the key of a member of an object, and hides a variable or a header that is not plainly harmless.
func (q *quoter) readMember(objectName string, member doc.Member) {
	q.noteParsed(member.Key)
	text := portable.MarksAsRefs(member.Value.Text())
	isReference := strings.Contains(text, "${") || strings.Contains(text, "{env:")
	if words.InList("env envs environment headers http_headers", objectName) && !isReference {
		q.secrets.AddFromSetting(member.Key, text)
	}
}

func (q *quoter) readArguments(argv []string) {
	for i := range argv {
		argv[i] = portable.MarksAsRefs(argv[i])
	}
	if len(argv) > 0 {
		secret.ReplaceInLaunch(argv, q.noteSecret)
	}
}

func (q *quoter) noteParsed(text string) {
	escaped := strings.Trim(strconv.Quote(text), `"`)
	for _, word := range q.word.FindAllString(text+" "+escaped, -1) {
		q.parsedWords[word] = true
	}
}

func (q *quoter) noteSecret(found string, _ bool) string {
	q.secrets.Add(found)
	return found
}

// readLooseWords hides each word that the parser did not give, unless it is a key or is plainly no secret.
func (q *quoter) readLooseWords(text string) {
	isName := regexp.MustCompile(`^[\w.$-]{1,40}$`)
	nameEnd := regexp.MustCompile(`^["'“”]?[ \t]*(:|=[ \t]*[^=\s])`)
	isPlain := regexp.MustCompile(`^[^\w]*([A-Z]?[a-z.-]*|\d{1,5})[^\w]*$|^(\w:)?[^:]*[/\\]|^\w+://`)
	// The name of a table in TOML is a key too.
	for _, header := range regexp.MustCompile(`(?m)^\s*\[+(\w+\.[\w.-]+)`).FindAllStringSubmatch(text, -1) {
		q.parsedWords[header[1]] = true
	}
	previous := ""
	for _, span := range q.word.FindAllStringIndex(text, -1) {
		word := text[span[0]:span[1]]
		bare := strings.TrimSuffix(word, ":")
		// Punctuation, such as the dash of an item in YAML, parts no value from its flag.
		if !strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			continue
		}
		isKey := isName.MatchString(bare) && (bare != word || nameEnd.MatchString(text[span[1]:]))
		followsSecretName := secret.IsSecretName(previous) || words.InList("-p -u --user", previous)
		mayBeSecret := followsSecretName || !isPlain.MatchString(word) || looksLikeBase64(word)
		if !q.parsedWords[bare] && !isKey && mayBeSecret {
			q.hiddenWords[word] = true
		}
		if !q.parsedWords[bare] {
			// An address or a path may have a key inside it.
			secret.ReplaceInSetting("", word, q.noteSecret)
		}
		previous = bare
	}
}

// looksLikeBase64 tells a line of a key from a path, though both may have slashes.
func looksLikeBase64(word string) bool {
	const shortest = 16
	hasBothCases := strings.ToLower(word) != word && strings.ToUpper(word) != word
	hasDigitOrPlus := strings.ContainsAny(word, "0123456789+")
	return len(word) >= shortest && words.IsAlphanumericWith(word, "+/") && hasBothCases && hasDigitOrPlus
}

// mask returns a line as it may be shown.
func (q *quoter) mask(line string) string {
	// A mark such as "<your TOKEN>" stands where a key is to go, and would be masked as one.
	withRefs := portable.MarksAsRefs(line)
	withoutLooseWords := q.word.ReplaceAllStringFunc(withRefs, func(word string) string {
		if q.hiddenWords[word] {
			return "…"
		}
		return word
	})
	masked := secret.Mask(withoutLooseWords, q.secrets.Found...)
	if masked == withRefs {
		return line
	}
	return masked
}

// linesAround returns a line that was read, counted from 1, with its neighbours.
func (q *quoter) linesAround(number int) []api.QuotedLine {
	const neighbours, shownLength = 2, 400
	quoted := []api.QuotedLine{}
	for at := max(1, number-neighbours); at <= min(len(q.lines), number+neighbours); at++ {
		text := "(this line is too long to show)"
		if q.isLookedAt[at] {
			text = words.Shorten(q.mask(q.lines[at-1]), shownLength)
		}
		quoted = append(quoted, api.QuotedLine{Number: at, Text: text})
	}
	return quoted
}

// diffOf returns the diff of a change to a file, without the secrets that the file has before or after it.
// Where the changed lines are long or far apart, it has only their changed parts, as in the terminal.
func diffOf(name string, change *configedit.Change) string {
	const mostLines = 3000
	q := newQuoter()
	head, tail := edit.CommonEnds(linesOf(change.Before), linesOf(change.After))
	for _, version := range [][]byte{change.Before, change.After} {
		lines := linesOf(version)
		changed := lines[head : len(lines)-tail]
		if len(changed) > mostLines || slices.ContainsFunc(changed, isTooLong) {
			return change.Diff()
		}
		var numbers []int
		for number := head; number <= len(lines)-tail; number++ {
			numbers = append(numbers, number)
		}
		q.read(name, version, numbers)
	}
	return change.WholeLineDiff(q.mask)
}
