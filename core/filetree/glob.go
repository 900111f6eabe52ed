package filetree

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob returns the files that a shell expands an absolute pattern to. They
// are not complete if a folder on the way could not be listed whole.
func Glob(disk Disk, pattern string) (found []string, isComplete bool) {
	folder, rest := doublestar.SplitPattern(pattern)
	return expand(disk, folder, strings.Split(rest, "/"))
}

// expand returns the paths under folder whose parts match names.
func expand(disk Disk, folder string, names []string) (found []string, isComplete bool) {
	if len(names) == 0 {
		return []string{folder}, true
	}
	name := names[0]
	if !strings.ContainsAny(name, "*?[{") {
		if file := path.Join(folder, name); disk.Stat(file).Kind != Missing {
			return expand(disk, file, names[1:])
		}
		return nil, true
	}

	entries, isComplete := disk.List(folder)
	descend := func(file string, names []string) {
		below, isCompleteBelow := expand(disk, file, names)
		found = append(found, below...)
		isComplete = isComplete && isCompleteBelow
	}
	if name == "**" {
		descend(folder, names[1:])
	}
	for _, entry := range entries {
		switch {
		case name == "**" && isSearchedFolder(entry):
			descend(path.Join(folder, entry.Name), names)
		case name != "**" && matchesName(name, entry) && (len(names) == 1 || entry.Kind != File):
			descend(path.Join(folder, entry.Name), names[1:])
		}
	}
	return found, isComplete
}

// isSearchedFolder reports whether "**" goes into a folder. A shell skips hidden folders and links. The
// agents' search tools skip node_modules too, which alone would reach the limit in many projects.
func isSearchedFolder(entry Entry) bool {
	return entry.Kind == Folder && !strings.HasPrefix(entry.Name, ".") && entry.Name != "node_modules"
}

func matchesName(pattern string, entry Entry) bool {
	if strings.HasPrefix(entry.Name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	// doublestar has no classes such as [[:alpha:]], so any name may match one.
	return strings.Contains(pattern, "[:") || doublestar.MatchUnvalidated(pattern, entry.Name)
}
