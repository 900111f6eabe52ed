package authority

import (
	"path"
	"slices"
	"strings"

	"ambit/core/rule"
	"ambit/core/shell"
)

// This file gets a person's rules ready for one call. Only the kinds of rule that can match the call are prepared.

func (p *Policy) indexRestrictions(rules []rule.Rule, call *analysis) *ruleIndex {
	return indexRules(rules, call, p.prepareRestriction)
}

func (p *Policy) indexAllowRules(call *analysis) *ruleIndex {
	return indexRules(p.Rules.Allow, call, p.prepareAllowRule)
}

func indexRules(rules []rule.Rule, call *analysis, prepare func(*rule.Rule) preparedRule) *ruleIndex {
	usesFiles := slices.ContainsFunc(call.parts, func(part part) bool { return len(part.accesses) > 0 })
	fetches := slices.ContainsFunc(call.parts, func(part part) bool { return len(part.hosts) > 0 })
	canMatch := map[rule.Kind]bool{
		rule.Shell:  call.Command != "",
		rule.Server: call.server != nil,
		rule.Read:   usesFiles,
		rule.Edit:   usesFiles,
		rule.Fetch:  fetches,
	}
	var prepared []preparedRule
	for i := range rules {
		if canMatch[rules[i].Kind] {
			prepared = append(prepared, prepare(&rules[i]))
		}
	}
	index := newRuleIndex(prepared)
	// For the few parts of most calls, trying every rule takes less time than filing them.
	const fewParts = 16
	if len(call.parts) > fewParts {
		index.fileRules()
	}
	return index
}

// prepareAllowRule gives an allow rule no pattern beyond what it surely means.
func (p *Policy) prepareAllowRule(r *rule.Rule) preparedRule {
	if r.Kind != rule.Read && r.Kind != rule.Edit {
		return preparedRule{Rule: r, patterns: []string{r.Pattern}}
	}
	return preparedRule{Rule: r, patterns: p.absolutePatterns(*r)}
}

// prepareRestriction gives a deny or ask rule every pattern that a person may have meant by it.
func (p *Policy) prepareRestriction(r *rule.Rule) preparedRule {
	switch r.Kind {
	case rule.Shell:
		return preparedRule{Rule: r, patterns: commandPatterns(r.Pattern)}
	case rule.Server:
		return preparedRule{Rule: r, patterns: serverPatterns(r.Pattern)}
	case rule.Fetch:
		return preparedRule{Rule: r, patterns: []string{r.Pattern}}
	}
	return p.preparePathRestriction(r)
}

// commandPatterns reads "git push:*" also as other agents do, for "git push" with any arguments.
func commandPatterns(pattern string) []string {
	command, hasColonWildcard := strings.CutSuffix(pattern, ":*")
	if !hasColonWildcard {
		return []string{pattern}
	}
	return []string{pattern, strings.TrimSpace(command) + " *"}
}

// serverPatterns reads "mcp__github__delete", "github__delete" and "github:*" also as other agents do.
func serverPatterns(pattern string) []string {
	patterns := []string{pattern}
	if strings.Contains(pattern, "/") {
		return patterns
	}
	name := strings.TrimPrefix(strings.TrimPrefix(pattern, "mcp__"), "mcp:")
	for _, separator := range []string{"__", ":"} {
		if server, tool, isJoined := strings.Cut(name, separator); isJoined {
			return append(patterns, server+"/"+tool)
		}
	}
	return slices.Compact(append(patterns, name))
}

func (p *Policy) preparePathRestriction(r *rule.Rule) preparedRule {
	meant := *r
	for _, variable := range []string{"$HOME/", "${HOME}/"} {
		if rest, isInHome := strings.CutPrefix(r.Pattern, variable); isInHome {
			meant.Pattern = "~/" + rest
		}
	}
	prepared := preparedRule{Rule: r, patterns: p.absolutePatterns(meant)}
	for _, pattern := range prepared.patterns {
		prepared.namedPaths = append(prepared.namedPaths, strings.TrimSuffix(pattern, "/**"))
	}
	// A rule that starts with "**/", or is a bare name such as ".env", holds in every folder of the machine.
	switch {
	case strings.HasPrefix(r.Pattern, "**/"):
		prepared.patterns = []string{"/" + r.Pattern}
	case !strings.Contains(r.Pattern, "/") && !strings.HasPrefix(r.Pattern, "*"):
		prepared.patterns = []string{"/**/" + r.Pattern}
	}
	for i, pattern := range prepared.patterns {
		prepared.patterns[i] = p.foldCase(pattern)
	}
	return prepared
}

// restrictionsFor returns the indexes of the deny or ask rules that may surely match a part.
func (p *Policy) restrictionsFor(part part, index *ruleIndex) []int {
	texts := slices.Concat(part.spellings, part.sources)
	for _, access := range part.accesses {
		// "rm -r config" and "cat .en*" match rules whose own words they do not have.
		hasPartialName := strings.IndexAny(path.Base(access.paths[0]), "*?[") > 0
		if access.Recursive && access.Changes() || hasPartialName {
			return index.everyRule
		}
		for _, file := range access.paths {
			texts = append(texts, p.foldCase(file))
		}
	}
	return index.candidates(texts)
}

// allowRulesFor returns the indexes of the allow rules that may cover a part.
func allowRulesFor(part part, index *ruleIndex) []int {
	// Any rule for files covers a redirect that only reads.
	if part.command != nil && !part.runsProgram() && !part.changesFiles() {
		return index.everyRule
	}
	texts := slices.Clone(part.spellings)
	for _, access := range part.accesses {
		if shell.IsKnown(access.realPath) {
			texts = append(texts, access.realPath)
		}
	}
	return index.candidates(texts)
}
