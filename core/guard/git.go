package guard

import (
	"errors"
	"path"
	"slices"
	"strings"

	"ambit/core/filetree"
	"ambit/core/shell"
)

// gitCommand is a git subcommand that runs on this machine.
type gitCommand struct {
	*shell.Command
	subcommand string
	// args follow the subcommand.
	args    []string
	options shell.Options
}

// gitCheck finds what a git command loses in its repository. It is called only where git can be asked.
type gitCheck struct {
	kind Kind
	// condition says when there is a loss.
	condition string
	// verb is the word after the subcommand that a rule must also have, if any.
	verb string
	find func(*repository) (*Loss, error)
}

var errUnknownRepository = errors.New("its repository is not known until it runs")

// gitLoss returns what a git command discards that git could not bring back, or nil.
func (i *Inspector) gitLoss(command *shell.Command) *Loss {
	argv := command.NormalizedArgv()
	if len(argv) < 2 || argv[0] != "git" {
		return nil
	}
	const valueOptions = "-b -B -e -m -s --exclude --message --source --orphan --conflict"
	git := gitCommand{
		Command:    command,
		subcommand: argv[1],
		args:       argv[2:],
		options:    shell.ParseOptions(argv[2:], valueOptions),
	}
	if git.options.Has("-h --help --dry-run") {
		return nil
	}
	check := i.checkFor(git)
	if check == nil && !savesOrRestoresWork(git) {
		return nil
	}
	repo, err := i.repositoryOfCommand(git)
	if repo != nil {
		defer repo.note(git)
	}
	if check == nil || repo == nil && err == nil {
		return nil
	}
	var loss *Loss
	if err == nil {
		loss, err = check.find(repo)
	}
	if err != nil {
		loss = unconfirmed(check.kind, check.condition, err)
	}
	return loss.named("git", git.subcommand, check.verb)
}

// repositoryOfCommand returns nil and no error where there is no repository to lose anything in.
func (i *Inspector) repositoryOfCommand(git gitCommand) (*repository, error) {
	if i.Disk == nil {
		return nil, errMayNotLook
	}
	leadingArgs := git.Argv[:len(git.Argv)-len(git.args)]
	namesRepository := shell.ParseOptions(leadingArgs, "").Has("--git-dir --work-tree") ||
		git.EnvAltered && slices.ContainsFunc(i.script, setsGitDir)
	if !shell.IsKnown(git.Dir) || namesRepository {
		return nil, errUnknownRepository
	}
	dir := i.Resolve(git.Dir)
	top := filetree.RepositoryOf(i.Disk, dir)
	if top == "" || i.Disk.Stat(dir).Kind != filetree.Folder || i.isScratch(top) {
		return nil, nil
	}
	if i.Git == nil {
		return nil, errMayNotLook
	}
	return i.repositoryAt(top), nil
}

func setsGitDir(command *shell.Command) bool {
	return strings.Contains(command.Source, "GIT_DIR=") || strings.Contains(command.Source, "GIT_WORK_TREE=")
}

// checkFor returns nil for a command that discards nothing, whatever the state of the repository.
func (i *Inspector) checkFor(git gitCommand) *gitCheck {
	if discard := i.discardOf(git); discard != nil {
		find := func(repo *repository) (*Loss, error) { return i.discardedChanges(repo, git, *discard) }
		return &gitCheck{kind: Uncommitted, condition: ifUncommitted, find: find}
	}
	isForced := git.options.Has("-f --force")
	switch {
	case git.subcommand == "clean" && isForced && !git.options.Has("-n -i --interactive"):
		find := func(repo *repository) (*Loss, error) { return i.cleanedFiles(repo, git) }
		return &gitCheck{kind: Uncommitted, condition: ifUncommitted, find: find}
	case git.subcommand == "worktree" && isForced && git.options.Operand(0) == "remove":
		find := func(*repository) (*Loss, error) { return i.removedCheckouts(git, git.options.Operands[1:]), nil }
		return &gitCheck{kind: Uncommitted, condition: ifUncommitted, verb: "remove", find: find}
	case git.subcommand == "submodule" && isForced && git.options.Operand(0) == "deinit":
		find := func(repo *repository) (*Loss, error) {
			return i.removedCheckouts(git, i.deinitialized(repo, git)), nil
		}
		return &gitCheck{kind: Uncommitted, condition: ifUncommitted, verb: "deinit", find: find}
	}
	return i.historyCheckFor(git)
}

// discard is the changes to tracked files that a command throws away.
type discard struct {
	// pathspecs is empty for the whole repository.
	pathspecs []string
	// keepsStaged is set if files are restored from what is staged, or that is left as it is.
	keepsStaged bool
}

// discardOf returns nil for a command that keeps every change, or that git refuses where it would not.
func (i *Inspector) discardOf(git gitCommand) *discard {
	options := git.options
	isForced := options.Has("-f --force")
	if options.Has("-p --patch --ours --theirs") {
		return nil
	}
	switch git.subcommand {
	case "reset":
		return discardIf(options.Has("--hard"), discard{})
	case "switch":
		return discardIf(isForced || options.Has("--discard-changes"), discard{})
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
		return discardIf(git.options.Has("-f --force"), discard{})
	}
	namesCommit := len(pathspecs) < len(operands)
	return &discard{pathspecs: pathspecs, keepsStaged: !namesCommit}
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
	changes, err := i.Git.Status(repo.top,
		StatusQuery{Dir: i.Resolve(git.Dir), Pathspecs: pathspecs, Untracked: untracked})
	return repo.unsaved(changes), err
}

func (i *Inspector) discardedChanges(repo *repository, git gitCommand, discarded discard) (*Loss, error) {
	// Files that the call has just staged are discarded with the rest.
	losesAdded := repo.hasAddedAll && !discarded.keepsStaged
	untracked := NoUntracked
	if losesAdded {
		untracked = UntrackedFiles
	}
	changes, err := i.statusFor(repo, git, discarded.pathspecs, untracked)
	var lost []string
	for _, change := range changes {
		isLost := change.hasWork() || losesAdded && change.isUntracked()
		if discarded.keepsStaged {
			isLost = change.hasUnstagedWork() && !repo.hasAddedAll
		}
		if file := path.Join(repo.top, change.Path); isLost && !i.isCopied(file) {
			lost = append(lost, file)
		}
	}
	return i.editedLoss(lost), err
}

// cleanedFiles returns what "git clean -f" deletes. It is aimed at no one file, so even one counts.
func (i *Inspector) cleanedFiles(repo *repository, git gitCommand) (*Loss, error) {
	options := git.options
	pathspecs := options.Operands
	takesFolders := options.Has("-d") || len(pathspecs) > 0
	untracked := UntrackedFolders
	if takesFolders {
		untracked = UntrackedFiles
	}
	if len(pathspecs) == 0 {
		pathspecs = []string{"."}
	}
	changes, err := i.statusFor(repo, git, pathspecs, untracked)
	if err != nil {
		return nil, err
	}
	isExcluded := func(file string) bool {
		return slices.ContainsFunc(options.Values("-e --exclude"), func(line string) bool {
			return filetree.ParsePattern(line).Covers(filetree.Relative(repo.top, file), filetree.Folder)
		})
	}
	tally := i.newTally(deletes)
	tally.search = filetree.Search{Disk: i.Disk, Root: repo.top}
	tally.isSpared = isExcluded
	// Git leaves another repository alone unless it is forced twice.
	tally.sparesRepositories = len(options.Values("-f --force")) < 2
	for _, change := range changes {
		isTaken := change.isUntracked() && !options.Has("-X") && !repo.hasAddedAll ||
			change.isIgnored() && options.Has("-x -X")
		if isTaken && (takesFolders || !change.isFolder()) {
			tally.addChange(repo, change, repo.top)
		}
	}
	return tally.loss(0), nil
}

// deinitialized returns the folders that "git submodule deinit" empties.
func (i *Inspector) deinitialized(repo *repository, git gitCommand) []string {
	if git.options.Has("--all") || git.options.Operand(1) == "." {
		return i.submodulesOf(repo.top)
	}
	return git.options.Operands[1:]
}

// removedCheckouts returns the uncommitted work in the folders of worktrees or submodules. Their commits stay.
func (i *Inspector) removedCheckouts(git gitCommand, folders []string) *Loss {
	tally := i.newTally(deletes)
	tally.isSpared = func(file string) bool { return strings.Contains(file, "/.git/") }
	for _, folder := range folders {
		top := i.Resolve(shell.AbsolutePath(git.Dir, folder))
		if shell.IsKnown(top) && filetree.IsRepository(i.Disk, top) {
			tally.search = filetree.Search{Disk: i.Disk, Root: top}
			tally.addFromRepository(top, top)
		}
	}
	return tally.loss(0)
}
