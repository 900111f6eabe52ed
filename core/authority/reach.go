package authority

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/filetree"
	"ambit/core/guard"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
)

// This file finds the restricted files that a call reaches without naming them: through a
// search or a copy of their folder, or through a path that is not known until the call runs.

// askIfSearchReaches asks about a recursive read that would really come to a file which a deny or ask rule covers.
func (p *Policy) askIfSearchReaches(call *analysis) *Verdict {
	if verdict := p.searchVerdict(call, call.denyRules, Deny, DenyLayer); verdict != nil {
		return verdict
	}
	return p.searchVerdict(call, call.askRules, Ask, AskLayer)
}

func (p *Policy) searchVerdict(call *analysis, rules *ruleIndex, list Decision, layer Layer) *Verdict {
	isReadRule := func(r preparedRule) bool { return r.Kind == rule.Read }
	if p.Disk == nil || !slices.ContainsFunc(rules.rules, isReadRule) {
		return nil
	}
	for _, part := range call.parts {
		for _, search := range p.searchesOf(part) {
			files, matched := p.restrictedFiles(search.Search, rules.rules)
			if matched == nil {
				continue
			}
			byRule := fmt.Sprintf("the %s rule %s covers", list, matched.Text)
			shown := displayText(strings.TrimPrefix(files[0], p.Resolve(p.ProjectRoots[0])+"/"))
			remedy := howToLeaveOut(part, search.excludeOption, files)
			return part.verdict(Verdict{
				Decision: Ask,
				Layer:    layer,
				Rule:     matched.Text,
				Reason:   fmt.Sprintf("would read %s, which %s; %s", shown, byRule, remedy),
				Remedy:   howToRemove(matched),
				Trail:    Trail{Reason: "would read a file which " + byRule},
			})
		}
	}
	return nil
}

// howToLeaveOut says how a part could do without some files. excludeOption may be empty.
func howToLeaveOut(part part, excludeOption string, files []string) string {
	withOption := func(format string) string {
		var options []string
		for _, file := range files {
			options = append(options, fmt.Sprintf(format, words.ShellQuote(path.Base(file))))
		}
		return displayText(strings.Join(options, " "))
	}
	leaveOut := "leave it out"
	if len(files) > 1 {
		leaveOut = "leave out all such files"
	}
	switch {
	case excludeOption != "":
		return "add " + withOption(excludeOption) + " to " + leaveOut
	case part.command == nil:
		return "a narrower path or the glob " + withOption("!%s") + " would " + leaveOut
	case part.command.Copies != nil:
		return "rsync -a " + withOption("--exclude=%s") + " would copy the rest"
	}
	return "name only the files that are needed"
}

// folderSearch is one folder that a part reads all or some of.
type folderSearch struct {
	filetree.Search
	// excludeOption is as that of a shell.Selection.
	excludeOption string
}

func (p *Policy) searchesOf(part part) []folderSearch {
	if part.command != nil && part.command.Place != shell.Local {
		return nil
	}
	var searches []folderSearch
	for _, access := range part.accesses {
		readsFolder := access.Selection != nil || access.Recursive && part.command != nil
		if access.Effect != shell.Reads || !readsFolder || !shell.IsKnown(access.Path) {
			continue
		}
		for _, root := range p.rootsOf(access) {
			search := folderSearch{Search: access.Selection.Search(p.Disk, root, access.takesSubtrees)}
			if access.Selection != nil {
				search.excludeOption = access.Selection.ExcludeOption
			}
			searches = append(searches, search)
		}
	}
	return searches
}

// rootsOf returns the real paths of the folders that an access starts in.
func (p *Policy) rootsOf(access fileAccess) []string {
	candidates := access.paths
	if access.Selection.IsFromFind() {
		candidates = p.locatePattern(shell.FileAccess{Path: access.Selection.Folder}).paths
	}
	var roots []string
	for _, candidate := range candidates {
		if root := p.Resolve(candidate); p.Disk.Stat(root).Kind == filetree.Folder && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// restrictedFiles returns the files of a search that read rules cover, one for each name, and the rule of the first.
// It looks no further than the disk lets it list, and not in folders that a tool made.
func (p *Policy) restrictedFiles(search filetree.Search, rules []preparedRule) (found []string, matched *rule.Rule) {
	const maxNames = 5
	type target struct {
		rule *rule.Rule
		// pattern is absolute. Every path that matches it lies under folder, and has the text clue in it.
		pattern, folder, clue string
	}
	var targets []target
	for _, prepared := range rules {
		if prepared.Kind != rule.Read {
			continue
		}
		for _, pattern := range prepared.patterns {
			folder, _ := doublestar.SplitPattern(pattern)
			targets = append(targets, target{prepared.Rule, pattern, folder, literalIn(lastName(pattern))})
		}
	}
	search.Walk(search.Root, func(file string, kind filetree.Kind) filetree.Step {
		folded := p.foldCase(file)
		mayHoldMatch := func(t target) bool {
			return words.IsWithin(folded, t.folder) || words.IsWithin(t.folder, folded)
		}
		switch {
		case kind == filetree.Folder && file != search.Root && isToolsFolder(file),
			kind == filetree.Folder && !slices.ContainsFunc(targets, mayHoldMatch):
			return filetree.Skip
		case kind != filetree.File:
			return filetree.Continue
		}
		hasSameName := func(other string) bool { return path.Base(other) == path.Base(file) }
		index := slices.IndexFunc(targets, func(t target) bool {
			return strings.Contains(folded, t.clue) && matchPath(t.pattern, folded) == sureMatch
		})
		if index >= 0 && !slices.ContainsFunc(found, hasSameName) {
			found = append(found, file)
			matched = cmp.Or(matched, targets[index].rule)
		}
		if len(found) > maxNames {
			return filetree.Stop
		}
		return filetree.Continue
	})
	return found, matched
}

func isToolsFolder(folder string) bool {
	return guard.IsCacheFolder(folder) || path.Base(folder) == ".git"
}

// lastName returns the last name in a pattern that does not stand for a whole folder's contents.
func lastName(pattern string) string { return path.Base(shell.TrimCatchAlls(pattern)) }

// literalIn returns a text that is in every name which a pattern matches. It may be empty.
func literalIn(namePattern string) string {
	if strings.ContainsAny(namePattern, `[{\`) {
		return ""
	}
	longest := ""
	for literal := range strings.FieldsFuncSeq(namePattern, func(r rune) bool { return r == '*' || r == '?' }) {
		if len(literal) > len(longest) {
			longest = literal
		}
	}
	return longest
}

// pointsAt reports whether anything in a call suggests that a path which is not known is one that a rule covers.
func (p *Policy) pointsAt(call *analysis, part *part, r *preparedRule) bool {
	name := p.foldCase(lastName(r.Pattern))
	coversAll := name == "." || name == "~" || name == "/"
	// The path of a file tool is unknown only if its pattern is too complex to expand.
	if coversAll || part.file != nil {
		return true
	}
	for _, access := range part.accesses {
		if !shell.IsKnown(access.Path) && p.startsLikeRule(access, r, name) {
			return true
		}
	}
	return slices.ContainsFunc(call.namesInLine(), func(mentioned string) bool {
		return doublestar.MatchUnvalidated(name, p.foldCase(mentioned))
	})
}

// startsLikeRule reports whether the known start of a path
// has the start of a rule's file name, or the rule's own folder.
func (p *Policy) startsLikeRule(access fileAccess, r *preparedRule, name string) bool {
	start, _ := shell.KnownEnds(p.foldCase(access.paths[0]))
	folder, startOfName := path.Split(start)
	if len(startOfName) > 1 && strings.HasPrefix(name, startOfName) {
		return true
	}
	return slices.ContainsFunc(r.patterns, func(pattern string) bool {
		ruleFolder, _ := doublestar.SplitPattern(pattern)
		holdsMore := func(root string) bool { return words.IsWithin(p.foldCase(root), ruleFolder) }
		isOwnFolder := !holdsMore(p.Home) && !slices.ContainsFunc(p.ProjectRoots, holdsMore)
		return isOwnFolder && words.IsWithin(path.Clean(folder), ruleFolder)
	})
}

// namesInLine returns each word of the call's command that could be a file's name, as it is written and as it
// expands. The pattern of a filter also counts with a dot before it, as in "ls -a | grep env".
func (a *analysis) namesInLine() []string {
	if a.names != nil {
		return a.names
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n/\\\"'`;|&()<>[]{}=:,$^*?", r) }
	names := strings.FieldsFunc(a.Command, isSeparator)
	for _, part := range a.parts {
		if !part.runsProgram() {
			continue
		}
		filtersNames := words.InList("grep egrep rg", part.command.Name()) && len(part.accesses) == 0
		for _, argument := range part.command.Argv[1:] {
			names = append(names, strings.FieldsFunc(shell.ReplaceMarks(argument, " "), isSeparator)...)
			if filtersNames {
				names = append(names, "."+strings.TrimFunc(argument, isSeparator))
			}
		}
	}
	slices.Sort(names)
	a.names = slices.Compact(names)
	return a.names
}
