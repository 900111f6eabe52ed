package authority

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
)

// allowsAccesses reports whether an allow rule for reads or edits covers a file tool or
// a statement's redirects. A rule for edits also allows its files to be read.
func allowsAccesses(r preparedRule, part part) bool {
	for _, access := range part.accesses {
		if access.Changes() && r.Kind != rule.Edit {
			return false
		}
		// A redirect that only reads needs no rule of its own.
		needsRule := access.Changes() || part.file != nil
		if needsRule && !allowsPath(r, access.realPath) {
			return false
		}
	}
	return true
}

// allowsPath goes by the real path alone, so that a link in an allowed folder does not allow its target.
func allowsPath(r preparedRule, realPath string) bool {
	if !shell.IsKnown(realPath) {
		return false
	}
	return slices.ContainsFunc(r.patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, realPath)
	})
}

// matchAccess matches a deny or ask rule for reads or edits against every path of an access.
func (p *Policy) matchAccess(r *preparedRule, access fileAccess) certainty {
	if p.changesFolderAbove(r.namedPaths, access) {
		return sureMatch
	}
	best := noMatch
	for _, pattern := range r.patterns {
		for _, file := range access.paths {
			best = max(best, matchPath(pattern, p.foldCase(file)))
			if best == sureMatch {
				return best
			}
		}
	}
	return best
}

// changesFolderAbove reports whether an access changes all of a folder that holds one of namedPaths, which exists.
func (p *Policy) changesFolderAbove(namedPaths []string, access fileAccess) bool {
	if !access.Recursive || !access.Changes() {
		return false
	}
	for _, named := range namedPaths {
		for _, folder := range access.paths {
			if words.IsWithin(named, folder) && p.Exists(named) && !p.findLeavesOut(access, p.Resolve(named)) {
				return true
			}
		}
	}
	return false
}

// absolutePatterns returns a rule's pattern joined to each folder that it is
// relative to, both as that folder is written and with its links followed.
func (p *Policy) absolutePatterns(r rule.Rule) []string {
	roots, relative := p.splitPattern(r)
	var patterns []string
	for _, root := range roots {
		for _, dir := range slices.Compact([]string{root, p.Resolve(root)}) {
			patterns = append(patterns, path.Join(escapeWildcards(dir), relative))
		}
	}
	return patterns
}

// splitPattern returns the folders that a rule's pattern starts from, and the rest of the pattern.
func (p *Policy) splitPattern(r rule.Rule) (roots []string, relative string) {
	pattern := r.Pattern
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		return []string{p.Home}, rest
	}
	if isAbsolute(pattern) {
		base, rest := doublestar.SplitPattern(pattern)
		return []string{base}, rest
	}
	if r.Root != "" {
		return []string{r.Root}, pattern
	}
	return p.ProjectRoots, pattern
}

func escapeWildcards(dir string) string {
	if !strings.ContainsAny(dir, "*?[{") {
		return dir
	}
	return strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(dir)
}

// matchPath matches an absolute pattern against a path that may hold unknown values.
func matchPath(pattern, file string) certainty {
	if !shell.IsKnown(file) {
		if couldMatch(strings.ReplaceAll(pattern, "**/", "*"), file) {
			return possibleMatch
		}
		return noMatch
	}
	// A path on Windows starts with its drive, and needs a slash before that to match "/**/name".
	if matchesKnownPath(pattern, path.Join("/", file)) || matchesKnownPath(pattern, file) {
		return sureMatch
	}
	return noMatch
}

func matchesKnownPath(pattern, file string) bool {
	if pattern == file || doublestar.MatchUnvalidated(pattern, file) {
		return true
	}
	ruleName := path.Base(pattern)
	if strings.ContainsAny(ruleName, "*?") {
		return false
	}
	// A rule that names a folder covers everything in it.
	if doublestar.MatchUnvalidated(pattern+"/**", file) {
		return true
	}
	// A rule for ".env" covers the path ".en*", but not a path such as "*" that could mean any file.
	fileName := path.Base(file)
	hasWildcardAfterStart := strings.IndexAny(fileName, "*?[") > 0
	return hasWildcardAfterStart &&
		doublestar.MatchUnvalidated(fileName, ruleName) &&
		doublestar.MatchUnvalidated(pattern, path.Join(path.Dir(file), ruleName))
}
