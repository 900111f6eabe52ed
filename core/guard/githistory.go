package guard

import (
	"slices"
	"strings"

	"ambit/core/shell"
	"ambit/core/words"
)

// This file has the git commands that lose commits and stashes, and those that save work for a later command.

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
		if forcesBranchDeletion(options) {
			return i.refCheck(i.branchRefs(options.Operands))
		}
	case "update-ref":
		if options.Has("-d") && strings.HasPrefix(verb, "refs/") {
			return i.refCheck([]string{shell.ReplaceMarks(verb, "*")})
		}
	case "reflog":
		// Without a time, only entries of a month and more expire.
		expiresNow := verb == "expire" && options.Has("--expire-unreachable") && !options.Has("-n")
		if expiresNow || verb == "drop" {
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

// forcesBranchDeletion reports whether "git branch" deletes local branches even if they are not merged.
func forcesBranchDeletion(options shell.Options) bool {
	isForced := options.Has("-D") || options.Has("-d --delete") && options.Has("-f --force")
	return isForced && !options.Has("-r --remotes")
}

func (i *Inspector) droppedStashes(repo *repository, git gitCommand) (*Loss, error) {
	count, err := i.Git.Stashes(repo.top)
	if repo.beforeStash != nil {
		count++
	}
	if git.options.Operand(0) == "drop" {
		count = min(count, 1)
		if repo.hasAppliedStash {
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
		count, err := i.Git.CommitsOnlyOn(repo.top, unmerged)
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

// deletedRemoteBranches returns the loss of a push that deletes. The floor has already dealt with a forced one.
func deletedRemoteBranches(command *shell.Command) *Loss {
	push := command.Push()
	loss := &Loss{Kind: Remote, Names: []string{"git", "push"}}
	switch {
	case push.Deleted != nil:
		loss.Stake = "deletes a branch or a tag on the remote, for everyone; check that it is merged first"
		loss.Examples = words.ShortList(push.Deleted, 2)
	case push.Branches != nil && slices.Contains(command.Argv, "--prune"):
		loss.Stake = "deletes each branch on the remote that is not here; --dry-run would list them"
	default:
		return nil
	}
	return loss
}

// savesOrRestoresWork reports whether note has any use for a command.
func savesOrRestoresWork(git gitCommand) bool {
	return words.InList("add commit stash merge push", git.subcommand)
}

// note takes in what a command does to the work that a later command could destroy.
func (r *repository) note(git gitCommand) {
	options := git.options
	switch git.subcommand {
	case "add":
		isWhole := len(options.Operands) == 0 && options.Has("-A --all") ||
			slices.Contains(options.Operands, ".") && git.Dir == r.top
		r.hasAddedAll = r.hasAddedAll || isWhole && !options.Has("-n -N -p -u --update")
	case "commit":
		if len(options.Operands) == 0 && (r.hasAddedAll || options.Has("-a --all")) {
			r.saved.tracked = true
			r.saved.untracked = r.saved.untracked || r.hasAddedAll
		}
	case "merge", "push":
		if !options.Has("--squash --no-commit -d --delete") {
			r.mergedBranches = append(r.mergedBranches, options.Operands...)
		}
	case "stash":
		r.noteStash(options)
	}
}

func (r *repository) noteStash(options shell.Options) {
	verb := options.Operand(0)
	stashesAll := len(options.Operands) == 0 || verb == "save" || verb == "push" && len(options.Operands) == 1
	switch {
	case stashesAll && !options.Has("-p -S --patch --staged"):
		r.beforeStash = new(r.saved)
		r.hasAppliedStash = false
		r.saved.tracked = true
		r.saved.untracked = r.saved.untracked || r.hasAddedAll || options.Has("-u -a --include-untracked --all")
		r.saved.ignored = r.saved.ignored || options.Has("-a --all")
	case verb == "apply":
		r.hasAppliedStash = true
	case verb == "pop" || verb == "drop":
		if r.beforeStash != nil {
			r.saved = *r.beforeStash
		}
		r.beforeStash = nil
		r.hasAppliedStash = false
	}
}
