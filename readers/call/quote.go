package call

import (
	"regexp"
	"slices"
	"strings"

	"ambit/core/api"
	"ambit/core/secret"
	"ambit/core/words"
	"ambit/readers/configedit"
	"ambit/readers/doc"
)

// quoter shows lines of a given file without its secrets. The file need not parse.
type quoter struct {
	lines []string
	// secrets are the values that the file's structure shows to be secret, though their own lines may not.
	secrets []secret.Text
}

func newQuoter(name string, data []byte) *quoter {
	text := string(doc.Decode(data))
	if strings.ContainsRune(text, 0) {
		return &quoter{}
	}
	var finder secret.Finder
	if document, err := doc.Parse(data, doc.SyntaxOf(name)); err == nil {
		findSecrets(&finder, "", document.Root)
	} else {
		findSecretsInBroken(&finder, text)
	}
	return &quoter{lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n"), secrets: finder.Found}
}

// findSecrets adds the secrets in a value, which stands under a name.
func findSecrets(finder *secret.Finder, name string, value *doc.Node) {
	for _, member := range value.Members() {
		findSecrets(finder, member.Key, member.Value)
	}
	var argv []string
	for _, item := range value.Items() {
		findSecrets(finder, name, item)
		argv = append(argv, item.Text())
	}
	if len(argv) > 0 {
		secret.ReplaceInLaunch(append([]string{"program"}, argv...), collectInto(finder))
	}
	if value.IsScalar() {
		secret.ReplaceInSetting(name, value.Text(), collectInto(finder))
	}
}

// findSecretsInBroken takes each quoted text of a file that does not parse for the value of the one before it.
// That holds for a key and its value, and for a flag and its argument.
func findSecretsInBroken(finder *secret.Finder, text string) {
	previous := ""
	for _, match := range regexp.MustCompile(`["'“”]([^"'“”\n]*)["'“”]?`).FindAllStringSubmatch(text, -1) {
		secret.ReplaceInSetting(previous, match[1], collectInto(finder))
		previous = match[1]
	}
}

func collectInto(finder *secret.Finder) secret.Replacer {
	return func(found string, _ bool) string {
		finder.Add(found)
		return found
	}
}

// linesAround returns a line, counted from 1, with its neighbours.
func (q *quoter) linesAround(number int) []api.QuotedLine {
	const neighbours, longestLine = 2, 400
	quoted := []api.QuotedLine{}
	for at := max(1, number-neighbours); at <= min(len(q.lines), number+neighbours); at++ {
		quoted = append(quoted, api.QuotedLine{Number: at, Text: words.Shorten(q.mask(q.lines[at-1]), longestLine)})
	}
	return quoted
}

func (q *quoter) mask(line string) string { return secret.Mask(line, q.secrets...) }

// diffOf returns the diff of a change to a file, without the secrets that the file has before or after it.
func diffOf(name string, change *configedit.Change) string {
	before := newQuoter(name, change.Before)
	after := newQuoter(name, change.After)
	both := quoter{secrets: slices.Concat(before.secrets, after.secrets)}
	return change.WholeLineDiff(both.mask)
}
