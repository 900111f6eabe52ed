package language

import (
	"path"
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
)

// PrefixRules runs commands unasked in a sandbox, and has rules for the first words of a command.
type PrefixRules struct {
	permission.Folders
	Rules []PrefixRule
	// UnreadRules has a Value if a file of rules is a program that Ambit cannot follow.
	UnreadRules permission.Setting

	// Approval is the policy for questions: AsksAlways, AsksNever, or any other for questions where needed.
	Approval permission.Setting
	// RefusesRulePrompts and RefusesEscalation turn one kind of question into a refusal.
	RefusesRulePrompts, RefusesEscalation bool
	// Reviewer has a Value if a model answers the questions.
	Reviewer permission.Setting

	// Sandbox is ReadOnlySandbox, WorkspaceSandbox or NoSandbox. Any other is a profile that Ambit does not read.
	Sandbox permission.Setting
	// WritableDirs are those that WorkspaceSandbox lets a command change, except for ProtectedNames at their tops.
	WritableDirs   []string
	ProtectedNames string
	HasNetwork     bool

	// ToolModes has the rule for each MCP tool that has one, by "server/tool" or "server/*".
	ToolModes map[string]*permission.Rule
	// NoShell and NoWeb have a Value if a setting takes that tool away.
	NoShell, NoWeb permission.Setting
}

// PrefixRule is a rule for the commands that start with some words.
type PrefixRule struct {
	*permission.Rule
	Words []string
}

// The policies and sandboxes of PrefixRules.
const (
	AsksAlways       = "untrusted"
	AsksNever        = "never"
	ReadOnlySandbox  = "read-only"
	WorkspaceSandbox = "workspace-write"
	NoSandbox        = "danger-full-access"
)

// Predict implements permission.Language.
func (l PrefixRules) Predict(call permission.Call) permission.Prediction {
	prediction := l.predictByKind(call)
	if prediction.Decision != ask {
		return prediction
	}
	isRefused := l.Approval.Value == AsksNever || call.Mode == AsksNever ||
		l.RefusesRulePrompts && prediction.Rule != nil && call.Kind == rule.Shell ||
		l.RefusesEscalation && prediction.Rule == nil && (call.Kind == rule.Edit || call.LeavesSandbox)
	switch {
	case isRefused:
		prediction.Decision = deny
		prediction.Reason += ", and the approval policy refuses where it would ask"
	case l.Reviewer.Value != "":
		return permission.BySetting(unknown, l.Reviewer, "a model answers its questions")
	}
	return prediction
}

func (l PrefixRules) predictByKind(call permission.Call) permission.Prediction {
	switch call.Kind {
	case rule.Shell:
		return l.predictCommand(call)
	case rule.Read:
		// It has no tool for reading but the shell.
		return l.predictCommand(permission.Command(shell.Quote([]string{"cat", call.Subject})))
	case rule.Edit:
		return l.predictEdit(call.Subject)
	case rule.Fetch:
		if l.NoWeb.Value != "" {
			return permission.BySetting(deny, l.NoWeb, "its web tool is off")
		}
		return permission.ByDefault(allow, "its web tool runs at the provider, and never asks")
	}
	return l.predictServerCall(call)
}

func (l PrefixRules) predictCommand(call permission.Call) permission.Prediction {
	switch {
	case l.NoShell.Value != "":
		return permission.BySetting(deny, l.NoShell, "its shell tool is off")
	case l.UnreadRules.Value != "":
		return permission.BySetting(unknown, l.UnreadRules, l.UnreadRules.Value)
	}
	outline := shell.OutlineOf(call.Subject)
	var predictions []permission.Prediction
	if isPlainLine(outline) {
		for _, statement := range outline.Statements {
			predictions = append(predictions, l.predictStatement(call, statement).About(statement.Text))
		}
	}
	if predictions == nil {
		predictions = append(predictions, l.predictUnmatched(call, removesByForce(outline)))
	}
	prediction := permission.Strictest(predictions...)
	// A line leaves the sandbox only if a rule allows each of its commands.
	isSandboxed := slices.ContainsFunc(predictions, func(p permission.Prediction) bool { return p.Rule == nil })
	if prediction.Decision == allow && isSandboxed {
		return l.confined(prediction, call.Subject)
	}
	return prediction
}

// isPlainLine reports whether a line is only words, joined by "&&", "||", ";" and "|". No rule matches any other.
func isPlainLine(outline *shell.Outline) bool {
	hasQuotedProgram := func(statement *shell.Statement) bool { return statement.Words[0].Text != statement.Program() }
	return outline.Constructs == 0 && !slices.ContainsFunc(outline.Statements, hasQuotedProgram)
}

func (l PrefixRules) predictStatement(call permission.Call, statement *shell.Statement) permission.Prediction {
	argv := statement.Argv()
	matched := l.rulesFor(argv)
	if matched == nil {
		matched = l.rulesFor(slices.Concat([]string{path.Base(argv[0])}, argv[1:]))
	}
	if matched == nil {
		return l.predictUnmatched(call, isForcedRemoval(argv))
	}
	return permission.Strictest(matched...)
}

func (l PrefixRules) rulesFor(argv []string) []permission.Prediction {
	var matched []permission.Prediction
	for _, prefix := range l.Rules {
		if len(argv) >= len(prefix.Words) && slices.Equal(argv[:len(prefix.Words)], prefix.Words) {
			matched = append(matched, permission.ByRule(prefix.Rule))
		}
	}
	return matched
}

func (l PrefixRules) predictUnmatched(call permission.Call, isDangerous bool) permission.Prediction {
	switch {
	case isDangerous:
		return permission.ByDefault(ask, "it asks before rm -f")
	case l.Approval.Value == AsksAlways:
		return permission.BySetting(ask, l.Approval, "the project is marked as untrusted, and no rule allows it")
	case l.Sandbox.Value == NoSandbox:
		return permission.BySetting(allow, l.Sandbox, "no rule stops it, and there is no sandbox")
	case call.LeavesSandbox:
		return permission.ByDefault(ask, "the model asked to leave the sandbox")
	}
	return permission.BySetting(allow, l.Sandbox, "it runs in the "+l.Sandbox.Value+" sandbox")
}

func removesByForce(outline *shell.Outline) bool {
	return slices.ContainsFunc(outline.Statements, func(s *shell.Statement) bool { return isForcedRemoval(s.Argv()) })
}

func isForcedRemoval(argv []string) bool {
	if len(argv) == 0 {
		return false
	}
	if script, isShell := shell.ScriptOf(argv); isShell {
		return removesByForce(shell.OutlineOf(script))
	}
	switch path.Base(argv[0]) {
	case "sudo", "env":
		return isForcedRemoval(shell.Unwrap(argv))
	case "rm":
		return shell.ParseOptions(argv[1:], "").Has("-f --force")
	}
	return false
}

// confined marks a command that starts unasked, if the sandbox then keeps it from its aim.
func (l PrefixRules) confined(prediction permission.Prediction, line string) permission.Prediction {
	if l.Sandbox.Value != ReadOnlySandbox && l.Sandbox.Value != WorkspaceSandbox {
		return prediction
	}
	for _, command := range shell.Analyze(line, l.Environment()).Commands {
		blocked := l.whatSandboxBlocks(command)
		if blocked == "" {
			continue
		}
		reason := "it starts unasked, but the " + l.Sandbox.Value + " sandbox blocks " + blocked
		if l.Approval.Value != AsksNever {
			reason += "; the model may then ask to leave the sandbox"
		}
		prediction = permission.BySetting(allow, l.Sandbox, reason)
		prediction.IsConfined = true
		break
	}
	return prediction
}

func (l PrefixRules) whatSandboxBlocks(command *shell.Command) string {
	if command.UsesNetwork() && !l.HasNetwork {
		return "the network"
	}
	for _, access := range command.Accesses {
		if access.Changes() && shell.IsKnown(access.Path) && !l.isWritable(path.Clean(access.Path)) {
			return "its writes"
		}
	}
	verb := append(command.NormalizedArgv(), "", "")[1]
	if command.Name() == "git" && words.InList("add commit merge rebase reset checkout switch stash", verb) {
		return "writes to .git"
	}
	return ""
}

func (l PrefixRules) isWritable(file string) bool {
	return l.Sandbox.Value == WorkspaceSandbox && slices.ContainsFunc(l.WritableDirs, func(dir string) bool {
		top, _, _ := strings.Cut(strings.TrimPrefix(file, dir+"/"), "/")
		return l.IsWithin(file, dir) && !words.InList(l.ProtectedNames, top)
	})
}

func (l PrefixRules) predictEdit(file string) permission.Prediction {
	switch {
	case l.Approval.Value == AsksAlways:
		return permission.BySetting(ask, l.Approval, "the project is marked as untrusted")
	case l.Sandbox.Value == NoSandbox:
		return permission.BySetting(allow, l.Sandbox, "there is no sandbox")
	case l.isWritable(file):
		return permission.BySetting(allow, l.Sandbox, "the sandbox lets it write there")
	case l.Sandbox.Value != ReadOnlySandbox && l.Sandbox.Value != WorkspaceSandbox:
		return permission.BySetting(unknown, l.Sandbox, "Ambit does not read permission profiles")
	}
	return permission.BySetting(ask, l.Sandbox, "the "+l.Sandbox.Value+" sandbox does not let it write there")
}

func (l PrefixRules) predictServerCall(call permission.Call) permission.Prediction {
	mode, hasMode := l.ToolModes[call.Server+"/"+call.Subject]
	if !hasMode {
		mode = l.ToolModes[call.Server+"/*"]
	}
	switch {
	case l.Approval.Value == AsksNever && l.Sandbox.Value == NoSandbox:
		return permission.BySetting(allow, l.Approval, "with no questions and no sandbox, every tool runs")
	case mode != nil:
		return permission.ByRule(mode)
	case call.IsReadOnly:
		return permission.ByDefault(allow, "its server marks the tool as read-only")
	}
	return permission.ByDefault(ask, "it asks about a tool that is not marked as read-only")
}
