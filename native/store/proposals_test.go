package store

import (
	"path/filepath"
	"strings"
	"testing"

	"ambit/core/ledger"
	"ambit/core/proposal"
)

func TestAnUnreadableProposalIsNotReportedAsMissing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "graph.db")
	db := mustOpen(t, path)
	id, err := db.AddProposal(proposal.Draft{Title: "Reach Hosting"}, proposal.Progress{State: proposal.Waiting})
	if err != nil {
		t.Fatal(err)
	}
	update := func(id string) error {
		return db.UpdateProposals([]string{id}, ledger.Event{}, func(*proposal.Proposal) error { return nil })
	}

	err = update("p9")
	if err == nil || err.Error() != `no proposal "p9"` {
		t.Errorf("for a missing proposal, got the error %v", err)
	}

	if err := db.exec(`UPDATE proposals SET draft = '{"title": 5}'`); err != nil {
		t.Fatal(err)
	}
	err = update(id)
	if err == nil || !strings.HasPrefix(err.Error(), path+": ") {
		t.Errorf("for a damaged proposal, got the error %v, want one about the database", err)
	}
}
