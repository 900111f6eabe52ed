package authority

import (
	"slices"
	"strings"

	"ambit/core/rule"
	"ambit/core/secret"
	"ambit/core/shell"
)

// NarrowRules returns the allow rules for a person who answers "always" to a question about a call. Each names
// exactly one command, file or tool. It returns nil unless such rules would let the call run with no question.
func (p *Policy) NarrowRules(call Call) []rule.Rule {
	analyzed := p.analyzeForRules(call)
	if verdict := p.decide(analyzed); verdict.Decision != Ask || verdict.Layer != ModeLayer {
		return nil
	}
	var rules []rule.Rule
	for _, part := range analyzed.parts {
		if p.runsUnasked(analyzed, part) || part.isPassThrough() {
			continue
		}
		exact, ok := p.exactRule(part)
		if !ok {
			return nil
		}
		if !slices.Contains(rules, exact) {
			rules = append(rules, exact)
		}
	}
	withRules := *p
	withRules.Rules.Allow = slices.Concat(p.Rules.Allow, rules)
	if withRules.Decide(call).Decision != Allow {
		return nil
	}
	return rules
}

// exactRule returns the rule that covers a part and nothing else, if one can be written.
func (p *Policy) exactRule(part part) (exact rule.Rule, ok bool) {
	const maxLength = 200
	wildcards := "*"
	switch {
	case part.server != nil:
		exact = rule.New(rule.Server, part.server.Names[0]+"/"+part.server.Tool)
	case part.runsProgram():
		exact = rule.New(rule.Shell, part.spellings[0])
	case len(part.accesses) == 1:
		file := part.accesses[0].realPath
		if rest, isInHome := strings.CutPrefix(file, p.Home+"/"); isInHome && p.Home != "" {
			file = "~/" + rest
		}
		exact = rule.New(rule.Edit, file)
		wildcards = `*?[{\`
	default:
		return exact, false
	}
	isLiteral := shell.IsKnown(exact.Pattern) && !strings.ContainsAny(exact.Pattern, wildcards)
	if !isLiteral || len(exact.Text) > maxLength || secret.IsInCommand(exact.Pattern) {
		return exact, false
	}
	exact, err := rule.Parse(exact.Text)
	return exact, err == nil
}
