package ledger

import (
	"strings"
	"time"

	"ambit/core/words"
)

// Query is a search of the audit trail. It finds an event by what a person sees of it, as well as by what is stored.
type Query struct {
	// Text has words that must all be found. "actor:", "action:" or "target:" holds a word to that field.
	Text string
	// Home is the folder that is shown as "~", and Zone the time zone in which times are shown.
	Home string
	Zone *time.Location
}

// Matches reports whether an event has every word of the query, in any case.
func (q Query) Matches(e Event) bool {
	for word := range strings.FieldsSeq(strings.ToLower(q.Text)) {
		if !q.matchesWord(e, word) {
			return false
		}
	}
	return true
}

func (q Query) matchesWord(e Event, word string) bool {
	contains := func(text, part string) bool {
		return strings.Contains(strings.ToLower(text+" "+words.AbbreviateHome(text, q.Home)), part)
	}
	if value, ok := strings.CutPrefix(word, "actor:"); ok {
		return contains(e.Actor, value)
	}
	if value, ok := strings.CutPrefix(word, "action:"); ok {
		return contains(string(e.Action), value)
	}
	if value, ok := strings.CutPrefix(word, "target:"); ok {
		return contains(e.Target, value)
	}
	// A plain number is not looked for in the time, where most numbers would be found.
	if strings.ContainsAny(word, "-:") && len(word) > 1 && contains(e.At.In(q.Zone).Format("2006-01-02 15:04"), word) {
		return true
	}
	return contains(e.Actor+" "+string(e.Action)+" "+e.Target+" "+e.Detail, word)
}
