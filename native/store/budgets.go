package store

import (
	"github.com/ncruces/go-sqlite3"

	"ambit/core/ledger"
	"ambit/core/node"
)

// Budgets returns every budget, in the order of the capabilities' ids.
func (s *Store) Budgets() ([]ledger.Budget, error) {
	budgets, err := queryAll(s, `SELECT capability, amount, period FROM budgets ORDER BY capability`, nil, scanBudget)
	return budgets, s.explain(err)
}

func scanBudget(row *sqlite3.Stmt) (ledger.Budget, error) {
	return ledger.Budget{
		Capability: node.ID(row.ColumnText(0)),
		Amount:     row.ColumnFloat(1),
		Period:     ledger.Period(row.ColumnText(2)),
	}, nil
}

// SetBudget replaces a capability's budget, and adds event to the audit trail.
func (s *Store) SetBudget(budget ledger.Budget, event ledger.Event) error {
	capability := string(budget.Capability)
	return s.changeWithEvent(event, func() error {
		return s.exec(`REPLACE INTO budgets VALUES (?, ?, ?)`, capability, budget.Amount, string(budget.Period))
	})
}

// ClearBudget removes a capability's budget, and adds event to the audit trail.
func (s *Store) ClearBudget(capability node.ID, event ledger.Event) error {
	return s.changeWithEvent(event, func() error {
		return s.exec(`DELETE FROM budgets WHERE capability = ?`, string(capability))
	})
}
