package authority

import (
	"fmt"
	"math"
	"strings"

	"ambit/core/grant"
	"ambit/core/graph"
	"ambit/core/health"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/permission"
	"ambit/core/setup"
	"ambit/core/shell"
	"ambit/core/tree"
	"ambit/core/words"
)

// Ground is what the ruling on a capability rests on.
type Ground string

// The grounds, in the order that they are weighed.
const (
	Missing    Ground = "missing"
	Failing    Ground = "failing"
	OverBudget Ground = "budget"
	ByGrant    Ground = "grant"
	ByDefault  Ground = "default"
	// ByRule is for one of Ambit's own rules or its floor, and ByRuntime for a runtime's own permissions.
	ByRule    Ground = "rule"
	ByRuntime Ground = "runtime"
)

// unverified is the rule of a refusal to run a step on a capability that no check has shown to work.
const unverified = "unverified"

// Request asks whether a capability, or one of its actions, may be used.
type Request struct {
	grant.Use
	// Target is what it would be done to, if that is known.
	Target string
	// FileNames is set if Target is a file. Scopes are then compared with these names, and not with Target.
	FileNames []string
	// Tool, if it has a Kind, is the call of an MCP tool that the request was made about.
	Tool permission.Call
	// Spend is what it would cost, in dollars.
	Spend float64
	// IsOwnTool is set for a step of Ambit's own agent whose tool comes with the chat, and so is on no map.
	IsOwnTool bool
}

// targets returns what the scopes of grants are compared with.
func (r Request) targets() []string {
	if len(r.FileNames) > 0 {
		return r.FileNames
	}
	return []string{r.Target}
}

// FileNames returns the names by which the gate compares a file with a scope, however its path is spelled.
func (w World) FileNames(use grant.Use, file string) []string {
	policy := Policy{World: w}
	access := shell.FileAccess{Path: policy.absolutePath(file), Effect: shell.Writes}
	// Deleting a link leaves the file that it points to alone, so the real path differs.
	if use.ID() == deleteFile.ID() {
		access.Effect = shell.Removes
	}
	return policy.scopeNames(policy.locate(access))
}

// Ruling is the answer to a Request.
type Ruling struct {
	Decision Decision
	Ground   Ground
	Reason   string
	// Remedy is the command by which a person changes the ruling.
	Remedy string
}

// Judge holds everything that a ruling on the use of one capability depends on.
type Judge struct {
	Graph  *graph.Graph
	Grants grant.List
	// FailedCheck is the first failed check that keeps the capability from being used, or nil.
	FailedCheck *FailedCheck
	// Budget is the capability's budget, or nil.
	Budget *Budget
}

// FailedCheck is a check that failed.
type FailedCheck struct {
	ID    node.ID
	Cause health.Cause
}

// Budget is a ceiling on cost, and the dollars spent in its current period.
type Budget struct {
	ledger.Budget
	Spent float64
	// Unpriced lists the models whose use Spent leaves out.
	Unpriced []string
}

// Can weighs, in this order, whether a capability is there, works, is within its budget and is authorized.
func (j Judge) Can(request Request) Ruling {
	capability := j.Graph.Capability(request.Capability)
	if capability.State != graph.Reached {
		return j.notReached(capability)
	}
	if j.FailedCheck != nil {
		return j.failing(capability.Name)
	}
	if request.Action != "" && !j.Graph.Performs(capability, capability.WorkingProviders, request.ID()) {
		return j.actionNotReached(capability, request.ID())
	}
	return j.authorizedWithinBudget(capability, request)
}

func (j Judge) authorizedWithinBudget(capability *graph.Capability, request Request) Ruling {
	authorized := j.authorized(request)
	// A budget only narrows, so what is forbidden anyway is refused for that reason.
	if authorized.Decision != Deny && j.exceedsBudget(request) {
		return j.overBudget(capability, request)
	}
	if authorized.Decision != Deny && j.Budget != nil && len(j.Budget.Unpriced) > 0 {
		return j.unknownSpend(capability)
	}
	return authorized
}

func (j Judge) notReached(capability *graph.Capability) Ruling {
	reason := capability.Name + " is not reached: nothing provides it"
	if limits := j.Graph.WhyLacking(capability.ID); len(limits) > 0 {
		reason = capability.Name + " is not reached: " + strings.Join(limits, "; ")
	}
	if capability.State == graph.Blocked {
		var missing []string
		for _, prerequisite := range j.Graph.MissingPrerequisites(capability) {
			missing = append(missing, prerequisite.Name)
		}
		reason = fmt.Sprintf("%s is not reached: it needs %s first", capability.Name, words.List(missing, "and"))
	}
	return Ruling{Decision: Deny, Ground: Missing, Reason: reason, Remedy: "ambit goal " + capability.ID.Name()}
}

// actionNotReached is for an action that the working providers of a capability lack, and a failing one may have.
func (j Judge) actionNotReached(capability *graph.Capability, action node.ID) Ruling {
	for _, provider := range capability.Providers {
		check := j.Graph.Check(provider.ID)
		isBroken := check != nil && check.Lifecycle == health.Broken
		if isBroken && j.Graph.Performs(capability, []*setup.Entry{provider}, action) {
			j.FailedCheck = &FailedCheck{ID: check.ID, Cause: check.Record.Last.Cause}
			return j.failing(action.Name())
		}
	}
	return Ruling{
		Decision: Deny,
		Ground:   Missing,
		Reason:   action.Name() + " is not reached: " + strings.Join(j.Graph.WhyLacking(action), "; "),
		Remedy:   "ambit goal " + action.Name(),
	}
}

func (j Judge) failing(name string) Ruling {
	return Ruling{
		Decision: Deny,
		Ground:   Failing,
		Reason: fmt.Sprintf("%s cannot be used: the last check of %s failed (%s)",
			name, j.FailedCheck.ID, j.FailedCheck.Cause),
		Remedy: "ambit verify " + words.ShellQuote(string(j.FailedCheck.ID)),
	}
}

func (j Judge) exceedsBudget(request Request) bool {
	// Sums of dollars are not exact, and a spend that just meets the budget is within it.
	const roundingError = 5e-7
	return j.Budget != nil && j.Budget.Spent+request.Spend > j.Budget.Amount+roundingError
}

func (j Judge) overBudget(capability *graph.Capability, request Request) Ruling {
	total := j.Budget.Spent + request.Spend
	amount := fmt.Sprintf("$%.2f", total)
	if len(j.Budget.Unpriced) > 0 {
		amount = "at least " + amount
	}
	return Ruling{
		Decision: Deny,
		Ground:   OverBudget,
		Reason: fmt.Sprintf("%s has a budget of $%.2f a %s, and this would make it %s",
			capability.Name, j.Budget.Amount, j.Budget.Period, amount),
		Remedy: fmt.Sprintf("ambit budget set %s --amount %g --period %s",
			capability.ID.Name(), math.Ceil(total), j.Budget.Period),
	}
}

// unknownSpend leaves it to a person, since the budget may be spent or not.
func (j Judge) unknownSpend(capability *graph.Capability) Ruling {
	const maxNamed = 2
	return Ruling{
		Decision: Ask,
		Ground:   OverBudget,
		Reason: fmt.Sprintf("%s has a budget of $%.2f a %s, and Ambit cannot tell how much of it is spent: "+
			"it has no price for %s",
			capability.Name, j.Budget.Amount, j.Budget.Period, words.ShortList(j.Budget.Unpriced, maxNamed)),
		Remedy: "ambit prices",
	}
}

// authorized goes by the person's grants, and without one by the tree's default.
func (j Judge) authorized(request Request) Ruling {
	name := request.ID().Name()
	inForce := j.Grants.Resolve(request.Use, request.targets()...)
	ruling := Ruling{Decision: DecisionOf(inForce.Mode)}
	if inForce.Grant != nil {
		ruling.Ground = ByGrant
		ruling.Reason = fmt.Sprintf("%s, as %s granted", inForce.Grant, inForce.Grant.By)
	} else {
		ruling.Ground = ByDefault
		ruling.Reason = fmt.Sprintf("%s is %s by default", name, inForce.Mode)
	}
	ruling.Reason += j.askForTarget(request)
	switch {
	case ruling.Decision == Allow:
	case inForce.Grant != nil:
		ruling.Remedy = inForce.Grant.RevokeCommand()
	case ruling.Decision == Ask:
		ruling.Remedy = "ambit authority grant " + name + " autonomous"
	default:
		ruling.Remedy = "ambit authority grant " + name + " confirm"
	}
	return ruling
}

// DecisionOf is what a mode means for one use.
func DecisionOf(mode tree.Mode) Decision {
	switch mode {
	case tree.Autonomous:
		return Allow
	case tree.Confirm:
		return Ask
	}
	return Deny
}

// askForTarget tells, for a request with no target, of the scoped grants that one could bring into play.
func (j Judge) askForTarget(request Request) string {
	var scoped []string
	for _, g := range j.Grants {
		if g.Scope != "" && (g.ID == request.ID() || g.ID == request.Capability) {
			scoped = append(scoped, g.String())
		}
	}
	if request.Target != "" || len(scoped) == 0 {
		return ""
	}
	return "; the answer may differ with a target, since " + words.ShortList(scoped, 2)
}

// CanRun is Can for a step that Ambit itself is to run, whose capability must
// also have passed a check. It refuses, or else is Silent and leaves the step to the Policy.
func (j Judge) CanRun(request Request) Verdict {
	capability := j.Graph.Capability(request.Capability)
	verdict := Verdict{Decision: Deny, Layer: CapabilityLayer, Rule: unverified, Use: request.ID()}
	var ruling Ruling
	if request.IsOwnTool {
		ruling = j.authorizedWithinBudget(capability, request)
	} else {
		ruling = j.Can(request)
	}
	switch {
	case ruling.Decision == Deny:
		verdict.Rule = string(ruling.Ground)
		verdict.Reason = ruling.Reason
		verdict.Remedy = ruling.Remedy
	case request.IsOwnTool, capability.Lifecycle == health.Verified, capability.Lifecycle == health.Recovering:
		return Verdict{Decision: Silent}
	case j.Graph.Provable(capability):
		verdict.Reason = capability.Name + " has not passed a check"
		verdict.Remedy = "ambit verify " + capability.ID.Name()
	default:
		verdict.Reason = capability.Name + " has no check to pass"
		verdict.Remedy = fmt.Sprintf("declare a command for %s under [checks] in ambit.toml", capability.ID.Name())
	}
	return verdict
}
