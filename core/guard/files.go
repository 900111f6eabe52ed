package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/filetree"
	"ambit/core/shell"
	"ambit/core/words"
)

// freeScratchFiles is how many ordinary untracked files a call may destroy with no question.
const freeScratchFiles = 1

// fileLoss returns what a command loses by deleting files on this machine or writing over them, or nil.
func (i *Inspector) fileLoss(command *shell.Command) *Loss {
	destroys := func(access shell.FileAccess) bool { return access.Destroys }
	if command.Copies == nil && !slices.ContainsFunc(command.Accesses, destroys) {
		return nil
	}
	deleted := i.newTally(deletes)
	deleted.statement = command.Source
	deleted.untracked = i.deletedUntracked
	overwritten := i.newTally(overwrites)
	for _, access := range command.Accesses {
		switch {
		case !access.Destroys:
		case access.Effect == shell.Removes:
			deleted.addAccess(access)
		default:
			overwritten.addAccess(access)
		}
	}
	for _, copied := range command.Copies {
		addCopy(copied, deleted, overwritten)
	}
	deletesMore := len(deleted.untracked) > len(i.deletedUntracked)
	i.deletedUntracked = deleted.untracked
	if !deletesMore {
		deleted.untracked = nil
	}
	return cmp.Or(deleted.loss(freeScratchFiles), overwritten.loss(freeScratchFiles)).named(command.Name())
}

// fileToolLoss returns what a file tool loses by deleting a file or replacing all of it, or nil.
// To rewrite a file that git tracks is how such a tool edits, and so is no loss.
func (i *Inspector) fileToolLoss(access shell.FileAccess) *Loss {
	isNote := slices.ContainsFunc(i.NoteFolders, func(folder string) bool {
		return doublestar.MatchUnvalidated(folder+"/**/*", access.Path)
	})
	if !access.Destroys || isNote {
		return nil
	}
	tally := i.newTally(deletes)
	if access.Effect == shell.Writes {
		tally.action = overwrites
		if stateFileNoun(access.Path) == "" && i.projectOf(i.Resolve(access.Path)) != "" {
			return nil
		}
	}
	tally.addPath(access, access.Path)
	loss := tally.loss(freeScratchFiles)
	if loss != nil {
		loss.Files = []string{i.realPath(access, access.Path)}
	}
	return loss
}

// addAccess counts what an access of a command destroys.
func (t *tally) addAccess(access shell.FileAccess) {
	pattern := startOf(access)
	if !shell.IsKnown(pattern) {
		knownStart, _ := shell.KnownEnds(pattern)
		switch {
		case access.Effect != shell.Removes:
			return
		case knownStart == "":
			t.addListed(access)
			return
		case !access.Recursive && access.Selection == nil:
			return
		}
		// A deletion in bulk may take any of the names that agree with what is known.
		pattern = shell.ReplaceMarks(pattern, "*")
	}
	// To delete all that is in a project is to delete the project, though a wildcard skips .git.
	if folder := shell.TrimCatchAlls(pattern); folder != pattern && access.Selection == nil && access.Recursive {
		t.addProjectsIn(t.Resolve(folder))
	}
	for _, file := range t.expand(pattern) {
		t.addPath(access, file)
	}
}

// startOf returns the path at which an access starts. For the files that find selects, that is find's folder.
func startOf(access shell.FileAccess) string {
	if access.Selection != nil && access.Selection.Folder != "" {
		return access.Selection.Folder
	}
	return access.Path
}

// expand returns the files that a pattern stands for. Where there is no disk, that is the pattern itself.
func (t *tally) expand(pattern string) []string {
	if t.Disk == nil || !strings.ContainsAny(pattern, "*?[") {
		return []string{pattern}
	}
	found, isComplete := t.Glob(t.Resolve(pattern))
	folder, _ := doublestar.SplitPattern(t.Resolve(pattern))
	namesCaches := hasPartNamed(cacheFolderNames, pattern) || isNamed(cacheFileNames, pattern)
	if !isComplete && !namesCaches && !t.isScratch(folder) {
		t.doubt = unlistedLoss()
	}
	// The characters of a wildcard may also be in a real name, as in "pages/[id].tsx".
	return append(found, pattern)
}

// realPath follows the links to what an access affects. Removing a link leaves its target, unless a slash follows it.
func (i *Inspector) realPath(access shell.FileAccess, file string) string {
	dir, name := path.Split(file)
	if access.Effect == shell.Removes && name != "" {
		return path.Join(i.Resolve(dir), name)
	}
	return i.Resolve(file)
}

// addPath counts what an access destroys at one path, which has no wildcards unless there is no disk.
func (t *tally) addPath(access shell.FileAccess, file string) {
	root := t.realPath(access, file)
	if access.Recursive && access.Selection == nil {
		t.addProjectsIn(root)
	}
	if t.Disk == nil {
		t.addUnseen(root, path.Base(access.Path))
		return
	}
	kind := t.Disk.Stat(root).Kind
	goesInside := access.Recursive || access.Selection != nil
	if kind == filetree.File || kind == filetree.Folder && goesInside {
		t.add(access.Selection.Search(t.Disk, root, access.Recursive))
	}
}

// addProjectsIn notes the loss of a project that is a folder, or lies in it.
func (t *tally) addProjectsIn(folder string) {
	for _, project := range t.knownPlaces().projects {
		if t.action == deletes && words.IsWithin(project, folder) && !t.isCopied(project) {
			t.overriding = &Loss{
				Kind:     WholeProject,
				Stake:    "deletes the whole project; name the folders that should go, or move it aside",
				Examples: t.displayPath(project),
			}
		}
	}
}

// addUnseen judges a path by its names alone. name is the last one in the access, which for find is a pattern.
func (t *tally) addUnseen(file, name string) {
	project := t.projectOf(file)
	isWorthless := isNamed(cacheFileNames, name) || IsCacheFolder(name) || project != "" &&
		isNamed(outputFileNames, name)
	switch {
	case isWorthless, t.isScratch(file), t.isBuildOutput(file, project):
	case project == "":
		t.doubt = unconfirmed(Outside, "it reaches a file that exists outside the project", errMayNotLook)
	default:
		t.doubt = unconfirmed(Uncommitted, ifUncommitted, errMayNotLook)
	}
}

// remoteDeletion returns the loss of a command that deletes in bulk on another machine, or nil.
func (i *Inspector) remoteDeletion(command *shell.Command) *Loss {
	for _, access := range command.Accesses {
		file := path.Clean(access.Path)
		isBulk := access.Recursive || strings.Contains(file, "*")
		if access.Destroys && access.Effect == shell.Removes && isBulk && !i.isRemoteScratch(file) {
			stake := "deletes files in bulk on another machine, where Ambit cannot see what they are; list them first"
			return &Loss{Kind: Remote, Stake: stake, Names: []string{command.Name()}}
		}
	}
	return nil
}

// isRemoteScratch reports whether the names in a path on another machine show that it holds nothing of worth.
func (i *Inspector) isRemoteScratch(file string) bool {
	// A "~" there was expanded to this machine's home folder, which may lie in a temporary one.
	file = strings.TrimPrefix(file, i.Home)
	isInSystemScratch := slices.ContainsFunc(strings.Fields(systemScratchFolders), func(folder string) bool {
		return words.IsWithin(file, folder)
	})
	return isInSystemScratch ||
		hasPartNamed(cacheFolderNames+" tmp cache .cache", file) ||
		isNamed(cacheFileNames+" "+outputFileNames+" dist build target", shell.TrimCatchAlls(file))
}
