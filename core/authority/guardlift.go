package authority

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/grant"
	"ambit/core/guard"
	"ambit/core/rule"
	"ambit/core/secret"
	"ambit/core/shell"
	"ambit/core/tree"
	"ambit/core/words"
)

// This file says which rules and grants lift the guard, and offers such a rule.

// isNamedByRule reports whether an allow rule is about the very thing that causes a loss.
// A rule for every command, or for all of git, was not written with that in mind.
func (p *Policy) isNamedByRule(loss partLoss) bool {
	return slices.ContainsFunc(p.allAllowRules(), func(r rule.Rule) bool {
		switch r.Kind {
		case rule.Shell:
			return hasNames(r.Pattern, loss.Names) && matchesAsWritten(r.Pattern, loss.part)
		case rule.Server:
			return hasNames(r.Pattern, loss.Names) && matchServer(r.Pattern, loss.part.server) == sureMatch
		case rule.Read:
			return loss.Kind == guard.Credentials && p.namesFiles(r, loss.Files)
		case rule.Edit:
			return p.namesFiles(r, loss.Files)
		}
		return false
	})
}

// hasNames reports whether a pattern spells out each of some words. With no words, it must have no wildcard.
func hasNames(pattern string, names []string) bool {
	if len(names) == 0 {
		return !strings.Contains(pattern, "*")
	}
	pattern = strings.ToLower(pattern)
	return !slices.ContainsFunc(names, func(name string) bool {
		return !strings.Contains(pattern, strings.ToLower(name))
	})
}

// matchesAsWritten matches a pattern against each spelling of a command, and against its statement as it was typed.
func matchesAsWritten(pattern string, part part) bool {
	if part.command == nil {
		return false
	}
	return slices.ContainsFunc(slices.Concat(part.spellings, part.sources[:1]), func(spelling string) bool {
		return matchCommand(pattern, spelling) == sureMatch
	})
}

// namesFiles reports whether a rule covers each of some files, and less than a whole project or home folder.
func (p *Policy) namesFiles(r rule.Rule, files []string) bool {
	prepared := p.prepareAllowRule(&r)
	for _, pattern := range prepared.patterns {
		folder := shell.TrimCatchAlls(pattern)
		holdsAll := func(root string) bool { return words.IsWithin(escapeWildcards(root), folder) }
		if holdsAll(p.Home) || slices.ContainsFunc(p.ProjectRoots, holdsAll) {
			return false
		}
	}
	return len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !allowsPath(prepared, file) })
}

// isNamedByGrant reports whether an autonomous grant is about the very thing that causes a loss. It is so if
// its action is one that only destroys, or if its scope names the command's program, file or branch.
func (p *Policy) isNamedByGrant(loss partLoss) bool {
	part := loss.part
	return slices.ContainsFunc(part.uses, func(use grant.Use) bool {
		ruling := p.rulingOn(use, part)
		if ruling.Mode != tree.Autonomous || ruling.Grant == nil {
			return false
		}
		onlyDestroys := strings.HasPrefix(use.Action, "delete_") || strings.HasPrefix(use.Action, "drop_")
		isForWholeFolder := ruling.Grant.Covers(p.ProjectRoots[0])
		return onlyDestroys || !isForWholeFolder
	})
}

// howToAllow returns the command that adds the narrowest rule to lift the guard, if there is such a rule.
func (p *Policy) howToAllow(loss partLoss) string {
	const longestRule = 120
	narrowest := p.narrowestRule(loss)
	// In a rule, the "*" of "rm -r src/*" would stand for any further arguments too.
	isTooWide := strings.Contains(narrowest.Pattern, "*") || !shell.IsKnown(narrowest.Pattern)
	isUnfit := len(narrowest.Text) > longestRule || narrowest.Text != words.Printable(narrowest.Text)
	if narrowest.Pattern == "" || isTooWide || isUnfit || secret.IsInCommand(narrowest.Pattern) {
		return "run it by hand"
	}
	return "ambit permissions allow " + words.ShellQuote(narrowest.Text)
}

// narrowestRule returns a rule with no pattern if no one rule lifts the loss.
func (p *Policy) narrowestRule(loss partLoss) rule.Rule {
	part := loss.part
	switch {
	case loss.Kind == guard.Credentials:
		return rule.New(rule.Read, p.patternOfFile(loss.Files[0]))
	case part.server != nil:
		return rule.New(rule.Server, part.text)
	case part.runsProgram():
		for _, spelling := range slices.Concat(part.sources[:1], part.spellings) {
			line := oneLine(spelling)
			mayVary := strings.ContainsAny(line, "$`"+ellipsis)
			if hasNames(line, loss.Names) && !mayVary {
				return rule.New(rule.Shell, line)
			}
		}
	case len(loss.Files) == 1:
		return rule.New(rule.Edit, p.patternOfFile(loss.Files[0]))
	}
	return rule.Rule{}
}

// patternOfFile returns the pattern for one file alone. A relative one would hold in every project.
func (p *Policy) patternOfFile(file string) string {
	if rest, isInHome := strings.CutPrefix(file, p.Resolve(p.Home)+"/"); isInHome {
		file = "~/" + rest
	}
	pattern := escapeWildcards(file)
	if !doublestar.ValidatePattern(pattern) {
		return ""
	}
	return pattern
}
