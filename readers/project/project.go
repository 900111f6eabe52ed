// Package project reads a repository for the services that it uses and for its test runner. It
// looks at files with well-known names in a few folders. It walks no tree, and reads no .env file.
package project

import (
	"path"
	"slices"
	"strings"

	"ambit/core/catalog"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/scan"
)

// With these limits, a large repository takes no longer to read than a small one.
const (
	maxFolders = 24
	// maxListings is how many folders are listed, with those that a pattern leads into.
	maxListings = 100
	// maxNames is how many names of one folder a pattern with "*" is tried on.
	maxNames = 1000
	// maxMatches is how many files one such pattern may stand for.
	maxMatches = 24
	// maxTextSize is how much is read of a file that is read by the line.
	maxTextSize = 256 << 10
)

// usualParts are the folders in which a repository that declares no workspaces often keeps its parts.
const usualParts = "frontend backend client server web api app infra terraform deploy notebooks"

// clue is a name in a project's file that may show it to use a service.
type clue struct {
	name string
	file string
	line int
}

// reader is one pass over a project.
type reader struct {
	*scan.Scan
	// folders are those that are read, the nearest to the working directory first. Reading one may add more.
	folders  []string
	listings map[string]listing
	clues    map[catalog.Sign][]clue
	// hasFoundFile is set once any pattern has named a file that is there.
	hasFoundFile bool
}

// listing is the sorted names in a folder.
type listing struct {
	names   []string
	isWhole bool
}

func newReader(s *scan.Scan) *reader {
	r := &reader{
		Scan:     s,
		folders:  slices.Clone(s.Project.Dirs),
		listings: map[string]listing{},
		clues:    map[catalog.Sign][]clue{},
	}
	if root := s.Project.Root(); root != "" && root != s.Home {
		r.addFolders(root, strings.Fields(usualParts))
	}
	return r
}

// FindServices adds those of the known services that the project uses to the findings.
func FindServices(s *scan.Scan, known []catalog.Service) { newReader(s).findServices(known) }

func (r *reader) findServices(known []catalog.Service) {
	for i := 0; i < len(r.folders); i++ {
		r.readFolder(r.folders[i])
	}
	r.readGitRemotes()
	for i := range known {
		if found, isUsed := r.bestClue(&known[i]); isUsed {
			used := setup.UsedService{Service: &known[i], File: found.file, Line: found.line}
			r.Found.Services = append(r.Found.Services, used)
		}
	}
}

// bestClue returns the first clue of the surest kind that shows a service.
func (r *reader) bestClue(service *catalog.Service) (clue, bool) {
	for _, pattern := range service.Signs[catalog.FileSign] {
		for _, folder := range r.folders {
			if files := r.find(folder, pattern); len(files) > 0 {
				return clue{file: files[0]}, true
			}
		}
	}
	for _, sign := range catalog.SignsInText() {
		for _, pattern := range service.Signs[sign] {
			if found, ok := r.findClue(sign, pattern); ok {
				return found, true
			}
		}
	}
	return clue{}, false
}

func (r *reader) findClue(sign catalog.Sign, pattern string) (clue, bool) {
	pattern = normalName(pattern)
	hasWildcard := strings.Contains(pattern, "*")
	for _, found := range r.clues[sign] {
		if found.name == pattern || hasWildcard && words.MatchWildcard(pattern, found.name) {
			return found, true
		}
	}
	return clue{}, false
}

func (r *reader) addClue(sign catalog.Sign, name, file string, line int) {
	r.clues[sign] = append(r.clues[sign], clue{name: normalName(name), file: file, line: line})
}

// normalName evens out case, and "_" and "-", which Python's and Rust's packages take for the same.
func normalName(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

// addFolders adds the folders under dir that patterns name, such as the members of a workspace.
func (r *reader) addFolders(dir string, patterns []string) {
	for _, pattern := range patterns {
		pattern = strings.ReplaceAll(path.Clean(pattern), "**", "*")
		if path.IsAbs(pattern) || strings.HasPrefix(pattern, "..") {
			continue
		}
		for _, folder := range r.find(dir, pattern) {
			if len(r.folders) < maxFolders && !slices.Contains(r.folders, folder) && len(r.list(folder).names) > 0 {
				r.folders = append(r.folders, folder)
			}
		}
	}
}

// find returns the paths under dir that a pattern names and that are there. A "*" stands for part of one name.
func (r *reader) find(dir, pattern string) []string {
	first, rest, goesDeeper := strings.Cut(pattern, "/")
	var found []string
	for _, name := range r.namesMatching(dir, first) {
		if goesDeeper {
			found = append(found, r.find(path.Join(dir, name), rest)...)
		} else {
			found = append(found, path.Join(dir, name))
			r.hasFoundFile = true
		}
	}
	return found[:min(len(found), maxMatches)]
}

func (r *reader) has(dir, pattern string) bool { return len(r.find(dir, pattern)) > 0 }

func (r *reader) namesMatching(dir, pattern string) []string {
	listed := r.list(dir)
	if !strings.Contains(pattern, "*") {
		_, isListed := slices.BinarySearch(listed.names, pattern)
		if isListed || !listed.isWhole && r.Exists(path.Join(dir, pattern)) {
			return []string{pattern}
		}
		return nil
	}
	var names []string
	for _, name := range listed.names {
		if len(names) < maxMatches && name[0] != '.' && name != "node_modules" && words.MatchWildcard(pattern, name) {
			names = append(names, name)
		}
	}
	return names
}

func (r *reader) list(dir string) listing {
	listed, isKnown := r.listings[dir]
	if !isKnown && len(r.listings) < maxListings {
		listed.names, listed.isWhole = r.ListUpTo(dir, maxNames)
		slices.Sort(listed.names)
		r.listings[dir] = listed
	}
	return listed
}
