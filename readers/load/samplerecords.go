package load

import (
	"fmt"
	"slices"
	"time"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/curated"
)

const (
	sampleDays    = 27
	sampleProject = "~/shop"
)

// sampleRecords returns four made-up weeks of work that end at now.
func sampleRecords(now time.Time) api.Records {
	records := api.Records{Now: now, Prices: curated.Prices()}
	for daysAgo := sampleDays; daysAgo > 0; daysAgo-- {
		addSampleDay(&records, now.AddDate(0, 0, -daysAgo), daysAgo)
	}
	for _, hoursAgo := range []int{1, 72, 99, 240} {
		const detail = "Hosting is not reached: nothing provides it"
		deficit := sampleEvent{hoursAgo, "agent", ledger.Deficit, "combo:hosting", detail}
		records.Deficits = append(records.Deficits, deficit.before(now))
	}
	records.Trail = slices.Clone(records.Deficits)
	for _, event := range sampleEvents {
		records.Trail = append(records.Trail, event.before(now))
	}
	newestFirst := func(a, b ledger.Event) int { return b.At.Compare(a.At) }
	slices.SortStableFunc(records.Trail, newestFirst)
	return records
}

// sampleEvent is an event of the audit trail whose time is relative to the sample's present.
type sampleEvent struct {
	hoursAgo int
	actor    string
	action   ledger.Action
	target   string
	detail   string
}

// sampleEvents is the sample's audit trail, apart from its deficits.
var sampleEvents = []sampleEvent{
	{0, "agent", ledger.Proposed, "p1", "Reach Hosting"},
	{0, "ambit", ledger.Checked, "mcp:qdrant", "failed: exited"},
	{0, "ambit", ledger.Checked, "mcp:playwright", "passed"},
	{68, "claude-code", ledger.Refusal, "act:version-control/push_branch", "floor: force-push"},
	{70, "claude-code", ledger.SessionEvent, "session-3", "ended"},
	{
		141, "codex", ledger.Refusal, "act:data-access/drop_table",
		"deny: data-access/drop_table is forbidden by default",
	},
	{650, "you", ledger.Connected, "runtime:claude-code", ""},
}

func (e sampleEvent) before(now time.Time) ledger.Event {
	at := now.Add(-time.Duration(e.hoursAgo) * time.Hour)
	return ledger.Event{At: at, Actor: e.actor, Action: e.action, Target: e.target, Detail: e.detail}
}

// sampleSession is one runtime's work on one day.
type sampleSession struct {
	source ledger.Source
	at     time.Time
	// workload scales all that the session used.
	workload int
}

func addSampleDay(records *api.Records, day time.Time, daysAgo int) {
	if day.Weekday() == time.Sunday {
		return
	}
	claude := sampleSession{
		source: ledger.Source{Runtime: "claude-code", Session: fmt.Sprint("session-", daysAgo), Project: sampleProject},
		at:     day,
		// The workload looks uneven, because it repeats only after 11 days.
		workload: daysAgo*7%11 + 3,
	}
	if day.Weekday() == time.Saturday {
		claude.workload /= 4
	}
	codex := sampleSession{
		source:   ledger.Source{Runtime: "codex", Session: fmt.Sprint("thread-", daysAgo), Project: sampleProject},
		at:       day.Add(5 * time.Hour),
		workload: daysAgo%5 + 1,
	}
	records.TokenUsage = append(records.TokenUsage,
		claude.tokenUsage("claude-opus-5-6", 19*claude.workload, claude.workload),
		claude.tokenUsage("claude-haiku-4-5", 7*claude.workload, claude.workload/2),
		codex.tokenUsage("gpt-5.6-terra", 11*codex.workload, codex.workload))
	records.ToolUsage = append(records.ToolUsage, claude.claudeToolUsage()...)
	records.ToolUsage = append(records.ToolUsage, codex.toolUsage("exec_command", 9*codex.workload))
	records.Waits = append(records.Waits, claude.claudeWaits()...)
	records.Calls = append(records.Calls, claude.claudeCalls()...)
}

// tokenUsage returns the use of a model that took a number of units of about a million tokens.
func (s sampleSession) tokenUsage(model string, responses, units int) ledger.TokenUsage {
	unit := ledger.Tokens{Input: 9_000, Output: 14_000, CacheRead: 850_000, CacheWrite: 52_000}
	tokens := ledger.Tokens{}.AddScaled(unit, int64(units))
	return ledger.TokenUsage{Source: s.source, At: s.at, Model: model, Responses: responses, Tokens: tokens}
}

func (s sampleSession) toolUsage(tool string, calls int) ledger.ToolUsage {
	return ledger.ToolUsage{Source: s.source, At: s.at, Tool: tool, Calls: calls}
}

func (s sampleSession) claudeToolUsage() []ledger.ToolUsage {
	mostUsedFirst := []string{
		"Bash", "Edit", "Read", "mcp__github__pull_request_read", "mcp__playwright__browser_click",
		"mcp__postgres__execute_sql", "mcp__figma__get_frame",
	}
	var all []ledger.ToolUsage
	for i, tool := range mostUsedFirst {
		rank := i + 1
		usage := s.toolUsage(tool, s.workload*8/(rank*rank)+1)
		if tool == "Bash" {
			usage.Failures = s.workload / 4
		}
		all = append(all, usage)
	}
	return all
}

// samplePrompt is a call that the sample's Claude Code asks about.
type samplePrompt struct {
	tool       string
	capability node.ID
	call       permission.Call
	// workPerPrompt is how much of the workload brings one such prompt.
	workPerPrompt int
	// seconds is the wait for the day's first such prompt. Each later one takes longer.
	seconds int
}

func samplePrompts() []samplePrompt {
	serverCall := func(server, tool string) permission.Call {
		return permission.Call{Kind: rule.Server, Server: server, Subject: tool}
	}
	return []samplePrompt{
		{"Bash", "act:version-control/push_branch", permission.Command("git push"), 3, 75},
		{"mcp__postgres__execute_sql", "", serverCall("postgres", "execute_sql"), 4, 50},
		{"Bash", "act:shell-execution/install_package", permission.Command("npm ci"), 5, 30},
		{"mcp__playwright__browser_fill_form", "", serverCall("playwright", "browser_fill_form"), 6, 20},
	}
}

func (s sampleSession) claudeWaits() []ledger.Wait {
	var waits []ledger.Wait
	for _, prompt := range samplePrompts() {
		for i := range s.workload / prompt.workPerPrompt {
			waits = append(waits, ledger.Wait{
				Source:     s.source,
				At:         s.at,
				Tool:       prompt.tool,
				Capability: prompt.capability,
				Duration:   time.Duration(prompt.seconds+9*i) * time.Second,
			})
		}
	}
	return waits
}

// claudeCalls returns the logged call of each wait.
func (s sampleSession) claudeCalls() []permission.LoggedCall {
	var calls []permission.LoggedCall
	for _, prompt := range samplePrompts() {
		logged := permission.LoggedCall{Call: prompt.call, Runtime: s.source.Runtime, Dir: sampleProject, At: s.at}
		calls = append(calls, slices.Repeat([]permission.LoggedCall{logged}, s.workload/prompt.workPerPrompt)...)
	}
	return calls
}
