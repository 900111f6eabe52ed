package guard

import (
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

// fileLosses returns what a command loses by deleting files on this machine or writing over them.
func (i *Inspector) fileLosses(command *shell.Command) []Loss {
	destroys := func(access shell.FileAccess) bool { return access.Destroys }
	if command.Copies == nil && !slices.ContainsFunc(command.Accesses, destroys) {
		return nil
	}
	deleted := i.newTally(deletes)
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
	deletion := i.deletionLoss(deleted)
	if deletion != nil && deletion != deleted.doubt {
		deletion.Stake = deleted.caveat + deletion.Stake
	}
	return withNames(withoutNil(deletion, overwritten.loss(freeScratchFiles)), command.Name())
}

// deletionLoss returns the loss of what one command deletes. The free scratch file is for
// the whole call, so the files that earlier commands have deleted freely count with these.
func (i *Inspector) deletionLoss(deleted *tally) *Loss {
	isNew := func(file string) bool { return !slices.Contains(i.freelyDeleted, file) }
	if len(i.freelyDeleted) > 0 && slices.ContainsFunc(deleted.untracked, isNew) {
		deleted.untracked = slices.Concat(i.freelyDeleted, deleted.untracked)
		deleted.caveat += "follows another deletion, and with that one it "
	}
	loss := deleted.loss(freeScratchFiles)
	switch {
	case loss != nil:
		i.freelyDeleted = nil
	case deleted.untracked != nil:
		i.freelyDeleted = deleted.untracked
	}
	return loss
}

// fileToolLoss returns what a file tool loses by deleting a file or replacing all of it, or nil.
// To rewrite a file that git tracks is how such a tool edits, and so is no loss.
func (i *Inspector) fileToolLoss(access shell.FileAccess) *Loss {
	holdsFile := func(folder string) bool { return doublestar.MatchUnvalidated(folder+"/**/*", access.Path) }
	if !access.Destroys || slices.ContainsFunc(i.NoteFolders, holdsFile) {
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
	pattern := access.Start()
	if !shell.IsKnown(pattern) {
		pattern = t.patternForUnknown(access)
	}
	if pattern == "" {
		return
	}
	t.onlyTakesCaches = isNamed(cacheFileNames, access.Path) || IsCacheFolder(access.Path)
	// To delete all that is in a project is to delete the project, though a wildcard skips .git.
	if folder := shell.TrimCatchAlls(pattern); folder != pattern && access.Selection == nil && access.Recursive {
		t.addProjectsIn(t.Resolve(folder))
	}
	for _, file := range t.expand(pattern) {
		t.addPath(access, file)
	}
}

// patternForUnknown returns the files that a deletion may take, though its path is not all known.
// It returns "" if what is known of the path tells nothing.
func (t *tally) patternForUnknown(access shell.FileAccess) string {
	pattern := access.Start()
	knownStart, _ := shell.KnownEnds(pattern)
	emptied := strings.ReplaceAll(pattern, shell.Unset, "")
	switch {
	case access.Effect != shell.Removes:
		return ""
	case knownStart == "":
		t.addListed(access)
		return ""
	case !access.Recursive && access.Selection == nil:
		return ""
	case shell.IsKnown(emptied) && strings.HasSuffix(emptied, "/./"):
		// The program rm refuses ".".
		return ""
	case shell.IsKnown(emptied):
		t.caveat = "has a variable that nothing sets, and if that is empty it "
		return emptied
	case t.Resolve(knownStart) == t.Resolve(t.Dir):
		// "./$name" tells no more than "$name" does.
		return ""
	}
	t.caveat = "has a value that is not known until it runs, and at worst it "
	return shell.ReplaceMarks(pattern, "*")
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
	isCache := isNamed(cacheFileNames, name) || IsCacheFolder(name)
	isOutput := project != "" && isNamed(outputFileNames, name)
	switch {
	case isCache, isOutput, t.isScratch(file), t.isBuildOutput(file, project):
	case project == "":
		t.doubt = unconfirmed(Outside, "it reaches a file that exists outside the project", errMayNotLook)
	default:
		t.doubt = unconfirmed(Uncommitted, ifUncommitted, errMayNotLook)
	}
}
