package store

import (
	"time"

	"github.com/ncruces/go-sqlite3"

	"ambit/core/grant"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/tree"
)

// Grants returns the grants that have not expired by now.
func (s *Store) Grants(now time.Time) (grant.List, error) {
	const sql = `SELECT subject, mode, scope, person, at, expires FROM grants
		WHERE expires = 0 OR expires > ? ORDER BY subject, scope, expires`
	grants, err := queryAll(s, sql, []any{now}, scanGrant)
	return grants, s.explain(err)
}

func scanGrant(row *sqlite3.Stmt) (grant.Grant, error) {
	return grant.Grant{
		ID:      node.ID(row.ColumnText(0)),
		Mode:    tree.Mode(row.ColumnText(1)),
		Scope:   row.ColumnText(2),
		By:      row.ColumnText(3),
		At:      columnTime(row, 4),
		Expires: columnTime(row, 5),
	}, nil
}

// SetGrant stores a grant in place of any with the same id and scope, and records it in the audit trail.
func (s *Store) SetGrant(g grant.Grant) error {
	event := ledger.Event{
		At:     g.At,
		Actor:  g.By,
		Action: ledger.Granted,
		Target: string(g.ID),
		Detail: g.String(),
	}
	return s.changeWithEvent(event, func() error {
		const sql = `REPLACE INTO grants (subject, scope, mode, person, at, expires) VALUES (?, ?, ?, ?, ?, ?)`
		return s.exec(sql, string(g.ID), g.Scope, string(g.Mode), g.By, g.At, g.Expires)
	})
}

// RevokeGrant removes a grant, and records in the audit trail who removed it.
func (s *Store) RevokeGrant(g grant.Grant, actor string, at time.Time) error {
	event := ledger.Event{
		At:     at,
		Actor:  actor,
		Action: ledger.Revoked,
		Target: string(g.ID),
		Detail: "no longer: " + g.String(),
	}
	return s.changeWithEvent(event, func() error {
		return s.exec(`DELETE FROM grants WHERE subject = ? AND scope = ?`, string(g.ID), g.Scope)
	})
}
