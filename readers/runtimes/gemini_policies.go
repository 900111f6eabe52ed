package runtimes

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ambit/core/permission"
	"ambit/core/permission/language"
	"ambit/core/rule"
	"ambit/readers/doc"
	"ambit/readers/engine"
)

// This file reads and writes Gemini CLI's policy files.

// geminiDecisions has what each "decision" of a policy means.
func geminiDecisions() map[string]permission.Decision {
	return map[string]permission.Decision{
		"allow":    permission.Allow,
		"ask_user": permission.Ask,
		"deny":     permission.Deny,
	}
}

func isGeminiPolicy(root *doc.Node) bool {
	return engine.AnyValue(root.Get("rule"), withAnyKey("toolName"))
}

func (g *geminiRules) readPolicies(dir, systemDir string) {
	for _, src := range g.OpenFiles(systemDir+"/policies/*.toml", engine.Strict) {
		g.readPolicy(src, geminiAdminTier)
	}
	isGiven := func(src *engine.Source) bool { return isGeminiPolicy(src.Root) }
	sources := g.OpenOrGiven(dir+"/policies/*.toml", engine.Strict, isGiven)
	// These take the place of the user's own folder.
	if named := folderSettings(g.Permissions, g.Value("policyPaths")); named != nil {
		sources = nil
		for _, place := range named {
			if !strings.HasSuffix(place, ".toml") {
				place += "/*.toml"
			}
			sources = append(sources, g.OpenFiles(place, engine.Strict)...)
		}
	}
	for _, src := range sources {
		g.readPolicy(src, geminiUserTier)
	}
	for _, src := range g.OpenFiles("./.gemini/policies/*.toml", engine.Strict) {
		if g.Dir != g.Home {
			g.AddProblem(permission.NeverApplies, g.PlaceOf(src, 1), "Gemini CLI ignores a project's policy files",
				"move the file to ~/.gemini/policies")
		}
	}
}

func (g *geminiRules) readPolicy(src *engine.Source, tier float64) {
	line, why := g.Rejection(src)
	for _, item := range src.Root.Get("rule").Items() {
		if mistake := geminiPolicyMistake(item); why == "" && mistake != "" {
			line = item.Line()
			why = mistake
		}
	}
	if why != "" {
		g.AddProblem(permission.VoidsFile, g.PlaceOf(src, line),
			"Gemini CLI ignores this whole file, with its deny rules: "+why, g.FixOfRejection(src))
		return
	}
	// A policy spells the mode in another way than the settings do.
	mode := strings.Replace(g.Mode.Value, language.EditMode, "autoEdit", 1)
	for _, item := range src.Root.Get("rule").Items() {
		modes := item.Get("modes").Strings()
		isForOthers := item.Get("subagent") != nil || item.Get("interactive").IsFalse()
		if !isForOthers && (modes == nil || slices.Contains(modes, mode)) {
			g.readPolicyRule(src, item, tier)
		}
	}
}

// geminiPolicyMistake says why a rule voids its file, or returns "".
func geminiPolicyMistake(item *doc.Node) string {
	const highestPriority = 999
	priority, err := strconv.Atoi(item.Get("priority").Text())
	isUnknownMode := func(mode string) bool {
		return !slices.Contains([]string{"default", "autoEdit", "yolo", "plan"}, mode)
	}
	switch {
	case item.Get("toolName") == nil:
		return `a rule has no "toolName"`
	case geminiDecisions()[item.Get("decision").Text()] == "":
		return `a rule's "decision" is not "allow", "ask_user" or "deny"`
	case err != nil || item.Get("priority").Kind() != doc.Number || priority < 0 || priority > highestPriority:
		return `a rule has no "priority" from 0 to 999`
	case slices.ContainsFunc(item.Get("modes").Strings(), isUnknownMode):
		return `a rule's "modes" has one that is not "default", "autoEdit", "yolo" or "plan"`
	}
	return ""
}

// readPolicyRule adds a rule for each tool and each prefix that a [[rule]] names.
func (g *geminiRules) readPolicyRule(src *engine.Source, item *doc.Node, tier float64) {
	decision := geminiDecisions()[item.Get("decision").Text()]
	priority, _ := strconv.Atoi(item.Get("priority").Text()) // the file has been checked
	server := item.Get("mcpName").Text()
	prefixes := item.Get("commandPrefix").Strings()
	if prefixes == nil {
		prefixes = []string{""}
	}
	for _, tool := range item.Get("toolName").Strings() {
		if server != "" && !strings.HasPrefix(tool, "mcp_") {
			tool = "mcp_" + strings.Replace(server+"_"+tool, "*_*", "*", 1)
		}
		for _, prefix := range prefixes {
			argument := cmp.Or(prefix, item.GetFirst("commandRegex", "argsPattern").Text())
			read := g.NewRule(decision, strings.TrimSuffix(tool+"("+argument+")", "()"), src, item.Line())
			ranked, isKnown := geminiTool(tool)
			ranked.Prefix = prefix
			if isKnown && g.checkPrefix(read, prefix) && g.readPolicyOptions(read, item, &ranked) {
				g.add(read, ranked, tier+float64(priority)/1000)
			}
		}
	}
}

// readPolicyOptions reports whether the rule can match anything.
func (g *geminiRules) readPolicyOptions(read *permission.Rule, item *doc.Node, ranked *language.RankedRule) bool {
	ranked.AllowsRedirects = item.GetFirst("allowRedirection", "allow_redirection").IsTrue()
	ranked.AllowsSubstitutions = item.GetFirst("allowCommandSubstitution", "allow_command_substitution").IsTrue()
	ranked.NeedsReadOnly = item.Get("toolAnnotations") != nil
	expression := item.Get("argsPattern").Text()
	if commandRegex := item.Get("commandRegex").Text(); commandRegex != "" {
		if rest, isAnchored := strings.CutPrefix(commandRegex, "^"); isAnchored && !strings.Contains(rest, "|") {
			g.NeverApplies(read, `"commandRegex" is matched in the middle of a longer text`, `remove the "^"`)
			return false
		}
		expression = `\x00"command":"(?:` + commandRegex + ")"
	}
	if expression == "" || ranked.Prefix != "" {
		return true
	}
	compiled, err := regexp.Compile(expression)
	if err != nil {
		g.NeverApplies(read, "its pattern is no valid regular expression", "write it in RE2, which has no lookahead")
	}
	ranked.Arguments = compiled
	return err == nil
}

// translateForGemini writes a policy. An entry in "tools.allowed" would refuse every other command.
func translateForGemini(
	wish permission.Wish, ranked language.RankedRules, file string,
) (permission.Translation, error) {
	if wish.Rule.Root != "" {
		return permission.Translation{}, errors.New("it ignores a project's policy files, and your own hold everywhere")
	}
	fields, err := geminiPolicyFields(wish, ranked.Folders)
	if err != nil {
		return permission.Translation{}, err
	}
	var described []string
	for _, member := range fields.Node().Members() {
		described = append(described, member.Key+" = "+doc.TOML.Inline(member.Value))
	}
	// An allow rule ranks below the person's own, and a restriction above those that Gemini CLI remembers.
	priorities := map[permission.Decision]int{permission.Allow: 1, permission.Ask: 990, permission.Deny: 999}
	// Nobody can tell which calls a regular expression shares with the rule, so a question ranks below such a denial.
	for _, other := range ranked.Rules {
		const userTier, scale = 4, 1000
		priority := int(math.Round((other.Score - userTier) * scale))
		if other.Decision == permission.Deny && other.Arguments != nil && priority > 0 {
			priorities[permission.Ask] = min(priorities[permission.Ask], priority-1)
		}
	}
	decision := strings.Replace(string(wish.Decision), "ask", "ask_user", 1)
	fields = append(fields, Field{"decision", decision}, Field{"priority", priorities[wish.Decision]})
	paragraph := "[[rule]]\n" + strings.TrimSpace(fields.TOML()) + "\n"
	edit := permission.Edit{File: file, Value: paragraph}
	return permission.Translation{Text: strings.Join(described, ", "), Edits: []permission.Edit{edit}}, nil
}

func geminiPolicyFields(wish permission.Wish, folders permission.Folders) (Fields, error) {
	switch wish.Rule.Kind {
	case rule.Shell:
		return geminiCommandFields(wish.CommandPattern()), nil
	case rule.Server:
		server, tool := permission.ServerAndTool(wish.Rule.Pattern)
		if server != "*" && strings.Contains(server, "*") || tool != "*" && strings.Contains(tool, "*") {
			return nil, errors.New("its policies take a wildcard only for a whole name")
		}
		return Fields{{"mcpName", server}, {"toolName", tool}}, nil
	}
	if wish.Decision == permission.Allow {
		return nil, errors.New("its policies match a call's arguments as text, which could be made to fit other calls")
	}
	if wish.Rule.Kind == rule.Fetch {
		host := wildcardsAsRegexp(wish.Rule.Pattern, `[\w.-]*`)
		return Fields{{"toolName", "web_fetch"}, {"argsPattern", `://` + host + `[^\w.-]`}}, nil
	}
	return geminiFileFields(wish, folders)
}

func geminiCommandFields(pattern string) Fields {
	fields := Fields{{"toolName", geminiShellTool}}
	shape, start := permission.ShapeOf(pattern)
	switch {
	case pattern == "*":
		return fields
	case shape == permission.AnyArguments:
		return append(fields, Field{"commandPrefix", start})
	}
	// The command is matched as a string of JSON, which a zero byte follows.
	inJSON := language.QuoteJSON(pattern)[1:]
	return append(fields, Field{"commandRegex", wildcardsAsRegexp(inJSON, `[^\x00]*`) + `\x00`})
}

func geminiFileFields(wish permission.Wish, folders permission.Folders) (Fields, error) {
	pattern := wish.PathPattern()
	start := ""
	if name, isEverywhere := strings.CutPrefix(pattern, "/**/"); isEverywhere {
		pattern = name
		start = `(?:|[^\x00]*/)`
	} else if !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "~/") {
		return nil, errors.New("its policies cannot name a path from the project's root")
	} else {
		pattern = folders.Absolute(pattern)
	}
	if strings.ContainsAny(pattern, "?[{") {
		return nil, fmt.Errorf("only %q and %q are translated into its patterns", "*", "**")
	}
	var parts []string
	for part := range strings.SplitSeq(pattern, "**") {
		parts = append(parts, wildcardsAsRegexp(part, `[^/\x00]*`))
	}
	tools := []string{"read_file"}
	if wish.Rule.Kind == rule.Edit {
		tools = []string{"write_file", "replace"}
	}
	expression := `\x00"file_path":"` + start + strings.Join(parts, `[^\x00]*`) + `["/]`
	return Fields{{"toolName", tools}, {"argsPattern", expression}}, nil
}

// wildcardsAsRegexp returns a regular expression for a pattern, with wildcard in the place of each "*".
func wildcardsAsRegexp(pattern, wildcard string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, wildcard)
}
