package control

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"time"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/ledger"
	"ambit/native/adapter"
	"ambit/native/ops"
)

// The sizes of ids in OpenTelemetry, to which the spans can be exported.
const (
	traceIDBytes = 16
	spanIDBytes  = 8
)

// spanRecorder writes the stages of one step to the audit trail. Each span starts
// where the one before it ended, and the first is the parent of the others.
type spanRecorder struct {
	plane    *Plane
	target   string
	parentID string
	start    time.Time
	// isUnsandboxed is as in the Step.
	isUnsandboxed bool
}

func (p *Plane) startSpans(step Step) *spanRecorder {
	return &spanRecorder{plane: p, target: string(step.Use.ID()), start: time.Now(), isUnsandboxed: step.Unsandboxed}
}

func (r *spanRecorder) recordEvaluation(ctx context.Context, verdict authority.Verdict) error {
	detail := fmt.Sprintf("%s (%s): %s", verdict.Decision, verdict.Layer, verdict.Reason)
	if verdict.Remedy != "" {
		detail += ". To lift it: " + verdict.Remedy
	}
	return r.record(ctx, ledger.Evaluation, verdict.Decision == authority.Deny, detail)
}

func (r *spanRecorder) recordChallenge(ctx context.Context, receipt api.Receipt) error {
	refused := receipt.Outcome == api.StepRefused
	detail := "allowed"
	if refused {
		detail = "refused"
	}
	if r.isUnsandboxed {
		detail += " outside the sandbox"
	}
	detail += parenthesised(receipt.Proposal) + parenthesised(receipt.Reason)
	return r.record(ctx, ledger.Challenge, refused, detail)
}

func (r *spanRecorder) recordReceipt(ctx context.Context, receipt api.Receipt) error {
	detail := fmt.Sprintf("%s: `%s`%s", receipt.Outcome, receipt.Command, parenthesised(receipt.Reason))
	return r.record(ctx, ledger.Receipt, receipt.Outcome == api.StepFailed, detail)
}

func (r *spanRecorder) record(ctx context.Context, action ledger.Action, failed bool, detail string) error {
	span := &ledger.Span{
		Trace:   r.plane.Session,
		ID:      NewSpanID(),
		Parent:  r.parentID,
		Adapter: adapter.NameOf(r.plane.Adapter),
		Micros:  time.Since(r.start).Microseconds(),
		Failed:  failed,
	}
	event := ledger.Event{
		At:     r.start,
		Actor:  r.plane.caller.Actor,
		Action: action,
		Target: r.target,
		Detail: api.SanitizeText(r.plane.Mask(detail)),
		Span:   span,
	}
	if r.parentID == "" {
		r.parentID = span.ID
	}
	r.start = time.Now()
	_, err := Call(ctx, r.plane, ops.RecordSpan, event)
	return err
}

// parenthesised returns " (text)", or nothing for an empty text.
func parenthesised(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// NewSpanID returns an id for a new span.
func NewSpanID() string { return randomID(spanIDBytes) }

// randomID returns size random bytes in hexadecimal.
func randomID(size int) string {
	id := make([]byte, size)
	_, _ = rand.Read(id) // it never fails
	return hex.EncodeToString(id)
}
