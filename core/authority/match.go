package authority

import (
	"strings"
	"unicode/utf8"

	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
)

// certainty says whether a rule matches a part, some of which may not be known until it runs.
type certainty uint8

// The certainties, in rising order, so that max picks the best of several matches.
const (
	noMatch certainty = iota
	possibleMatch
	// spelledOutMatch is for a pattern that has all that is left of a name that was cut short, and goes on.
	// That is enough to deny or ask, and not enough to allow.
	spelledOutMatch
	sureMatch
)

// matchRestriction matches a deny or ask rule against a part. Such a rule
// covers every way to write a command or a path, so that none gets around it.
func (p *Policy) matchRestriction(r rule.Rule, part part) certainty {
	switch r.Kind {
	case rule.Shell:
		return matchAnySpelling(r.Pattern, part)
	case rule.Server:
		match := matchServer(r.Pattern, part.server)
		if match == spelledOutMatch {
			return sureMatch
		}
		return match
	}
	best := noMatch
	for _, access := range part.accesses {
		applies := r.Kind == rule.Edit && access.Changes() || r.Kind == rule.Read && access.Effect == shell.Reads
		if applies {
			best = max(best, p.matchAccess(r, access))
		}
	}
	return best
}

// allows reports whether an allow rule covers a part. Such a rule covers only what it surely means.
func (p *Policy) allows(r rule.Rule, part part) bool {
	switch {
	case part.server != nil:
		return r.Kind == rule.Server && matchServer(r.Pattern, part.server) == sureMatch
	case part.runsProgram():
		return r.Kind == rule.Shell && allowsCommand(r.Pattern, part)
	}
	return (r.Kind == rule.Edit || r.Kind == rule.Read) && p.allowsAccesses(r, part)
}

func allowsCommand(pattern string, part part) bool {
	if pattern == "*" {
		return true
	}
	program := part.command.Argv[0]
	if part.command.EnvAltered || !shell.IsKnown(program) {
		return false
	}
	if matchCommand(pattern, part.spellings[0]) == sureMatch {
		return true
	}
	// A rule for "git status" also allows "git -C app status".
	return program == "git" && matchCommand(pattern, part.normalizedSpelling()) == sureMatch
}

func matchAnySpelling(pattern string, part part) certainty {
	if part.command == nil {
		return noMatch
	}
	if matchesSource(pattern, part) || matchesOptionsInAnyOrder(pattern, part) {
		return sureMatch
	}
	best := noMatch
	for _, spelling := range part.spellings {
		best = max(best, matchCommand(pattern, spelling))
	}
	return best
}

// matchesSource matches a pattern that holds a pipe, a redirect or a separator.
// Those are not among the words of any command, so it is compared with the text as it was written.
func matchesSource(pattern string, part part) bool {
	if !strings.ContainsAny(pattern, "|&;>") {
		return false
	}
	return words.MatchWildcard(pattern, oneLine(part.text)) || words.MatchWildcard(pattern, oneLine(part.script))
}

// matchCommand matches a pattern against one spelling of a command.
func matchCommand(pattern, command string) certainty {
	// Most rules are ruled out by their first byte. A byte outside ASCII may start the mark of an unknown value.
	startsDifferently := command != "" && command[0] < utf8.RuneSelf && pattern[0] != '*' && pattern[0] != command[0]
	switch {
	case startsDifferently:
		return noMatch
	case words.MatchWildcard(pattern, command):
		return sureMatch
	case strings.HasSuffix(pattern, " *") && words.MatchWildcard(pattern, command+" "):
		// "make *" also matches "make" alone.
		return sureMatch
	case !shell.IsKnown(command) && couldMatch(pattern, command):
		return possibleMatch
	}
	return noMatch
}

// couldMatch reports whether a text with unknown values could turn out to match a pattern.
func couldMatch(pattern, text string) bool {
	const unknown = "\x00"
	text = shell.ReplaceMarks(text, unknown)
	if !strings.Contains(pattern, "*") {
		// Here the text is the one with wildcards. An unknown word may be empty, and then its space goes too.
		textAsPattern := strings.NewReplacer(" "+unknown, "*", unknown, "*").Replace(text)
		return words.MatchWildcard(textAsPattern, pattern)
	}
	// With a wildcard on each side, the middles can always be made to agree.
	patternStart, patternEnd := literalEnds(pattern, "*")
	textStart, textEnd := literalEnds(text, unknown)
	startsAgree := strings.HasPrefix(patternStart, textStart) || strings.HasPrefix(textStart, patternStart)
	endsAgree := strings.HasSuffix(patternEnd, textEnd) || strings.HasSuffix(textEnd, patternEnd)
	return startsAgree && endsAgree
}

// literalEnds returns what comes before the first wildcard in text, and what comes after the last.
func literalEnds(text, wildcard string) (start, end string) {
	literals := strings.Split(text, wildcard)
	return literals[0], literals[len(literals)-1]
}

// matchesOptionsInAnyOrder lets "rm -rf*" match "rm -f -r", and "git push --force*" match "git push origin --force".
func matchesOptionsInAnyOrder(pattern string, part part) bool {
	pattern, endsInWildcard := strings.CutSuffix(pattern, "*")
	command, options, hasOptions := strings.Cut(pattern, " -")
	if !endsInWildcard || !hasOptions || !part.runsProgram() {
		return false
	}
	if !strings.HasPrefix(part.normalizedSpelling(), command+" ") {
		return false
	}
	given := shell.ParseOptions(part.command.Argv[1:], "")
	for option := range strings.FieldsSeq("-" + options) {
		if !hasOption(given, option) {
			return false
		}
	}
	return true
}

// hasOption reports whether a long option was given, or each letter of a group such as "-rf".
// It is false for a word that is no option.
func hasOption(given shell.Options, option string) bool {
	if strings.HasPrefix(option, "--") {
		return given.Has(option)
	}
	letters, isOption := strings.CutPrefix(option, "-")
	if !isOption {
		return false
	}
	for letter := range strings.SplitSeq(letters, "") {
		if !given.Has("-" + letter) {
			return false
		}
	}
	return true
}

// matchServer matches a pattern of the form "server/tool" or "server" against every name of a server.
func matchServer(pattern string, server *Server) certainty {
	if server == nil {
		return noMatch
	}
	serverPattern := pattern
	toolPattern := "*"
	if slash := strings.LastIndexByte(pattern, '/'); slash >= 0 {
		serverPattern = pattern[:slash]
		toolPattern = pattern[slash+1:]
	}
	best := noMatch
	for _, name := range server.Names {
		if matchesName(strings.TrimPrefix(serverPattern, "mcp:"), name) {
			best = max(best, matchTool(toolPattern, server.Tool))
		}
		// If no config declares the server, it is only a guess where its name ends and the tool's begins.
		if server.ID == "" && matchesName(serverPattern+"_"+toolPattern, name+"_"+server.Tool) {
			return sureMatch
		}
	}
	return best
}

func matchesName(pattern, name string) bool {
	return words.MatchWildcard(NormalizeName(pattern), NormalizeName(name))
}
