package authority

import (
	"encoding/binary"
	"slices"
	"strings"

	"ambit/core/rule"
)

// preparedRule is a rule with the patterns that it stands for on this machine.
type preparedRule struct {
	*rule.Rule
	// patterns lists every pattern of which one must match. Those of a rule for files are absolute.
	patterns []string
	// namedPaths lists, for a deny or ask rule for edits, the files or folders that it names from the top.
	namedPaths []string
}

// ruleIndex finds the few rules that may match a text, so that the time for a decision
// grows with the number of rules plus the length of the call, and not with their product.
// It files each pattern under a fragment that any text which matches the pattern must hold.
type ruleIndex struct {
	rules []preparedRule
	// byFragment and unfiled hold indexes into rules.
	byFragment map[fragment][]int
	unfiled    []int
	// everyRule holds each index into rules.
	everyRule []int
}

// fragment is fragmentSize consecutive bytes of a text.
type fragment uint32

const fragmentSize = 4

// newRuleIndex returns an index in which every rule is a candidate for every text, until fileRules is called.
func newRuleIndex(rules []preparedRule) *ruleIndex {
	index := &ruleIndex{rules: rules, everyRule: make([]int, len(rules))}
	for i := range rules {
		index.everyRule[i] = i
	}
	return index
}

// fileRules files each pattern under the one of its fragments that the fewest other patterns have.
func (x *ruleIndex) fileRules() {
	x.byFragment = map[fragment][]int{}
	counts := map[fragment]int{}
	for _, prepared := range x.rules {
		for _, pattern := range prepared.patterns {
			for _, found := range fragmentsOf(requiredTexts(prepared.Kind, pattern)) {
				counts[found]++
			}
		}
	}
	byCount := func(a, b fragment) int { return counts[a] - counts[b] }
	for i, prepared := range x.rules {
		for _, pattern := range prepared.patterns {
			fragments := fragmentsOf(requiredTexts(prepared.Kind, pattern))
			if len(fragments) == 0 {
				x.unfiled = append(x.unfiled, i)
				continue
			}
			rarest := slices.MinFunc(fragments, byCount)
			x.byFragment[rarest] = append(x.byFragment[rarest], i)
		}
	}
}

func fragmentsOf(texts []string) []fragment {
	var fragments []fragment
	for _, text := range texts {
		for start := 0; start+fragmentSize <= len(text); start++ {
			fragments = append(fragments, fragment(binary.BigEndian.Uint32([]byte(text[start:start+fragmentSize]))))
		}
	}
	return fragments
}

// requiredTexts returns texts that are in every command or path that surely matches a pattern.
func requiredTexts(kind rule.Kind, pattern string) []string {
	var literals []string
	switch kind {
	case rule.Shell:
		if command, _, matchesAnyOrder := cutOptions(pattern); matchesAnyOrder {
			pattern = command
		}
		literals = strings.Split(pattern, "*")
	case rule.Read, rule.Edit:
		if end := strings.IndexAny(pattern, `[{\`); end >= 0 {
			pattern = pattern[:end]
		}
		literals = strings.FieldsFunc(pattern, func(r rune) bool { return r == '*' || r == '?' })
	}
	// "make *" also matches "make", and "src/**" also matches "src".
	for i, literal := range literals {
		literals[i] = strings.Trim(literal, " /")
	}
	return literals
}

// candidates returns, in order, the indexes of the rules that may surely match one of texts.
func (x *ruleIndex) candidates(texts []string) []int {
	if len(x.byFragment) == 0 {
		return x.everyRule
	}
	found := slices.Clone(x.unfiled)
	seen := map[fragment]bool{}
	for _, inText := range fragmentsOf(texts) {
		filed := x.byFragment[inText]
		if filed != nil && !seen[inText] {
			seen[inText] = true
			found = append(found, filed...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
