package language

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/words"
)

// CheckedLists has lists of rules in which deny beats ask and ask beats allow. It also checks what a
// command touches, whatever rule allows it. This file has its file, web and MCP tools.
type CheckedLists struct {
	permission.Folders
	Rules []ListedRule
	Mode  permission.Setting
	// ExtraDirs are the folders, beside the working directory, whose files count as the project's.
	ExtraDirs []string
	// Sandbox has a Value if a command that would be asked about may run unasked in a sandbox.
	Sandbox permission.Setting

	ReadOnly ReadOnlyCommands
	// SafeVariables may be set before a command without hiding it from an allow rule.
	SafeVariables string
	// ProtectedNames are the files and folders that no rule lets an agent change unasked.
	ProtectedNames string
	// KnownHosts are fetched unasked.
	KnownHosts string
	// BroadCommands lists, with commas, the commands for which AutoMode ignores an allow rule.
	BroadCommands string
}

// The modes of CheckedLists, beside the default one.
const (
	AcceptEditsMode = "acceptEdits"
	AutoMode        = "auto"
	BypassMode      = "bypassPermissions"
	DontAskMode     = "dontAsk"
	PlanMode        = "plan"
)

// Predict implements permission.Language.
func (l CheckedLists) Predict(call permission.Call) permission.Prediction {
	l.Mode.Value = cmp.Or(call.Mode, l.Mode.Value)
	prediction := l.predictByKind(call)
	if prediction.Decision != ask {
		return prediction
	}
	isByRule := prediction.Rule != nil
	goesToClassifier := l.Mode.Value == AutoMode || l.Mode.Value == PlanMode && !l.planAsks(call)
	switch {
	case l.Mode.Value == DontAskMode:
		prediction.Decision = deny
		prediction.Reason += ", and dontAsk mode refuses where it would ask"
	case isByRule:
	case l.Mode.Value == BypassMode:
		return permission.BySetting(allow, l.Mode, "bypassPermissions mode asks about nothing")
	case goesToClassifier:
		return permission.BySetting(unknown, l.Mode, "in "+l.Mode.Value+" mode, a model decides what no rule does")
	case call.Kind == rule.Shell && l.Sandbox.Value != "":
		return permission.BySetting(unknown, l.Sandbox, "it runs unasked if the sandbox starts and takes the command")
	}
	return prediction
}

func (l CheckedLists) planAsks(call permission.Call) bool {
	return call.Kind == rule.Edit || call.Kind == rule.Server && !call.IsReadOnly
}

func (l CheckedLists) predictByKind(call permission.Call) permission.Prediction {
	switch call.Kind {
	case rule.Shell:
		return l.predictCommand(call.Subject)
	case rule.Read:
		return l.predictRead(call.Subject)
	case rule.Edit:
		tools := fileToolsFor(l.Folders, call.Subject)
		return loosestEdit(tools, func(tool FileTool) permission.Prediction {
			return l.predictEdit(call.Subject, tool)
		})
	case rule.Fetch:
		return l.predictFetch(permission.HostOf(call.Subject))
	}
	return l.predictServerCall(call)
}

func (l CheckedLists) lists() ruleLists { return l.Rules }

func (l CheckedLists) predictRead(file string) permission.Prediction {
	if matched := l.lists().strictest(rule.Read, l.coversFile(file)); matched != nil {
		return permission.ByRule(matched.Rule)
	}
	if matched := l.lists().find(allow, rule.Edit, l.namesFile(file)); matched != nil {
		return permission.ByRule(matched.Rule)
	}
	switch {
	case l.isInProject(file):
		return permission.ByDefault(allow, "files in the project are read unasked")
	case l.Mode.Value == AutoMode, l.Mode.Value == PlanMode:
		return permission.BySetting(allow, l.Mode, l.Mode.Value+" mode reads any file")
	}
	return permission.ByDefault(ask, "the file is outside the project")
}

func (l CheckedLists) predictEdit(file string, tool FileTool) permission.Prediction {
	covers := func(listed *ListedRule) bool {
		return (listed.FileTool == 0 || listed.FileTool == tool) && l.coversFile(file)(listed)
	}
	matched := l.lists().strictest(rule.Edit, covers)
	if unreadable := l.lists().find(deny, rule.Read, l.coversFile(file)); unreadable != nil {
		matched = unreadable
	}
	switch {
	case matched != nil && matched.Decision != allow:
		return permission.ByRule(matched.Rule)
	case l.Mode.Value == PlanMode:
		return permission.BySetting(ask, l.Mode, "plan mode asks before every edit")
	case l.isProtected(file):
		return permission.ByDefault(ask, "the file is protected")
	case matched != nil:
		return permission.ByRule(matched.Rule)
	case l.acceptsEdits() && l.isInProject(file):
		return permission.BySetting(allow, l.Mode, l.Mode.Value+" mode edits the project unasked")
	}
	return permission.ByDefault(ask, "no rule allows it")
}

func (l CheckedLists) acceptsEdits() bool {
	return l.Mode.Value == AcceptEditsMode || l.Mode.Value == AutoMode
}

func (l CheckedLists) isInProject(file string) bool {
	return l.IsWithin(file, l.Dir) || l.IsWithin(file, l.ExtraDirs...)
}

func (l CheckedLists) isProtected(file string) bool {
	return hasAnySegment(strings.ToLower(strings.TrimPrefix(file, l.Dir)), l.ProtectedNames)
}

// coversFile matches the rules for a whole tool, and those whose path fits a file.
func (l CheckedLists) coversFile(file string) func(*ListedRule) bool {
	return func(listed *ListedRule) bool { return listed.Pattern == "" || l.namesFile(file)(listed) }
}

// namesFile matches the rules whose path fits a file. A link must be allowed
// both as it is written and where it leads, and is refused if either is denied.
func (l CheckedLists) namesFile(file string) func(*ListedRule) bool {
	return func(listed *ListedRule) bool {
		if listed.Pattern == "" {
			return false
		}
		base, pattern := l.splitPattern(listed)
		matches := func(base, file string) bool {
			return matchesGitignore(strings.ToLower(pattern), strings.ToLower(base), strings.ToLower(file))
		}
		if listed.Decision == allow {
			return matches(base, file) && matches(l.Resolve(base), l.Resolve(file))
		}
		return matches(base, file) || matches(l.Resolve(base), l.Resolve(file))
	}
}

// splitPattern returns a rule's path as a line of an ignore file, and the folder of that file.
func (l CheckedLists) splitPattern(listed *ListedRule) (base, pattern string) {
	pattern = listed.Pattern
	switch {
	case strings.HasPrefix(pattern, "//"):
		return "/", pattern[1:]
	case strings.HasPrefix(pattern, "~/"):
		return l.Home, pattern[1:]
	case strings.HasPrefix(pattern, "/"):
		return listed.Base, pattern
	}
	pattern = strings.TrimPrefix(pattern, "./")
	// "secrets/**" restricts a folder of that name at any depth, and allows only the one at the top.
	if folder, isFolder := strings.CutSuffix(pattern, "/**"); isFolder && listed.Decision != allow {
		return l.Dir, folder
	}
	return l.Dir, pattern
}

// coversFolder reports whether a rule's path lies in a folder that a command removes whole.
func (l CheckedLists) coversFolder(listed *ListedRule, folder string) bool {
	base, pattern := l.splitPattern(listed)
	return listed.Pattern != "" && words.IsWithin(path.Join(base, strings.TrimSuffix(pattern, "/**")), folder)
}

func (l CheckedLists) predictFetch(host string) permission.Prediction {
	matched := l.lists().strictest(rule.Fetch, func(listed *ListedRule) bool {
		return listed.Pattern == "" || words.MatchWildcard(strings.ToLower(listed.Pattern), host)
	})
	switch {
	case matched != nil:
		return permission.ByRule(matched.Rule)
	case words.InList(l.KnownHosts, host):
		return permission.ByDefault(allow, "the host is on its own list of documentation sites")
	}
	return permission.ByDefault(ask, "no rule allows it")
}

// predictServerCall takes patterns of the form "server/tool".
func (l CheckedLists) predictServerCall(call permission.Call) permission.Prediction {
	name := InToolName(call.Server) + "/" + InToolName(call.Subject)
	matched := l.lists().strictest(rule.Server, func(listed *ListedRule) bool {
		return words.MatchWildcard(listed.Pattern, name)
	})
	switch {
	case l.Mode.Value == PlanMode && l.planAsks(call) && (matched == nil || matched.Decision == allow):
		return permission.BySetting(ask, l.Mode, "plan mode asks before a server's tool")
	case matched != nil:
		return permission.ByRule(matched.Rule)
	}
	return permission.ByDefault(ask, "no rule allows it")
}

// InToolName returns a server's or a tool's name with "_" for each character that a model's tool may not have.
func InToolName(name string) string {
	return strings.Map(func(r rune) rune {
		isKept := r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
		if isKept {
			return r
		}
		return '_'
	}, name)
}

// IsIgnored reports whether the mode ignores an allow rule for commands, as too broad.
func (l CheckedLists) IsIgnored(listed *ListedRule) bool {
	if l.Mode.Value != AutoMode || listed.Decision != allow || listed.Kind != rule.Shell {
		return false
	}
	command, _, _ := strings.Cut(strings.TrimSuffix(listed.Pattern, ":*"), " -")
	command = strings.TrimRight(command, " *")
	return command == "" || slices.Contains(strings.Split(l.BroadCommands, ", "), command) &&
		(command == listed.Pattern || strings.HasSuffix(listed.Pattern, "*"))
}
