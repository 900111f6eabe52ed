package language

import (
	"strings"

	"ambit/core/filetree"
	"ambit/core/words"
)

// matchesGitignore reports whether one line of an ignore file in the folder base covers a file, or a folder above it.
// The callers have dealt with a "!" of their own, and cannot tell a file from a folder.
func matchesGitignore(line, base, file string) bool {
	if strings.HasPrefix(line, "!") {
		line = `\` + line
	}
	return words.IsWithin(file, base) &&
		filetree.ParsePattern(line).Covers(filetree.Relative(base, file), filetree.Folder)
}
