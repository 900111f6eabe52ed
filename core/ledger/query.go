package ledger

import "strings"

// Matches reports whether the event contains every word of query, in any case.
// A word that starts with "actor:", "action:" or "target:" searches only that field.
func (e Event) Matches(query string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !e.matchesWord(word) {
			return false
		}
	}
	return true
}

func (e Event) matchesWord(word string) bool {
	contains := func(text, part string) bool { return strings.Contains(strings.ToLower(text), part) }
	if value, ok := strings.CutPrefix(word, "actor:"); ok {
		return contains(e.Actor, value)
	}
	if value, ok := strings.CutPrefix(word, "action:"); ok {
		return contains(string(e.Action), value)
	}
	if value, ok := strings.CutPrefix(word, "target:"); ok {
		return contains(e.Target, value)
	}
	return contains(e.Actor+" "+string(e.Action)+" "+e.Target+" "+e.Detail, word)
}
