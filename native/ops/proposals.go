package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"ambit/core/api"
	"ambit/core/history"
	"ambit/core/ledger"
	"ambit/core/proposal"
	"ambit/native/store"
	"ambit/readers/configedit"
)

// ProposeInput is the input of Propose.
type ProposeInput struct {
	Capability string `json:"capability,omitempty"`
	Server     string `json:"server,omitempty" jsonschema:"in place of capability: one in the catalog, or one to copy"`
	To         string `json:"to,omitempty" jsonschema:"the runtimes for server; yours by default"`
	Option     int    `json:"option,omitempty" jsonschema:"from ambit_plan, counted from 1"`
	Purpose    string `json:"purpose,omitempty" jsonschema:"why you need it"`
}

// Propose drafts the change that would reach a capability or add a server, for a person to decide.
var Propose = &Operation[ProposeInput, api.ProposalView]{
	Info: Info{Name: "propose", Effect: Records, OwnSetupOnly: true},
	Check: func(in ProposeInput) error {
		if (in.Capability == "") == (in.Server == "") || in.To != "" && in.Server == "" {
			return errors.New(`name either a "capability", or a "server" and where it goes`)
		}
		return nil
	},
	Run: func(_ context.Context, c *Call, in ProposeInput) (api.ProposalView, error) {
		if in.Server != "" {
			return proposeServer(c, in)
		}
		if c.DatabaseErr != nil {
			return api.ProposalView{}, c.DatabaseErr
		}
		draft, err := c.DraftProposal(in.Capability, in.Option, in.Purpose)
		if err != nil {
			return api.ProposalView{}, err
		}
		configedit.Preview(c.machine(), &draft)
		return fileDraft(c, draft)
	},
}

func fileDraft(c *Call, draft proposal.Draft) (api.ProposalView, error) {
	var id string
	after, err := c.Write(func(db *store.Store) (err error) {
		progress := proposal.Progress{State: proposal.Waiting, DraftedBy: c.Actor, Drafted: time.Now()}
		id, err = db.AddProposal(draft, progress)
		return err
	})
	if err != nil {
		return api.ProposalView{}, err
	}
	filed, err := after.Proposal(id)
	return after.ProposalView(filed), err
}

// ProposalsInput is the input of Proposals.
type ProposalsInput struct {
	// IDs have spaces between them. None stands for all.
	IDs string `json:"id,omitempty"`
}

// Proposals lists drafts, and what became of them.
var Proposals = &Operation[ProposalsInput, api.Proposals]{
	Info: Info{Name: "proposals", Effect: Reads},
	Run: func(_ context.Context, c *Call, in ProposalsInput) (api.Proposals, error) {
		return c.Proposals(strings.Fields(in.IDs)...)
	},
}

// DecideInput is the input of Decide.
type DecideInput struct {
	// Approve is false to reject.
	Approve bool     `json:"approve"`
	IDs     []string `json:"ids"`
	// Hashes, if set, are those that the person was shown, by id. A draft with another hash is not decided.
	Hashes map[string]string `json:"hashes,omitempty"`
	// TTL is how long an approval lasts, such as "10m". Without one it is as long as the draft says.
	TTL string `json:"ttl,omitempty"`
	// By is the name to record, in place of the session's.
	By string `json:"by,omitempty"`
}

// Decide approves or rejects all of some proposals, or none of them.
var Decide = &Operation[DecideInput, api.Proposals]{
	Info: Info{Name: "decide", Effect: ChangesLimits, OwnSetupOnly: true},
	Check: func(in DecideInput) error {
		if len(in.IDs) == 0 {
			return errors.New("no proposal was named")
		}
		_, err := history.ParseDuration(in.TTL)
		return err
	},
	Run: runDecide,
}

func runDecide(_ context.Context, c *Call, in DecideInput) (api.Proposals, error) {
	if c.DatabaseErr != nil {
		return api.Proposals{}, c.DatabaseErr
	}
	if _, err := c.Proposals(in.IDs...); err != nil {
		return api.Proposals{}, err
	}
	after, err := c.Write(func(db *store.Store) error { return storeDecision(db, in, c.actorOr(in.By)) })
	if err != nil {
		return api.Proposals{}, err
	}
	return after.Proposals(in.IDs...)
}

func storeDecision(db *store.Store, in DecideInput, person string) error {
	now := time.Now()
	event := ledger.Event{At: now, Actor: person, Action: ledger.Rejected}
	decide := func(p *proposal.Proposal) error { return p.Reject(person, now) }
	if in.Approve {
		key, err := db.EnsureKey()
		if err != nil {
			return err
		}
		ttl, _ := history.ParseDuration(in.TTL) // Check has passed it
		event.Action = ledger.Approved
		decide = func(p *proposal.Proposal) error {
			return p.Approve(person, now, now.Add(cmp.Or(ttl, p.ApprovalTTL())), key.Seal)
		}
	}
	return db.UpdateProposals(in.IDs, event, func(p *proposal.Proposal) error {
		if in.Hashes != nil && in.Hashes[p.ID] != p.Hash {
			return fmt.Errorf("%s is not the draft that was shown; look at it again", p.ID)
		}
		return decide(p)
	})
}

// spendApproval uses an approval up, if it is still good and accept returns no
// error. accept may add to the proposal's record. detail is for the audit trail.
func spendApproval(c *Call, id, detail string, accept func(*proposal.Proposal) error) error {
	return c.Source.WithStore(func(db *store.Store) error { return spendApprovalIn(db, c.Actor, id, detail, accept) })
}

func spendApprovalIn(db *store.Store, actor, id, detail string, accept func(*proposal.Proposal) error) error {
	key, err := db.EnsureKey()
	if err != nil {
		return err
	}
	event := ledger.Event{At: time.Now(), Actor: actor, Action: ledger.Applied, Detail: detail}
	return db.UpdateProposals([]string{id}, event, func(p *proposal.Proposal) error {
		if err := p.SpendApproval(time.Now(), key.Seal); err != nil {
			return err
		}
		return accept(p)
	})
}
