package runtimes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/permission/language"
	"ambit/core/proposal"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/starlark"
)

// This file reads and writes Codex's files of rules.

// codexDecisions has what each "decision" of a rule means.
func codexDecisions() map[string]permission.Decision {
	return map[string]permission.Decision{
		"": permission.Allow, "allow": permission.Allow, "prompt": permission.Ask, "forbidden": permission.Deny,
	}
}

func isCodexRules(text string) bool {
	return strings.HasPrefix(text, "prefix_rule(") || strings.Contains(text, "\nprefix_rule(")
}

// readCodexRules keeps no rule at all if any file has a mistake, as Codex does.
func readCodexRules(p engine.Permissions, dir string, isTrusted bool, prefixes *language.PrefixRules) {
	isGiven := func(src *engine.Source) bool { return isCodexRules(src.Content()) }
	sources := p.OpenOrGiven(dir+"/rules/*.rules", engine.Strict, isGiven)
	if isTrusted {
		sources = append(sources, p.OpenFiles("./.codex/rules/*.rules", engine.Strict)...)
	}
	var rules []language.PrefixRule
	isVoid := false
	for _, src := range sources {
		read, err := readCodexRulesFile(p, src)
		rules = append(rules, read...)
		const voidsAll = "Codex ignores every file of rules, with all that they forbid: "
		switch {
		case src.IsWide():
			p.Fail(p.PlaceOf(src, 1), "it is not saved as UTF-8", engine.SaveAsUTF8)
		case src.HasByteOrderMark():
			isVoid = true
			why := "this one starts with a byte-order mark"
			p.AddProblem(permission.VoidsFile, p.PlaceOf(src, 1), voidsAll+why, engine.SaveAsUTF8)
		case err == nil:
		case err.IsProgram:
			prefixes.UnreadRules = permission.Setting{Value: "Ambit cannot read its rules: " + err.Cause}
			prefixes.UnreadRules.Place = p.PlaceOf(src, err.Line)
		default:
			isVoid = true
			p.AddProblem(permission.VoidsFile, p.PlaceOf(src, err.Line), voidsAll+err.Cause, "correct that rule")
		}
	}
	if isVoid {
		return
	}
	for _, prefix := range rules {
		if checkCodexPrefix(p, prefix) {
			p.AddRule(prefix.Rule)
		}
	}
	prefixes.Rules = rules
}

func readCodexRulesFile(p engine.Permissions, src *engine.Source) ([]language.PrefixRule, *starlark.Error) {
	calls, err := starlark.Parse(src.Content())
	var rules []language.PrefixRule
	for _, call := range calls {
		if words.InList("network_rule host_executable", call.Function) {
			continue
		}
		arguments := codexArguments(call)
		if mistake := codexRuleMistake(call.Function, arguments); mistake != "" {
			return nil, &starlark.Error{Line: call.Line, Cause: mistake}
		}
		decision := codexDecisions()[arguments.Get("decision").Text()]
		alternatives := codexAlternatives(arguments.Get("pattern"))
		for _, argv := range alternatives {
			read := p.NewRule(decision, codexRuleText(argv, decision), src, call.Line)
			if !strings.Contains(strings.Join(argv, ""), "*") {
				read.Meaning = rule.New(rule.Shell, shell.Quote(argv)+" *")
			}
			if len(alternatives) == 1 && decision == permission.Allow && !strings.Contains(call.Text, "\n") {
				read.Removal = permission.Edit{File: src.Path, Removes: proposal.Digest([]byte(call.Text))}
			}
			rules = append(rules, language.PrefixRule{Rule: read, Words: argv})
		}
	}
	return rules, err
}

func codexArgumentNames() []string {
	return []string{"pattern", "decision", "match", "not_match", "justification"}
}

// codexArguments returns the arguments of a call to prefix_rule, each under its name.
func codexArguments(call starlark.Call) *doc.Node {
	named := slices.Clone(call.Arguments)
	for i := range min(len(named), len(codexArgumentNames())) {
		if named[i].Key == "" {
			named[i].Key = codexArgumentNames()[i]
		}
	}
	return doc.NodeOf(named)
}

func codexRuleMistake(function string, arguments *doc.Node) string {
	if function != "prefix_rule" {
		return "a rule is written prefix_rule(…)"
	}
	for _, argument := range arguments.Members() {
		if !slices.Contains(codexArgumentNames(), argument.Key) {
			return "prefix_rule takes only " + words.List(codexArgumentNames(), "and")
		}
	}
	alternatives := codexAlternatives(arguments.Get("pattern"))
	matches := func(example *doc.Node) bool {
		argv := example.Strings()
		if example.IsScalar() {
			argv = strings.Fields(example.Text())
		}
		return slices.ContainsFunc(alternatives, func(prefix []string) bool {
			return slices.Equal(argv[:min(len(argv), len(prefix))], prefix)
		})
	}
	misses := func(example *doc.Node) bool { return !matches(example) }
	switch {
	case len(alternatives) == 0:
		return "a rule's pattern is not a list of words"
	case codexDecisions()[arguments.Get("decision").Text()] == "":
		return `a rule's decision is not "allow", "prompt" or "forbidden"`
	case slices.ContainsFunc(arguments.Get("match").Items(), misses):
		return `a rule does not match an example in its "match"`
	case slices.ContainsFunc(arguments.Get("not_match").Items(), matches):
		return `a rule matches an example in its "not_match"`
	}
	return ""
}

// codexAlternatives returns each list of words that a pattern stands for. An inner list offers alternatives.
func codexAlternatives(pattern *doc.Node) [][]string {
	const maxAlternatives = 10_000
	if len(pattern.Items()) == 0 {
		return nil
	}
	alternatives := [][]string{nil}
	for _, position := range pattern.Items() {
		var longer [][]string
		for _, start := range alternatives[:min(len(alternatives), maxAlternatives)] {
			for _, word := range position.Strings() {
				longer = append(longer, append(slices.Clone(start), word))
			}
		}
		alternatives = longer
	}
	return alternatives
}

// checkCodexPrefix reports whether a rule can match as its author meant.
func checkCodexPrefix(p engine.Permissions, prefix language.PrefixRule) bool {
	switch {
	case strings.Contains(prefix.Words[0], " "):
		split := slices.Concat(strings.Fields(prefix.Words[0]), prefix.Words[1:])
		p.NeverApplies(prefix.Rule, "each word is an item of the pattern",
			"write "+codexRuleText(split, prefix.Decision))
	case slices.Contains(prefix.Words, "*"):
		p.NeverApplies(prefix.Rule, "a pattern has no wildcards", "leave out the star, since any words may follow")
	default:
		return true
	}
	return false
}

func codexRuleText(argv []string, decision permission.Decision) string {
	quoted := make([]string, len(argv))
	for i, word := range argv {
		quoted[i] = language.QuoteJSON(word)
	}
	written := map[permission.Decision]string{
		permission.Allow: "allow", permission.Ask: "prompt", permission.Deny: "forbidden",
	}
	return fmt.Sprintf("prefix_rule(pattern=[%s], decision=%q)", strings.Join(quoted, ", "), written[decision])
}

func translateCodexRule(wish permission.Wish, file string) (permission.Translation, error) {
	if wish.Rule.Kind != rule.Shell {
		return permission.Translation{}, permission.ErrNoRulesOfKind
	}
	shape, start := permission.ShapeOf(wish.CommandPattern())
	outline := shell.OutlineOf(start)
	endsInsideWord := shape == permission.AnyEnding && strings.TrimRight(start, ":/-_=.") != start
	switch {
	case shape == permission.Exact:
		return permission.Translation{}, errOnlyPrefixes
	case shape == permission.Wildcards, endsInsideWord, len(outline.Statements) != 1, outline.Constructs != 0:
		return permission.Translation{}, errors.New("its rules match only whole words at the start of a command")
	}
	text := codexRuleText(outline.Statements[0].Argv(), wish.Decision)
	translation := permission.Translation{Text: text, Edits: []permission.Edit{{File: file, Value: text + "\n"}}}
	translation.Note = "Codex matches no rule against a line with a redirect, a variable or a wrapper."
	if wish.Decision == permission.Allow {
		translation.Note = "Codex runs an allowed command outside its sandbox."
	}
	return translation, nil
}
