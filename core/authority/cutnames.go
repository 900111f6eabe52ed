package authority

import (
	"strings"

	"ambit/core/words"
)

// CutMark ends the name of an MCP tool of which the runtime has told only the start.
const CutMark = "…"

// toolMatches reports whether a rule's pattern covers an MCP tool. A name that
// was cut short is also covered by a pattern that starts with all that is left of it.
func toolMatches(pattern, tool string) bool {
	name, isCut := strings.CutSuffix(tool, CutMark)
	name = Mangled(name)
	pattern = Mangled(pattern)
	return words.MatchWildcard(pattern, name) || isCut && strings.HasPrefix(pattern, name)
}
