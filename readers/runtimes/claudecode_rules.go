package runtimes

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"ambit/core/permission"
	"ambit/core/permission/language"
	"ambit/core/rule"
	"ambit/core/words"
)

// This file reads and writes one rule of Claude Code's.

// ruleMistake says why a runtime ignores a rule.
type ruleMistake struct{ why, fix string }

// claudeCodeRuleTools are the tools that a Call can stand for, by the name that a rule gives them.
func claudeCodeRuleTools() map[string]language.ListedRule {
	return map[string]language.ListedRule{
		"Bash":     {Kind: rule.Shell},
		"Read":     {Kind: rule.Read},
		"Write":    {Kind: rule.Edit, FileTool: language.WriteTool},
		"Edit":     {Kind: rule.Edit, FileTool: language.ReplaceTool},
		"WebFetch": {Kind: rule.Fetch},
	}
}

// claudeCodeToolOf returns the tool whose rules take a pattern for a kind of call.
func claudeCodeToolOf(kind rule.Kind) string {
	return map[rule.Kind]string{rule.Shell: "Bash", rule.Read: "Read", rule.Edit: "Edit", rule.Fetch: "WebFetch"}[kind]
}

// parseClaudeCodeRule returns what a rule covers. That is nothing for a rule about another tool.
func parseClaudeCodeRule(decision permission.Decision, text string) ([]language.ListedRule, *ruleMistake) {
	tool, pattern, hasPattern, isWellFormed := splitToolRule(text)
	pattern = strings.NewReplacer(`\(`, "(", `\)`, ")", `\\`, `\`).Replace(pattern)
	switch {
	case strings.TrimSpace(text) == "":
		return nil, &ruleMistake{"it is empty, or is no text", "remove it"}
	case !isWellFormed:
		return nil, &ruleMistake{"it does not have the form Tool(pattern)", "close its bracket, around a pattern"}
	case strings.HasPrefix(tool, "mcp__"):
		return parseClaudeCodeServerRule(decision, tool, hasPattern)
	case strings.Contains(tool, "*") && decision == permission.Allow:
		return nil, &ruleMistake{"an allow rule takes no wildcard in a tool's name", "name each tool"}
	case strings.Contains(tool, "*") && !hasPattern:
		return claudeCodeToolsMatching(tool), nil
	}
	listed, isKnown := claudeCodeRuleTools()[tool]
	switch {
	case !isKnown:
		return nil, claudeCodeToolMistake(tool, pattern)
	case !hasPattern, pattern == "*" && listed.Kind == rule.Shell:
		return []language.ListedRule{listed}, nil
	}
	listed.FileTool = 0
	listed.Pattern = pattern
	if listed.Kind == rule.Fetch {
		listed.Pattern = strings.TrimPrefix(pattern, "domain:")
	}
	return []language.ListedRule{listed}, claudeCodePatternMistake(tool, pattern)
}

func parseClaudeCodeServerRule(
	decision permission.Decision, name string, hasPattern bool,
) ([]language.ListedRule, *ruleMistake) {
	pattern := serverToolPattern(name)
	server, _ := permission.ServerAndTool(pattern)
	switch {
	case hasPattern:
		return nil, &ruleMistake{"a rule for an MCP tool takes no brackets", "write " + name}
	case strings.Contains(server, "*") && decision == permission.Allow:
		return nil, &ruleMistake{"an allow rule takes no wildcard in a server's name", "name each server"}
	}
	return []language.ListedRule{{Kind: rule.Server, Pattern: pattern}}, nil
}

func claudeCodeToolsMatching(namePattern string) []language.ListedRule {
	var covered []language.ListedRule
	for name, listed := range claudeCodeRuleTools() {
		if words.MatchWildcard(namePattern, name) {
			covered = append(covered, listed)
		}
	}
	if words.MatchWildcard(namePattern, "mcp__") {
		covered = append(covered, language.ListedRule{Kind: rule.Server, Pattern: "*"})
	}
	return covered
}

// claudeCodeToolMistake is for a rule about a tool that no Call stands for. Most such rules are right.
func claudeCodeToolMistake(tool, pattern string) *ruleMistake {
	withPattern := func(name string) string {
		if pattern == "" {
			return name
		}
		return name + "(" + pattern + ")"
	}
	for name := range claudeCodeRuleTools() {
		if strings.EqualFold(strings.TrimSpace(tool), name) {
			return &ruleMistake{"the tool is called " + name, "write " + withPattern(name)}
		}
	}
	switch {
	case pattern != "" && words.InList("MultiEdit NotebookEdit", tool):
		return &ruleMistake{"only Edit takes a path for changes", "write " + withPattern("Edit")}
	case pattern != "" && words.InList("Glob LS", tool):
		return &ruleMistake{"only Read takes a path for reading", "write " + withPattern("Read")}
	case pattern == "" && (tool == strings.ToLower(tool) || strings.Contains(tool, " ")):
		return &ruleMistake{"it names no tool", "write Bash(" + tool + " *), if it is a command"}
	}
	return nil
}

func claudeCodePatternMistake(tool, pattern string) *ruleMistake {
	beforeEnd := strings.TrimSuffix(pattern, ":*")
	switch {
	case tool == "Write":
		return &ruleMistake{"only Edit takes a path for changes", "write Edit(" + pattern + ")"}
	case tool == "WebFetch" && !strings.HasPrefix(pattern, "domain:"):
		return &ruleMistake{"WebFetch takes only a domain", "write WebFetch(domain:" + permission.HostOf(pattern) + ")"}
	case tool == "Bash" && (strings.Contains(beforeEnd, ":* ") || strings.HasSuffix(pattern, " :*")):
		plain := strings.ReplaceAll(strings.ReplaceAll(pattern, " :*", ":*"), ":*", " *")
		return &ruleMistake{`":*" works only at the end of a word that ends the pattern`, "write Bash(" + plain + ")"}
	}
	return nil
}

// claudeCodeMeaning returns a rule in Ambit's language. base is the
// folder that a path with one slash starts from, or "" for the project.
func claudeCodeMeaning(decision permission.Decision, listed language.ListedRule, base string) rule.Rule {
	pattern := listed.Pattern
	switch {
	case listed.FileTool != 0:
		// A rule about one of the two tools leaves the other as it is.
		return rule.Rule{}
	case pattern == "":
		pattern = wholeToolPattern(listed.Kind)
	case listed.Kind == rule.Shell:
		if command, isPrefix := strings.CutSuffix(pattern, ":*"); isPrefix {
			pattern = command + " *"
		}
	case listed.Kind == rule.Read, listed.Kind == rule.Edit:
		pattern = claudeCodePathMeaning(decision, pattern, base)
	}
	return rule.New(listed.Kind, pattern)
}

func claudeCodePathMeaning(decision permission.Decision, pattern, base string) string {
	if folder, isFolder := strings.CutSuffix(pattern, "/"); isFolder {
		pattern = folder + "/**"
	}
	switch {
	case strings.HasPrefix(pattern, "//"):
		return pattern[1:]
	case strings.HasPrefix(pattern, "~/"):
		return pattern
	case strings.HasPrefix(pattern, "/") && base == "":
		return "." + pattern
	case strings.HasPrefix(pattern, "/"):
		return path.Join(base, pattern)
	}
	pattern = strings.TrimPrefix(pattern, "./")
	name, isFolder := strings.CutSuffix(pattern, "/**")
	switch {
	case strings.HasPrefix(pattern, "**"):
		return "./" + pattern
	case strings.Contains(name, "/"), isFolder && decision == permission.Allow:
		return pattern
	case decision != permission.Allow && !isFolder && !strings.HasPrefix(pattern, "*"):
		// In Ambit too, a bare name is restricted in every folder.
		return pattern
	}
	return "./**/" + pattern
}

// parseClaudeCodeSpelling is the runtime's ParseRule. It takes a path with one slash to start in the project.
func parseClaudeCodeSpelling(decision permission.Decision, text string) (rule.Rule, error) {
	tool, _, _, _ := splitToolRule(text)
	if _, isKnown := claudeCodeRuleTools()[tool]; !isKnown && !strings.HasPrefix(tool, "mcp__") {
		return rule.Rule{}, errNotItsRule
	}
	// Claude Code ignores a path after "Write", but there is no doubt what it means.
	if pattern, isWrite := strings.CutPrefix(strings.TrimSpace(text), "Write("); isWrite {
		text = "Edit(" + pattern
	}
	covered, mistake := parseClaudeCodeRule(decision, text)
	if mistake != nil {
		return rule.Rule{}, fmt.Errorf("%q is not a rule: %s; %s", text, mistake.why, mistake.fix)
	}
	covered[0].FileTool = 0
	return rule.Parse(claudeCodeMeaning(decision, covered[0], "").Text)
}

func translateForClaudeCode(wish permission.Wish, file string) (permission.Translation, error) {
	kind := wish.Rule.Kind
	pattern := wish.Rule.Pattern
	note := ""
	switch kind {
	case rule.Server:
		return listAddition(serverToolName(pattern), file, "permissions", string(wish.Decision)), nil
	case rule.Shell:
		pattern = wish.CommandPattern()
		if strings.HasSuffix(pattern, ":*") {
			return permission.Translation{}, errors.New(`it reads ":*" as "any arguments", which would cover more`)
		}
	case rule.Fetch:
		pattern = "domain:" + pattern
	case rule.Read, rule.Edit:
		pattern = claudeCodePathFor(wish)
		if kind == rule.Read && wish.Decision == permission.Deny {
			note = "Claude Code also refuses to edit a file that it may not read."
		}
	}
	if strings.Contains(pattern, "{") && kind != rule.Shell {
		return permission.Translation{}, errors.New("its paths have no alternatives in braces")
	}
	escaped := strings.NewReplacer("(", `\(`, ")", `\)`, `\`, `\\`).Replace(pattern)
	translation := listAddition(claudeCodeToolOf(kind)+"("+escaped+")", file, "permissions", string(wish.Decision))
	translation.Note = note
	return translation, nil
}

// claudeCodePathFor keeps a folder at the top of the project from being restricted at every depth.
func claudeCodePathFor(wish permission.Wish) string {
	pattern := anchoredPath(wish)
	folder, isFolder := strings.CutSuffix(strings.TrimPrefix(pattern, "./"), "/**")
	if isFolder && !strings.Contains(folder, "/") && folder != "~" && wish.Decision != permission.Allow {
		return pattern + "/*"
	}
	return pattern
}
