package suggest

import (
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/rulesync"
	"ambit/core/shell"
)

// minFolded is the fewest one-off rules that are folded into one.
const minFolded = 3

// oneOffGroup is the allow rules in one file for commands with one stem.
type oneOffGroup struct {
	stem  stem
	in    *folder
	rules []*permission.Rule
	// commands has the plain words of each rule.
	commands [][]string
}

// foldOneOffs suggests one rule in the place of each group of remembered ones.
func (s *search) foldOneOffs(groups map[stem]*group) {
	for _, found := range s.oneOffGroups() {
		if len(found.rules) < minFolded {
			continue
		}
		prefix := commonStart(found.commands)
		if !mayHaveAnyArguments(prefix) {
			continue
		}
		suggestion := s.fold(found, prefix)
		if suggestion == nil {
			continue
		}
		var covered []*need
		if asked := groups[found.stem]; asked != nil {
			covered = slices.DeleteFunc(asked.open(), func(needed *need) bool {
				project := found.rules[0].Project
				folders := needed.in.Before.Folders
				isElsewhere := project != "" && project != folders.Root
				return isElsewhere || !rulesync.Covers(folders, suggestion.Wish, needed.call)
			})
		}
		s.addSuggestion(suggestion, covered)
	}
}

// oneOffGroups sorts the one-off rules of every folder. The user's own are the same in each, and count once.
func (s *search) oneOffGroups() []*oneOffGroup {
	type groupKey struct {
		stem stem
		file string
	}
	var groups []*oneOffGroup
	groupByKey := map[groupKey]*oneOffGroup{}
	for _, in := range s.sortedFolders() {
		for _, written := range in.Before.Rules {
			statement := commandOf(written)
			if statement == nil {
				continue
			}
			key := groupKey{stem: stemOfCommand(statement), file: written.File}
			if groupByKey[key] == nil {
				groupByKey[key] = &oneOffGroup{stem: key.stem, in: in}
				groups = append(groups, groupByKey[key])
			}
			if found := groupByKey[key]; found.in == in && key.stem.text != "" {
				plain, _ := plainWords(statement)
				found.rules = append(found.rules, written)
				found.commands = append(found.commands, plain)
			}
		}
	}
	return groups
}

// commandOf returns the one command that an allow rule is for, or nil if the rule is no one-off that can be removed.
func commandOf(written *permission.Rule) *shell.Statement {
	shape, command := permission.ShapeOf(written.Meaning.Pattern)
	isRemembered := written.Decision == permission.Allow && written.Removal.File != ""
	hasWholeWords := shape == permission.Exact || shape == permission.AnyArguments
	if !isRemembered || written.Meaning.Kind != rule.Shell || !hasWholeWords {
		return nil
	}
	outline := shell.OutlineOf(command)
	if len(outline.Statements) != 1 {
		return nil
	}
	return outline.Statements[0]
}

// fold returns the suggestion that replaces those of a group's rules which a rule for a prefix makes needless, or nil.
func (s *search) fold(found *oneOffGroup, prefix []string) *Suggestion {
	wish := permission.Wish{
		Decision: permission.Allow,
		Rule:     rule.New(rule.Shell, strings.Join(prefix, " ")+" *"),
		File:     found.rules[0].File,
	}
	// A group that has the wide rule already is the person's own work.
	isWideRule := func(written *permission.Rule) bool { return written.Meaning.Text == wish.Rule.Text }
	if slices.ContainsFunc(found.rules, isWideRule) {
		return nil
	}
	suggestion := s.checkRule(found.in, wish, permission.Examples(wish.Rule))
	if suggestion == nil {
		return nil
	}
	edits := slices.Clone(suggestion.Edits)
	for _, written := range found.rules {
		edits = append(edits, written.Removal)
	}
	after, err := s.Files.Read(s.runtime, found.in.Dir, edits...)
	if err != nil {
		s.noteObstacle(err.Error())
		return nil
	}
	for _, written := range found.rules {
		prediction := after.PredictWithoutHooks(permission.Examples(written.Meaning)[0])
		if prediction.Decision == permission.Allow && prediction.Rule != nil {
			suggestion.Folded = append(suggestion.Folded, written)
			suggestion.Edits = append(suggestion.Edits, written.Removal)
		}
	}
	if len(suggestion.Folded) < minFolded {
		return nil
	}
	return suggestion
}
