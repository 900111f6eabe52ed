package filetree

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/words"
)

// Pattern is one line of a file such as .gitignore.
type Pattern struct {
	glob        string
	isNegated   bool
	onlyFolders bool
	// isAnchored is set for a pattern with a slash, which is about a whole path. Any other is about a name.
	isAnchored bool
}

// ParsePattern reads a line that is neither empty nor a comment.
func ParsePattern(line string) Pattern {
	var pattern Pattern
	line, pattern.isNegated = strings.CutPrefix(line, "!")
	line, pattern.onlyFolders = strings.CutSuffix(line, "/")
	pattern.isAnchored = strings.Contains(line, "/")
	// An ignore file has no alternatives in braces.
	pattern.glob = strings.ReplaceAll(strings.TrimPrefix(line, "/"), "{", `\{`)
	return pattern
}

// Matches reports whether the pattern is about a path from the folder of its file. It disregards a "!".
func (p Pattern) Matches(relative string, kind Kind) bool {
	if p.onlyFolders && kind != Folder {
		return false
	}
	if !p.isAnchored {
		relative = path.Base(relative)
	}
	return doublestar.MatchUnvalidated(p.glob, relative)
}

// Covers reports whether the pattern matches a path from the folder of its file, or a folder above that path.
func (p Pattern) Covers(relative string, kind Kind) bool {
	for ; relative != "." && relative != ""; relative = path.Dir(relative) {
		if p.Matches(relative, kind) {
			return true
		}
		kind = Folder
	}
	return false
}

// Ignored tells which files the ignore files on a disk leave out. It reads each of those once.
type Ignored struct {
	disk Disk
	// top is the highest folder whose ignore files count.
	top string
	// names lists the ignore files of each folder, the weakest first.
	names    []string
	byFolder map[string][]Pattern
}

// NewIgnored returns what a search from root leaves out. As in git and ripgrep, .gitignore counts
// only in a repository. otherNames are the further ignore files that the program reads, such as ".ignore".
func NewIgnored(disk Disk, root string, otherNames ...string) *Ignored {
	ignored := &Ignored{disk: disk, top: root, names: otherNames, byFolder: map[string][]Pattern{}}
	if repository := RepositoryOf(disk, root); repository != "" {
		ignored.top = repository
		ignored.names = append([]string{".git/info/exclude", ".gitignore"}, otherNames...)
	}
	return ignored
}

// Has reports whether the nearest ignore file that matches a path leaves it out. The folders above it do not count.
func (i *Ignored) Has(file string, kind Kind) bool {
	for folder := path.Dir(file); words.IsWithin(folder, i.top); folder = path.Dir(folder) {
		for _, pattern := range slices.Backward(i.patternsOf(folder)) {
			if pattern.Matches(Relative(folder, file), kind) {
				return !pattern.isNegated
			}
		}
		if folder == i.top {
			break
		}
	}
	return false
}

func (i *Ignored) patternsOf(folder string) []Pattern {
	patterns, isRead := i.byFolder[folder]
	if isRead {
		return patterns
	}
	for _, name := range i.names {
		patterns = append(patterns, i.readPatterns(path.Join(folder, name))...)
	}
	i.byFolder[folder] = patterns
	return patterns
}

func (i *Ignored) readPatterns(file string) []Pattern {
	var patterns []Pattern
	// Git skips a byte-order mark.
	for line := range strings.Lines(strings.TrimPrefix(i.disk.ReadFile(file), "\ufeff")) {
		line = strings.TrimRight(line, " \r\n")
		if line != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, ParsePattern(line))
		}
	}
	return patterns
}

// AddWeakest adds an ignore file for the whole repository, such as the user's own. All others overrule it.
func (i *Ignored) AddWeakest(file string) {
	i.byFolder[i.top] = append(i.readPatterns(file), i.patternsOf(i.top)...)
}

// IsRepository reports whether a folder is the top of a git repository or of one of its worktrees.
// As for git itself, an empty .git folder is no repository.
func IsRepository(disk Disk, folder string) bool {
	dotGit := path.Join(folder, ".git")
	kind := disk.Stat(dotGit).Kind
	return kind == File || kind != Missing && disk.Stat(dotGit+"/HEAD").Kind != Missing
}

// RepositoryOf returns the top folder of the nearest repository that holds a path or is at it, or "".
func RepositoryOf(disk Disk, file string) string {
	for !IsRepository(disk, file) {
		parent := path.Dir(file)
		if parent == file || parent == "." {
			return ""
		}
		file = parent
	}
	return file
}
