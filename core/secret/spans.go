package secret

import (
	"cmp"
	"slices"
	"strings"
)

// The kinds of secret that are not a vendor's key.
const (
	secretKind     = "secret"
	passwordKind   = "password"
	bearerKind     = "bearer"
	randomKind     = "random"
	privateKeyKind = "private-key"
)

const redactionStart = "[REDACTED:"

// redaction is what stands in place of a secret of some kind.
func redaction(kind string) string { return redactionStart + kind + "]" }

// span is the place of a secret in a text, from the byte at start to the byte before end.
type span struct {
	start int
	end   int
	kind  string
}

// shifted returns spans that were found in a part of a text as spans of the whole. The part starts at offset.
func shifted(spans []span, offset int) []span {
	for i := range spans {
		spans[i].start += offset
		spans[i].end += offset
	}
	return spans
}

// redact replaces each span of text. Spans that overlap become one, which has the kind of the one that starts first,
// or on a tie of the one that is listed first.
func redact(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var masked strings.Builder
	copied := 0
	for _, found := range spans {
		if found.start >= copied {
			masked.WriteString(text[copied:found.start])
			masked.WriteString(redaction(found.kind))
		}
		copied = max(copied, found.end)
	}
	masked.WriteString(text[copied:])
	return masked.String()
}
