package authority

import (
	"strings"

	"ambit/core/words"
)

// CutMark ends the name of an MCP tool of which the runtime has told only the start.
const CutMark = "…"

func isCutShort(tool string) bool { return strings.HasSuffix(tool, CutMark) }

// matchTool matches a rule's pattern against the name of an MCP tool. A name that was cut
// short matches surely only if the pattern covers it however it goes on.
func matchTool(pattern, tool string) certainty {
	pattern = NormalizeName(pattern)
	name := NormalizeName(strings.TrimSuffix(tool, CutMark))
	matches := words.MatchWildcard(pattern, name)
	if matches && (!isCutShort(tool) || strings.HasSuffix(pattern, "*")) {
		return sureMatch
	}
	if !isCutShort(tool) {
		return noMatch
	}
	patternStart, _, hasWildcard := strings.Cut(pattern, "*")
	switch {
	case strings.HasPrefix(patternStart, name):
		return spelledOutMatch
	case hasWildcard && strings.HasPrefix(name, patternStart):
		return possibleMatch
	}
	return noMatch
}
