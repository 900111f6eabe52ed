package control

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/grant"
	"ambit/core/secret"
	"ambit/core/tree"
	"ambit/native/adapter"
	"ambit/native/ops"
	"ambit/native/process"
)

// Step is one action that an agent asks for.
type Step struct {
	Use    grant.Use
	Target string
	// Call is what the gate judges.
	Call authority.Call
	// Description is what a person reads in a prompt and in the receipt.
	Description string
	// Argv is the command that the adapter runs. It is nil if Do is set.
	Argv []string
	// Do carries out a step that Ambit runs in its own process.
	Do func(ctx context.Context, output io.Writer) error
	// OutOfBounds is the reason why Do would refuse, if that is known beforehand.
	OutOfBounds string
	// AlwaysChallenge makes the challenge even if the gate allows the step.
	AlwaysChallenge bool
	// IsOwnTool is as in an authority.Request.
	IsOwnTool bool
	// Failure is why the step cannot succeed, if that is known beforehand. Nobody is then asked about it.
	Failure error
	// Veto, if set, can refuse a step that nothing else has refused.
	Veto func(context.Context) error
	// Unsandboxed runs Argv with no sandbox. The challenge is then always made.
	Unsandboxed bool
	// OnJob, if set, has Argv run in the background. It gets the job, and returns the step's output.
	OnJob func(*Job) string
}

// adapterFor returns the adapter that runs a step.
func (p *Plane) adapterFor(step Step) adapter.Adapter {
	if step.Unsandboxed {
		return adapter.New(adapter.Choice{Level: adapter.Off}, p.Bounds)
	}
	return p.Adapter
}

// Challenge asks for a person's approval of a step, and returns nil if they give it.
// It may set the receipt's Proposal and Remedy.
type Challenge func(authority.Verdict, *api.Receipt) error

// Run evaluates a step, makes the challenge if one is needed, and runs the step. A refusal or
// a failed step is in the receipt. An error means that the database could not be read or
// written, and no step starts unless its evaluation and challenge have been recorded.
func (p *Plane) Run(ctx context.Context, step Step, challenge Challenge) (api.Receipt, error) {
	receipt := api.Receipt{
		Capability: step.Use.ID().Name(),
		Command:    p.maskDescription(step),
		Adapter:    p.adapterFor(step).String(),
		Trace:      p.Session,
	}
	spans := p.startSpans(step)

	verdict, err := p.evaluate(ctx, step)
	if err == nil {
		verdict = applyVeto(ctx, step, verdict)
		err = spans.recordEvaluation(ctx, verdict)
	}
	receipt.Remedy = verdict.Remedy
	if err != nil || verdict.Decision == authority.Deny {
		p.refuse(&receipt, verdict.Reason)
		return receipt, err
	}

	if step.Failure != nil {
		receipt.Outcome = api.StepFailed
		receipt.Reason = p.Mask(step.Failure.Error())
		receipt.Remedy = ""
		return receipt, spans.recordReceipt(ctx, receipt)
	}

	if verdict.Decision != authority.Allow || step.AlwaysChallenge || step.Unsandboxed {
		refusal := p.challengeInMode(step, challenge, verdict, &receipt)
		if refusal != nil {
			p.refuse(&receipt, refusal.Error())
		}
		err := spans.recordChallenge(ctx, receipt)
		if err != nil || refusal != nil {
			return receipt, err
		}
	}

	receipt.Remedy = ""
	p.execute(ctx, step, &receipt)
	if receipt.Outcome == api.StepRan {
		// Without this record, the taint check at worst asks again.
		_ = p.Gate.RecordRun(p.Session, step.Call)
	}
	return receipt, spans.recordReceipt(ctx, receipt)
}

// challengeInMode also refuses a step that is denied by a mode which the person chose while the question was open.
func (p *Plane) challengeInMode(step Step, challenge Challenge, verdict authority.Verdict, receipt *api.Receipt) error {
	modeBefore := p.CurrentMode()
	if err := challenge(verdict, receipt); err != nil || p.CurrentMode() == modeBefore {
		return err
	}
	if now := p.Policy().Decide(step.Call); now.Decision == authority.Deny {
		return errors.New(now.Reason)
	}
	return nil
}

func (p *Plane) maskDescription(step Step) string {
	if step.Argv == nil {
		return p.Mask(step.Description)
	}
	return secret.MaskCommand(step.Description, p.Secrets...)
}

// outputMask returns the mask for what a step prints, which also hides the passwords in the step's own command.
func (p *Plane) outputMask(step Step) func(string) string {
	secrets := secret.Finder{Found: slices.Clone(p.Secrets)}
	secrets.AddFromCommand(step.Call.Command)
	return func(text string) string { return secret.Mask(text, secrets.Found...) }
}

func (p *Plane) refuse(receipt *api.Receipt, reason string) {
	receipt.Outcome = api.StepRefused
	receipt.Code = api.RefusalCode
	receipt.Reason = p.Mask(reason)
}

// evaluate consults the step's capability, then the gate, then the adapter. The first denial wins.
// If none denies the step, the verdict is the gate's.
func (p *Plane) evaluate(ctx context.Context, step Step) (authority.Verdict, error) {
	request := authority.Request{Use: step.Use, Target: step.Target, IsOwnTool: step.IsOwnTool}
	verdict, err := Call(ctx, p, ops.JudgeStep, request)
	if err != nil || verdict.Decision == authority.Deny {
		return verdict, err
	}

	policy := p.Policy()
	verdict = policy.Decide(step.Call)
	if verdict.Decision == authority.Deny {
		return verdict, nil
	}

	if step.OutOfBounds != "" {
		return adapterDenial(step.OutOfBounds), nil
	}
	if step.Argv == nil {
		return verdict, nil
	}
	if adapter.WantsNetwork(p.Adapter) && !hasNetworkGrant(policy.Grants, step.Use) {
		return networkDenial(step.Use), nil
	}
	if err := p.CheckAdapter(ctx, step.Argv[0]); err != nil {
		return adapterDenial(err.Error()), nil
	}
	return verdict, nil
}

func applyVeto(ctx context.Context, step Step, verdict authority.Verdict) authority.Verdict {
	if step.Veto == nil || step.Failure != nil || verdict.Decision == authority.Deny {
		return verdict
	}
	if err := step.Veto(ctx); err != nil {
		return authority.Verdict{Decision: authority.Deny, Layer: authority.HookLayer, Reason: err.Error()}
	}
	return verdict
}

func adapterDenial(reason string) authority.Verdict {
	return authority.Verdict{Decision: authority.Deny, Layer: authority.AdapterLayer, Reason: reason}
}

// networkScope is the scope of the grant that lets a container onto the network.
const networkScope = "network"

// hasNetworkGrant reports whether use is autonomous in networkScope. A grant with no scope is not enough.
func hasNetworkGrant(grants grant.List, use grant.Use) bool {
	ruling := grants.Resolve(use, networkScope)
	return ruling.Grant != nil && ruling.Grant.Scope == networkScope && ruling.Mode == tree.Autonomous
}

func networkDenial(use grant.Use) authority.Verdict {
	verdict := adapterDenial("a container gets the network only under a grant")
	verdict.Remedy = fmt.Sprintf("ambit authority grant %s autonomous --scope %s", use.ID().Name(), networkScope)
	return verdict
}

// execute runs a step that was allowed, and puts its output and outcome in the receipt.
func (p *Plane) execute(ctx context.Context, step Step, receipt *api.Receipt) {
	if adapter.NameOf(p.Adapter) == adapter.Simulated {
		receipt.Outcome = api.StepSimulated
		receipt.Reason = "the step was recorded, and nothing ran"
		return
	}
	if step.OnJob != nil {
		receipt.Outcome = api.StepRan
		receipt.Stdout = step.OnJob(p.startJob(step, receipt.Command))
		return
	}
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()

	start := time.Now()
	stdout := &cappedBuffer{limit: p.MaxOutput}
	stderr := &cappedBuffer{limit: p.MaxOutput}
	var status int
	var err error
	if step.Do != nil {
		err = step.Do(ctx, stdout)
	} else {
		killOrphans := process.AdoptOrphans()
		status, err = p.adapterFor(step).Run(ctx, step.Argv, stdout, stderr)
		killOrphans()
		hasStatus := err == nil || status != 0
		if hasStatus {
			receipt.ExitCode = &status
		}
	}

	mask := p.outputMask(step)
	receipt.Stdout = stdout.maskedText(mask)
	receipt.Stderr = stderr.maskedText(mask)
	receipt.Truncated = stdout.truncated() || stderr.truncated()
	receipt.Millis = time.Since(start).Milliseconds()
	if err == nil && status == 0 {
		receipt.Outcome = api.StepRan
		return
	}
	receipt.Outcome = api.StepFailed
	receipt.Reason = p.failureReason(status, err)
}

func (p *Plane) failureReason(status int, err error) string {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("it was ended after %s", p.Timeout)
	case errors.Is(err, context.Canceled):
		return "it was interrupted"
	case err != nil:
		return p.Mask(err.Error())
	}
	return fmt.Sprintf("it ended with status %d", status)
}
