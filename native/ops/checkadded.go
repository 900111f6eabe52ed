package ops

import (
	"context"
	"fmt"
	"slices"

	"ambit/core/api"
	"ambit/core/health"
	"ambit/core/node"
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
	if reason := whyBroken(c.Map, answer.Checks, added); reason != "" {
		return undoFailed(c, answer, reason)
	}
	for _, check := range answer.Checks {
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

// whyBroken names a server that fails in every runtime that it was added to, or returns "".
// One that only waits for the person's key is not broken.
func whyBroken(m *api.Map, checks []api.Check, added []proposal.AddedServer) string {
	failures := map[string]string{}
	works := map[string]bool{}
	for _, server := range added {
		entry, _ := findDeclaration(m, server.Runtime, server.File, server.Name)
		index := slices.IndexFunc(checks, func(check api.Check) bool { return entry != nil && check.ID == entry.ID })
		if index < 0 {
			continue
		}
		result := checks[index].Result.In(string(server.Runtime))
		needsKey := result.Cause == health.MissingVariable || result.Cause == health.CredentialRejected
		if result.Outcome == health.Failed && !needsKey {
			id := node.Server.ID(server.Name)
			failures[server.Name] = fmt.Sprintf("%s failed its check: %s: %s", id, result.Cause, result.Detail)
		} else {
			works[server.Name] = true
		}
	}
	for _, server := range added {
		if failures[server.Name] != "" && !works[server.Name] {
			return failures[server.Name]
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
