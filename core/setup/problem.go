package setup

import (
	"cmp"
	"slices"

	"ambit/core/node"
	"ambit/core/permission"
	"ambit/core/secret"
)

// Problem is something wrong in a file. Its message ends with the fix.
type Problem struct {
	Code     ProblemCode `json:"code"`
	Severity Severity    `json:"severity"`
	File     string      `json:"file"`
	Line     int         `json:"line"`
	Column   int         `json:"column,omitempty"`
	// Entry is the server, skill or agent that the problem is about, if it is about one.
	Entry node.ID `json:"entry,omitempty"`
	// Runtime is the runtime that found the problem, where the file alone does not tell.
	Runtime RuntimeID `json:"-"`
	Message string    `json:"message"`
	// Cost says what a problem with this code leads to.
	Cost string `json:"cost"`
	// Unread is set if Ambit itself could not read or use something, so that the map lacks it.
	Unread bool `json:"unread,omitempty"`
	// VoidsFile is set if the runtime loads no server from the file, although Ambit could read it.
	VoidsFile bool `json:"-"`
	// Fixable is set if the problem has a Repair.
	Fixable bool    `json:"fixable"`
	Repair  *Repair `json:"-"`
}

// NewProblem returns a problem with the severity and the cost of its code.
func NewProblem(code ProblemCode, file string, line int, message string) Problem {
	kind := code.Kind()
	return Problem{
		Code:     code,
		Severity: kind.Severity,
		File:     file,
		Line:     line,
		Message:  message,
		Cost:     kind.Cost,
		Unread:   code == Unreadable || code == InvalidEntry || code == InvalidSetting,
	}
}

// WithRepair returns the problem with another repair, which may be nil.
func (p Problem) WithRepair(repair *Repair) Problem {
	p.Repair = repair
	p.Fixable = repair != nil
	return p
}

// SameAs reports whether two problems say the same of one place.
func (p Problem) SameAs(other Problem) bool {
	return p.File == other.File && p.Line == other.Line && p.Message == other.Message
}

// SortProblems puts the worst problems first, and drops those that are listed twice.
func SortProblems(problems []Problem) []Problem {
	severities := []Severity{Error, Warning, Note}
	codeRank := map[ProblemCode]int{}
	for i, kind := range ProblemKinds() {
		codeRank[kind.Code] = i
	}
	slices.SortStableFunc(problems, func(x, y Problem) int {
		return cmp.Or(
			cmp.Compare(slices.Index(severities, x.Severity), slices.Index(severities, y.Severity)),
			cmp.Compare(codeRank[x.Code], codeRank[y.Code]),
			cmp.Compare(x.File, y.File),
			cmp.Compare(x.Line, y.Line),
			cmp.Compare(x.Message, y.Message),
		)
	})
	return slices.CompactFunc(problems, Problem.SameAs)
}

// Repair is the one right way to fix a problem in its file.
type Repair struct {
	// Title says what the repair does, as in: Write "3000" in quotes.
	Title string
	// Runtime is the runtime that the file belongs to.
	Runtime RuntimeID
	Edits   []ValueEdit
	// RemovesTrailingCommas is set for a repair that takes out each comma before a closing bracket.
	RemovesTrailingCommas bool
	// NeedsShell is set for a repair that refers to a variable
	// of the shell, which every reader of the file must fill in.
	NeedsShell bool
	// ManualStep is what the person must do before the repaired file works, if anything.
	ManualStep string
	// MoveTo is set for a repair that moves the whole file there.
	MoveTo string
}

// ValueEdit changes the value at one path of a config. With no other field set, it removes the value.
type ValueEdit struct {
	Path []string
	// OldJSON is the value that was read there, and JSON the new one.
	OldJSON, JSON secret.Text
	// NewKey replaces the last key of Path.
	NewKey string
}

// Severity says how much a Problem matters.
type Severity string

// The severities.
const (
	// Error is for an exposed key, a runtime that does not start, and what Ambit itself could not read or use.
	Error Severity = "error"
	// Warning is for anything else that does not work, or is not safe.
	Warning Severity = "warning"
	// Note is for a matter of taste, and for what may well be meant.
	Note Severity = "note"
)

// ProblemCode names a kind of Problem. Scripts and ambit.toml depend on the codes, so none is ever renamed.
type ProblemCode string

// The codes. ProblemKinds says what each means. Those of permission.Code are codes too.
const (
	SecretInGit        ProblemCode = "secret-in-git"
	WontStart          ProblemCode = "runtime-wont-start"
	Unreadable         ProblemCode = "file-unreadable"
	InvalidEntry       ProblemCode = "entry-invalid"
	InvalidSetting     ProblemCode = "ambit-toml-invalid"
	SecretWrittenOut   ProblemCode = "secret-written-out"
	KeySentElsewhere   ProblemCode = "secret-sent-elsewhere"
	BackupLeft         ProblemCode = "backup-left"
	FileRejected       ProblemCode = "file-rejected"
	ValueRejected      ProblemCode = "value-rejected"
	ServersMisplaced   ProblemCode = "servers-misplaced"
	CommandMissing     ProblemCode = "command-missing"
	PathMissing        ProblemCode = "path-missing"
	ArgumentsWrong     ProblemCode = "arguments-wrong"
	Placeholder        ProblemCode = "placeholder"
	VariableUnset      ProblemCode = "variable-unset"
	VariableUnexpanded ProblemCode = "variable-not-expanded"
	TildeUnexpanded    ProblemCode = "tilde-not-expanded"
	KeyIgnored         ProblemCode = "key-ignored"
	HookUnknownEvent   ProblemCode = "hook-unknown-event"
	HookProgramMissing ProblemCode = "hook-program-missing"
	HookNeverRuns      ProblemCode = "hook-never-runs"
	NotLoaded          ProblemCode = "not-loaded"
	ServerRetired      ProblemCode = "server-retired"
	CopiesDiffer       ProblemCode = "copies-differ"
	UnknownEntry       ProblemCode = "entry-unknown"
	ProjectNotTrusted  ProblemCode = "project-not-trusted"
	VersionUnpinned    ProblemCode = "version-unpinned"
)

// ProblemKind is what all problems with one code have in common.
type ProblemKind struct {
	Code     ProblemCode
	Severity Severity
	// Title names the kind in a few words, and Cost says what it leads to.
	Title, Cost string
}

// Kind returns the kind of a code, or the zero value for a word that is none.
func (c ProblemCode) Kind() ProblemKind {
	for _, kind := range ProblemKinds() {
		if kind.Code == c {
			return kind
		}
	}
	return ProblemKind{}
}

// ProblemCodes lists every code.
func ProblemCodes() []string {
	var codes []string
	for _, kind := range ProblemKinds() {
		codes = append(codes, string(kind.Code))
	}
	return codes
}

// ProblemKinds lists every kind of problem, the worst first.
func ProblemKinds() []ProblemKind {
	return []ProblemKind{
		{SecretInGit, Error, "A key is in a file for git", "Anyone who gets the repository can use the key."},
		{WontStart, Error, "An agent does not start", "The agent stops with an error until this is corrected."},
		{Unreadable, Error, "A file cannot be read", "Nothing in the file takes effect, and the map lacks it."},
		{InvalidEntry, Error, "An entry starts nothing", "No agent gets the server, and the map lacks it."},
		{InvalidSetting, Error, "ambit.toml has a mistake", "Ambit does not use that setting."},
		{ProblemCode(permission.VoidsFile), Warning, "A mistake voids other rules", "Calls that you denied can run."},
		{ProblemCode(permission.Blanket), Warning, "Everything runs unasked",
			"A mistaken or injected command runs before you see it."},
		{SecretWrittenOut, Warning, "A key is written out",
			"Every program that reads the file gets the key, and so does every copy of the file."},
		{KeySentElsewhere, Warning, "A key goes to the wrong provider", "That provider can use the key."},
		{BackupLeft, Warning, "An old backup lies beside a config", "It keeps the keys that the config once had."},
		{FileRejected, Warning, "An agent cannot parse a file", "The agent loses all or part of the file."},
		{ValueRejected, Warning, "An agent rejects a value", "The server or setting does not work in that agent."},
		{ServersMisplaced, Warning, "Servers are in the wrong place", "The agent never starts them."},
		{CommandMissing, Warning, "A command is not installed", "The server does not start."},
		{PathMissing, Warning, "A script or folder is not there", "The server or plugin does not start."},
		{ArgumentsWrong, Warning, "A command has the wrong arguments", "The server does not start."},
		{Placeholder, Warning, "A placeholder was left in", "The example's text is used as if it were your value."},
		{VariableUnset, Warning, "A variable is not set", "The server does not start, or starts without the value."},
		{VariableUnexpanded, Warning, "A variable is not filled in", "The server gets the name, and not the value."},
		{TildeUnexpanded, Warning, `A "~" is not filled in`,
			`The path leads to a folder called "~", not to your home.`},
		{KeyIgnored, Warning, "An agent ignores a setting", "The setting has no effect."},
		{HookUnknownEvent, Warning, "A hook is on an unknown event", "The hook never runs."},
		{HookProgramMissing, Warning, "A hook's program is not there",
			"The hook fails each time, so it guards and does nothing."},
		{HookNeverRuns, Warning, "An agent skips a hook", "The hook never runs."},
		{NotLoaded, Warning, "A skill or subagent does not load", "The model is never told of it."},
		{ProblemCode(permission.TooWide), Warning, "A rule decides more than it seems to",
			"Calls that you did not mean are decided by it."},
		{ProblemCode(permission.NeverApplies), Warning, "A rule never applies", "It allows and denies nothing."},
		{ProblemCode(permission.Shadowed), Warning, "Another rule always wins", "The rule allows and denies nothing."},
		{ProblemCode(permission.UnknownServer), Warning, "A rule names no server", "It allows and denies nothing."},
		{ServerRetired, Warning, "A server is no longer maintained", "It gets no fixes, for security or otherwise."},
		{CopiesDiffer, Warning, "Copies of a server differ", "The server behaves differently from agent to agent."},
		{UnknownEntry, Warning, "ambit.toml names no entry", "That line has no effect."},
		{ProjectNotTrusted, Warning, "A project is not trusted", "Its settings have no effect until you trust it."},
		{VersionUnpinned, Note, "A version is not pinned", "A new release runs before you have looked at it."},
	}
}
