package language

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/words"
)

// matchesGitignore reports whether one line of an ignore file in the folder base covers a file, or a folder above it.
func matchesGitignore(line, base, file string) bool {
	if file == base || !words.IsWithin(file, base) {
		return false
	}
	pattern := strings.TrimSuffix(line, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	// An ignore file has no alternatives in braces.
	pattern = strings.ReplaceAll(strings.TrimPrefix(pattern, "/"), "{", `\{`)
	relative := strings.TrimPrefix(file[len(base):], "/")
	for ; relative != "."; relative = path.Dir(relative) {
		if doublestar.MatchUnvalidated(pattern, relative) {
			return true
		}
	}
	return false
}
