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

// gitLosses returns what a git command discards that git could not bring back.
func (i *Inspector) gitLosses(command *shell.Command) []Loss {
	git, isGit := parseGit(command)
	if !isGit {
		return nil
	}
	check := i.checkFor(git)
	if check == nil && !savesOrRestoresWork(git) {
		return nil
	}
	var losses []*Loss
	repo, err := i.repositoryOfCommand(git)
	if err != nil && check != nil {
		losses = append(losses, unconfirmed(check.kind, check.condition, err))
	}
	for _, affected := range i.affectedRepositories(repo, git) {
		if check != nil {
			losses = append(losses, check.run(affected))
		}
		affected.noteSavedWork(git)
	}
	if check == nil {
		return nil
	}
	return withNames(withoutNil(losses...), "git", git.subcommand, check.verb)
}

// parseGit reports false for a command that is not git, or is a dry run.
func parseGit(command *shell.Command) (gitCommand, bool) {
	const valueOptions = "-b -B -e -m -s --exclude --message --source --orphan --conflict"
	argv := command.NormalizedArgv()
	if len(argv) < 2 || argv[0] != "git" {
		return gitCommand{}, false
	}
	args := argv[2:]
	options := shell.ParseOptions(args, valueOptions)
	git := gitCommand{Command: command, subcommand: argv[1], args: args, options: options}
	return git, !options.Has("-h --help --dry-run")
}

func (c *gitCheck) run(repo *repository) *Loss {
	loss, err := c.find(repo)
	if err != nil {
		return unconfirmed(c.kind, c.condition, err)
	}
	return loss
}

// affectedRepositories returns those that a command acts on, given the one that it starts in, which may be nil.
func (i *Inspector) affectedRepositories(repo *repository, git gitCommand) []*repository {
	if repo == nil {
		return nil
	}
	var affected []*repository
	onlySubmodules := git.InEachSubmodule || isForcedSubmoduleUpdate(git)
	if !onlySubmodules {
		affected = append(affected, repo)
	}
	if onlySubmodules || git.options.Has("--recurse-submodules") {
		for _, top := range i.submodulesOf(repo.top) {
			affected = append(affected, i.repositoryAt(top))
		}
	}
	return affected
}

func isForcedSubmoduleUpdate(git gitCommand) bool {
	return git.subcommand == "submodule" && git.options.Operand(0) == "update" && git.options.Has("-f --force")
}

// repositoryOfCommand returns nil and no error where there is no repository to lose anything in.
func (i *Inspector) repositoryOfCommand(git gitCommand) (*repository, error) {
	if i.Disk == nil {
		return nil, errMayNotLook
	}
	if !shell.IsKnown(git.Dir) || git.NamesRepository {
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
		find := func(repo *repository) (*Loss, error) {
			return i.removedCheckouts(git, i.worktreesNamed(repo, git)), nil
		}
		return &gitCheck{kind: Uncommitted, condition: ifUncommitted, verb: "remove", find: find}
	case git.subcommand == "submodule" && isForced && git.options.Operand(0) == "deinit":
		find := func(repo *repository) (*Loss, error) {
			return i.removedCheckouts(git, i.deinitialized(repo, git)), nil
		}
		return &gitCheck{kind: Uncommitted, condition: ifUncommitted, verb: "deinit", find: find}
	}
	return i.historyCheckFor(git)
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

// worktreesNamed returns the folders that "git worktree remove" may mean. The end of a worktree's path also names it.
func (i *Inspector) worktreesNamed(repo *repository, git gitCommand) []string {
	name := git.options.Operand(1)
	folders := []string{name}
	records := i.mainWorktree(repo.top) + "/.git/worktrees"
	entries, _ := i.Disk.List(records) // there is no such folder without worktrees
	for _, entry := range entries {
		folder := path.Dir(strings.TrimSpace(i.Disk.ReadFile(path.Join(records, entry.Name, "gitdir"))))
		if strings.HasSuffix(folder, "/"+name) {
			folders = append(folders, folder)
		}
	}
	return folders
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
