package curated

import (
	_ "embed" // for go:embed
	"strings"
	"sync"

	"ambit/core/guard"
	"ambit/readers/skim"
)

// destructiveJSON has a guard.Program under each key. A key holds the names of some programs, with spaces between them.
//
//go:embed destructive.json
var destructiveJSON string

// destructivePrograms has a function for each program's name that parses its entry, once.
// The gate looks up every command that it sees, and nearly all are of no program here.
var destructivePrograms = sync.OnceValue(func() map[string]func() *guard.Program {
	byName := map[string]func() *guard.Program{}
	for names, entry := range skim.Members(destructiveJSON) {
		parse := sync.OnceValue(func() *guard.Program { return decode[*guard.Program]([]byte(entry)) })
		for name := range strings.FieldsSeq(names) {
			byName[name] = parse
		}
	}
	return byName
})

// DestructiveProgram returns the destructive commands of a program, or nil.
// All callers share them, and none may change them.
func DestructiveProgram(name string) *guard.Program {
	byName := destructivePrograms()
	parse := byName[name]
	if parse == nil {
		// "python3.12" is "python".
		parse = byName[strings.TrimRight(name, "0123456789.")]
	}
	if parse == nil {
		return nil
	}
	return parse()
}
