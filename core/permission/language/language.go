// Package language has the ways in which agents decide about a call, a file or two for each. They are
// named for how they work. Which runtime uses which, and with what data, is in that runtime's table.
package language

import (
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
)

// These short names make a language read like its specification.
const (
	allow   = permission.Allow
	ask     = permission.Ask
	deny    = permission.Deny
	unknown = permission.Unknown
)

// ListedRule is a rule in a list of rules to allow, to ask about or to deny.
type ListedRule struct {
	*permission.Rule
	// Kind is empty for a rule about a tool that no Call stands for.
	Kind rule.Kind
	// Pattern is empty for a rule about a whole tool.
	Pattern string
	// Base is the folder that a path with one leading slash starts from.
	Base string
	// FileTool, if set, limits a rule about edits to one of the two tools that make them.
	FileTool FileTool
}

// FileTool is a tool that changes files.
type FileTool uint8

// The tools.
const (
	// WriteTool writes a whole file, and ReplaceTool changes one that is there.
	WriteTool FileTool = iota + 1
	ReplaceTool
)

// fileToolsFor returns the tools with which a model could change a file.
func fileToolsFor(folders permission.Folders, file string) []FileTool {
	if folders.Exists(file) {
		return []FileTool{WriteTool, ReplaceTool}
	}
	return []FileTool{WriteTool}
}

// loosestEdit predicts an edit with each tool that could make it, since the model needs only one.
func loosestEdit(tools []FileTool, predict func(FileTool) permission.Prediction) permission.Prediction {
	loosest := predict(tools[0])
	for _, tool := range tools[1:] {
		if other := predict(tool); other.Decision.IsLooserThan(loosest.Decision) {
			loosest = other
		}
	}
	return loosest
}

// ruleLists is all the rules of a runtime whose lists are pooled.
type ruleLists []ListedRule

// find returns the first rule of a decision and a kind that matches, or nil.
func (all ruleLists) find(decision permission.Decision, kind rule.Kind, matches func(*ListedRule) bool) *ListedRule {
	for i := range all {
		listed := &all[i]
		if listed.Decision == decision && listed.Kind == kind && matches(listed) {
			return listed
		}
	}
	return nil
}

// strictest returns the rule that decides where deny beats ask and ask beats allow, or nil.
func (all ruleLists) strictest(kind rule.Kind, matches func(*ListedRule) bool) *ListedRule {
	for _, decision := range []permission.Decision{deny, ask, allow} {
		if found := all.find(decision, kind, matches); found != nil {
			return found
		}
	}
	return nil
}

// hasWordPrefix reports whether text is prefix, or goes on from it after a space.
func hasWordPrefix(text, prefix string) bool {
	return text == prefix || strings.HasPrefix(text, prefix+" ")
}

// Operands returns the words of a command that are neither its program nor an option.
func Operands(argv []string) []string {
	if len(argv) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(argv[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
}

// hasAnyOption reports whether a command has one of some options, alone or before "=".
func hasAnyOption(argv []string, options string) bool {
	return slices.ContainsFunc(argv[1:], func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return words.InList(options, name)
	})
}

// hasAnySegment reports whether a path has one of some names in it.
func hasAnySegment(file, names string) bool {
	return words.AnyInList(names, strings.Split(file, "/"))
}

// usedFiles returns the files that a statement reads or changes, through its redirects and, if follows
// accepts its program, through its arguments. Their paths are absolute, and their wildcards not expanded.
func usedFiles(folders permission.Folders, statement *shell.Statement, argv []string, follows bool) []shell.FileAccess {
	var accesses []shell.FileAccess
	if follows {
		accesses = shell.FilesOf(withHomeExpanded(folders, argv), folders.Environment())
	}
	accesses = slices.DeleteFunc(accesses, func(access shell.FileAccess) bool {
		return access.Effect == shell.Mentions
	})
	for _, redirect := range statement.Redirects {
		access := shell.FileAccess{Path: redirect.Target.Value, Effect: shell.Reads, Redirect: true}
		if redirect.Writes {
			access.Effect = shell.Writes
		}
		if !redirect.IsStream() {
			accesses = append(accesses, access)
		}
	}
	for i := range accesses {
		accesses[i].Path = folders.Absolute(accesses[i].Path)
	}
	return accesses
}

func withHomeExpanded(folders permission.Folders, argv []string) []string {
	expanded := slices.Clone(argv)
	for i, word := range argv {
		if strings.HasPrefix(word, "~") || strings.HasPrefix(word, "$HOME") {
			expanded[i] = folders.Absolute(word)
		}
	}
	return expanded
}

// afterStatement returns the folders as they are once a statement has run, which differs for "cd".
func afterStatement(folders permission.Folders, statement *shell.Statement) permission.Folders {
	if statement.Program() == "cd" {
		folders.Dir = folders.Absolute(append(Operands(statement.Argv()), "~")[0])
	}
	return folders
}
