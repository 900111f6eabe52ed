package gate

import (
	"fmt"
	"time"

	"ambit/core/authority"
	"ambit/core/ledger"
	"ambit/core/node"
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

// recordVerdict spools a refusal or a question for the audit trail. It also spools
// the start of the wait for an answer, unless the runtime has an event that tells of that.
func (g *Gate) recordVerdict(event hook.Event, verdict authority.Verdict) error {
	if verdict.Decision != authority.Ask && verdict.Decision != authority.Deny {
		return nil
	}
	// The end of a call closes the wait at the runtime's own prompt. A call that
	// the gate holds back has no such end, and the wait would count as unanswered.
	if event.Dialect.PromptsFirst {
		if err := spool.Append(g.Machine, entryOf(event, ledger.PromptAnswered)); err != nil {
			return err
		}
	}
	entry := verdictEntry(event, verdict)
	entry.Capability = g.useOf(event.Call)
	err := spool.Append(g.Machine, entry)
	if err != nil || entry.Kind == ledger.CallRefused || event.Dialect.ReportsHookQuestions {
		return err
	}
	prompt := entryOf(event, ledger.PromptShown)
	prompt.Capability = entry.Capability
	return spool.Append(g.Machine, prompt)
}

// verdictEntry returns the entry for a question or a refusal.
func verdictEntry(event hook.Event, verdict authority.Verdict) ledger.SpoolEntry {
	entry := entryOf(event, ledger.CallRefused)
	if verdict.Decision == authority.Ask && event.CanAsk() {
		entry.Kind = ledger.CallQuestioned
	}
	entry.Rule = string(verdict.Layer)
	if verdict.Rule != entry.Rule {
		entry.Rule += ": " + verdict.Rule
	}
	entry.Reason = verdict.Trail.Reason
	entry.Remedy = verdict.Trail.Remedy
	if verdict.Proposal != "" {
		entry.Remedy = "ambit approve " + verdict.Proposal + " passes it once; otherwise " + entry.Remedy
	}
	return entry
}

func entryOf(event hook.Event, kind ledger.EntryKind) ledger.SpoolEntry {
	call := event.Call
	entry := ledger.SpoolEntry{
		At:      time.Now(),
		Kind:    kind,
		Runtime: string(event.Dialect.Runtime),
		Session: logs.Name(event.Session),
		Project: logs.Name(event.Dir),
		Tool:    logs.Name(event.Tool),
		Millis:  event.Millis,
	}
	if call.Server != "" {
		entry.Tool = logs.Name("mcp__" + call.Server + "__" + call.Tool)
	}
	entry.CallKey = pairingKey(event, entry.Tool)
	return entry
}

// record spools an event that a runtime reports.
func (g *Gate) record(event hook.Event, kind ledger.EntryKind) error {
	entry := entryOf(event, kind)
	if kind == ledger.PromptShown {
		entry.Capability = g.useOf(event.Call)
	}
	return spool.Append(g.Machine, entry)
}

// useOf returns what a call's command is for, or "" if it has none.
func (g *Gate) useOf(call authority.Call) node.ID {
	if call.Command == "" {
		return ""
	}
	policy := authority.Policy{World: g.World()}
	return policy.UseOf(call)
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
