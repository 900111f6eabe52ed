package configedit

import (
	"strings"

	"ambit/core/secret"
	"ambit/readers/doc"
)

// This file keeps the person's values out of the diffs.

// Hide keeps a value that is about to be written out of every diff.
func (e *Editor) Hide(value string) {
	finder := secret.Finder{Found: e.hidden}
	for _, syntax := range []doc.Syntax{doc.JSON, doc.TOML, doc.YAML} {
		finder.Add(strings.Trim(syntax.Inline(doc.NodeOf(value)), `"'`))
	}
	finder.Add(strings.ReplaceAll(value, "'", "''"))
	finder.Add(value)
	e.hidden = finder.Found
}

// hideKeysOf hides the keys that a file holds, for an edit that rewrites a value which may have one in it.
func (e *Editor) hideKeysOf(change *Change) {
	var hideUnder func(name string, value *doc.Node)
	hideUnder = func(name string, value *doc.Node) {
		for _, member := range value.Members() {
			hideUnder(member.Key, member.Value)
		}
		for _, item := range value.Items() {
			hideUnder(name, item)
			name = item.Text()
		}
		secret.ReplaceInSetting(name, value.Text(), func(found string, _ bool) string {
			e.Hide(found)
			return found
		})
	}
	root := e.scan.Load(change.File).Root()
	hideUnder("", root.Get(e.runtime.ServerKey(root, syntaxOf(change.File))...))
}
