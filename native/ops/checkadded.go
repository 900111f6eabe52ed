package ops

import (
	"context"
	"fmt"
	"slices"

	"ambit/core/api"
	"ambit/core/health"
	"ambit/core/proposal"
)

// checkAdded starts the servers that were added as their runtimes would, and undoes the proposal if one is broken.
func checkAdded(
	ctx context.Context, before *Call, answer api.ApplyResult, added []proposal.AddedServer,
) (api.ApplyResult, error) {
	answer.State = proposal.Applied
	// A change may reach further than the runtime that its command was narrowed to.
	c := &Call{Session: before.NarrowedTo("")}
	c = c.reloaded()
	added = slices.DeleteFunc(slices.Clone(added), func(server proposal.AddedServer) bool { return server.LacksValue })
	ids, notes := idsToCheck(c.Map, added)
	answer.ManualSteps = append(answer.ManualSteps, notes...)
	if len(ids) > 0 {
		checked, verification, err := runChecks(ctx, c, VerifyInput{Names: ids})
		if err != nil {
			return answer, fmt.Errorf("%s is applied, but was not checked: %w", answer.ID, err)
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
		if cause := causeOfBreak(check, added); cause != "" {
			return undoFailed(c, answer, fmt.Sprintf("%s failed its check: %s", check.ID, cause))
		}
		if check.Outcome != health.Passed {
			answer.ManualSteps = append(answer.ManualSteps,
				fmt.Sprintf(`For %s, %s. Then run "ambit verify %s".`, check.Name, check.Fix, check.ID))
		}
	}
	answer.Changed = c.ReachedOnlyHere(before.Whole())
	return answer, c.RecordSnapshot()
}

// idsToCheck returns the entries of the added servers that are on, and a note for each that is off.
func idsToCheck(m *api.Map, added []proposal.AddedServer) (ids, notes []string) {
	for _, server := range added {
		entry, declaration := findDeclaration(m, server.Runtime, server.File, server.Name)
		switch {
		case declaration == nil:
		case !declaration.Enabled():
			notes = append(notes, fmt.Sprintf("%s was written to %s, and is off: %s.",
				server.Name, server.File, declaration.DisabledReason))
		case !slices.Contains(ids, string(entry.ID)):
			ids = append(ids, string(entry.ID))
		}
	}
	return ids, notes
}

// causeOfBreak says why a server fails in a runtime that it was added to.
// It is "" for one that works there, or only waits for the person's key.
func causeOfBreak(check api.Check, added []proposal.AddedServer) health.Cause {
	for _, server := range added {
		result := check.Result.In(string(server.Runtime))
		needsKey := result.Cause == health.MissingVariable || result.Cause == health.CredentialRejected
		if result.Outcome == health.Failed && !needsKey {
			return result.Cause
		}
	}
	return ""
}

func undoFailed(c *Call, answer api.ApplyResult, reason string) (api.ApplyResult, error) {
	_, err := undo(c, RollbackInput{ID: answer.ID}, proposal.Failed, reason)
	answer.State = proposal.Failed
	answer.ManualSteps = []string{}
	return answer, err
}
