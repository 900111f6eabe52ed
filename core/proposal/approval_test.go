package proposal

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

var (
	approvedAt = time.Unix(1_800_000_000, 0)
	expiresAt  = approvedAt.Add(time.Hour)
)

func seal(text string) string { return Digest([]byte("this key " + text)) }

func sealWithAnotherKey(text string) string { return Digest([]byte("another key " + text)) }

func newProposal(state Stage) Proposal {
	return Proposal{ID: "p1", Hash: "abc", Progress: Progress{State: state}}
}

func newApproved(t *testing.T) Proposal {
	t.Helper()
	proposal := newProposal(Waiting)
	if err := proposal.Approve("ada", approvedAt, expiresAt, seal); err != nil {
		t.Fatal(err)
	}
	return proposal
}

// checkRefused checks that SpendApproval fails with an error that holds want,
// and leaves the proposal as it was.
func checkRefused(t *testing.T, proposal Proposal, now time.Time, want string) {
	t.Helper()
	before := proposal
	err := proposal.SpendApproval(now, seal)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
	if !reflect.DeepEqual(proposal, before) {
		t.Errorf("the refusal changed the proposal to %+v", proposal)
	}
}

func TestOnlyAnOpenProposalCanBeDecided(t *testing.T) {
	tests := []struct {
		state    Stage
		wantOpen bool
	}{
		{Waiting, true},
		{Approved, true},
		{Expired, true},
		{Rejected, false},
		{Applied, false},
		{Failed, false},
		{RolledBack, false},
	}
	for _, test := range tests {
		t.Run(string(test.state), func(t *testing.T) {
			want := Progress{State: test.state}
			if test.wantOpen {
				want = Progress{State: Approved, DecidedBy: "ada", Decided: approvedAt, Expires: expiresAt}
				// Stored approvals stay valid only while this text stays the same.
				want.Signature = seal(`approval "p1" abc "ada" 1800003600000`)
			}
			proposal := newProposal(test.state)
			err := proposal.Approve("ada", approvedAt, expiresAt, seal)
			if (err == nil) != test.wantOpen || !reflect.DeepEqual(proposal.Progress, want) {
				t.Errorf("got %+v and the error %v, want %+v", proposal.Progress, err, want)
			}

			if test.wantOpen {
				want = Progress{State: Rejected, DecidedBy: "ada", Decided: approvedAt}
			}
			proposal = newProposal(test.state)
			err = proposal.Reject("ada", approvedAt)
			if (err == nil) != test.wantOpen || !reflect.DeepEqual(proposal.Progress, want) {
				t.Errorf("rejecting: got %+v and the error %v, want %+v", proposal.Progress, err, want)
			}
		})
	}
}

func TestRejectionWithdrawsAnApproval(t *testing.T) {
	proposal := newApproved(t)
	rejectedAt := approvedAt.Add(time.Minute)
	if err := proposal.Reject("grace", rejectedAt); err != nil {
		t.Fatal(err)
	}
	want := Progress{State: Rejected, DecidedBy: "grace", Decided: rejectedAt}
	if !reflect.DeepEqual(proposal.Progress, want) {
		t.Errorf("got %+v, want %+v", proposal.Progress, want)
	}
	checkRefused(t, proposal, rejectedAt, "p1 was rejected by grace")
}

func TestOnlyAnApprovalExpires(t *testing.T) {
	tests := []struct {
		state       Stage
		sinceExpiry time.Duration
		want        Stage
	}{
		{Approved, -time.Nanosecond, Approved},
		{Approved, 0, Expired},
		{Approved, time.Hour, Expired},
		{Waiting, time.Hour, Waiting},
		{Applied, time.Hour, Applied},
	}
	for _, test := range tests {
		proposal := newProposal(test.state)
		proposal.Expires = expiresAt
		if got := proposal.AsOf(expiresAt.Add(test.sinceExpiry)).State; got != test.want {
			t.Errorf("%s, %s after its expiry: got %s, want %s", test.state, test.sinceExpiry, got, test.want)
		}
	}
}

func TestAnExpiredApprovalCanBeRenewed(t *testing.T) {
	proposal := newApproved(t)
	checkRefused(t, proposal, expiresAt, "has expired")
	if err := proposal.Approve("ada", expiresAt, expiresAt.Add(time.Hour), seal); err != nil {
		t.Fatal(err)
	}
	if err := proposal.SpendApproval(expiresAt, seal); err != nil {
		t.Error(err)
	}
}

func TestAnApprovalIsSpentOnce(t *testing.T) {
	proposal := newApproved(t)
	now := approvedAt.Add(time.Minute)
	if err := proposal.SpendApproval(now, seal); err != nil {
		t.Fatal(err)
	}
	if proposal.State != Applied || !proposal.Applied.Equal(now) {
		t.Errorf("got %+v, want it applied at %v", proposal.Progress, now)
	}
	checkRefused(t, proposal, now, "has already been used")
}

func TestSpendRefuses(t *testing.T) {
	const changed = "has changed since it was approved"
	tests := []struct {
		name string
		edit func(*Proposal) // applied to a valid approval
		want string
	}{
		{"a waiting proposal", func(p *Proposal) { p.State = Waiting }, "is not approved"},
		{"a failed proposal", func(p *Proposal) { p.State = Failed }, "has already been used"},
		{"a rolled-back proposal", func(p *Proposal) { p.State = RolledBack }, "has already been used"},
		{"a changed draft", func(p *Proposal) { p.Hash = "abd" }, changed},
		{"the approval of another proposal", func(p *Proposal) { p.ID = "p2" }, changed},
		{"a changed approver", func(p *Proposal) { p.DecidedBy = "grace" }, changed},
		{"an extended expiry", func(p *Proposal) { p.Expires = expiresAt.Add(time.Millisecond) }, changed},
		{"a missing signature", func(p *Proposal) { p.Signature = "" }, changed},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			proposal := newApproved(t)
			test.edit(&proposal)
			checkRefused(t, proposal, approvedAt, test.want)
		})
	}
}

func TestSpendRefusesAnApprovalSignedWithAnotherKey(t *testing.T) {
	proposal := newProposal(Waiting)
	if err := proposal.Approve("ada", approvedAt, expiresAt, sealWithAnotherKey); err != nil {
		t.Fatal(err)
	}
	checkRefused(t, proposal, approvedAt, "has changed since it was approved")
}
