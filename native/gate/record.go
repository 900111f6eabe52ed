package gate

import (
	"fmt"
	"time"

	"ambit/core/authority"
	"ambit/core/ledger"
	"ambit/native/spool"
	"ambit/readers/hook"
	"ambit/readers/logs"
)

// ledgerKindOf is what an event is called in the ledger, or "" for one that is not recorded.
func ledgerKindOf(event hook.Event) ledger.EntryKind {
	switch event.Kind {
	case hook.After:
		return ledger.CallSucceeded
	case hook.Failed:
		return ledger.CallFailed
	case hook.Asked:
		return ledger.PromptShown
	case hook.Answered:
		return ledger.PromptAnswered
	case hook.Ended:
		return ledger.SessionEnded
	}
	return ""
}

// recordVerdict spools a refusal. It also spools a question, unless the runtime has an event that tells of one.
func (g *Gate) recordVerdict(event hook.Event, verdict authority.Verdict) error {
	asks := verdict.Decision == authority.Ask
	denies := verdict.Decision == authority.Deny
	// The end of a call closes the wait at the runtime's own prompt. A call that
	// the gate holds back has no such end, and the wait would count as unanswered.
	if event.Dialect.PromptsFirst && (asks || denies) {
		if err := g.record(event, ledger.PromptAnswered, ""); err != nil {
			return err
		}
	}
	switch {
	case denies, asks && !event.CanAsk():
		return g.record(event, ledger.CallRefused, string(verdict.Layer)+": "+verdict.Rule)
	case asks && !event.Dialect.ReportsHookQuestions:
		return g.record(event, ledger.PromptShown, "")
	}
	return nil
}

// record spools an event. rule is what refused the call, if anything did.
func (g *Gate) record(event hook.Event, kind ledger.EntryKind, rule string) error {
	call := event.Call
	entry := ledger.SpoolEntry{
		At:      time.Now(),
		Kind:    kind,
		Runtime: string(event.Dialect.Runtime),
		Session: logs.Name(event.Session),
		Project: logs.Name(event.Dir),
		Tool:    logs.Name(event.Tool),
		Millis:  event.Millis,
		Rule:    rule,
	}
	if call.Server != "" {
		entry.Tool = logs.Name("mcp__" + call.Server + "__" + call.Tool)
	}
	entry.CallKey = pairingKey(event, entry.Tool)
	if call.Command != "" && (kind == ledger.PromptShown || kind == ledger.CallRefused) {
		policy := authority.Policy{World: g.World()}
		entry.Capability = policy.UseOf(call)
	}
	return spool.Append(g.Machine, entry)
}

// pairingKey is the same for a question and for the call that follows its answer.
// Of the call's input it keeps only a short hash, salted with the session.
func pairingKey(event hook.Event, tool string) string {
	if event.Dialect.PairsByID {
		return logs.Name(event.ID)
	}
	if event.Tool == "" {
		return ""
	}
	input := fmt.Sprint(event.Call.Command, event.Call.Arguments)
	for _, file := range event.Call.Files {
		input += file.Path
	}
	return shortHash(logs.Key(event.Session, tool, input))
}

// shortHash returns three bytes of a hash in hex, which is too few to tell what was hashed.
// It leaves out the lowest byte, which the hash mixes least.
func shortHash(hash int64) string {
	const threeBytes = 1<<24 - 1
	withoutLowestByte := hash >> 8
	return fmt.Sprintf("%06x", withoutLowestByte&threeBytes)
}
