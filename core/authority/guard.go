package authority

import (
	"slices"
	"strings"

	"ambit/core/guard"
	"ambit/core/node"
	"ambit/core/rule"
	"ambit/core/words"
)

// The guard is the layer that stops a call which would destroy something. The
// guard package finds the losses, and this file makes a verdict of them.

// partLoss is a loss, and the part of the call that causes it.
type partLoss struct {
	guard.Loss
	part part
}

func (p *Policy) denyByGuard(call *analysis) *Verdict {
	if p.Rules.Guard != rule.SetToDeny {
		return nil
	}
	return p.guardVerdict(call, Deny)
}

func (p *Policy) askByGuard(call *analysis) *Verdict {
	if p.Rules.Guard == rule.SetOff || p.Rules.Guard == rule.SetToDeny || p.Mode == Yolo {
		return nil
	}
	return p.guardVerdict(call, Ask)
}

// guardVerdict tells of every loss that nothing allows, since one yes would let them all happen.
func (p *Policy) guardVerdict(call *analysis, decision Decision) *Verdict {
	losses := slices.DeleteFunc(p.lossesOf(p.asItWouldRun(call)), func(loss partLoss) bool {
		// Where Ambit runs the step itself, any grant for it is a person's yes.
		isGranted := decision == Ask && p.Mode != "" && p.autonomousGrantFor(loss.part) != nil
		return isGranted || p.isNamedByGrant(loss) || p.isNamedByRule(loss)
	})
	if len(losses) == 0 {
		return nil
	}
	// A loss that is sure comes before one that has a condition.
	slices.SortStableFunc(losses, func(a, b partLoss) int { return strings.Compare(a.Condition, b.Condition) })
	first := losses[0]
	const otherwise = `, or set guard = "off" under [permissions] in ambit.toml`
	return first.part.verdict(Verdict{
		Decision:  decision,
		Layer:     GuardLayer,
		Rule:      string(first.Kind),
		Reason:    describeLoss(first.Loss) + describeFurtherLosses(losses),
		Remedy:    p.howToAllow(first) + otherwise,
		Condition: first.Condition,
		Trail:     Trail{Reason: trailOfLoss(first.Loss), Remedy: "add an allow rule that names the call" + otherwise},
	})
}

// asItWouldRun returns the analysis of a call in which a "cd" to a missing folder
// fails and the script goes on. The rules go by what was meant, and the guard by this.
func (p *Policy) asItWouldRun(call *analysis) *analysis {
	mayExist := func(dir string) bool { return p.Disk == nil || p.Exists(dir) }
	missing := slices.DeleteFunc(slices.Clone(call.uncheckedDirs), mayExist)
	if len(missing) == 0 || call.server != nil {
		return call
	}
	return p.complete(&analysis{Call: call.Call, missingDirs: missing})
}

func describeLoss(loss guard.Loss) string {
	if loss.Examples == "" {
		return loss.Stake
	}
	return loss.Stake + ". At stake: " + displayText(loss.Examples)
}

// describeFurtherLosses returns a sentence for each of the first few losses after the first, and counts the rest.
func describeFurtherLosses(losses []partLoss) string {
	const maxDescribed = 4
	seen := map[string]bool{describeLoss(losses[0].Loss): true}
	text := ""
	for _, loss := range losses {
		description := describeLoss(loss.Loss)
		if !seen[description] && len(seen) < maxDescribed {
			text += ". Also, `" + displayText(loss.part.text) + "` " + description
		}
		seen[description] = true
	}
	if undescribed := len(seen) - maxDescribed; undescribed > 0 {
		text += ". There is more at stake in " + words.Count(undescribed, "further command")
	}
	return text
}

// trailOfLoss names the command by its program and subcommand, and quotes nothing else of it.
func trailOfLoss(loss guard.Loss) string {
	if len(loss.Names) == 0 || loss.Kind == guard.Credentials {
		return loss.Stake
	}
	return "(" + displayText(strings.Join(loss.Names, " ")) + ") " + loss.Stake
}

// withStake adds to a question what the guard would have asked, since a yes to the one is a yes to both.
func (p *Policy) withStake(call *analysis, verdict *Verdict) *Verdict {
	if verdict.Decision != Ask || verdict.Layer == GuardLayer || verdict.Layer == ModeLayer {
		return verdict
	}
	if guarded := p.askByGuard(call); guarded != nil && guarded.Condition == "" {
		verdict.Reason += ". Also, " + guarded.Reason
		verdict.Trail.Reason += ", and " + guarded.Trail.Reason
	}
	return verdict
}

// lossesOf returns what each part of a call would lose, in order.
func (p *Policy) lossesOf(call *analysis) []partLoss {
	inspector := guard.NewInspector(guard.Machine{
		Environment:  p.Environment,
		ProjectRoots: p.ProjectRoots,
		NoteFolders:  p.NoteFolders,
		Disk:         p.Disk,
		Git:          p.Git,
		Resolve:      p.Resolve,
		Glob:         p.Glob,
		FindProgram:  p.FindProgram,
	}, call.commands)

	var found []partLoss
	for _, part := range call.parts {
		var losses []guard.Loss
		switch {
		case part.command != nil:
			losses = inspector.Command(part.command)
		case part.file != nil:
			losses = inspector.File(part.accesses[0].FileAccess)
		case part.server != nil:
			losses = guard.Tool(part.server.Tool, call.argumentValues(), call.goesToDatabase())
		}
		for _, loss := range losses {
			found = append(found, partLoss{Loss: loss, part: part})
		}
	}
	return found
}

func (a *analysis) goesToDatabase() bool {
	hasSQL := slices.ContainsFunc(a.Arguments, func(argument Argument) bool { return argument.Name == "sql" })
	return hasSQL || a.server.uses(node.DataAccess) || a.server.uses(node.ProductionDatabase)
}
