package live

import (
	"context"
	"fmt"
	"slices"
	"time"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/grant"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/native/store"
)

// change writes to the database, and brings the map up to date with it.
func (s *Setup) change(write func(*store.Store) error) error {
	defer s.remap()
	return s.withStore(func(db *store.Store) (err error) {
		if err = write(db); err == nil {
			err = s.readRecords(db)
		}
		return err
	})
}

// Grant records a person's grant.
func (s *Setup) Grant(g grant.Grant) error {
	return s.change(func(db *store.Store) error { return db.Grant(g) })
}

// Revoke removes the grant on an id in a scope.
func (s *Setup) Revoke(id node.ID, scope, by string) error {
	grants := s.records.Grants.On(id)
	for _, g := range grants {
		if g.Scope == scope {
			return s.change(func(db *store.Store) error { return db.Revoke(g, by, time.Now()) })
		}
	}
	if len(grants) > 0 {
		return fmt.Errorf("%s has no grant in that scope; did you mean %q?", id.Name(), grants[0].Revoke())
	}
	return fmt.Errorf(`%s has no grant; "ambit authority" lists them`, id.Name())
}

// Note adds to the audit trail, unless the configs were given.
func (s *Setup) Note(actor string, action ledger.Action, target, detail string) error {
	if s.Given {
		return nil
	}
	return s.change(func(db *store.Store) error {
		return db.Note(ledger.Event{At: time.Now(), Actor: actor, Action: action, Target: target, Detail: api.Remark(detail)})
	})
}

// Ask answers "can", and files a deficit on a refusal. Without its grants it has no answer.
func (s *Setup) Ask(actor string, use grant.Use, target string, spend float64) (api.Can, error) {
	if s.Budgeted(use.Capability) {
		if err := s.Account(context.Background(), Reading{Since: LongestPeriod()}); err != nil {
			return api.Can{}, err
		}
	}
	can := s.Can(authority.Request{Use: use, Target: target, Spend: spend})
	if s.Trouble != nil {
		return can, s.Trouble
	}
	if can.Decision == authority.Deny {
		return can, s.Note(actor, ledger.Deficit, string(can.Capability), can.Reason)
	}
	return can, nil
}

// Budgeted reports whether a capability has a budget.
func (s *Setup) Budgeted(id node.ID) bool {
	return slices.ContainsFunc(s.records.Budgets, func(b ledger.Budget) bool { return b.Capability == id })
}
