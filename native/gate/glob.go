package gate

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/readers/host"
)

// maxListedNames is how many names the wildcards of one call may have the gate look at.
const maxListedNames = 50_000

// globber expands wildcards as a shell does. Unlike filepath.Glob, it stops
// at a limit, and it tells when that or an unreadable folder has hidden a file.
type globber struct {
	// folders holds each folder that has been listed, since a script often names one many times.
	folders     map[string]listing
	listedNames int
}

type listing struct {
	entries    []fs.DirEntry
	isComplete bool
}

func newGlobber() *globber { return &globber{folders: map[string]listing{}} }

// glob returns the files that an absolute pattern stands for, and whether those are all of them.
func (g *globber) glob(pattern string) (found []string, isComplete bool) {
	folder, rest := doublestar.SplitPattern(pattern)
	return g.expand(folder, strings.Split(rest, "/"))
}

// expand returns the paths under folder whose parts match names.
func (g *globber) expand(folder string, names []string) (found []string, isComplete bool) {
	if len(names) == 0 {
		return []string{folder}, true
	}
	name := names[0]
	if !strings.ContainsAny(name, "*?[{") {
		if file := path.Join(folder, name); exists(file) {
			return g.expand(file, names[1:])
		}
		return nil, true
	}

	listed := g.list(folder)
	isComplete = listed.isComplete
	descend := func(file string, names []string) {
		below, isCompleteBelow := g.expand(file, names)
		found = append(found, below...)
		isComplete = isComplete && isCompleteBelow
	}
	if name == "**" {
		descend(folder, names[1:])
	}
	for _, entry := range listed.entries {
		switch {
		case name == "**" && isSearchedFolder(entry):
			descend(path.Join(folder, entry.Name()), names)
		case name != "**" && matchesName(name, entry) && (len(names) == 1 || !entry.Type().IsRegular()):
			descend(path.Join(folder, entry.Name()), names[1:])
		}
	}
	return found, isComplete
}

// isSearchedFolder reports whether "**" goes into a folder. A shell skips hidden folders and links. The
// agents' search tools skip node_modules too, which alone would reach the limit in many projects.
func isSearchedFolder(entry fs.DirEntry) bool {
	return entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules"
}

func matchesName(pattern string, entry fs.DirEntry) bool {
	if strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	// doublestar has no classes such as [[:alpha:]], so any name may match one.
	return strings.Contains(pattern, "[:") || doublestar.MatchUnvalidated(pattern, entry.Name())
}

func (g *globber) list(folder string) listing {
	listed, isKnown := g.folders[folder]
	if !isKnown {
		listed = readFolder(folder, maxListedNames-g.listedNames)
		g.listedNames += len(listed.entries)
		g.folders[folder] = listed
	}
	return listed
}

// readFolder lists at most limit names. What is no folder has none.
func readFolder(folder string, limit int) listing {
	// With a slash at its end, a pipe is refused and not opened.
	opened, err := os.Open(folder + "/")
	if err != nil {
		return listing{isComplete: host.IsAbsent(err)}
	}
	defer opened.Close()
	entries, err := opened.ReadDir(limit + 1)
	if len(entries) > limit {
		return listing{entries: entries[:limit]}
	}
	return listing{entries: entries, isComplete: err == nil || errors.Is(err, io.EOF)}
}
