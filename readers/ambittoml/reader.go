package ambittoml

import (
	"cmp"
	"slices"

	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/scan"
)

// fileReader reads one ambit.toml, and reports its mistakes to the Scan.
type fileReader struct {
	*scan.Scan
	file string
	// projectDir is the folder of the project that the file belongs to. It is empty for the user's file.
	projectDir string
}

func (r fileReader) isFromProject() bool { return r.projectDir != "" }

func (r fileReader) reportError(line int, format string, args ...any) {
	r.Report(setup.InvalidSetting, r.file, line, format, args...)
}

// checkRepeats reports each of keys that is written twice. If no keys are given, it reports every repeated key.
func (r fileReader) checkRepeats(file *scan.File, keys ...string) {
	for _, liberty := range file.Document.Liberties {
		isWatched := keys == nil || slices.Contains(keys, liberty.Key)
		if liberty.Kind == doc.RepeatedKey && isWatched {
			r.reportError(liberty.Line, "%q is written twice, and only this last one counts; remove one", liberty.Key)
		}
	}
}

// checkKeys reports each key of table that is not one of known.
func (r fileReader) checkKeys(table *doc.Node, known ...string) {
	for _, member := range table.Members() {
		if slices.Contains(known, member.Key) {
			continue
		}
		advice := words.DidYouMean(member.Key, known)
		if advice == "" {
			advice = "; the keys here are " + words.List(known, "and")
		}
		r.reportError(member.Line, "unknown key %q%s", member.Key, advice)
	}
}

// checkIsTable reports a value under key that is not a table. A missing value is no mistake.
func (r fileReader) checkIsTable(parent *doc.Node, key string) {
	value := parent.Get(key)
	if value != nil && value.Kind() != doc.Object {
		r.reportError(value.Line(), "%q should be a table, under a [header] of its own", key)
	}
}

// table returns the value under key, after checkIsTable.
func (r fileReader) table(parent *doc.Node, key string) *doc.Node {
	r.checkIsTable(parent, key)
	return parent.Get(key)
}

// sortedMembers returns the members of a table by name, so that their order in the file decides nothing.
func sortedMembers(table *doc.Node) []doc.Member {
	byKey := func(a, b doc.Member) int { return cmp.Compare(a.Key, b.Key) }
	return slices.SortedFunc(slices.Values(table.Members()), byKey)
}

// mention returns a member's key with its place in the file.
func (r fileReader) mention(member doc.Member) setup.Mention {
	return setup.Mention{Text: member.Key, File: r.file, Line: member.Line}
}

// ids reads a list of ids, and reports each item that is not a string.
func (r fileReader) ids(list *doc.Node) []setup.Mention {
	var mentions []setup.Mention
	for _, item := range itemsOf(list) {
		if item.Kind() != doc.String {
			r.reportError(item.Line(), `expected a list of ids in quotes, such as ["mcp:github"]`)
			continue
		}
		mentions = append(mentions, setup.Mention{Text: item.Text(), File: r.file, Line: item.Line()})
	}
	return mentions
}

// itemsOf returns the items of a list. Any other value counts as a list of one.
func itemsOf(value *doc.Node) []*doc.Node {
	if value != nil && value.Kind() != doc.List {
		return []*doc.Node{value}
	}
	return value.Items()
}
