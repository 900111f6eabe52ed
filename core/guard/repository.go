package guard

import (
	"errors"
	"path"
	"strings"

	"ambit/core/filetree"
	"ambit/core/words"
)

// Git asks a repository about its state, and changes nothing. top is the repository's top folder.
type Git interface {
	Status(top string, query StatusQuery) ([]Change, error)
	// FilesIn returns those of some paths from the top that a commit has, and all that it has under them.
	// It returns ErrNoCommit if the repository has no such commit.
	FilesIn(top, commit string, paths []string) ([]string, error)
	// Stashes counts the stashes.
	Stashes(top string) (int, error)
	// CommitsOnlyOn counts the commits that some refs lead to and no other ref does. A ref may be a pattern.
	CommitsOnlyOn(top string, refs []string) (int, error)
	// CommitsOnlyInReflog counts the commits that only the reflog leads to.
	CommitsOnlyInReflog(top string) (int, error)
	// UnpushedCommits counts the commits that no remote is known to have.
	UnpushedCommits(top string) (int, error)
}

// ErrNoCommit is git's answer about a commit that a repository does not have.
var ErrNoCommit = errors.New("the repository has no such commit")

// Untracked says which untracked and ignored files a status lists. Its values are those of git's option.
type Untracked string

// The choices. A folder that is ignored as a whole, or that is a repository, is always one item.
const (
	NoUntracked Untracked = "no"
	// UntrackedFolders lists a folder that holds no tracked file as one item.
	UntrackedFolders Untracked = "normal"
	UntrackedFiles   Untracked = "all"
)

// StatusQuery narrows a status.
type StatusQuery struct {
	// Dir is the folder that Pathspecs start from.
	Dir string
	// Pathspecs is empty for the whole repository.
	Pathspecs []string
	Untracked Untracked
}

// Change is one item of "git status --porcelain".
type Change struct {
	// Path starts at the repository's top. That of a folder ends in "/".
	Path string
	// Staged and Unstaged are git's two letters, such as 'M' or '?'.
	Staged   byte
	Unstaged byte
}

func (c Change) isUntracked() bool { return c.Staged == '?' }
func (c Change) isIgnored() bool   { return c.Staged == '!' }
func (c Change) isTracked() bool   { return !c.isUntracked() && !c.isIgnored() }
func (c Change) isFolder() bool    { return strings.HasSuffix(c.Path, "/") }

// isUnmerged reports whether the file has a conflict.
func (c Change) isUnmerged() bool {
	return c.Staged == 'U' || c.Unstaged == 'U' || c.Staged == 'A' && c.Unstaged == 'A'
}

// hasUnstagedWork reports whether the file holds text that is not staged. A deleted file holds none.
func (c Change) hasUnstagedWork() bool {
	return c.isTracked() && c.Unstaged != ' ' && c.Unstaged != 'D'
}

// hasWork reports whether the file or its staged copy holds text that is not committed.
func (c Change) hasWork() bool {
	return c.hasUnstagedWork() || c.isTracked() && c.Staged != ' ' && c.Staged != 'D'
}

// repository is a repository as the earlier commands of the call would leave it.
type repository struct {
	top string
	// hasAddedAll is set after a command such as "git add -A".
	hasAddedAll bool
	// saves lists the earlier commands that have committed or stashed work.
	saves []save
	// appliedStash names the stash that "git stash apply" has put into the files, if any.
	appliedStash string
	// mergedBranches lists the branches that an earlier command has merged or pushed.
	mergedBranches []string
	// deletedRefs lists the refs that an earlier command has deleted with no loss.
	deletedRefs []string

	// hasAskedAboutFiles is set after the first status for a file that is deleted or written over.
	hasAskedAboutFiles bool
	// wholeStatus is the answer to every later one.
	wholeStatus *status
}

type status struct {
	changes []Change
	err     error
}

func (i *Inspector) repositoryAt(top string) *repository {
	if i.repositories[top] == nil {
		i.repositories[top] = &repository{top: top}
	}
	return i.repositories[top]
}

// errMayNotLook is the answer to a question for git, where no process may be started.
var errMayNotLook = errors.New("git is not run here")

// changesAt returns at least the changes at or under a path. One path is quicker to ask about
// than a whole repository, but a call with many paths must not start git for each of them.
func (i *Inspector) changesAt(repo *repository, file string) ([]Change, error) {
	if i.Git == nil {
		return nil, errMayNotLook
	}
	query := StatusQuery{Dir: repo.top, Untracked: UntrackedFiles}
	if !repo.hasAskedAboutFiles && file != repo.top {
		repo.hasAskedAboutFiles = true
		query.Pathspecs = []string{":(literal)" + filetree.Relative(repo.top, file)}
		changes, err := i.Git.Status(repo.top, query)
		return i.unsaved(repo, changes), err
	}
	if repo.wholeStatus == nil {
		changes, err := i.Git.Status(repo.top, query)
		repo.wholeStatus = &status{changes: changes, err: err}
	}
	return i.unsaved(repo, repo.wholeStatus.changes), repo.wholeStatus.err
}

// submodulesOf returns the top folders of a repository's submodules, which its status leaves out.
func (i *Inspector) submodulesOf(top string) []string {
	var folders []string
	for line := range strings.Lines(i.Disk.ReadFile(top + "/.gitmodules")) {
		key, value, _ := strings.Cut(line, "=")
		folder := path.Join(top, strings.Trim(value, " \t\r\n\""))
		isInside := strings.HasPrefix(folder, top+"/")
		if strings.TrimSpace(key) == "path" && isInside && filetree.IsRepository(i.Disk, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// The conditions of losses that only git could confirm.
const (
	ifUncommitted = "work is uncommitted"
	ifUnpushed    = "commits are not pushed"
)

// unconfirmed returns the loss for a question that git was not asked, or did not answer.
func unconfirmed(kind Kind, condition string, err error) *Loss {
	if errors.Is(err, errMayNotLook) {
		return &Loss{Kind: kind, Stake: "can destroy work, so the gate asks if " + condition, Condition: condition}
	}
	return unchecked(kind, err.Error())
}

// unchecked returns the loss of a command that some cause kept the guard from checking.
func unchecked(kind Kind, cause string) *Loss {
	return &Loss{Kind: kind, Stake: "may destroy work, and that could not be checked: " + words.Printable(cause)}
}
