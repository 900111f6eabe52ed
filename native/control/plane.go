// Package control stands between an agent and the machine. It evaluates a step,
// challenges a person for it where it must, has an adapter run it, and leaves a
// span in the audit trail for each of the three.
package control

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"time"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/grant"
	"ambit/core/ledger"
	"ambit/core/rule"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/tree"
	"ambit/native/adapter"
	"ambit/native/gate"
	"ambit/native/ops"
	"ambit/native/source"
	"ambit/native/store"
)

// Options are what a person chooses of a Plane.
type Options struct {
	adapter.Choice
	Mode authority.Mode
	// Rules come beside those of ambit.toml.
	Rules rule.Set
	// Timeout ends a step, and MostOutput is the bytes kept of each of its streams.
	Timeout   time.Duration
	MaxOutput int
	// Secrets are masked beside those of the environment.
	Secrets []secret.Text
}

// Plane runs the steps of one conversation.
type Plane struct {
	Options
	// Loaded is the map that steps are judged by, with Ambit's own tools on it.
	Loaded  *source.Loaded
	Gate    *gate.Gate
	Bounds  adapter.Bounds
	Adapter adapter.Adapter
	// Session names the conversation, and is the id of its trace.
	Session string

	caller *ops.Session
	key    store.Key
}

// Operations returns the operations that a plane calls.
func Operations() []ops.Any {
	return []ops.Any{
		ops.JudgeStep, ops.DraftStep, ops.SpendApproval, ops.RecordSpan, ops.RecordEntry, ops.RecordTokens, ops.Budgets,
	}
}

// New readies a plane. Without its database it would have neither grants nor a trail, so that is an error.
func New(ctx context.Context, caller *ops.Session, loaded *source.Loaded, options Options) (*Plane, error) {
	const traceIDBytes = 16
	if err := cmp.Or(options.Validate(), loaded.DatabaseErr); err != nil {
		return nil, err
	}
	// The key must be there before a sandbox can hide it.
	key, err := ops.EnsureKey(caller.Source)
	if err != nil {
		return nil, err
	}
	m := caller.Source.Machine
	keyVariable := loaded.AgentSettings().KeyVariable
	var secrets secret.Finder
	secrets.AddFromEnvironment(m.Env)
	secrets.AddFromSetting("key", m.Env[keyVariable])
	options.Secrets = append(options.Secrets, secrets.Found...)
	p := &Plane{
		Options: options,
		Loaded:  ops.WithOwnTools(ctx, caller, loaded),
		Gate:    gate.New(caller.Source.Loader, m, setup.AmbitRuntime),
		Session: newID(traceIDBytes),
		caller:  caller,
		key:     key,
	}
	p.Gate.Setup = p.Loaded.AssembledSetup()
	p.Bounds = adapter.NewBounds(p.Gate.World(), keyVariable)
	p.Adapter = adapter.New(options.Choice, p.Bounds)
	return p, nil
}

// Call calls one of Operations for a plane's conversation, on its map.
func Call[In, Out any](ctx context.Context, p *Plane, op *ops.Operation[In, Out], in In) (Out, error) {
	return op.CallOn(ctx, p.caller, p.Loaded, in)
}

func newID(bytes int) string {
	id := make([]byte, bytes)
	_, _ = rand.Read(id) // it never fails
	return hex.EncodeToString(id)
}

// Step is one thing to do.
type Step struct {
	Use    grant.Use
	Target string
	// Call is what the gate judges, and Shown what a person reads.
	Call  authority.Call
	Shown string
	// Argv is for the adapter. A step that Ambit does itself has Do instead.
	Argv []string
	Do   func(ctx context.Context, output io.Writer) error
	// OutOfBounds is why Do would refuse, where that is known beforehand.
	OutOfBounds error
}

// Challenge asks a person's leave for a step. It returns nil if they gave it,
// and may add to the receipt.
type Challenge func(authority.Verdict, *api.Receipt) error

// Mask hides every secret that the plane knows of or can tell.
func (p *Plane) Mask(text string) string { return secret.Mask(text, p.Secrets...) }

// Run takes a step through. An error is the trail's: no step runs unrecorded.
// With always, the challenge is made even for a step that the gate allows.
func (p *Plane) Run(ctx context.Context, step Step, challenge Challenge, always bool) (api.Receipt, error) {
	const spanBytes = 8
	r := api.Receipt{Capability: step.Use.ID().Name(), Command: p.Mask(step.Shown), Adapter: p.Adapter.String(), Trace: p.Session}
	var parent string
	start := time.Now()
	span := func(action ledger.Action, failed bool, detail string) error {
		s := &ledger.Span{Trace: p.Session, ID: newID(spanBytes), Parent: parent, Adapter: adapter.NameOf(p.Adapter), Micros: time.Since(start).Microseconds(), Failed: failed}
		event := ledger.Event{At: start, Actor: p.caller.Actor, Action: action, Target: string(step.Use.ID()), Detail: api.SanitizeText(p.Mask(detail)), Span: s}
		parent, start = cmp.Or(parent, s.ID), time.Now()
		_, err := Call(ctx, p, ops.RecordSpan, event)
		return err
	}
	refuse := func(reason string) { r.Outcome, r.Code, r.Reason = api.StepRefused, api.RefusalCode, p.Mask(reason) }

	verdict, err := p.evaluate(ctx, step)
	if err == nil {
		err = span(ledger.Evaluation, verdict.Decision == authority.Deny, fmt.Sprintf("%s (%s): %s", verdict.Decision, verdict.Layer, verdict.Reason))
	}
	if r.Lift = verdict.Lift; err != nil || verdict.Decision == authority.Deny {
		refuse(verdict.Reason)
		return r, err
	}
	if verdict.Decision != authority.Allow || always {
		withheld := challenge(verdict, &r)
		if withheld != nil {
			refuse(withheld.Error())
		}
		if err := span(ledger.Challenge, withheld != nil, map[bool]string{true: "allowed", false: "refused"}[withheld == nil]+suffix(r.Proposal)+suffix(r.Reason)); err != nil || withheld != nil {
			return r, err
		}
	}
	r.Lift = ""
	p.carryOut(ctx, step, &r)
	return r, span(ledger.Receipt, r.Outcome == api.StepFailed, fmt.Sprintf("%s: `%s`%s", r.Outcome, r.Command, suffix(r.Reason)))
}

func suffix(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// networkScope is the scope of the grant that lets a container onto the network.
const networkScope = "network"

func (p *Plane) evaluate(ctx context.Context, step Step) (authority.Verdict, error) {
	onCapability, err := Call(ctx, p, ops.JudgeStep, authority.Request{Use: step.Use, Target: step.Target})
	if err != nil || onCapability.Decision == authority.Deny {
		return onCapability, err
	}
	rules := p.Gate.Policy(p.Mode, p.Session)
	rules.Rules = rules.Rules.With(p.Rules, true)
	verdict := rules.Decide(step.Call)
	if verdict.Decision != authority.Deny && step.OutOfBounds != nil {
		verdict = authority.Verdict{Decision: authority.Deny, Layer: authority.AdapterLayer, Reason: step.OutOfBounds.Error()}
	}
	if verdict.Decision == authority.Deny || step.Argv == nil {
		return verdict, nil
	}
	if adapter.WantsNetwork(p.Adapter) {
		if ruling := rules.Grants.Rule(step.Use, networkScope); ruling.Grant == nil || ruling.Grant.Scope != networkScope || ruling.Mode != tree.Autonomous {
			return authority.Verdict{
				Decision: authority.Deny, Layer: authority.AdapterLayer, Reason: "a container gets the network only under a grant",
				Lift: fmt.Sprintf("ambit authority grant %s autonomous --scope %s", step.Use.ID().Name(), networkScope),
			}, nil
		}
	}
	if err := p.Ready(ctx, step.Argv); err != nil {
		verdict = authority.Verdict{Decision: authority.Deny, Layer: authority.AdapterLayer, Reason: err.Error()}
	}
	return verdict, nil
}

// Ready says why the adapter could not run argv.
func (p *Plane) Ready(ctx context.Context, argv []string) error {
	const toStart = 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, toStart)
	defer cancel()
	if err := p.Adapter.Ready(ctx, argv); err != nil {
		return fmt.Errorf("the adapter %s cannot start: %w", adapter.NameOf(p.Adapter), err)
	}
	return nil
}

func (p *Plane) carryOut(ctx context.Context, step Step, r *api.Receipt) {
	if adapter.NameOf(p.Adapter) == adapter.Simulated {
		r.Outcome, r.Reason = api.StepSimulated, "the step was recorded, and nothing ran"
		return
	}
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	start, stdout, stderr := time.Now(), &capped{most: p.MaxOutput}, &capped{most: p.MaxOutput}
	var code int
	var err error
	if step.Do != nil {
		err = step.Do(ctx, stdout)
	} else if code, err = p.Adapter.Run(ctx, step.Argv, stdout, stderr); err == nil || code != 0 {
		r.ExitCode = &code
	}
	r.Stdout, r.Stderr, r.Truncated = stdout.text(p.Mask), stderr.text(p.Mask), stdout.cut() || stderr.cut()
	switch r.Outcome, r.Millis = api.StepFailed, time.Since(start).Milliseconds(); {
	case errors.Is(err, context.DeadlineExceeded):
		r.Reason = fmt.Sprintf("it was ended after %s", p.Timeout)
	case errors.Is(err, context.Canceled):
		r.Reason = "it was interrupted"
	case err != nil:
		r.Reason = p.Mask(err.Error())
	case code != 0:
		r.Reason = fmt.Sprintf("it ended with status %d", code)
	default:
		r.Outcome = api.StepRan
	}
}
