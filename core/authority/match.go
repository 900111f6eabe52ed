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

// Covers reports whether a rule, in the list for a decision, is about a call. No other rule, grant or layer counts.
func (w World) Covers(r rule.Rule, decision Decision, call Call) bool {
	policy := Policy{World: w, Rules: rule.Set{Deny: []rule.Rule{r}, Allow: []rule.Rule{r}}}
	analyzed := policy.analyzeForRules(call)
	if decision == Allow {
		return policy.allowByRuleOrGrant(analyzed) != nil
	}
	return policy.denyByRule(analyzed) != nil
}

// matchRestriction matches a deny or ask rule against a part. Such a rule
// covers every way to write a command or a path, so that none gets around it.
func (p *Policy) matchRestriction(r *preparedRule, part *part) certainty {
	best := noMatch
	switch r.Kind {
	case rule.Shell:
		for _, pattern := range r.patterns {
			best = max(best, matchAnySpelling(pattern, part))
		}
	case rule.Server:
		for _, pattern := range r.patterns {
			best = max(best, matchServer(pattern, part.server))
		}
	case rule.Fetch:
		best = matchHosts(r.Pattern, part.hosts)
	default:
		for _, access := range part.accesses {
			if appliesTo(r.Kind, access) {
				best = max(best, p.matchAccess(r, access))
			}
		}
	}
	if best == spelledOutMatch {
		return sureMatch
	}
	return best
}

// appliesTo reports whether a deny or ask rule of some kind is about what an access does.
func appliesTo(kind rule.Kind, access fileAccess) bool {
	return kind == rule.Edit && access.Changes() || kind == rule.Read && access.Effect == shell.Reads
}

// allows reports whether an allow rule covers a part. Such a rule covers only what it surely means.
func allows(r preparedRule, part part) bool {
	switch {
	case part.server != nil:
		return r.Kind == rule.Server && matchServer(r.Pattern, part.server) == sureMatch
	case part.runsProgram():
		return r.Kind == rule.Shell && allowsCommand(r.Pattern, part)
	case part.isFetch():
		return r.Kind == rule.Fetch && matchHosts(r.Pattern, part.hosts) == sureMatch
	}
	return (r.Kind == rule.Edit || r.Kind == rule.Read) && allowsAccesses(r, part)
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

func matchAnySpelling(pattern string, part *part) certainty {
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

// matchesSource matches a pattern that holds a pipe, a redirect, a separator or a quote. Those are
// not among the words of any command, so it is compared with the text as it was written.
func matchesSource(pattern string, part *part) bool {
	for _, source := range part.sources {
		couldMatch := startsAgree(pattern, source) && strings.ContainsAny(pattern, `|&;>"'`)
		if couldMatch && words.MatchWildcard(pattern, source) {
			return true
		}
	}
	return false
}

// startsAgree rules out most patterns quickly. It compares a pattern with a text up to the first wildcard
// in the one, or the first byte outside ASCII in the other, which may start the mark of an unknown value.
func startsAgree(pattern, text string) bool {
	for i := range min(len(pattern), len(text)) {
		if pattern[i] == '*' || text[i] >= utf8.RuneSelf {
			return true
		}
		if pattern[i] != text[i] {
			return false
		}
	}
	return true
}

// matchCommand matches a pattern against one spelling of a command.
func matchCommand(pattern, command string) certainty {
	switch {
	case !startsAgree(pattern, command):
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
	patternStart, _, hasWildcard := strings.Cut(pattern, "*")
	if !hasWildcard {
		// Here the text is the one with wildcards. An unknown word may be empty, and then its space goes too.
		const unknown = "\x00"
		textAsPattern := strings.ReplaceAll(shell.ReplaceMarks(text, unknown), " "+unknown, unknown)
		return words.MatchWildcard(strings.ReplaceAll(textAsPattern, unknown, "*"), pattern)
	}
	// With a wildcard on each side, the middles can always be made to agree.
	patternEnd := pattern[strings.LastIndexByte(pattern, '*')+1:]
	textStart, textEnd := shell.KnownEnds(text)
	sameStart := strings.HasPrefix(patternStart, textStart) || strings.HasPrefix(textStart, patternStart)
	sameEnd := strings.HasSuffix(patternEnd, textEnd) || strings.HasSuffix(textEnd, patternEnd)
	return sameStart && sameEnd
}

// cutOptions splits a pattern such as "rm -r -f*" into its command and its options.
// It reports false unless the pattern has only options after the command, and ends in a wildcard.
func cutOptions(pattern string) (command, options string, ok bool) {
	pattern, endsInWildcard := strings.CutSuffix(pattern, "*")
	optionsStart := strings.Index(pattern, " -")
	if !endsInWildcard || optionsStart < 0 {
		return "", "", false
	}
	options = pattern[optionsStart:]
	for option := range strings.FieldsSeq(options) {
		if !strings.HasPrefix(option, "-") {
			return "", "", false
		}
	}
	return pattern[:optionsStart], options, true
}

// matchesOptionsInAnyOrder lets "rm -rf*" match "rm -f -r", and "git push --force*" match "git push origin --force".
func matchesOptionsInAnyOrder(pattern string, part *part) bool {
	command, options, hasOptions := cutOptions(pattern)
	if !hasOptions || !part.runsProgram() || !strings.HasPrefix(part.normalizedSpelling(), command+" ") {
		return false
	}
	given := shell.ParseOptions(part.command.Argv[1:], "")
	for option := range strings.FieldsSeq(options) {
		if !hasOption(given, option) {
			return false
		}
	}
	return true
}

// hasOption reports whether a long option was given, or each letter of a group such as "-rf".
func hasOption(given shell.Options, option string) bool {
	if strings.HasPrefix(option, "--") {
		return given.Has(option)
	}
	for letter := range strings.SplitSeq(option[1:], "") {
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

// MayBeOneName reports whether two names of servers agree, of which either may have wildcards.
func MayBeOneName(x, y string) bool { return matchesName(x, y) || matchesName(y, x) }

func matchesName(pattern, name string) bool {
	return words.MatchWildcard(NormalizeName(pattern), NormalizeName(name))
}
