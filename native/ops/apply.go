package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ambit/core/api"
	"ambit/core/health"
	"ambit/core/proposal"
	"ambit/core/setup"
	"ambit/readers/configedit"
	"ambit/readers/runtimes"
)

// ApplyInput is the input of Apply.
type ApplyInput struct {
	ID string `json:"id"`
	// To is the runtime to write to, if not the one that the proposal was drafted for.
	To     setup.RuntimeID `json:"to,omitempty"`
	DryRun bool            `json:"dry_run,omitempty"`
}

// Apply writes an approved proposal, checks the servers that it added, and undoes it if one is broken.
var Apply = &Operation[ApplyInput, api.ApplyResult]{
	Info:  Info{Name: "apply", Effect: ChangesConfig, OwnSetupOnly: true},
	Check: func(in ApplyInput) error { return runtimes.Check(in.To) },
	Run:   runApply,
}

// application is a proposal on its way into a runtime's files.
type application struct {
	proposal.Proposal
	runtime setup.RuntimeID
	editor  *configedit.Editor
	written []proposal.UndoRecord
	// toCheck are the servers among written that need nothing more from the person.
	toCheck []proposal.UndoRecord
}

func runApply(ctx context.Context, c *Call, in ApplyInput) (api.ApplyResult, error) {
	approved, err := findApplicable(c, in)
	if err != nil {
		return api.ApplyResult{}, err
	}
	a := &application{Proposal: approved, runtime: cmp.Or(in.To, approved.Runtime)}
	edit, err := beginEdit(in.DryRun, func() (*configedit.Editor, error) {
		err := a.plan(c)
		return a.editor, err
	})
	defer edit.end()
	if err != nil {
		return api.ApplyResult{}, a.withManualCommands(err)
	}
	if in.DryRun || len(a.written) == 0 {
		return newApplyResult(approved, edit), nil
	}
	if err := a.write(c, edit); err != nil {
		return api.ApplyResult{}, a.withManualCommands(err)
	}
	// A check may take long, and the runtime must not wait for its config meanwhile.
	edit.end()
	return a.check(ctx, c, newApplyResult(approved, edit))
}

func newApplyResult(p proposal.Proposal, edit *edit) api.ApplyResult {
	return api.ApplyResult{
		ID:        p.ID,
		State:     p.State,
		Edits:     edit.answer(),
		Checks:    []api.Check{},
		Unchecked: []string{},
		Changed:   []api.Ref{},
	}
}

// findApplicable refuses a proposal whose approval is not good, before any file is looked at. A dry run needs none.
func findApplicable(c *Call, in ApplyInput) (proposal.Proposal, error) {
	if c.DatabaseErr != nil {
		return proposal.Proposal{}, c.DatabaseErr
	}
	found, err := c.Proposal(in.ID)
	if err != nil {
		return found, err
	}
	if found.IsHeldCall() {
		return found, fmt.Errorf("%s is a call, not a change; once it is approved, the agent can repeat it", found.ID)
	}
	if found.Command != nil {
		return found, fmt.Errorf(`%s is a command, not a change; run it with "ambit exec --approval %[1]s"`, found.ID)
	}
	if found.ChangesRules() && in.To != "" && in.To != found.Runtime {
		return found, fmt.Errorf("%s has rules for %s, and cannot go to another runtime", found.ID, found.Runtime)
	}
	if in.DryRun {
		return found, nil
	}
	key, err := EnsureKey(c.Source)
	if err != nil {
		return found, err
	}
	unsaved := found
	return found, unsaved.SpendApproval(time.Now(), key.Seal)
}

// plan works out the proposal's steps from the files as they are now.
func (a *application) plan(c *Call) error {
	a.editor = configedit.New(c.machine(), a.runtime)
	a.written = nil
	a.toCheck = nil
	if a.ChangesRules() {
		err := c.CheckRuleSteps(a.Proposal)
		if err != nil {
			return err
		}
		a.written, err = a.editor.EditRules(a.RuleEdits())
		return err
	}
	for _, step := range a.Steps {
		write, byHand, err := a.editor.Add(step.Way)
		if err != nil {
			return err
		}
		if write.File != "" {
			a.written = append(a.written, write)
		}
		if byHand != "" {
			a.editor.ManualSteps = append(a.editor.ManualSteps, byHand)
		} else if write.Name != "" {
			a.toCheck = append(a.toCheck, write)
		}
	}
	return nil
}

// withManualCommands adds to an error how to add each server without Ambit.
func (a *application) withManualCommands(err error) error {
	for _, step := range a.Steps {
		if command := a.editor.ManualCommand(step.Way.Server); command != "" {
			err = errors.Join(err, errors.New(command))
		}
	}
	return err
}

// write records how to undo the edit before it writes, so that "ambit rollback" works after any crash.
func (a *application) write(c *Call, edit *edit) error {
	if err := edit.backUp(); err != nil {
		return err
	}
	for i, write := range a.written {
		a.written[i].Backup = edit.backupOf(write.File)
	}
	err := spendApproval(c, a.ID, a.written[0].File, func(stored *proposal.Proposal) error {
		if stored.Hash != a.Hash {
			return fmt.Errorf("%s changed while it was applied", a.ID)
		}
		stored.Written = a.written
		return nil
	})
	if err != nil {
		edit.removeNewBackups()
		return err
	}
	if err := edit.write(c); err != nil {
		// Nothing was written, so the approval is as good as it was.
		restoreApproval := func(stored *proposal.Proposal) { stored.Progress = a.Progress }
		return errors.Join(err, recordRollback(c, a.ID, "it could not be written", restoreApproval))
	}
	return nil
}

// check starts the servers that were added as their runtime would, and undoes the proposal if one is broken.
func (a *application) check(ctx context.Context, before *Call, answer api.ApplyResult) (api.ApplyResult, error) {
	answer.State = proposal.Applied
	c := before.reloaded()
	var ids []string
	for _, server := range a.toCheck {
		entry, declaration := findDeclaration(c.Map, a.runtime, server.File, server.Name)
		switch {
		case declaration == nil:
		case declaration.Enabled():
			ids = append(ids, string(entry.ID))
		default:
			note := fmt.Sprintf("%s was written, and is off: %s.", server.Name, declaration.DisabledReason)
			answer.ManualSteps = append(answer.ManualSteps, note)
		}
	}
	if len(ids) > 0 {
		checked, verification, err := runChecks(ctx, c, VerifyInput{Names: ids})
		if err != nil {
			return answer, fmt.Errorf("%s is applied, but was not checked: %w", a.ID, err)
		}
		c = &Call{Session: c.Session, Loaded: checked}
		answer.Checks = verification.Checks
	}
	// A signal ends the checks early.
	for _, id := range ids {
		if !slices.ContainsFunc(answer.Checks, func(check api.Check) bool { return string(check.ID) == id }) {
			answer.Unchecked = append(answer.Unchecked, id)
		}
	}
	for _, check := range answer.Checks {
		if isBrokenServer(check) {
			return undoFailed(c, answer, check)
		}
		if check.Outcome != health.Passed {
			answer.ManualSteps = append(answer.ManualSteps,
				fmt.Sprintf(`For %s, %s. Then run "ambit verify %s".`, check.Name, check.Fix, check.ID))
		}
	}
	answer.Changed = c.ReachedOnlyHere(before.Map)
	return answer, c.RecordSnapshot()
}

// isBrokenServer is false for a server that only waits for the person's key.
func isBrokenServer(check api.Check) bool {
	needsKey := check.Cause == health.MissingVariable || check.Cause == health.CredentialRejected
	return check.Outcome == health.Failed && !needsKey
}

func undoFailed(c *Call, answer api.ApplyResult, failed api.Check) (api.ApplyResult, error) {
	reason := fmt.Sprintf("%s failed its check: %s", failed.ID, failed.Cause)
	_, err := undo(c, RollbackInput{ID: answer.ID}, proposal.Failed, reason)
	answer.State = proposal.Failed
	answer.ManualSteps = []string{}
	return answer, err
}
