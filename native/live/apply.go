package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ambit/core/api"
	"ambit/core/health"
	"ambit/core/ledger"
	"ambit/core/proposal"
	"ambit/core/setup"
	"ambit/native/store"
	"ambit/readers/configedit"
)

// Order says which proposal to apply or undo, and how.
type Order struct {
	ID, By string
	// To is the runtime, if not the one that it was drafted for.
	To     setup.RuntimeID
	DryRun bool
	// Checking is for the check of what was added.
	Checking Request
}

// Apply writes an approved proposal, checks it, and undoes it if a server is broken.
func (s *Setup) Apply(ctx context.Context, order Order) (api.Application, error) {
	p, err := s.Proposal(order.ID)
	if err != nil {
		return api.Application{}, cmp.Or(s.Trouble, err)
	}
	if p.Command != nil {
		return api.Application{}, fmt.Errorf(`%s is a command, not a change; run it with "ambit exec --approval %[1]s"`, p.ID)
	}
	runtime := cmp.Or(order.To, p.Runtime)
	editor := configedit.New(s.machine, runtime)
	var written []proposal.Write
	var unchecked []string
	byHand := func(err error) error {
		for _, step := range p.Steps {
			if command := editor.ManualCommand(step.Way.Server); command != "" {
				err = errors.Join(err, errors.New(command))
			}
		}
		return err
	}
	if trial := p; !order.DryRun {
		if _, err := s.Seal(""); err != nil {
			return api.Application{}, err
		} else if err := trial.Spend(time.Now(), s.found.Evidence.Seal); err != nil {
			return api.Application{}, err
		}
	}
	for _, step := range p.Steps {
		write, left, err := editor.Add(step.Way)
		if err != nil {
			return api.Application{}, byHand(err)
		}
		if write.File != "" {
			written = append(written, write)
		}
		if left != "" {
			editor.Left, unchecked = append(editor.Left, left), append(unchecked, write.Name)
		}
	}
	edit := NewEdit(order.DryRun, editor)
	answer := api.Application{ID: p.ID, State: p.State, Checks: []api.Check{}, Moved: []api.Ref{}}
	if answer.Edits = edit.Edits; order.DryRun || len(written) == 0 {
		return answer, nil
	}
	if err := s.commit(p, order.By, edit, written); err != nil {
		return answer, byHand(err)
	}
	written = slices.DeleteFunc(written, func(w proposal.Write) bool { return w.Name == "" || slices.Contains(unchecked, w.Name) })
	return s.prove(ctx, order, runtime, written, answer)
}

// commit records how to undo the edit before it writes, so that "rollback" works after any crash.
func (s *Setup) commit(p proposal.Proposal, by string, edit *Edit, written []proposal.Write) error {
	if err := edit.backUp(); err != nil {
		return err
	}
	for i, write := range written {
		written[i].Backup = edit.Edits.Edits[slices.IndexFunc(edit.Edits.Edits, func(e api.Edit) bool { return e.File == write.File })].Backup
	}
	err := s.Spend(p.ID, ledger.Event{At: time.Now(), Actor: by, Action: ledger.Applied, Detail: written[0].File}, func(stored *proposal.Proposal) error {
		if stored.Written = written; stored.Hash != p.Hash {
			return fmt.Errorf("%s changed while it was applied", p.ID)
		}
		return nil
	})
	if err != nil {
		edit.dropBackups()
		return err
	}
	if err = edit.write(); err != nil {
		// Nothing was written, so the approval is as good as it was.
		return errors.Join(err, s.setCourse(p.ID, ledger.Event{At: time.Now(), Actor: by, Action: ledger.RolledBack, Detail: "it could not be written"}, func(c *proposal.Course) { *c = p.Course }))
	}
	return nil
}

func (s *Setup) setCourse(id string, event ledger.Event, change func(*proposal.Course)) error {
	return s.change(func(db *store.Store) error {
		return db.Advance([]string{id}, event, func(p *proposal.Proposal) error {
			change(&p.Course)
			return nil
		})
	})
}

// prove checks the servers that were added, as the runtime that got them would start them.
func (s *Setup) prove(ctx context.Context, order Order, runtime setup.RuntimeID, servers []proposal.Write, answer api.Application) (api.Application, error) {
	after, request := Discover(s.loader, s.machine), order.Checking
	for _, server := range servers {
		if entry, d := after.declaration(runtime, server.File, server.Name); d != nil && d.Enabled() {
			request.Names = append(request.Names, string(entry.ID))
		} else if d != nil {
			answer.Left = append(answer.Left, fmt.Sprintf("%s was written, and is off: %s.", server.Name, d.Off))
		}
	}
	answer.State = proposal.Applied
	if request.Names != nil {
		verification, err := after.Verify(ctx, request)
		if answer.Checks = verification.Checks; err != nil && !errors.Is(err, ErrUnrecorded) {
			return answer, err
		}
	}
	for _, check := range answer.Checks {
		switch {
		case check.Outcome == health.Passed:
		case check.Outcome == health.Skipped, check.Cause == health.MissingVariable, check.Cause == health.CredentialRejected:
			answer.Left = append(answer.Left, fmt.Sprintf(`For %s, %s. Then run "ambit verify %s".`, check.Name, check.Fix, check.ID))
		default:
			_, err := after.undo(order, proposal.Failed, fmt.Sprintf("%s failed its check: %s", check.ID, check.Cause))
			answer.State, answer.Left = proposal.Failed, []string{}
			return answer, err
		}
	}
	answer.Moved = after.Beyond(s.Map)
	return answer, after.Record(time.Now())
}

// Rollback undoes a proposal, and keeps every edit made since.
func (s *Setup) Rollback(order Order) (api.Application, error) {
	answer, err := s.undo(order, proposal.RolledBack, "")
	if err != nil || order.DryRun {
		return answer, err
	}
	after := Discover(s.loader, s.machine)
	answer.Moved = s.Beyond(after.Map)
	return answer, after.Record(time.Now())
}

func (s *Setup) undo(order Order, state proposal.Stage, why string) (api.Application, error) {
	p, err := s.Proposal(order.ID)
	if err == nil && (p.State != proposal.Applied || p.Command != nil) {
		err = fmt.Errorf("%s is %s, and has written nothing to undo", p.ID, p.State)
	}
	editor := configedit.New(s.machine, p.Runtime)
	for _, write := range slices.Backward(p.Written) {
		if err == nil {
			err = editor.Undo(write)
		}
	}
	if err != nil {
		return api.Application{}, err
	}
	edit := NewEdit(order.DryRun, editor)
	if err = edit.Make(); err == nil && !order.DryRun {
		p.State = state
		err = s.setCourse(p.ID, ledger.Event{At: time.Now(), Actor: order.By, Action: ledger.RolledBack, Detail: why}, func(c *proposal.Course) { c.State = state })
	}
	return api.Application{ID: p.ID, State: p.State, Edits: edit.Edits, Checks: []api.Check{}, Moved: []api.Ref{}}, err
}
