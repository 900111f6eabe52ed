package guard

import (
	"errors"
	"path"
	"slices"
	"strings"

	"ambit/core/filetree"
	"ambit/core/words"
)

// action is what a command does to a file, as the verb of a stake.
type action string

const (
	deletes    action = "deletes"
	overwrites action = "overwrites"
)

// tally collects the files that one command destroys, sorted by why they matter.
type tally struct {
	*Inspector
	action action
	// caveat, if set, goes before the stake, and says on what the count of files rests.
	caveat string

	// search is the way through the path that is being added.
	search filetree.Search
	// isSpared, if set, reports whether the command leaves a file as it is after all.
	isSpared           func(file string) bool
	sparesRepositories bool
	// onlyTakesCaches is set while the search is for a name such as "*.pyc".
	onlyTakesCaches bool

	edited     []string
	stateFiles []string
	untracked  []string
	outside    []string
	isCounted  map[string]bool
	// overriding is a loss that counts before those of single files, such as that of a whole project.
	overriding *Loss
	// doubt is a loss that could not be confirmed. It counts only if there is no other.
	doubt *Loss
}

// maxCountedFiles is how many files a walk counts. That many are reason enough to ask.
const maxCountedFiles = 1000

// unlistedLoss returns the loss of a command whose files could not all be looked at.
func unlistedLoss() *Loss {
	return unchecked(Uncommitted, "a folder has too many files to list, or cannot be read")
}

func (i *Inspector) newTally(action action) *tally {
	return &tally{Inspector: i, action: action, isCounted: map[string]bool{}}
}

// add counts what the search destroys, from its root on.
func (t *tally) add(search filetree.Search) {
	t.search = search
	root := search.Root
	project := t.projectOf(root)
	isCache := hasPartNamed(cacheFolderNames, filetree.Relative(project, root)) || isNamed(cacheFileNames, root)
	if t.isScratch(root) || project != "" && isCache {
		return
	}
	top := filetree.RepositoryOf(t.Disk, root)
	if project != "" && top != "" && !words.IsWithin(t.knownPlaces().home, top) {
		t.addFromRepository(top, root)
		return
	}
	t.addFromDisk(root)
}

// addFromDisk counts the files from start on, where no repository can tell which of them are safe.
func (t *tally) addFromDisk(start string) {
	project := t.projectOf(start)
	if t.isBuildOutput(start, project) {
		return
	}
	isComplete := t.walk(start, func(file string, kind filetree.Kind) filetree.Step {
		switch {
		case kind != filetree.Folder && project == "":
			t.count(&t.outside, file)
		case kind != filetree.Folder:
			t.addUntracked(file, project)
		case file == start:
		case t.isScratch(file), t.isBuildOutput(file, project):
			return filetree.Skip
		case t.projectOf(file) != "" && filetree.IsRepository(t.Disk, file):
			t.addFromRepository(file, file)
			return filetree.Skip
		case project == "" && t.projectOf(file) != "":
			t.addFromDisk(file)
			return filetree.Skip
		}
		return filetree.Continue
	})
	if !isComplete && t.doubt == nil && !t.onlyTakesCaches {
		t.doubt = unlistedLoss()
	}
}

// walk goes through the search from start on, until enough files are counted.
func (t *tally) walk(start string, visit filetree.Visitor) (isComplete bool) {
	return t.search.Walk(start, func(file string, kind filetree.Kind) filetree.Step {
		if len(t.isCounted) >= maxCountedFiles {
			return filetree.Stop
		}
		return visit(file, kind)
	})
}

// addFromRepository counts what git does not have, from start on. start is top or lies under it.
func (t *tally) addFromRepository(top, start string) {
	if t.reachesHistory(top, start) && t.overriding == nil {
		t.overriding = t.historyLoss(top)
	}
	if words.IsWithin(start, top+"/.git") {
		return
	}
	repo := t.repositoryAt(top)
	changes, err := t.changesAt(repo, start)
	if err != nil {
		if t.mayReachWork(top, start) {
			t.doubt = unconfirmed(Uncommitted, ifUncommitted, err)
		}
		return
	}
	for _, change := range changes {
		t.addChange(repo, change, start)
	}
	for _, submodule := range t.submodulesOf(top) {
		if words.IsWithin(submodule, start) && t.search.Reach(submodule, filetree.Folder).Enters {
			t.addFromRepository(submodule, submodule)
		}
	}
}

// mayReachWork reports whether the search comes to a file that, going by names alone, no tool made.
func (t *tally) mayReachWork(top, start string) bool {
	isFound := false
	isComplete := t.search.Walk(start, func(file string, kind filetree.Kind) filetree.Step {
		switch {
		case path.Base(file) == ".git", t.isBuildOutput(file, top):
			return filetree.Skip
		case kind == filetree.File && !isNamed(cacheFileNames, file) && !isNamed(outputFileNames, file) &&
			t.takes(file):
			isFound = true
			return filetree.Stop
		}
		return filetree.Continue
	})
	return isFound || !isComplete
}

// reachesHistory reports whether the search destroys a repository's commits. Those of a worktree are elsewhere.
func (t *tally) reachesHistory(top, start string) bool {
	dotGit := top + "/.git"
	if t.Disk.Stat(dotGit).Kind != filetree.Folder || t.isCopied(dotGit+"/HEAD") {
		return false
	}
	if inside, isInside := strings.CutPrefix(start, dotGit+"/"); isInside {
		first, _, _ := strings.Cut(inside, "/")
		isWhole := t.search.Filter == nil && !strings.HasSuffix(inside, ".lock")
		return isWhole && words.InList("objects refs logs packed-refs", first)
	}
	return words.IsWithin(dotGit, start) && t.takes(dotGit+"/HEAD")
}

// takes reports whether the command destroys a file.
func (t *tally) takes(file string) bool {
	return t.search.Reach(file, filetree.File).Takes && (t.isSpared == nil || !t.isSpared(file))
}

// addChange counts one item of a status, as far as it is at or under start.
func (t *tally) addChange(repo *repository, change Change, start string) {
	file := path.Join(repo.top, change.Path)
	switch {
	case change.isFolder() && words.IsWithin(start, file):
		t.addUnlistedFolder(repo, start)
	case !words.IsWithin(file, start):
	case change.isFolder():
		t.addUnlistedFolder(repo, file)
	case !t.search.Reach(file, filetree.File).Takes:
	case change.isIgnored():
		t.addIgnored(file, repo.top)
	case change.isUntracked():
		t.addUntracked(file, repo.top)
	case change.hasWork() && !isNamed(lockFileNames, file):
		t.count(&t.edited, file)
	}
}

// addUnlistedFolder counts the files in a folder that is ignored as a whole, or is another repository.
func (t *tally) addUnlistedFolder(repo *repository, start string) {
	if isMadeByTool(filetree.Relative(repo.top, start)) {
		return
	}
	// What git ignores goes freely, so it raises no doubt that some of it could not be listed.
	t.walk(start, func(file string, kind filetree.Kind) filetree.Step {
		switch {
		case kind != filetree.Folder:
			t.addIgnored(file, repo.top)
		case isMadeByTool(path.Base(file)):
			return filetree.Skip
		case filetree.IsRepository(t.Disk, file):
			if !t.sparesRepositories {
				t.addFromRepository(file, file)
			}
			return filetree.Skip
		}
		return filetree.Continue
	})
}

// isMadeByTool reports whether an ignored path is build output by its name. Being ignored, it needs no manifest.
func isMadeByTool(relative string) bool {
	return hasPartNamed(cacheFolderNames, relative) || hasPartNamed(buildFolderNames, relative)
}

// addIgnored counts an ignored file only if its name or its folder's says that no tool made it.
func (t *tally) addIgnored(file, top string) {
	folder := path.Dir(filetree.Relative(top, file))
	switch {
	case isMadeByTool(folder):
	case stateFileNoun(file) != "":
		t.count(&t.stateFiles, file)
	case hasPartNamed(dataFolderNames, folder) && !isNamed(outputFileNames, file):
		t.count(&t.untracked, file)
	}
}

func (t *tally) addUntracked(file, project string) {
	switch {
	case t.isBuildOutput(path.Dir(file), project) && !t.liesAmongTrackedFiles(file, project):
	case stateFileNoun(file) != "":
		t.count(&t.stateFiles, file)
	case !isNamed(outputFileNames, file):
		t.count(&t.untracked, file)
	}
}

// liesAmongTrackedFiles reports whether git tracks files in a file's folder, which is then no mere build output.
func (t *tally) liesAmongTrackedFiles(file, top string) bool {
	folder := filetree.Relative(top, path.Dir(file))
	if t.Git == nil || t.repositories[top] == nil || hasPartNamed(cacheFolderNames, folder) {
		return false
	}
	// Only the outermost folder is asked about, so that git is not started for each one below it.
	for t.isBuildOutput(path.Join(top, path.Dir(folder)), top) {
		folder = path.Dir(folder)
	}
	tracked, err := t.Git.FilesIn(top, "HEAD", []string{folder})
	// Before the first commit, nothing is tracked.
	if err != nil && !errors.Is(err, ErrNoCommit) {
		t.doubt = unconfirmed(Uncommitted, ifUncommitted, err)
	}
	return slices.ContainsFunc(tracked, func(name string) bool { return !isNamed(".gitkeep .keep .gitignore", name) })
}

// count adds a file to one of the tally's lists, unless it holds nothing or is kept in some other way.
func (t *tally) count(list *[]string, file string) {
	if t.isCounted[file] || isNamed(cacheFileNames, file) || t.isCopied(file) {
		return
	}
	if len(t.isCounted) < maxCountedFiles {
		info := t.Disk.Stat(file)
		if info.Kind != filetree.File || info.Size == 0 || t.isSpared != nil && t.isSpared(file) {
			return
		}
	}
	t.isCounted[file] = true
	*list = append(*list, file)
}
