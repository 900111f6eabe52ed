package guard

import (
	"slices"
	"strings"

	"ambit/core/shell"
	"ambit/core/words"
)

// This file has the git commands that lose commits and stashes.

// historyCheckFor returns nil for a command that leaves every commit and stash within reach.
func (i *Inspector) historyCheckFor(git gitCommand) *gitCheck {
	options := git.options
	verb := options.Operand(0)
	switch git.subcommand {
	case "stash":
		if verb == "drop" || verb == "clear" {
			find := func(repo *repository) (*Loss, error) { return i.droppedStashes(repo, git) }
			return &gitCheck{kind: History, condition: "there is a stash", verb: verb, find: find}
		}
	case "branch":
		if names := forciblyDeletedBranches(git); len(names) > 0 {
			return i.refCheck(i.branchRefs(names))
		}
	case "update-ref":
		if options.Has("-d") && strings.HasPrefix(verb, "refs/") {
			return i.refCheck([]string{shell.ReplaceMarks(verb, "*")})
		}
	case "reflog":
		if verb == "expire" && expiresRecentEntries(options) || verb == "drop" {
			return &gitCheck{
				kind:      History,
				condition: "only the reflog has some commits",
				verb:      verb,
				find:      i.expiredCommits,
			}
		}
	}
	return nil
}

// forciblyDeletedBranches returns the local branches that "git branch" deletes or replaces even if they are not merged.
func forciblyDeletedBranches(git gitCommand) []string {
	options := git.options
	isForcedDeletion := options.Has("-D") || options.Has("-d --delete") && options.Has("-f --force")
	switch {
	case options.Has("-r --remotes") || len(options.Operands) == 0:
		return nil
	case isForcedDeletion:
		return options.Operands
	case options.Has("-M"):
		// The new name comes last. It is no loss to rename a branch to the name that it has.
		newName := options.Operands[len(options.Operands)-1]
		if len(options.Operands) == 2 && options.Operand(0) != newName {
			return []string{newName}
		}
	}
	return nil
}

// expiresRecentEntries reports whether "git reflog expire" is given a time. Without one, it keeps a month of entries.
func expiresRecentEntries(options shell.Options) bool {
	times := options.Values("--expire --expire-unreachable")
	isATime := func(time string) bool { return time != "never" && time != "false" }
	return !options.Has("-n") && slices.ContainsFunc(times, isATime)
}

func (i *Inspector) droppedStashes(repo *repository, git gitCommand) (*Loss, error) {
	count, err := i.Git.Stashes(repo.top)
	if slices.ContainsFunc(repo.saves, func(saved save) bool { return saved.isStash }) {
		count++
	}
	if git.options.Operand(0) == "drop" {
		count = min(count, 1)
		if repo.appliedStash == stashOf(git) {
			return nil, err
		}
	}
	if count == 0 {
		return nil, err
	}
	stake := "drops " + words.Count(count, "stash") + "; `git stash branch NAME` would keep one as a branch"
	return &Loss{Kind: History, Stake: stake}, err
}

// branchRefs returns the refs of branches. A name that is not known may be any branch, unless git listed it as merged.
func (i *Inspector) branchRefs(names []string) []string {
	listsMerged := slices.ContainsFunc(i.script, func(command *shell.Command) bool {
		return command.Name() == "git" && slices.Contains(command.Argv, "--merged")
	})
	var refs []string
	for _, name := range names {
		if shell.IsKnown(name) || !listsMerged {
			refs = append(refs, "refs/heads/"+shell.ReplaceMarks(name, "*"))
		}
	}
	return refs
}

func (i *Inspector) refCheck(refs []string) *gitCheck {
	find := func(repo *repository) (*Loss, error) {
		unmerged := slices.DeleteFunc(slices.Clone(refs), func(ref string) bool {
			return slices.Contains(repo.mergedBranches, strings.TrimPrefix(ref, "refs/heads/"))
		})
		if len(unmerged) == 0 {
			return nil, nil
		}
		count, err := i.Git.CommitsOnlyOn(repo.top, slices.Concat(repo.deletedRefs, unmerged))
		if count == 0 {
			repo.deletedRefs = append(repo.deletedRefs, unmerged...)
		}
		return commitLoss(count, " that no other branch has; merge, push or tag the branch first"), err
	}
	return &gitCheck{kind: History, condition: "the branch is not merged", find: find}
}

func (i *Inspector) expiredCommits(repo *repository) (*Loss, error) {
	count, err := i.Git.CommitsOnlyInReflog(repo.top)
	return commitLoss(count, " that only the reflog has; `git reflog` lists them, and a branch would keep one"), err
}

// commitLoss returns nil for no commits. rest goes on from "loses 3 commits".
func commitLoss(count int, rest string) *Loss {
	if count == 0 {
		return nil
	}
	return &Loss{Kind: History, Stake: "loses " + words.Count(count, "commit") + rest}
}

// historyLoss returns what is lost with a repository's .git folder, or nil.
func (i *Inspector) historyLoss(top string) *Loss {
	if i.Git == nil {
		return unconfirmed(History, ifUnpushed, errMayNotLook)
	}
	count, err := i.Git.UnpushedCommits(top)
	if err != nil {
		return unconfirmed(History, ifUnpushed, err)
	}
	loss := commitLoss(count, " that no remote has, counting stashes; push first, or move .git aside")
	if loss != nil {
		loss.Examples = i.displayPath(top + "/.git")
	}
	return loss
}
