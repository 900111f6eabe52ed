package language

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/words"
)

// RankedRules lets the matching rule with the highest score decide.
type RankedRules struct {
	permission.Folders
	// Rules holds those of the present mode, with the highest score first. All outrank the defaults.
	Rules     []RankedRule
	Mode      permission.Setting
	ExtraDirs []string
	IsTrusted bool
	// TrustedServers has the rule of each server whose tools show no question, whatever rule says to ask.
	TrustedServers map[string]*permission.Rule
	// Ignored lists the lines of the file that hides files from the tool which reads.
	Ignored []ListedRule

	ReadOnly ReadOnlyCommands
	// IsBlockedName reports whether the file tools refuse a path with this name in it.
	IsBlockedName func(name string) bool
	// BuildFiles are patterns for the names of the files whose edits are always asked about.
	BuildFiles string
}

// RankedRule is a rule with a score.
type RankedRule struct {
	*permission.Rule
	Score float64
	// Kind is empty for a rule about every tool.
	Kind     rule.Kind
	FileTool FileTool
	// Tool is a pattern for "server_tool", in a rule about MCP tools.
	Tool string
	// NeedsReadOnly limits the rule to the MCP tools that are marked as read-only.
	NeedsReadOnly bool
	// Prefix is the start of a command. Arguments is matched against the call's
	// arguments as JSON, with a zero byte before and after each.
	Prefix    string
	Arguments *regexp.Regexp

	AllowsRedirects, AllowsSubstitutions bool
}

func (r *RankedRule) hasPattern() bool { return r != nil && (r.Prefix != "" || r.Arguments != nil) }

// EditMode is the mode of RankedRules that edits and fetches unasked. It also has a default one, and PlanMode.
const EditMode = "auto_edit"

// Predict implements permission.Language.
func (l RankedRules) Predict(call permission.Call) permission.Prediction {
	switch call.Kind {
	case rule.Shell:
		return l.predictCommand(call.Subject)
	case rule.Read, rule.Edit:
		return l.predictFile(call)
	}
	prediction := l.predictByRank(call, l.topRule(call, 0))
	if trusted := l.TrustedServers[call.Server]; trusted != nil && prediction.Decision == ask {
		return permission.ByRule(trusted)
	}
	return prediction
}

// topRule returns the rule with the highest score that matches a call, or nil.
func (l RankedRules) topRule(call permission.Call, tool FileTool) *RankedRule {
	for i := range l.Rules {
		if l.Rules[i].matches(call, tool) {
			return &l.Rules[i]
		}
	}
	return nil
}

func (r *RankedRule) matches(call permission.Call, tool FileTool) bool {
	switch {
	case r.Kind != "" && r.Kind != call.Kind, r.FileTool != 0 && r.FileTool != tool:
		return false
	case r.NeedsReadOnly && !call.IsReadOnly:
		return false
	case r.Kind == rule.Server && !words.MatchWildcard(r.Tool, call.Server+"_"+call.Subject):
		return false
	case r.Prefix != "":
		rest, startsWithIt := strings.CutPrefix(call.Subject, r.Prefix)
		return startsWithIt && (rest == "" || rest[0] == ' ' || rest[0] == '"')
	}
	return r.Arguments == nil || r.Arguments.MatchString(argumentsOf(call))
}

// argumentsOf returns the one argument of a call that Ambit knows, as a rule's pattern sees it.
func argumentsOf(call permission.Call) string {
	name := map[rule.Kind]string{
		rule.Shell: "command",
		rule.Fetch: "prompt",
		rule.Read:  "file_path",
		rule.Edit:  "file_path",
	}
	if call.Kind == rule.Server {
		return "{}"
	}
	return "{\x00\"" + name[call.Kind] + "\":" + QuoteJSON(call.Subject) + "\x00}"
}

// QuoteJSON returns a text as a string of JSON, in which "<", ">" and "&" stay as they are.
func QuoteJSON(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

// predictByRank is the decision of the top rule, or else of the defaults.
func (l RankedRules) predictByRank(call permission.Call, top *RankedRule) permission.Prediction {
	changes := call.Kind == rule.Edit || call.Kind == rule.Shell || call.Kind == rule.Server && !call.IsReadOnly
	skipsQuestion := l.Mode.Value == EditMode && (call.Kind == rule.Edit || call.Kind == rule.Fetch)
	switch {
	case top != nil && (top.Decision != ask || !skipsQuestion):
		return permission.ByRule(top.Rule)
	case call.Kind == rule.Read:
		return permission.ByDefault(allow, "files in the project are read unasked")
	case l.Mode.Value == PlanMode && changes:
		return permission.BySetting(deny, l.Mode, "plan mode changes nothing")
	case skipsQuestion:
		return permission.BySetting(allow, l.Mode, "auto_edit mode edits and fetches unasked, even against an ask rule")
	}
	return permission.ByDefault(ask, "no rule allows it")
}

func (l RankedRules) predictFile(call permission.Call) permission.Prediction {
	file := call.Subject
	switch {
	case !l.isInProject(file):
		return permission.ByDefault(deny, "its file tools refuse a path outside the project")
	case slices.ContainsFunc(strings.Split(strings.TrimPrefix(file, l.Dir), "/"), l.IsBlockedName):
		return permission.ByDefault(deny, "its file tools refuse .env, .git and node_modules")
	case call.Kind == rule.Read:
		if ignoring := l.ignoringLine(file); ignoring != nil {
			return permission.ByRule(ignoring)
		}
		return l.predictByRank(call, l.topRule(call, 0))
	}
	prediction := loosestEdit(fileToolsFor(l.Folders, file), func(tool FileTool) permission.Prediction {
		return l.predictByRank(call, l.topRule(call, tool))
	})
	isName := func(pattern string) bool { return words.MatchWildcard(pattern, path.Base(file)) }
	if prediction.Decision == allow && slices.ContainsFunc(strings.Fields(l.BuildFiles), isName) {
		return permission.ByDefault(ask, "it always asks before it edits a build file")
	}
	return prediction
}

func (l RankedRules) isInProject(file string) bool {
	return l.IsWithin(file, l.Dir) || l.IsWithin(file, l.ExtraDirs...)
}

// ignoringLine returns the line that hides a file, or nil. A later line that starts with "!" shows it again.
func (l RankedRules) ignoringLine(file string) *permission.Rule {
	for _, line := range slices.Backward(l.Ignored) {
		pattern, shows := strings.CutPrefix(line.Pattern, "!")
		if !matchesGitignore(pattern, line.Base, file) {
			continue
		}
		if shows {
			return nil
		}
		return line.Rule
	}
	return nil
}
