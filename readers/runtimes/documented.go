package runtimes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/permission"
	"ambit/core/permission/language"
	"ambit/core/rule"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/engine"
)

// documentedRules collects the rules of a runtime that Ambit knows only from its
// documentation. The first rule that matches decides, so they are added by precedence.
type documentedRules struct {
	engine.Permissions
	rules []language.MatchingRule
	// proviso is what must hold for an allow rule to count, where the runtime has a switch that no file shows.
	proviso string
}

// callTest reports whether a rule matches a call, or one command of it.
type callTest = func(permission.Call) bool

// add adds a rule for a kind of call, or for every call if kind is empty.
func (d *documentedRules) add(read *permission.Rule, kind rule.Kind, matches callTest) {
	matching := language.MatchingRule{Rule: read, Kind: kind, Matches: matches}
	if read.Decision == permission.Allow {
		matching.Proviso = d.proviso
	}
	d.AddRule(read)
	d.rules = append(d.rules, matching)
}

// addPattern adds a rule that can be said in Ambit's language. A "*" in its pattern stands for any text.
func (d *documentedRules) addPattern(read *permission.Rule, kind rule.Kind, pattern string) {
	read.Meaning = rule.New(kind, pattern)
	d.add(read, kind, d.patternTest(kind, pattern))
}

func (d *documentedRules) patternTest(kind rule.Kind, pattern string) callTest {
	folders := d.Start()
	return func(call permission.Call) bool {
		switch kind {
		case rule.Server:
			return words.MatchWildcard(strings.ToLower(pattern), strings.ToLower(call.Server+"/"+call.Subject))
		case rule.Fetch:
			return words.MatchWildcard(pattern, permission.HostOf(call.Subject))
		case rule.Read, rule.Edit:
			return doublestar.MatchUnvalidated(folders.Absolute(pattern), call.Subject)
		}
		return words.MatchWildcard(pattern, call.Subject) || strings.TrimSuffix(pattern, " *") == call.Subject
	}
}

// exceptFromLast keeps the last rule from matching the calls that fit some patterns.
func (d *documentedRules) exceptFromLast(patterns []string) {
	last := &d.rules[len(d.rules)-1]
	for _, pattern := range patterns {
		matches := last.Matches
		isExcepted := d.patternTest(last.Kind, pattern)
		last.Matches = func(call permission.Call) bool { return matches(call) && !isExcepted(call) }
		// Ambit's language has no exceptions.
		last.Meaning = rule.Rule{}
	}
}

// addCommands adds a rule for each command in a list, with any arguments.
func (d *documentedRules) addCommands(decision permission.Decision, src *engine.Source, list *doc.Node) {
	for _, item := range list.Items() {
		pattern := strings.TrimSuffix(item.Text(), ":*")
		if !strings.HasSuffix(pattern, "*") {
			pattern += " *"
		}
		d.addPattern(d.NewRule(decision, item.Text(), src, item.Line()), rule.Shell, pattern)
	}
}

// addRegexp adds a rule whose regular expression is matched against a call's subject.
func (d *documentedRules) addRegexp(read *permission.Rule, kind rule.Kind, expression string) {
	compiled, err := regexp.Compile(expression)
	if err != nil {
		// The runtime's own dialect may take it, so the calls that it might match are unknown.
		read.Decision = permission.Unknown
		d.rules = append(d.rules, language.MatchingRule{Rule: read, Kind: kind, Matches: everyCall})
		return
	}
	d.add(read, kind, func(call permission.Call) bool { return compiled.MatchString(call.Subject) })
}

// addApprovedTools reads the list of tools that a server's entry approves, under one of some keys.
func (d *documentedRules) addApprovedTools(keys ...string) {
	for _, server := range d.Listed {
		for _, tool := range server.Entry.GetFirst(keys...).Items() {
			pattern := server.Name + "/" + tool.Text()
			d.addPattern(d.NewRule(permission.Allow, pattern, server.Source, tool.Line()), rule.Server, pattern)
		}
	}
}

// addBlanket adds the rule of a setting that lets every call run.
func (d *documentedRules) addBlanket(src *engine.Source, value *doc.Node, key string) {
	blanket := d.NewRule(permission.Allow, key, src, value.Line())
	d.Mode = permission.Setting{Value: "allow all", Place: blanket.Place}
	d.Blanket(blanket.Place, key+" runs every call unasked", "turn it off, and allow the commands that you mean")
	d.add(blanket, "", everyCall)
}

func everyCall(permission.Call) bool { return true }

// sortByStrength puts deny rules before ask rules, and those before allow rules.
func (d *documentedRules) sortByStrength() {
	strength := func(matching language.MatchingRule) int {
		return slices.Index(permission.StrictestFirst(), matching.Decision)
	}
	slices.SortStableFunc(d.rules, func(x, y language.MatchingRule) int { return strength(x) - strength(y) })
}

// finish puts the rules into effect. otherwise decides the calls that none of them matches.
func (d *documentedRules) finish(otherwise func(permission.Call) permission.Prediction) {
	d.IsDocumented = true
	d.Language = language.FirstMatch{Rules: d.rules, Otherwise: otherwise}
}

// decidedInApp is for a runtime whose other settings are in no file that Ambit reads.
func decidedInApp(permission.Call) permission.Prediction {
	return permission.ByDefault(permission.Unknown, "its other switches are in the app, and in no file")
}

// asksUnlessReading is for a runtime that reads a project unasked, and asks about all else.
func (d *documentedRules) asksUnlessReading(call permission.Call) permission.Prediction {
	if call.Kind == rule.Read && words.IsWithin(call.Subject, d.Start().Root) {
		return permission.ByDefault(permission.Allow, "files in the project are read unasked")
	}
	return permission.ByDefault(permission.Ask, "no rule allows it")
}

// editorSettings returns the project's and the user's settings.json of the editors that take VS Code's extensions.
func editorSettings(p engine.Permissions, userDirs []string, prefix string) []*engine.Source {
	isAboutIt := func(src *engine.Source) bool { return hasKeyStarting(src.Root, prefix) }
	sources := p.OpenOrGiven("./.vscode/settings.json", engine.CommentsAndCommas, isAboutIt)
	for _, dir := range userDirs {
		sources = append(sources, p.OpenFiles(dir+"/settings.json", engine.CommentsAndCommas)...)
	}
	return sources
}
