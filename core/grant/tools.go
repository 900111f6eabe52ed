package grant

import (
	"slices"
	"strings"

	"ambit/core/node"
	"ambit/core/tree"
	"ambit/core/words"
)

// toolName is the name of an MCP tool as lower-case words, such as "create" and "issue".
type toolName []string

// The verbs that show whether a tool changes something.
const (
	readingVerbs = "get|list|read|search|find|fetch|retrieve|describe|show|view|query|count|check|" +
		"snapshot|screenshot|lookup|tree|info|status|diff|log"
	changingVerbs = "create|update|delete|remove|write|set|add|edit|move|run|execute|send"
)

// UsesOfTool returns what a call of an MCP tool uses of the capabilities that its server provides.
// The uses whose action matches the tool by a pattern come last, since they are the most specific.
// arguments holds the texts in the call's input. If the tool runs SQL, the statements in them count too.
func UsesOfTool(provided []*tree.Capability, tool string, arguments []string) []Use {
	name := parseToolName(tool)
	names := append(sqlStatements(name, arguments), name)
	var general, specific []Use
	for _, capability := range provided {
		if action := strictestAction(capability, names); action != "" {
			specific = append(specific, UseOf(capability, action))
			continue
		}
		if len(provided) == 1 || slices.ContainsFunc(capability.ToolNouns, name.has) {
			general = append(general, generalUse(capability, name))
		}
	}
	uses := slices.Concat(general, specific)
	if len(uses) == 0 && len(provided) > 0 {
		return []Use{generalUse(provided[0], name)}
	}
	return uses
}

// IsReadOnlyTool reports whether a tool's name says that the tool changes nothing.
func IsReadOnlyTool(tool string) bool { return parseToolName(tool).isReadOnly() }

// ToolMatches reports whether a tool's name matches a pattern such as "delete|drop table|database".
func ToolMatches(pattern, tool string) bool { return parseToolName(tool).matches(pattern) }

// parseToolName splits a tool's name into words. It drops the "s" of a plural, and an ending such as "by id".
func parseToolName(tool string) toolName {
	name := words.SplitIdentifier(tool)
	if by := slices.Index(name, "by"); by > 0 {
		name = name[:by]
	}
	for i, word := range name {
		// Words such as "dns", "process" and "status" are not plurals.
		mayBePlural := len(word) > 3 && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us")
		if mayBePlural {
			name[i] = strings.TrimSuffix(word, "s")
		}
	}
	return name
}

// isOneOf reports whether a word is one of some alternatives, which are written as in "create|open".
func isOneOf(alternatives, word string) bool {
	for alternative := range strings.SplitSeq(alternatives, "|") {
		if alternative == word {
			return true
		}
	}
	return false
}

func (n toolName) has(word string) bool { return slices.Contains(n, word) }

// indexOfAny returns the index of the first word that is one of the alternatives, or -1.
func (n toolName) indexOfAny(alternatives string) int {
	return slices.IndexFunc(n, func(word string) bool { return isOneOf(alternatives, word) })
}

func (n toolName) hasAny(alternatives string) bool { return n.indexOfAny(alternatives) >= 0 }

// isReadOnly reports whether the name has a verb that reads. If it also has
// one that changes, the one that reads must be its first word, as in "get_workflow_run".
func (n toolName) isReadOnly() bool {
	verbAt := n.indexOfAny(readingVerbs)
	if verbAt < 0 {
		return false
	}
	return verbAt == 0 || !n.hasAny(changingVerbs)
}

// matches reports whether the name matches a pattern of the form "verbs nouns", or of verbs alone.
// The noun must be what the verb acts on: "delete_issue_comment" deletes no issue.
func (n toolName) matches(pattern string) bool {
	verbs, nouns, hasNouns := strings.Cut(pattern, " ")
	verbAt := n.indexOfAny(verbs)
	if verbAt < 0 {
		return false
	}
	// In a name that only reads, any other verb is really a noun: "list_refunds" makes no refund.
	if n.isReadOnly() && !isOneOf(readingVerbs, n[verbAt]) {
		return false
	}
	if !hasNouns {
		return true
	}
	// The noun is the last word other than the verb, as in both "delete_issue" and "issue_delete".
	nounAt := len(n) - 1
	if nounAt == verbAt {
		nounAt--
	}
	return nounAt >= 0 && isOneOf(nouns, n[nounAt])
}

// strictestAction returns the name of the strictest action with a pattern that one of names matches, or "".
func strictestAction(capability *tree.Capability, names []toolName) string {
	for _, mode := range []tree.Mode{tree.Forbidden, tree.Confirm, tree.Autonomous} {
		for _, action := range capability.Actions {
			if action.Mode == mode && performsAction(names, action) {
				return action.Name
			}
		}
	}
	return ""
}

func performsAction(names []toolName, action tree.Action) bool {
	return slices.ContainsFunc(names, func(name toolName) bool {
		return slices.ContainsFunc(action.ToolPatterns, name.matches)
	})
}

// generalUse returns the use of a capability by a tool that matches the patterns of none of its actions.
func generalUse(capability *tree.Capability, name toolName) Use {
	if !name.isReadOnly() {
		return UseOf(capability, "")
	}
	use := UseOf(capability, capability.ReadAction)
	if use.Action == "" && capability.ObserveMode != "" {
		use.Default = capability.ObserveMode
	}
	return use
}

// MayPerform reports whether, going by its name, a tool of a server with these capabilities may
// perform an action that writes. A tool that writes and matches no action's pattern may perform any.
func MayPerform(provided []*tree.Capability, tool string, action node.ID) bool {
	name := parseToolName(tool)
	runsAnySQL := name.hasAny("sql|query") && !name.hasAny("get|list|read|select|describe|explain|search|readonly")
	if runsAnySQL || strings.Contains(tool, "*") && !name.isReadOnly() {
		return true
	}
	// "save_issue" also closes an issue, but no such tool deletes one.
	mayChangeAnything := name.hasAny("save|write|upsert|update|edit|manage") && !isForbidden(provided, action)
	uses := UsesOfTool(provided, tool, nil)
	return !name.isReadOnly() && slices.ContainsFunc(uses, func(use Use) bool {
		isOfCapability := strings.HasPrefix(action.Name(), use.Capability.Name()+"/")
		return use.ID() == action || isOfCapability && (use.Action == "" || mayChangeAnything)
	})
}

// isForbidden reports whether an action of any of the capabilities is forbidden by default.
func isForbidden(capabilities []*tree.Capability, id node.ID) bool {
	return slices.ContainsFunc(capabilities, func(capability *tree.Capability) bool {
		return slices.ContainsFunc(capability.Actions, func(action tree.Action) bool {
			return action.Mode == tree.Forbidden && capability.ActionID(action) == id
		})
	})
}
