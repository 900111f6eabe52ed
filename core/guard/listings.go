package guard

import (
	"cmp"
	"slices"
	"strings"

	"ambit/core/filetree"
	"ambit/core/shell"
	"ambit/core/words"
)

// This file judges a deletion whose files are not known, by the listing that the same call makes.

// addListed counts the files of each listing in the script, as in "git ls-files | xargs rm" and "ls | sort | xargs rm".
func (t *tally) addListed(access shell.FileAccess) {
	for _, command := range t.script {
		argv := command.NormalizedArgv()
		mayFeedDeletion := strings.Contains(cmp.Or(t.current.Pipeline, t.current.Source), command.Source)
		if len(argv) == 0 || !mayFeedDeletion || !shell.IsKnown(command.Dir) || t.Disk == nil {
			continue
		}
		options := shell.ParseOptions(argv[1:], "")
		switch {
		case argv[0] == "git" && len(options.Operands) == 1:
			t.addListedByGit(command.Dir, options)
		case words.InList("sort uniq tac", argv[0]):
			t.addFiltered(access, command, nil)
		case words.InList("grep egrep", argv[0]) && options.Has("-v"):
			t.addFiltered(access, command, literalAlternatives(options.Operands))
		}
	}
}

// literalAlternatives returns the plain texts in grep's patterns, such as "a" and ".b" for "^a$|\.b".
func literalAlternatives(patterns []string) []string {
	withoutSyntax := strings.NewReplacer(`\`, "", "^", "", "$", "")
	var texts []string
	for _, pattern := range patterns {
		texts = append(texts, strings.Split(withoutSyntax.Replace(pattern), "|")...)
	}
	return texts
}

// addFiltered counts what the patterns in a filter's input stand for, without the paths that have one of some texts.
func (t *tally) addFiltered(access shell.FileAccess, filter *shell.Command, leftOut []string) {
	isLeftOut := func(file string) bool {
		printed := filetree.Relative(filter.Dir, file)
		return slices.ContainsFunc(leftOut, func(text string) bool { return strings.Contains(printed, text) })
	}
	for pattern := range strings.FieldsSeq(filter.Input) {
		if !shell.IsKnown(pattern) || !strings.Contains(pattern, "*") {
			continue
		}
		for _, file := range t.expand(shell.AbsolutePath(filter.Dir, pattern)) {
			if !isLeftOut(file) {
				t.addPath(access, file)
			}
		}
	}
}

// addListedByGit counts the files that a git command with no path lists under a folder.
func (t *tally) addListedByGit(folder string, options shell.Options) {
	var listsEdited, listsUntracked bool
	switch options.Operand(0) {
	case "status":
		listsEdited = options.Has("-s --short --porcelain")
		listsUntracked = listsEdited
	case "diff":
		listsEdited = options.Has("--name-only")
	case "ls-files":
		listsUntracked = options.Has("-o --others") && !options.Has("-i --ignored")
		listsEdited = !options.Has("-d -i -o --deleted --ignored --others")
	}
	start := t.Resolve(folder)
	top := filetree.RepositoryOf(t.Disk, start)
	if top == "" || !listsEdited && !listsUntracked {
		return
	}
	repo := t.repositoryAt(top)
	changes, err := t.changesAt(repo, start)
	if err != nil {
		t.doubt = unconfirmed(Uncommitted, ifUncommitted, err)
	}
	t.search = filetree.Search{Disk: t.Disk, Root: start}
	for _, change := range changes {
		if change.isTracked() && listsEdited || change.isUntracked() && listsUntracked {
			t.addChange(repo, change, start)
		}
	}
}
