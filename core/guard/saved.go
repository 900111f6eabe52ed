package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ambit/core/filetree"
	"ambit/core/shell"
	"ambit/core/words"
)

// This file keeps track of the work that a call saves, so that a later command of the same call may destroy it.

// copiedFiles is what one command copies or moves from one path.
type copiedFiles struct {
	filetree.Search
	by *shell.Command
}

// noteSavedFiles takes in what a command copies, moves, reads and writes, for the commands after it.
func (i *Inspector) noteSavedFiles(command *shell.Command) {
	if i.Disk == nil || len(i.script) < 2 {
		return
	}
	for _, copied := range command.Copies {
		if copied.OnlyLinks || copied.IsFromRemote || !shell.IsKnown(copied.Source) {
			continue
		}
		for _, source := range i.sourcesOf(copied) {
			root := i.Resolve(source)
			if copied.Recursive || i.Disk.Stat(root).Kind == filetree.File {
				search := copied.Selection.Search(i.Disk, root, true)
				i.copied = append(i.copied, copiedFiles{Search: search, by: command})
			}
		}
	}
	for _, access := range command.Accesses {
		switch {
		case !shell.IsKnown(access.Path):
		case access.Effect == shell.Writes:
			i.writtenFiles[i.Resolve(access.Path)] = true
		case !access.Changes():
			i.readFiles[i.Resolve(access.Path)] = true
		}
	}
}

// isCopied reports whether an earlier command of the call has copied or moved a file.
func (i *Inspector) isCopied(file string) bool {
	return slices.ContainsFunc(i.copied, func(copied copiedFiles) bool {
		return !i.isFallbackFor(copied.by) && copied.Reach(file, filetree.File).Takes
	})
}

// isFallbackFor reports whether the current command runs only if an earlier one fails.
func (i *Inspector) isFallbackFor(earlier *shell.Command) bool {
	return i.current != nil && i.current.RunsOnlyIfFailed(earlier)
}

// save is a git command that keeps some kinds of change.
type save struct {
	by      *shell.Command
	isStash bool
	// isCommit is set for a commit, which a hook often makes fail.
	isCommit bool

	unstaged  bool
	staged    bool
	untracked bool
	ignored   bool
}

// unsaved returns the changes as far as no earlier command of the call has saved them.
func (i *Inspector) unsaved(repo *repository, changes []Change) []Change {
	left := slices.Clone(changes)
	canStash := i.canStash(repo, changes)
	for _, saved := range repo.saves {
		isChecked := i.current != nil && i.current.RunsOnlyIfSucceeded(saved.by)
		mayHaveFailed := saved.isCommit || saved.isStash && !canStash || i.isFallbackFor(saved.by)
		if isChecked || !mayHaveFailed {
			left = saved.subtractFrom(left)
		}
	}
	for _, change := range left {
		if change.isTracked() && !canStash {
			i.unstashable[path.Join(repo.top, change.Path)] = true
		}
	}
	return left
}

// canStash reports whether "git stash" would work. It fails during a conflict, and before the first commit.
func (i *Inspector) canStash(repo *repository, changes []Change) bool {
	isAdded := func(change Change) bool { return change.Staged == 'A' }
	if slices.ContainsFunc(changes, Change.isUnmerged) {
		return false
	}
	if !slices.ContainsFunc(changes, isAdded) {
		return true
	}
	_, err := i.Git.FilesIn(repo.top, "HEAD", []string{changes[0].Path})
	return err == nil
}

func (s save) subtractFrom(changes []Change) []Change {
	var left []Change
	for _, change := range changes {
		if change.isTracked() && s.unstaged {
			change.Unstaged = ' '
		}
		isSaved := change.isTracked() && s.staged ||
			change.isUntracked() && s.untracked ||
			change.isIgnored() && s.ignored
		if !isSaved {
			left = append(left, change)
		}
	}
	return left
}

// savesOrRestoresWork reports whether noteSavedWork has any use for a command.
func savesOrRestoresWork(git gitCommand) bool {
	return words.InList("add commit stash merge push", git.subcommand) || isPatchToFile(git)
}

// isPatchToFile reports whether a command writes every change to a file, as "git diff > work.patch" does.
func isPatchToFile(git gitCommand) bool {
	if git.subcommand != "diff" || !strings.Contains(strings.ReplaceAll(git.Source, "2>", ""), ">") {
		return false
	}
	isOther := func(arg string) bool { return arg != "HEAD" && arg != "--binary" }
	return !slices.ContainsFunc(git.args, isOther) && !strings.Contains(git.Source, "/dev/null")
}

// noteSavedWork takes in what a git command does to the work that a later command could destroy.
func (r *repository) noteSavedWork(git gitCommand) {
	options := git.options
	switch git.subcommand {
	case "add":
		addsEverything := len(options.Operands) == 0 && options.Has("-A --all")
		addsTopFolder := slices.Contains(options.Operands, ".") && git.Dir == r.top
		if (addsEverything || addsTopFolder) && !options.Has("-n -N -p -u --update") {
			r.hasAddedAll = true
		}
	case "commit":
		if len(options.Operands) == 0 && (r.hasAddedAll || options.Has("-a --all")) {
			commit := save{by: git.Command, isCommit: true, unstaged: true, staged: true, untracked: r.hasAddedAll}
			r.saves = append(r.saves, commit)
		}
	case "diff":
		r.saves = append(r.saves, save{by: git.Command, unstaged: true, staged: options.Operand(0) == "HEAD"})
	case "merge", "push":
		if !options.Has("--squash --no-commit -d --delete") {
			r.mergedBranches = append(r.mergedBranches, options.Operands...)
		}
	case "stash":
		r.noteStash(git)
	}
}

func (r *repository) noteStash(git gitCommand) {
	options := git.options
	verb := options.Operand(0)
	stashesAll := len(options.Operands) == 0 || verb == "save" || verb == "push" && len(options.Operands) == 1
	r.appliedStash = ""
	switch {
	case stashesAll && !options.Has("-p -S --patch --staged"):
		r.saves = append(r.saves, save{
			by:        git.Command,
			isStash:   true,
			unstaged:  true,
			staged:    true,
			untracked: r.hasAddedAll || options.Has("-u -a --include-untracked --all"),
			ignored:   options.Has("-a --all"),
		})
	case verb == "apply":
		r.appliedStash = stashOf(git)
	case verb == "pop" || verb == "drop":
		r.saves = slices.DeleteFunc(r.saves, func(saved save) bool { return saved.isStash })
	}
}

// stashOf returns the number of the stash that a command such as "git stash drop" is about.
func stashOf(git gitCommand) string {
	number := strings.TrimSuffix(strings.TrimPrefix(git.options.Operand(1), "stash@{"), "}")
	return cmp.Or(number, "0")
}
