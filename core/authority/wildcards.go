package authority

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/shell"
	"ambit/core/words"
)

// This file finds the files that a path with wildcards stands for.

const wildcards = "*?["

// locatePattern finds the paths of an access whose path may hold wildcards.
// A "**" could search a whole disk, so it waits for searchForRestrictedFiles.
func (p *Policy) locatePattern(access shell.FileAccess) fileAccess {
	if !shell.IsKnown(access.Path) {
		return p.locate(access)
	}
	written := access.Path
	takesSubtrees := access.Recursive
	if folder, ok := strings.CutSuffix(written, "/**"); ok {
		access.Path = folder + "/"
		access.Recursive = true
	}
	located := p.locate(access)
	located.takesSubtrees = takesSubtrees
	located.pattern = located.realPath
	if strings.ContainsAny(access.Path, wildcards) && !strings.Contains(access.Path, "**") {
		p.addMatches(&located, located.pattern)
	}
	if written != access.Path {
		located.pattern = path.Join(located.pattern, "**/*")
	}
	located.Path = written
	return located
}

// addMatches adds to an access those of the files that search finds which its own pattern matches.
func (p *Policy) addMatches(access *fileAccess, search string) {
	found, isComplete := p.Glob(search)
	// To read all that find finds is no more aimed at one file than "grep -r" is.
	readsFound := access.Selection.IsFromFind() && access.Effect == shell.Reads
	readsAll := readsFound && shell.IsCatchAll(path.Base(access.pattern))
	access.hasUnlistedFiles = access.hasUnlistedFiles || !isComplete && !readsAll
	for _, file := range found {
		isMatch := search == access.pattern || doublestar.MatchUnvalidated(access.pattern, file)
		if isMatch && !p.findLeavesOut(*access, file) {
			access.paths = append(access.paths, file, p.followLinks(access.FileAccess, file))
		}
	}
	access.paths = slices.Compact(access.paths)
}

// searchForRestrictedFiles expands each "**" of a call, but only where a deny or ask rule could cover what it finds.
func (p *Policy) searchForRestrictedFiles(call *analysis) {
	for _, part := range call.parts {
		for i := range part.accesses {
			access := &part.accesses[i]
			// A tool's search of all that is under a folder is left to askIfSearchReaches, as "grep -r" is.
			searchesAll := part.file != nil && shell.IsCatchAll(path.Base(access.pattern))
			if !strings.Contains(access.pattern, "**") || searchesAll {
				continue
			}
			for _, search := range p.searchesFor(*access, slices.Concat(call.denyRules.rules, call.askRules.rules)) {
				p.addMatches(access, search)
			}
		}
	}
}

// searchesFor returns the patterns to expand for an access with "**". For a rule
// about one folder, it is enough to look in that folder.
func (p *Policy) searchesFor(access fileAccess, rules []preparedRule) []string {
	accessFolder, _ := doublestar.SplitPattern(access.pattern)
	var searches []string
	for _, prepared := range rules {
		if !p.mayCoverMatches(prepared, access) {
			continue
		}
		for _, pattern := range prepared.patterns {
			ruleFolder, _ := doublestar.SplitPattern(pattern)
			if !words.IsWithin(ruleFolder, p.foldCase(accessFolder)) || p.CaseInsensitive {
				return []string{access.pattern}
			}
			searches = append(searches, path.Join(escapeWildcards(ruleFolder), "**", path.Base(access.pattern)))
		}
	}
	slices.Sort(searches)
	return slices.Compact(searches)
}

// mayCoverMatches reports whether a deny or ask rule could cover a file that the wildcards of an access stand for.
func (p *Policy) mayCoverMatches(r preparedRule, access fileAccess) bool {
	if !appliesTo(r.Kind, access) {
		return false
	}
	file := p.foldCase(access.pattern)
	start := file[:strings.IndexAny(file, wildcards)]
	end := file[strings.LastIndexAny(file, "*?]}")+1:]
	for _, pattern := range r.patterns {
		name := path.Base(pattern)
		// A wildcard finds no hidden file.
		if strings.HasPrefix(name, ".") && !strings.Contains(file[strings.LastIndexByte(start, '/'):], "/.") {
			continue
		}
		mayNameFolder := !strings.ContainsAny(name, ".*?")
		if mayNameFolder {
			pattern += "*"
		}
		if couldMatch(strings.ReplaceAll(pattern, "**/", "*"), start+shell.Unknown+end) {
			return true
		}
	}
	return false
}

// askIfFilesUnlisted asks about a wildcard whose files could not all be listed, if a rule could cover one of the rest.
func (p *Policy) askIfFilesUnlisted(call *analysis) *Verdict {
	for _, part := range call.parts {
		for _, access := range part.accesses {
			if !access.hasUnlistedFiles {
				continue
			}
			rules := slices.Concat(call.denyRules.rules, call.askRules.rules)
			index := slices.IndexFunc(rules, func(r preparedRule) bool { return p.mayCoverMatches(r, access) })
			if index < 0 {
				continue
			}
			return part.verdict(Verdict{
				Decision: Ask,
				Layer:    DenyLayer,
				Rule:     rules[index].Text,
				Reason: "has a wildcard that reaches too many files to list, or a folder that cannot be read, " +
					"and the rule " + rules[index].Text + " may cover one of those files",
				Remedy: "name the files, or a narrower pattern",
			})
		}
	}
	return nil
}
