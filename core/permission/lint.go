package permission

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ambit/core/rule"
	"ambit/core/words"
)

// Code names a kind of Problem.
type Code string

// The codes.
const (
	// NeverApplies is for a rule or a setting that the runtime ignores.
	NeverApplies Code = "rule-never-applies"
	// Shadowed is for a rule that another always overrules.
	Shadowed Code = "rule-shadowed"
	// VoidsFile is for a mistake that makes the runtime ignore other rules too, or not start.
	VoidsFile Code = "rule-voids-file"
	// TooWide is for a rule that decides more calls than it seems to.
	TooWide Code = "rule-too-wide"
	// Blanket is for a mode or a rule that lets everything run.
	Blanket Code = "blanket-mode"
	// UnknownServer is for a rule about an MCP server that no config declares.
	UnknownServer Code = "rule-unknown-server"
)

// Codes lists the codes, the worst first.
func Codes() []Code {
	return []Code{VoidsFile, Blanket, TooWide, NeverApplies, Shadowed, UnknownServer}
}

// Problem is a mistake in someone's permissions.
type Problem struct {
	Code Code `json:"code"`
	Place
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// WaitsForTrust is set where nothing is wrong but that the runtime has not been told to trust the project.
	WaitsForTrust bool `json:"-"`
	// MayBeMeant is set where the rule may be right in another project or folder.
	MayBeMeant bool `json:"-"`
}

// String returns the problem with its place.
func (p Problem) String() string { return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message) }

// Lint returns the problems of the settings, by file and line. Where
// knowsServers is false, only some configs were read, so no server counts as gone.
func (s *Settings) Lint(knowsServers bool) []Problem {
	problems := slices.Clone(s.Problems)
	for _, checked := range s.Rules {
		if checked.Meaning.Kind == "" || s.Failure.Value != "" {
			continue
		}
		problem := cmp.Or(checkSpaces(checked), s.checkShadowed(checked), s.checkWidth(checked))
		if knowsServers {
			problem = cmp.Or(s.checkServer(checked), problem)
		}
		if problem != nil && !slices.Contains(problems, *problem) {
			problems = append(problems, *problem)
		}
	}
	slices.SortStableFunc(problems, func(x, y Problem) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line))
	})
	return problems
}

// checkSpaces reports a rule that was pasted from a page, and looks right.
func checkSpaces(checked *Rule) *Problem {
	if !strings.Contains(checked.Meaning.Pattern, "\u00A0") {
		return nil
	}
	message := fmt.Sprintf("the %s rule %s never applies: it has a no-break space", checked.Decision, checked.Text())
	return &Problem{Code: NeverApplies, Place: checked.Place, Message: message, Fix: "type its spaces again"}
}

// checkShadowed reports a rule whose examples are all decided otherwise, by another rule.
func (s *Settings) checkShadowed(checked *Rule) *Problem {
	var winner *Rule
	for _, example := range Examples(checked.Meaning) {
		prediction := s.PredictWithoutHooks(example)
		winner = prediction.Rule
		if winner == nil || winner.Decision == checked.Decision || !winner.covers(checked) {
			return nil
		}
	}
	return &Problem{
		Code:  Shadowed,
		Place: checked.Place,
		Message: fmt.Sprintf("the %s rule %s never decides, because the %s rule %s at %s:%d wins",
			checked.Decision, checked.Text(), winner.Decision, winner.Text(), winner.File, winner.Line),
		Fix: "remove one of the two, or narrow the one that wins",
	}
}

// covers reports whether a rule that wins on the examples of another is at least as wide.
// A command in a rule may have parts, or name a file, that a rule of another kind decides.
func (r *Rule) covers(other *Rule) bool {
	isOpenEnded := strings.HasSuffix(other.Meaning.Pattern, "*")
	isExactCommand := r.Meaning.Kind == rule.Shell && !strings.Contains(r.Meaning.Pattern, "*")
	return !isOpenEnded || !isExactCommand
}

// checkWidth reports an allow rule that lets more commands through than it seems to.
func (s *Settings) checkWidth(checked *Rule) *Problem {
	shape, start := ShapeOf(checked.Meaning.Pattern)
	if checked.Decision != Allow || checked.Meaning.Kind != rule.Shell || shape == Exact {
		return nil
	}
	decides := func(call Call) bool {
		prediction := s.PredictWithoutHooks(call)
		return prediction.Decision == Allow && prediction.Rule == checked
	}
	if !slices.ContainsFunc(Examples(checked.Meaning), decides) {
		return nil
	}
	problem := &Problem{Code: TooWide, Place: checked.Place, Fix: "name the commands that you mean, one rule for each"}
	startWords := strings.Fields(start)
	switch {
	case checked.Meaning.Pattern == "*":
		problem.Code = Blanket
		problem.Message = checked.Text() + " lets every command run unasked"
		return problem
	case start == "":
		problem.Message = checked.Text() + " starts with a wildcard, so it allows every program"
		return problem
	case shape != Wildcards && IsAnyCommand(startWords):
		problem.Message = fmt.Sprintf("%s is every command, because %s runs whatever it is given",
			checked.Text(), strings.Join(startWords, " "))
		return problem
	}
	for _, destructive := range DestructiveEndings(startWords) {
		// A rule that names the very subcommand means it.
		isHidden := len(startWords) == 1 || !IsDestructive(startWords)
		if isHidden && decides(Command(destructive)) {
			problem.Message = fmt.Sprintf("%s also allows %q", checked.Text(), strings.TrimSuffix(destructive, " x"))
			return problem
		}
	}
	return nil
}

func (s *Settings) checkServer(checked *Rule) *Problem {
	if checked.Meaning.Kind != rule.Server {
		return nil
	}
	name, _ := ServerAndTool(checked.Meaning.Pattern)
	var names []string
	for _, server := range s.Servers {
		names = append(names, server.Name)
	}
	isImplied := func(pattern string) bool { return words.MatchWildcard(pattern, name) }
	if strings.Contains(name, "*") || slices.Contains(names, name) || slices.ContainsFunc(s.ImpliedServers, isImplied) {
		return nil
	}
	return UnknownServerProblem(checked.Text(), checked.Place, name, names)
}

// UnknownServerProblem is the problem of a rule about a server that is none of the known ones.
func UnknownServerProblem(ruleText string, place Place, server string, known []string) *Problem {
	fix := "remove the rule, unless another project has that server"
	nearest := words.Nearest(server, known)
	if len(nearest) > 0 {
		fix = fmt.Sprintf("write %q, if that is the server that you mean", nearest[0])
	}
	message := fmt.Sprintf("%s is about the server %q, which no config here declares", ruleText, server)
	return &Problem{Code: UnknownServer, Place: place, Message: message, Fix: fix, MayBeMeant: len(nearest) == 0}
}
