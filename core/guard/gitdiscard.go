package guard

import (
	"errors"
	"path"
	"slices"
	"strings"

	"ambit/core/filetree"
	"ambit/core/shell"
	"ambit/core/words"
)

// This file has the git commands that throw away changes to tracked files.

// discard is the changes to tracked files that a command throws away.
type discard struct {
	// pathspecs is empty for the whole repository.
	pathspecs []string
	// keepsStaged is set if files are restored from what is staged, or that is left as it is.
	keepsStaged bool
	// commit, if set, is where the files come from. It may have some that are untracked here.
	commit string
}

// discardOf returns nil for a command that keeps every change, or that git refuses where it would not.
func (i *Inspector) discardOf(git gitCommand) *discard {
	options := git.options
	isForced := options.Has("-f --force")
	if options.Has("-p --patch") {
		return nil
	}
	switch git.subcommand {
	case "reset":
		return discardIf(options.Has("--hard"), discard{commit: options.Operand(0)})
	case "switch":
		return discardIf(isForced || options.Has("--discard-changes"), discard{commit: options.Operand(0)})
	case "read-tree":
		return discardIf(options.Has("--reset") && options.Has("-u"), discard{})
	case "checkout-index":
		return discardIf(isForced, discard{pathspecs: options.Operands, keepsStaged: true})
	case "rm":
		return discardIf(isForced && !options.Has("-n --cached"), discard{pathspecs: options.Operands})
	case "restore":
		isStaged := options.Has("-S --staged")
		return discardIf(!isStaged || options.Has("-W --worktree"),
			discard{pathspecs: options.Operands, keepsStaged: !isStaged})
	case "submodule":
		return discardIf(isForcedSubmoduleUpdate(git), discard{})
	case "checkout":
		return i.checkoutDiscard(git)
	}
	return nil
}

func discardIf(discards bool, discarded discard) *discard {
	if !discards {
		return nil
	}
	return &discarded
}

func (i *Inspector) checkoutDiscard(git gitCommand) *discard {
	operands := git.options.Operands
	pathspecs := operands
	dashes := slices.Index(git.args, "--")
	switch {
	case dashes >= 0:
		pathspecs = git.args[dashes+1:]
	case git.options.Has("-b -B --orphan -t --track --detach"):
		pathspecs = nil
	case len(operands) > 0 && !i.looksLikePathspec(git, operands[0]):
		pathspecs = operands[1:]
	}
	if len(pathspecs) == 0 {
		return discardIf(git.options.Has("-f --force"), discard{commit: git.options.Operand(0)})
	}
	if len(pathspecs) < len(operands) {
		return &discard{pathspecs: pathspecs, commit: operands[0]}
	}
	return &discard{pathspecs: pathspecs, keepsStaged: true}
}

// looksLikePathspec tells a path from a branch or a commit, as the first operand of "git checkout".
func (i *Inspector) looksLikePathspec(git gitCommand, operand string) bool {
	if strings.ContainsAny(operand, "*?") || strings.HasPrefix(operand, ".") || strings.HasPrefix(operand, ":") {
		return true
	}
	if i.Disk == nil || !shell.IsKnown(git.Dir+operand) {
		return false
	}
	top := filetree.RepositoryOf(i.Disk, git.Dir)
	isBranch := i.Disk.Stat(top+"/.git/refs/heads/"+operand).Kind == filetree.File
	return !isBranch && i.Disk.Stat(shell.AbsolutePath(git.Dir, operand)).Kind != filetree.Missing
}

// statusFor asks about the pathspecs of a command. One that is not known may be any path.
func (i *Inspector) statusFor(
	repo *repository, git gitCommand, pathspecs []string, untracked Untracked,
) ([]Change, error) {
	if !shell.IsKnown(strings.Join(pathspecs, "")) {
		pathspecs = nil
	}
	query := StatusQuery{Dir: i.Resolve(git.Dir), Pathspecs: pathspecs, Untracked: untracked}
	if !words.IsWithin(query.Dir, repo.top) {
		// The repository is a submodule of the one that the command starts in.
		query.Dir = repo.top
	}
	changes, err := i.Git.Status(repo.top, query)
	return i.unsaved(repo, changes), err
}

func (i *Inspector) discardedChanges(repo *repository, git gitCommand, discarded discard) (*Loss, error) {
	// Files that the call has just staged are discarded with the rest.
	losesAdded := repo.hasAddedAll && !discarded.keepsStaged
	bringsFiles := discarded.commit != "" && discarded.commit != "HEAD" && shell.IsKnown(discarded.commit)
	listing := NoUntracked
	if losesAdded || bringsFiles {
		listing = UntrackedFiles
	}
	changes, err := i.statusFor(repo, git, discarded.pathspecs, listing)
	if err != nil {
		return nil, err
	}
	var edited, untracked []string
	for _, change := range changes {
		switch {
		case isNamed(lockFileNames, change.Path) || i.isCopied(path.Join(repo.top, change.Path)):
		case discarded.loses(repo, change), losesAdded && change.isUntracked():
			edited = append(edited, path.Join(repo.top, change.Path))
		case change.isUntracked():
			untracked = append(untracked, change.Path)
		}
	}
	if edited == nil && bringsFiles {
		return i.replacedByCommit(repo, discarded.commit, untracked)
	}
	return i.editedLoss(edited), nil
}

// loses reports whether the discard throws away the work in a tracked file.
func (d discard) loses(repo *repository, change Change) bool {
	switch {
	case change.isUnmerged() && d.pathspecs != nil:
		// To take one side of a conflict is how that is resolved.
		return false
	case d.keepsStaged:
		return change.hasUnstagedWork() && !repo.hasAddedAll
	}
	return change.hasWork()
}

// replacedByCommit returns the loss of those untracked files whose paths a commit has too, or nil.
func (i *Inspector) replacedByCommit(repo *repository, commit string, untracked []string) (*Loss, error) {
	if len(untracked) == 0 {
		return nil, nil
	}
	replaced, err := i.Git.FilesIn(repo.top, commit, untracked[:min(len(untracked), maxCountedFiles)])
	// A commit that git cannot find has yet to be fetched, or makes the command fail.
	if err != nil && !errors.Is(err, ErrNoCommit) {
		return nil, err
	}
	tally := i.newTally(overwrites)
	for _, file := range replaced {
		tally.addUntracked(path.Join(repo.top, file), repo.top)
	}
	return tally.loss(0), nil
}
