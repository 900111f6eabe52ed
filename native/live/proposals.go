package live

import (
	"fmt"
	"time"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/proposal"
	"ambit/native/store"
	"ambit/readers/configedit"
)

// Propose drafts the way to a capability.
func (s *Setup) Propose(by, capability string, option int, purpose string) (api.Card, error) {
	draft, err := s.Outline(capability, option, purpose)
	if err != nil {
		return api.Card{}, err
	}
	configedit.Preview(s.machine, &draft)
	return s.File(by, draft)
}

// File stores a draft for a person to decide.
func (s *Setup) File(by string, draft proposal.Draft) (api.Card, error) {
	var id string
	err := s.change(func(db *store.Store) (err error) {
		id, err = db.Propose(draft, proposal.Course{State: proposal.Waiting, DraftedBy: by, Drafted: time.Now()})
		return err
	})
	if err != nil {
		return api.Card{}, err
	}
	filed, err := s.Proposal(id)
	return s.Card(filed), err
}

// Decision is a person's word on some proposals.
type Decision struct {
	Approve bool
	By      string
	// Life is how long an approval lasts.
	Life time.Duration
	IDs  []string
	// Hashes are those that the person was shown, by id, where that is known.
	Hashes map[string]string
}

// Decide approves or rejects all of the proposals, or none.
func (s *Setup) Decide(d Decision) (api.Proposals, error) {
	if answer, err := s.Proposals(d.IDs...); err != nil {
		return answer, err
	}
	err := s.change(func(db *store.Store) error {
		now, event := time.Now(), ledger.Event{At: time.Now(), Actor: d.By, Action: ledger.Rejected}
		var seal func(string) string
		if d.Approve {
			key, err := db.Key()
			if err != nil {
				return err
			}
			seal, event.Action = key.Seal, ledger.Approved
		}
		return db.Advance(d.IDs, event, func(p *proposal.Proposal) error {
			if d.Hashes != nil && d.Hashes[p.ID] != p.Hash {
				return fmt.Errorf("%s is not the draft that was shown; look at it again", p.ID)
			}
			return p.Decide(d.By, now, now.Add(d.Life), seal)
		})
	})
	if err != nil {
		return api.Proposals{}, err
	}
	return s.Proposals(d.IDs...)
}

// Spend uses an approval up, if it is good and also passes. also may add to its course.
func (s *Setup) Spend(id string, event ledger.Event, also func(*proposal.Proposal) error) error {
	return s.change(func(db *store.Store) error {
		key, err := db.Key()
		if err != nil {
			return err
		}
		return db.Advance([]string{id}, event, func(p *proposal.Proposal) error {
			if err := p.Spend(time.Now(), key.Seal); err != nil {
				return err
			}
			return also(p)
		})
	})
}

// Seal is the keyed hash of a text.
func (s *Setup) Seal(text string) (seal string, err error) {
	err = s.withKey(func(*store.Store) error {
		seal = s.found.Evidence.Seal(text)
		return nil
	})
	return seal, err
}

// HasProposals reports whether any was ever drafted, as "exec" does with no config at all.
func (s *Setup) HasProposals() bool { return len(s.records.Proposals) > 0 }
