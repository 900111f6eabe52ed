package suggest

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/rulesync"
	"ambit/core/secret"
)

// maxTriedCalls is how many of a group's calls a rule is tried on, before all of them are replayed.
const maxTriedCalls = 5

// group is the needs with one stem, the most frequent first.
type group struct {
	stem  stem
	needs []*need
}

// open returns the needs that no suggestion covers yet.
func (g *group) open() []*need {
	return slices.DeleteFunc(slices.Clone(g.needs), func(needed *need) bool { return needed.savedBy != nil })
}

func (g *group) prompts() int {
	sum := 0
	for _, needed := range g.needs {
		if needed.savedBy == nil {
			sum += needed.prompts
		}
	}
	return sum
}

func (s *search) groupNeeds() map[stem]*group {
	groups := map[stem]*group{}
	for _, in := range s.sortedFolders() {
		for _, asked := range in.prompts {
			for _, needed := range asked.needs {
				if groups[needed.stem] == nil {
					groups[needed.stem] = &group{stem: needed.stem}
				}
				if needed.prompts == 0 {
					groups[needed.stem].needs = append(groups[needed.stem].needs, needed)
				}
				needed.prompts += asked.count
			}
		}
	}
	for _, found := range groups {
		slices.SortStableFunc(found.needs, func(x, y *need) int { return cmp.Compare(y.prompts, x.prompts) })
	}
	return groups
}

// suggestFor looks for one rule for a whole group, and else for a rule for each
// command that was repeated. It reports whether it found any.
func (s *search) suggestFor(g *group) bool {
	const maxExactRules = 3
	needs := g.open()
	if s.suggestFirstOf(rulesFor(g.stem, needs), needs) {
		return true
	}
	if g.stem.kind != rule.Shell {
		return false
	}
	isFound := false
	for _, first := range needs[:min(len(needs), maxExactRules)] {
		same := &group{needs: slices.DeleteFunc(g.open(), func(other *need) bool {
			return !other.isWhole || !slices.Equal(other.words, first.words)
		})}
		if first.isWhole && same.prompts() > 1 && len(same.needs) < len(needs) {
			isFound = s.suggestFirstOf(rulesFor(g.stem, same.needs), same.needs) || isFound
		}
	}
	return isFound
}

// rulesFor returns the rules that would cover all of some needs, the narrowest first.
func rulesFor(common stem, needs []*need) []rule.Rule {
	switch common.kind {
	case rule.Shell:
		return commandRules(common, needs)
	case rule.Edit:
		var files []string
		for _, needed := range needs {
			files = append(files, needed.in.Before.Folders.Absolute(needed.call.Subject))
		}
		forFolder := rule.New(common.kind, strings.TrimPrefix(commonFolder(files), common.project+"/")+"/**")
		forFolder.Root = common.project
		return []rule.Rule{forFolder}
	}
	return []rule.Rule{rule.New(common.kind, common.text)}
}

func commandRules(common stem, needs []*need) []rule.Rule {
	var commands [][]string
	for _, needed := range needs {
		commands = append(commands, needed.words)
	}
	start := commonStart(commands)
	var rules []rule.Rule
	goesOn := func(needed *need) bool { return !needed.isWhole || len(needed.words) > len(start) }
	if !slices.ContainsFunc(needs, goesOn) {
		rules = append(rules, rule.New(rule.Shell, strings.Join(start, " ")))
	}
	for _, prefix := range slices.CompactFunc([][]string{start, strings.Fields(common.text)}, slices.Equal) {
		if mayHaveAnyArguments(prefix) {
			rules = append(rules, rule.New(rule.Shell, strings.Join(prefix, " ")+" *"))
		}
	}
	return rules
}

// suggestFirstOf suggests the first of some rules that allows the most of some needs, if any is safe and allows one.
func (s *search) suggestFirstOf(rules []rule.Rule, needs []*need) bool {
	in := needs[0].in
	var calls []permission.Call
	for _, needed := range needs {
		if needed.in == in && len(calls) < maxTriedCalls {
			calls = append(calls, needed.call)
		}
	}
	var best *Suggestion
	mostAllowed := 0
	for _, candidate := range rules {
		suggestion := s.checkRule(in, permission.Wish{Decision: permission.Allow, Rule: candidate}, calls)
		if suggestion == nil {
			continue
		}
		if allowed := countAllowed(suggestion.After, calls); allowed > mostAllowed {
			best = suggestion
			mostAllowed = allowed
		}
		if mostAllowed == len(calls) {
			break
		}
	}
	if best != nil {
		s.addSuggestion(best, needs)
	}
	return best != nil
}

func countAllowed(settings *permission.Settings, calls []permission.Call) int {
	count := 0
	for _, call := range calls {
		if settings.PredictWithoutHooks(call).Decision == permission.Allow {
			count++
		}
	}
	return count
}

// checkRule returns a suggestion for a wish, or nil if the runtime cannot say it or it would cover too much.
func (s *search) checkRule(in *folder, wish permission.Wish, calls []permission.Call) *Suggestion {
	isRestricted := func(call permission.Call) bool { return s.IsRestricted(s.runtime, call) }
	if secret.IsInCommand(wish.Rule.Pattern) || slices.ContainsFunc(calls, isRestricted) {
		return nil
	}
	checked, err := in.Translate(wish, calls)
	if fileErr, isFileErr := errors.AsType[rulesync.FileError](err); isFileErr {
		s.noteObstacle(fileErr.Error())
	}
	if err != nil {
		return nil
	}
	opens := func(call permission.Call) bool {
		call, _ = AsPredicted(in.Before, call)
		opened := checked.After.PredictWithoutHooks(call)
		return rulesync.Covers(in.Before.Folders, wish, call) ||
			opened.RunsUnasked() && !in.Before.PredictWithoutHooks(call).RunsUnasked()
	}
	if slices.ContainsFunc(s.refused, opens) {
		return nil
	}
	for _, restriction := range s.Restrictions {
		examples := slices.Concat(permission.Examples(restriction), permission.SharedExamples(wish.Rule, restriction))
		isOpened := func(call permission.Call) bool { return opens(call) && isRestricted(call) }
		if slices.ContainsFunc(slices.Concat(examples, permission.Disguises(restriction)), isOpened) {
			return nil
		}
	}
	for _, concern := range permission.Concerns() {
		if !concern.IsOrdinary && slices.ContainsFunc(concern.Calls, opens) {
			return nil
		}
	}
	subject := strings.TrimSuffix(strings.TrimSuffix(wish.Rule.Pattern, " *"), "/**")
	return &Suggestion{Checked: checked, Runtime: s.runtime, Dir: in.Dir, Subject: subject}
}

// addSuggestion makes a suggestion the one for some needs.
// A runtime that keeps its rules by project gets an edit for each.
func (s *search) addSuggestion(suggestion *Suggestion, needs []*need) {
	isTranslated := map[*folder]bool{}
	for _, needed := range needs {
		needed.savedBy = suggestion
		suggestion.Prompts += needed.prompts
		if isTranslated[needed.in] {
			continue
		}
		isTranslated[needed.in] = true
		there, err := needed.in.Before.Translate(suggestion.Wish)
		if err != nil || slices.ContainsFunc(suggestion.Edits, there.Edits[0].Equal) {
			continue
		}
		if checked := s.checkRule(needed.in, suggestion.Wish, []permission.Call{needed.call}); checked != nil {
			suggestion.Edits = append(suggestion.Edits, checked.Edits...)
		}
	}
	s.found = append(s.found, suggestion)
}
