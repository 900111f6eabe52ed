package api

import (
	"fmt"
	"strings"
	"time"

	"ambit/core/node"
	"ambit/core/proposal"
)

// maxEarlierProposals is how many earlier proposals are shown beside a proposal.
const maxEarlierProposals = 3

// Proposals answers: what was drafted, and what waits for a person's decision?
type Proposals struct {
	Origin
	Waiting   int            `json:"waiting"`
	Proposals []ProposalView `json:"proposals"`
}

// ProposalView is a proposal as it is shown to the person who decides it.
type ProposalView struct {
	proposal.Proposal
	// EarlierDecisions describes the earlier proposals and the grants for the same capability.
	EarlierDecisions []string `json:"earlier"`
	// IsByHand is set if every step is the person's to do, so that "ambit apply" has nothing to write.
	IsByHand bool `json:"by_hand,omitempty"`
}

// Proposals lists the proposals with the given ids. With no ids it lists all, newest first.
func (m *Map) Proposals(ids ...string) (Proposals, error) {
	var listed []proposal.Proposal
	for _, id := range ids {
		p, err := m.Proposal(id)
		if err != nil {
			return Proposals{}, err
		}
		listed = append(listed, p)
	}
	if len(ids) == 0 {
		listed = m.records.Proposals
	}
	return Proposals{
		Origin:    m.origin(),
		Waiting:   len(m.waitingProposals()),
		Proposals: each(listed, m.ProposalView),
	}, nil
}

// Proposal finds a proposal by its id, such as "p3", or by its number alone.
func (m *Map) Proposal(id string) (proposal.Proposal, error) {
	for _, p := range m.records.Proposals {
		if p.ID == id || p.ID == "p"+id {
			return p, nil
		}
	}
	return proposal.Proposal{}, fmt.Errorf(`no proposal %q; "ambit proposals" lists them`, id)
}

func (m *Map) waitingProposals() []proposal.Proposal {
	return where(m.records.Proposals, func(p proposal.Proposal) bool { return p.IsWaiting(m.records.Now) })
}

// ProposalView returns p as it stands now, without its signature and with the earlier decisions that bear on it.
func (m *Map) ProposalView(p proposal.Proposal) ProposalView {
	earlier := atMost(m.describeEarlierProposals(p), maxEarlierProposals)
	earlier = append(earlier, m.describeGrantsOn(p.Capability)...)
	view := ProposalView{Proposal: p.AsOf(m.records.Now), EarlierDecisions: earlier, IsByHand: p.IsManual()}
	view.Signature = ""
	return view
}

// describeEarlierProposals describes the closed proposals for the same
// capability that were drafted before p. One to run a command is compared only with its like.
func (m *Map) describeEarlierProposals(p proposal.Proposal) []string {
	sentences := []string{}
	for _, other := range m.records.Proposals {
		isAlike := other.Capability == p.Capability && (other.Command == nil) == (p.Command == nil)
		isAlike = isAlike && (!p.ChangesRules() || other.Runtime == p.Runtime)
		isAlike = isAlike && (p.Change == nil && other.Change == nil || other.Title == p.Title)
		isEarlier := other.ID != p.ID && other.Drafted.Before(p.Drafted)
		if isAlike && isEarlier && !other.IsOpen() {
			sentences = append(sentences, fmt.Sprintf("%s, which %s decided on %s, is %s.",
				other.ID, other.DecidedBy, other.Decided.Format(time.DateOnly), other.State))
		}
	}
	return sentences
}

// describeGrantsOn describes the grants on a capability and on its actions.
func (m *Map) describeGrantsOn(capability node.ID) []string {
	var sentences []string
	for _, g := range m.records.Grants {
		isOnAction := g.ID.Kind() == node.Action && strings.HasPrefix(g.ID.Name(), capability.Name()+"/")
		if g.ID == capability || isOnAction {
			sentences = append(sentences, fmt.Sprintf("%s, as %s granted.", g, g.By))
		}
	}
	return sentences
}

// Edits answers: what was written, or would be in a dry run?
type Edits struct {
	DryRun bool   `json:"dry_run"`
	Edits  []Edit `json:"edits"`
	// ManualSteps lists what the person must still do by hand.
	ManualSteps []string `json:"left"`
}

// Edit is a change to one file.
type Edit struct {
	File string `json:"file"`
	// Diff has no lines of context, because the lines around a change may hold keys.
	Diff   string `json:"diff"`
	Backup string `json:"backup,omitempty"`
}

// ApplyResult answers: what came of applying or rolling back a proposal?
type ApplyResult struct {
	ID    string         `json:"id"`
	State proposal.Stage `json:"state"`
	Edits
	Checks []Check `json:"checks"`
	// Unchecked lists the servers that were written and whose checks were interrupted.
	Unchecked []string `json:"unchecked"`
	// Changed lists the capabilities that applying the proposal reached, or that rolling it back lost.
	Changed []Ref `json:"moved"`
}

// ReachedOnlyHere lists the capabilities that are reached in m and not in other.
func (m *Map) ReachedOnlyHere(other *Map) []Ref {
	refs := []Ref{}
	for _, c := range where(m.graph.Capabilities, isReached) {
		if inOther := other.graph.Capability(c.ID); inOther == nil || !isReached(inOther) {
			refs = append(refs, capabilityRef(c))
		}
	}
	return refs
}
