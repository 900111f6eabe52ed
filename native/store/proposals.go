package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"ambit/core/ledger"
	"ambit/core/proposal"
	"ambit/core/words"
)

// proposalPrefix and a row id make a proposal's id, such as "p12".
const proposalPrefix = "p"

// Proposals returns every proposal, newest first.
func (s *Store) Proposals() ([]proposal.Proposal, error) {
	proposals, err := s.proposalsWhere("true")
	return proposals, s.explain(err)
}

func (s *Store) proposalsWhere(condition string, args ...any) ([]proposal.Proposal, error) {
	sql := `SELECT id, draft, course FROM proposals WHERE ` + condition + ` ORDER BY id DESC`
	return queryAll(s, sql, args, scanProposal)
}

func scanProposal(row *sqlite3.Stmt) (proposal.Proposal, error) {
	stored := proposal.Proposal{
		ID: fmt.Sprint(proposalPrefix, row.ColumnInt64(0)),
		// The hash is computed on every read, so a draft that was edited in the database loses its approval.
		Hash: fmt.Sprintf("%x", sha256.Sum256(row.ColumnRawText(1))),
	}
	if err := columnJSON(row, 1, &stored.Draft); err != nil {
		return stored, err
	}
	err := columnJSON(row, 2, &stored.Progress)
	return stored, err
}

// AddProposal stores a draft and returns its id. If a waiting proposal has the same draft, apart from its
// purpose and forecast, AddProposal stores nothing and returns the id of that proposal.
func (s *Store) AddProposal(draft proposal.Draft, progress proposal.Progress) (string, error) {
	var id string
	err := s.transaction(func() error {
		var err error
		id, err = s.findOrInsertProposal(draft, progress)
		return err
	})
	return id, s.explain(err)
}

func (s *Store) findOrInsertProposal(draft proposal.Draft, progress proposal.Progress) (string, error) {
	const isDuplicate = `course ->> 'state' = 'waiting'
		AND json_remove(draft, '$.purpose', '$.forecast_seconds') = json_remove(?, '$.purpose', '$.forecast_seconds')`
	encoded := string(draft.JSON())
	duplicates, err := s.proposalsWhere(isDuplicate, encoded)
	if err != nil {
		return "", err
	}
	if len(duplicates) > 0 && duplicates[0].IsWaiting(progress.Drafted) && !isOutdatedBy(duplicates[0], draft) {
		return duplicates[0].ID, nil
	}
	return s.insertProposal(draft, progress, ledger.Proposed)
}

// AddAppliedProposal stores a change that a person has approved by typing it, with one event in the audit trail.
func (s *Store) AddAppliedProposal(draft proposal.Draft, progress proposal.Progress) (id string, err error) {
	err = s.transaction(func() error {
		id, err = s.insertProposal(draft, progress, ledger.Applied)
		return err
	})
	return id, s.explain(err)
}

func (s *Store) insertProposal(draft proposal.Draft, progress proposal.Progress, action ledger.Action) (string, error) {
	const sql = `INSERT INTO proposals (draft, course) VALUES (?, ?)`
	if err := s.exec(sql, string(draft.JSON()), asJSON{progress}); err != nil {
		return "", err
	}
	id := fmt.Sprint(proposalPrefix, s.conn.LastInsertRowID())
	event := ledger.Event{
		At:     progress.Drafted,
		Actor:  progress.DraftedBy,
		Action: action,
		Target: id,
		Detail: draft.Title,
	}
	// A search of the audit trail for a file is to find each change to it.
	if action == ledger.Applied && len(draft.Files()) > 0 {
		event.Detail += ", in " + words.List(draft.Files(), "and")
	}
	return id, s.insertEvent(event)
}

// isOutdatedBy reports whether a held call now has other work at stake than its stored proposal says.
func isOutdatedBy(stored proposal.Proposal, draft proposal.Draft) bool {
	return draft.IsHeldCall() && stored.Purpose != draft.Purpose
}

// SpendApprovalOfCall uses up a good approval of the call with this seal, and
// adds event to the audit trail. It reports false if there is no such approval.
func (s *Store) SpendApprovalOfCall(seal string, event ledger.Event, key Key) (isSpent bool, err error) {
	spend := func(p *proposal.Proposal) error { return p.SpendApproval(event.At, key.Seal) }
	err = s.transaction(func() error {
		approved, err := s.proposalsWhere(`course ->> 'state' = 'approved' AND draft ->> '$.command.seal' = ?`, seal)
		for _, candidate := range approved {
			// This tries a copy, since an approval that has expired or was tampered with is no error here.
			if spend(&candidate) == nil {
				isSpent = true
				return s.updateProposal(candidate.ID, event, spend)
			}
		}
		return err
	})
	return isSpent && err == nil, s.explain(err)
}

// refusalError wraps an error that is about the request and not about the database, so that it is
// returned without the database's path.
type refusalError struct{ error }

// UpdateProposals calls change on each of the proposals, as stored at this moment, and saves its new Progress.
// If change returns an error for one, none is saved. For each proposal, a copy of event goes into the
// audit trail, unless event has no Action.
func (s *Store) UpdateProposals(ids []string, event ledger.Event, change func(*proposal.Proposal) error) error {
	err := s.transaction(func() error {
		for _, id := range ids {
			if err := s.updateProposal(id, event, change); err != nil {
				return err
			}
		}
		return nil
	})
	var refusal refusalError
	if errors.As(err, &refusal) {
		return refusal.error
	}
	return s.explain(err)
}

func (s *Store) updateProposal(id string, event ledger.Event, change func(*proposal.Proposal) error) error {
	rowID := strings.TrimPrefix(id, proposalPrefix)
	found, err := s.proposalsWhere(`id = ?`, rowID)
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return refusalError{fmt.Errorf("no proposal %q", id)}
	}
	stored := &found[0]
	if err := change(stored); err != nil {
		return refusalError{err}
	}
	if err := s.exec(`UPDATE proposals SET course = ? WHERE id = ?`, asJSON{stored.Progress}, rowID); err != nil {
		return err
	}
	if event.Action == "" {
		return nil
	}
	event.Target = stored.ID
	event.Detail = eventDetail(stored.Title, event.Detail)
	return s.insertEvent(event)
}
