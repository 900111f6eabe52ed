package guard

import (
	"path"
	"strings"

	"ambit/core/filetree"
	"ambit/core/shell"
)

// This file finds what a copy or a move writes over.

// addCopy counts the files that a copy replaces, and those that a mirror deletes.
func addCopy(copied shell.Copy, deleted, overwritten *tally) {
	switch {
	case copied.IsToRemote || !shell.IsKnown(copied.Target):
	case copied.Moves && copied.Target == "/dev/null":
		deleted.addAccess(shell.FileAccess{Path: copied.Source, Effect: shell.Removes, Recursive: true})
	case !copied.Overwrites && !copied.Mirrors:
	case deleted.Disk == nil:
		overwritten.addUnseen(path.Clean(copied.Target), path.Base(copied.Target))
	default:
		for _, source := range deleted.sourcesOf(copied) {
			addOneCopy(copied, source, deleted, overwritten)
		}
	}
}

// sourcesOf returns the files that a copy's wildcards stand for.
func (i *Inspector) sourcesOf(copied shell.Copy) []string {
	if copied.IsFromRemote || !shell.IsKnown(copied.Source) || !strings.ContainsAny(copied.Source, "*?") {
		return []string{copied.Source}
	}
	found, _ := i.Glob(i.Resolve(copied.Source)) // a source that is not listed overwrites nothing that is known
	return found
}

func addOneCopy(copied shell.Copy, source string, deleted, overwritten *tally) {
	i := deleted.Inspector
	destination := i.destinationOf(copied, source)
	// counterpart returns the file that takes the place of one in the destination.
	counterpart := func(file string) string { return path.Join(source, filetree.Relative(destination, file)) }
	hasCounterpart := func(file string) bool { return i.Disk.Stat(counterpart(file)).Kind != filetree.Missing }
	search := filetree.Search{Disk: i.Disk, Root: destination}

	switch i.Disk.Stat(destination).Kind {
	case filetree.File:
		// A command such as "sed … a > b && mv b a" edits its file.
		isMadeByCall := i.writtenFiles[i.Resolve(source)] || i.Disk.Stat(source).Kind == filetree.Missing
		isEdit := i.readFiles[destination] && isMadeByCall
		if copied.Overwrites && !isEdit && !i.haveSameContent(destination, i.Resolve(source)) {
			overwritten.add(search)
		}
	case filetree.Folder:
		if !copied.Recursive || copied.Moves {
			return
		}
		if copied.Selection != nil && !copied.Selection.IsFromFind() {
			search.Filter = copied.Selection.Filter
		}
		if copied.Mirrors {
			deleted.addSparing(search, hasCounterpart)
		}
		if copied.Overwrites {
			overwritten.addSparing(search, func(file string) bool {
				return !hasCounterpart(file) || i.haveSameContent(file, counterpart(file))
			})
		}
	}
}

func (t *tally) addSparing(search filetree.Search, isSpared func(file string) bool) {
	t.isSpared = isSpared
	t.add(search)
	t.isSpared = nil
}

// destinationOf returns the real path that a source is copied to. A move or a link replaces a link, and not its target.
func (i *Inspector) destinationOf(copied shell.Copy, source string) string {
	destination := copied.Target
	if !copied.TakesPlaceOfTarget && i.Disk.Stat(i.Resolve(destination)).Kind == filetree.Folder {
		destination += "/" + path.Base(source[strings.LastIndexByte(source, ':')+1:])
	}
	if copied.Moves || copied.OnlyLinks {
		return i.realPath(shell.FileAccess{Effect: shell.Removes}, destination)
	}
	return i.Resolve(destination)
}

// haveSameContent compares small files by their bytes, and large ones by size and time, as rsync does.
func (i *Inspector) haveSameContent(first, second string) bool {
	const largestCompared = 1 << 20
	one := i.Disk.Stat(first)
	other := i.Disk.Stat(second)
	switch {
	case other.Kind != filetree.File || one.Size != other.Size || i.writtenFiles[second]:
		return false
	case one.Size > largestCompared:
		return one.Modified.Unix() == other.Modified.Unix()
	}
	return i.Disk.ReadFile(first) == i.Disk.ReadFile(second)
}
