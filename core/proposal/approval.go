package proposal

import (
	"fmt"
	"time"
)

// heldCallTTL is how long a call that the gate holds back is of interest. What it would destroy changes quickly.
const heldCallTTL = time.Hour

// ApprovalTTL returns how long an approval of the draft lasts unless the person says otherwise.
func (d Draft) ApprovalTTL() time.Duration {
	if d.IsHeldCall() {
		return heldCallTTL
	}
	return 24 * time.Hour
}

// IsWaiting reports whether someone waits for a decision at the time now. An agent soon moves on from a refused call.
func (p Proposal) IsWaiting(now time.Time) bool {
	isStale := p.IsHeldCall() && now.Sub(p.Drafted) >= heldCallTTL
	return p.State == Waiting && !isStale
}

// AsOf returns a copy of the proposal as it stands at the time now, when it or its approval may have expired.
func (p Proposal) AsOf(now time.Time) Proposal {
	if p.State == Approved && !now.Before(p.Expires) || p.State == Waiting && !p.IsWaiting(now) {
		p.State = Expired
	}
	return p
}

// IsOpen reports whether the proposal can still be approved or rejected.
func (p Proposal) IsOpen() bool {
	return p.State == Waiting || p.State == Approved || p.State == Expired
}

// Approve records that the person by approves the proposal until the time until, in
// place of any earlier decision. It signs the approval with the keyed hash seal.
func (p *Proposal) Approve(by string, now, until time.Time, seal func(string) string) error {
	if err := p.decide(Approved, by, now); err != nil {
		return err
	}
	p.Expires = until
	p.Signature = seal(p.textToSign())
	return nil
}

// Reject records that the person by rejects the proposal, and withdraws any earlier approval.
func (p *Proposal) Reject(by string, now time.Time) error {
	if err := p.decide(Rejected, by, now); err != nil {
		return err
	}
	p.Expires = time.Time{}
	p.Signature = ""
	return nil
}

func (p *Proposal) decide(state Stage, by string, now time.Time) error {
	if p.State == Applied && p.IsHeldCall() {
		return fmt.Errorf("the approval of %s was used; if the agent tries again, the gate names a new proposal", p.ID)
	}
	if !p.IsOpen() {
		return fmt.Errorf("%s is %s, so it can no longer be approved or rejected; draft a new proposal", p.ID, p.State)
	}
	p.State = state
	p.DecidedBy = by
	p.Decided = now
	return nil
}

// SpendApproval uses the approval up and marks the proposal as applied. If the approval
// is missing, expired, spent or wrongly signed, it says so and changes nothing.
func (p *Proposal) SpendApproval(now time.Time, seal func(string) string) error {
	state := p.AsOf(now).State
	switch {
	case state == Waiting:
		return fmt.Errorf(`%s is not approved; a person must run "ambit approve %[1]s"`, p.ID)
	case state == Expired:
		return fmt.Errorf(`the approval of %s has expired; a person must run "ambit approve %[1]s" again`, p.ID)
	case state == Rejected:
		return fmt.Errorf("%s was rejected by %s", p.ID, p.DecidedBy)
	case state != Approved:
		return fmt.Errorf("the approval of %s has already been used; draft a new proposal", p.ID)
	case !p.hasValidSignature(seal):
		return fmt.Errorf(`%s has changed since it was approved; read it with "ambit proposals %[1]s"`, p.ID)
	}
	p.State = Applied
	p.Applied = now
	return nil
}

// textToSign ties an approval to one proposal, its draft, the approver and the expiry.
func (p Proposal) textToSign() string {
	return fmt.Sprintf("approval %q %s %q %d", p.ID, p.Hash, p.DecidedBy, p.Expires.UnixMilli())
}

func (p Proposal) hasValidSignature(seal func(string) string) bool {
	expected := seal(p.textToSign())
	// Both signatures are hashed once more, so that the time that the comparison
	// takes reveals nothing about the expected one.
	return seal(p.Signature) == seal(expected)
}
