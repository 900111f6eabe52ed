package authority

import (
	"fmt"
	"slices"

	"ambit/core/shell"
	"ambit/core/words"
)

// Mode decides on a call that no rule or grant covers, when Ambit runs the call itself.
// It is empty for a call that another runtime makes.
type Mode string

// The modes.
const (
	// Plan refuses every call that may change something, even one that a rule allows.
	Plan Mode = "plan"
	// Default asks before a call that may change something.
	Default Mode = "default"
	// AcceptEdits is like Default, but lets files in the project be edited without a question.
	AcceptEdits Mode = "acceptEdits"
	// Yolo allows every call.
	Yolo Mode = "yolo"
)

// Modes lists the modes, strictest first.
func Modes() []Mode { return []Mode{Plan, Default, AcceptEdits, Yolo} }

func (p *Policy) denyByPlanMode(call *analysis) *Verdict {
	if p.Mode != Plan {
		return nil
	}
	for _, part := range call.parts {
		if !part.isReadOnly() {
			return part.verdict(Verdict{
				Decision: Deny,
				Layer:    ModeLayer,
				Rule:     string(Plan),
				Reason:   "may change something, and plan mode only allows reading",
				Remedy:   "choose another mode",
			})
		}
	}
	return nil
}

// decideByMode is the last layer, so it always has a verdict.
func (p *Policy) decideByMode(call *analysis) *Verdict {
	if p.Mode == "" {
		return &Verdict{
			Decision: Silent,
			Layer:    ModeLayer,
			Reason:   "no rule decides, so the runtime's own permissions do",
		}
	}
	for _, part := range call.parts {
		if !p.runsUnasked(call, part) {
			return part.verdict(Verdict{
				Decision: Ask,
				Layer:    ModeLayer,
				Rule:     string(p.Mode),
				Reason:   fmt.Sprintf("may change something, and the mode %s asks first", p.Mode),
				Remedy:   "add an allow rule, or choose a looser mode",
			})
		}
	}
	return call.whole().verdict(Verdict{
		Decision: Allow,
		Layer:    ModeLayer,
		Rule:     string(p.Mode),
		Reason:   "runs in the mode " + string(p.Mode),
	})
}

// runsUnasked reports whether the mode lets a part run without a question.
func (p *Policy) runsUnasked(call *analysis, part part) bool {
	if p.Mode == Yolo || part.isReadOnly() || p.allowedBy(call.allowRules, part) != "" {
		return true
	}
	return p.Mode == AcceptEdits && p.onlyEditsProject(part)
}

// onlyEditsProject reports whether a part is a file tool or a redirect, and all its files are in a project.
func (p *Policy) onlyEditsProject(part part) bool {
	if part.server != nil || part.runsProgram() {
		return false
	}
	for _, access := range part.accesses {
		if !shell.IsKnown(access.realPath) || !p.isInProject(access.realPath) {
			return false
		}
	}
	return true
}

func (p *Policy) isInProject(realPath string) bool {
	return slices.ContainsFunc(p.ProjectRoots, func(root string) bool {
		return words.IsWithin(realPath, p.Resolve(root))
	})
}
