package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/filetree"
	"ambit/core/words"
)

// Selection says which of the files under a folder a program takes, as the tests of find and the filters of grep do.
type Selection struct {
	// Folder is where find starts. It is empty where the search starts at the path of its access.
	Folder string
	// Filter is nil if the program's options leave nothing out.
	Filter filetree.Filter
	// HeedsIgnoreFiles is set if the program skips what .gitignore names.
	HeedsIgnoreFiles bool
	// OtherIgnoreFiles lists the further files of that kind that it reads.
	OtherIgnoreFiles []string
	// ExcludeOption is the option that leaves a file out, with "%s" for its name. It is empty if there is none.
	ExcludeOption string
}

// IsFromFind reports whether the selection is that of find's tests. It may be nil.
func (s *Selection) IsFromFind() bool { return s != nil && s.Folder != "" }

// Start returns the path at which an access starts. For the files that find selects, that is find's folder.
func (t FileAccess) Start() string {
	if t.Selection.IsFromFind() {
		return t.Selection.Folder
	}
	return t.Path
}

// Search returns a program's way through the folder root. The selection may be nil, and then takes everything.
func (s *Selection) Search(disk filetree.Disk, root string, isRecursive bool) filetree.Search {
	search := filetree.Search{Disk: disk, Root: root}
	if s == nil {
		return search
	}
	search.Filter = s.Filter
	// A program that find runs on a folder knows nothing of find's tests.
	search.TakesSubtrees = isRecursive && s.IsFromFind()
	if s.HeedsIgnoreFiles {
		search.Ignored = filetree.NewIgnored(disk, root, s.OtherIgnoreFiles...)
	}
	return search
}

// nameFilter is the filters that most programs have, as wildcard patterns.
type nameFilter struct {
	// included lists the only files to take. If it is empty, all are taken.
	included        []string
	excludedFiles   []string
	excludedFolders []string
	skipsHidden     bool
}

func (f nameFilter) choose(relative string, kind filetree.Kind) filetree.Choice {
	isHidden := f.skipsHidden && strings.HasPrefix(path.Base(relative), ".")
	switch {
	case relative == "":
		return filetree.Choice{Takes: true, Enters: true}
	case kind == filetree.Folder:
		return filetree.Choice{Enters: !isHidden && !matchesAny(f.excludedFolders, relative)}
	case matchesAny(f.excludedFiles, relative):
		return filetree.Choice{}
	case len(f.included) > 0:
		return filetree.Choice{Takes: matchesAny(f.included, relative)}
	}
	return filetree.Choice{Takes: !isHidden}
}

// matchesAny reports whether a pattern matches a path from its start, or the end of it from any folder on.
func matchesAny(patterns []string, relative string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")
		if fromStart, isAnchored := strings.CutPrefix(pattern, "/"); isAnchored {
			return doublestar.MatchUnvalidated(fromStart, relative)
		}
		return doublestar.MatchUnvalidated("**/"+strings.TrimPrefix(pattern, "*/"), relative)
	})
}

// excluding returns the selection of a program whose only filter is an option that leaves out files and folders alike.
func excluding(patterns []string, option string) *Selection {
	filter := nameFilter{excludedFiles: patterns, excludedFolders: patterns}
	return &Selection{Filter: filter.choose, ExcludeOption: option}
}

// searchSelection returns what a recursive search by grep, rg, ag or ack reads.
func searchSelection(program string, options Options) *Selection {
	switch program {
	case "rg":
		return ripgrepSelection(options)
	case "ag", "ack":
		patterns := options.Values("--ignore --ignore-dir")
		filter := nameFilter{excludedFiles: patterns, excludedFolders: patterns}
		if program == "ack" {
			return &Selection{Filter: filter.choose, ExcludeOption: "--ignore-file=is:%s"}
		}
		filter.skipsHidden = !options.Has("--hidden -u --unrestricted")
		heedsIgnoreFiles := !options.Has("-u -U --unrestricted --skip-vcs-ignores")
		return &Selection{Filter: filter.choose, HeedsIgnoreFiles: heedsIgnoreFiles, ExcludeOption: "--ignore %s"}
	}
	filter := nameFilter{
		included:        options.exactValues("--include"),
		excludedFiles:   options.exactValues("--exclude"),
		excludedFolders: options.exactValues("--exclude-dir"),
	}
	return &Selection{Filter: filter.choose, ExcludeOption: "--exclude=%s"}
}

func ripgrepSelection(options Options) *Selection {
	unrestricted := len(options.Values("-u --unrestricted"))
	filter := globFilter(options.exactValues("-g --glob --iglob"))
	filter.skipsHidden = unrestricted < 2 && !options.Has("--hidden -.")
	for _, fileType := range options.exactValues("-t --type") {
		filter.included = append(filter.included, patternOfFileType(fileType))
	}
	return &Selection{
		Filter:           filter.choose,
		HeedsIgnoreFiles: unrestricted == 0 && !options.Has("--no-ignore-vcs"),
		OtherIgnoreFiles: []string{".ignore", ".rgignore"},
		ExcludeOption:    "-g '!%s'",
	}
}

// SearchToolSelection returns what an agent's own search tool reads, given its globs.
// These tools run ripgrep or "git grep", with hidden files and without ignored ones.
func SearchToolSelection(globs []string) *Selection {
	return &Selection{Filter: globFilter(globs).choose, HeedsIgnoreFiles: true}
}

// globFilter reads globs as ripgrep does: one that starts with "!" leaves files out.
func globFilter(globs []string) nameFilter {
	var filter nameFilter
	for _, glob := range globs {
		if excluded, isNegated := strings.CutPrefix(glob, "!"); isNegated {
			filter.excludedFiles = append(filter.excludedFiles, excluded)
		} else {
			filter.included = append(filter.included, glob)
		}
	}
	filter.excludedFolders = filter.excludedFiles
	return filter
}

// patternOfFileType returns a pattern for the files of one of ripgrep's types. Most are named after their extension.
func patternOfFileType(fileType string) string {
	switch {
	case fileType == "yaml":
		return "*.{yaml,yml}"
	case words.InList("all config sh", fileType):
		return "*"
	}
	return "*." + fileType + "*"
}

// gitGrepSelection returns what "git grep" reads. The files that git does not ignore stand for those that it tracks.
func gitGrepSelection(pathspecs []string) *Selection {
	var globs []string
	for _, pathspec := range pathspecs {
		negated := strings.NewReplacer(":!", "!", ":^", "!", ":(exclude)", "!").Replace(pathspec)
		if negated != "." {
			globs = append(globs, negated, path.Join(negated, "**"))
		}
	}
	return &Selection{Filter: globFilter(globs).choose, HeedsIgnoreFiles: true, ExcludeOption: "':!*%s'"}
}

// TrimCatchAlls removes from the end of a path each name that stands for
// a whole folder's contents, such as "*", ".*" and ".[!.]*".
func TrimCatchAlls(file string) string {
	for len(file) > 1 && IsCatchAll(path.Base(file)) {
		file = path.Dir(file)
	}
	return file
}

// IsCatchAll reports whether a name stands for all that is in a folder.
func IsCatchAll(name string) bool {
	return strings.Contains(name, "*") && strings.Trim(name, "*.[!]^?") == ""
}
