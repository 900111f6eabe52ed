package hook

import (
	"path"
	"strings"

	"ambit/core/shell"
	"ambit/core/words"
)

// nativePath turns "/c:/app", which is how an editor's URI writes a path on Windows, into "c:/app".
func nativePath(file string) string {
	rest, hasSlash := strings.CutPrefix(file, "/")
	if hasSlash && words.StartsWithDrive(rest+"/") {
		return rest
	}
	return file
}

// IsFromWindows reports whether the folders in a payload have drive letters.
func IsFromWindows(payload Payload) bool {
	for _, dir := range payload.Texts("cwd", "workspace_roots") {
		if words.StartsWithDrive(nativePath(dir) + "/") {
			return true
		}
	}
	return false
}

// searchedGlobs reads a search tool's globs as ripgrep does: one without a slash
// also applies in every subfolder, and one that starts with "!" only leaves files out.
func searchedGlobs(globs []string) []string {
	var searched []string
	for _, glob := range globs {
		switch {
		case strings.HasPrefix(glob, "!"):
		case strings.Contains(glob, "/"), !shell.IsKnown(glob):
			searched = append(searched, glob)
		default:
			searched = append(searched, glob, "**/"+glob)
		}
	}
	return searched
}

// globsUnder returns each glob under each folder. Without a folder, a search starts in the working directory.
func globsUnder(folders, globs []string) []string {
	if folders == nil {
		return globs
	}
	var patterns []string
	for _, folder := range folders {
		for _, glob := range globs {
			patterns = append(patterns, path.Join(folder, glob))
		}
	}
	return patterns
}

// withoutBraces replaces a glob such as "*.{md,txt}" with one for each choice, since rules are matched without braces.
func withoutBraces(globs []string) []string {
	var expanded []string
	for _, glob := range globs {
		expanded = append(expanded, expandBraces(glob)...)
	}
	return expanded
}

// expandBraces expands the innermost braces first. A glob with too many choices
// is marked as unknown, so that the gate asks about it where a rule could apply.
func expandBraces(glob string) []string {
	const maxBraces, maxCommas = 3, 24
	if strings.Count(glob, "{") > maxBraces || strings.Count(glob, ",") > maxCommas {
		return []string{shell.Unknown}
	}
	inside, after, isClosed := strings.Cut(glob, "}")
	start := strings.LastIndex(inside, "{")
	if !isClosed || start < 0 {
		return []string{glob}
	}
	var expanded []string
	for choice := range strings.SplitSeq(inside[start+1:], ",") {
		expanded = append(expanded, expandBraces(inside[:start]+choice+after)...)
	}
	return expanded
}
