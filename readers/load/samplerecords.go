package load

import (
	"fmt"
	"slices"
	"time"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/curated"
)

// sampleRecords are four made-up weeks of work.
func sampleRecords(now time.Time) api.Records {
	r := api.Records{Now: now, Prices: curated.Prices()}
	for back := 27; back > 0; back-- {
		addSampleDay(&r, now.AddDate(0, 0, -back), back)
	}
	event := func(hours int, actor string, action ledger.Action, target, detail string) ledger.Event {
		return ledger.Event{At: now.Add(-time.Duration(hours) * time.Hour), Actor: actor, Action: action, Target: target, Detail: detail}
	}
	for _, hours := range []int{1, 72, 99, 240} {
		r.Deficits = append(r.Deficits, event(hours, "agent", ledger.Deficit, "combo:hosting", "Hosting is not reached: nothing provides it"))
	}
	r.Trail = append(slices.Clone(r.Deficits),
		event(0, "agent", ledger.Proposed, "p1", "Reach Hosting"), event(0, "ambit", ledger.Checked, "mcp:qdrant", "failed: exited"),
		event(0, "ambit", ledger.Checked, "mcp:playwright", "passed"), event(68, "claude-code", ledger.Refusal, "act:version-control/push_branch", "floor: force-push"),
		event(70, "claude-code", ledger.SessionEvent, "session-3", "ended"), event(141, "codex", ledger.Refusal, "act:data-access/drop_table", "deny: data-access/drop_table is forbidden by default"),
		event(650, "you", ledger.Connected, "runtime:claude-code", ""))
	slices.SortStableFunc(r.Trail, func(x, y ledger.Event) int { return y.At.Compare(x.At) })
	return r
}

func addSampleDay(r *api.Records, day time.Time, number int) {
	// An uneven load, which repeats only after 11 days.
	load := number*7%11 + 3
	if day.Weekday() == time.Sunday {
		return
	} else if day.Weekday() == time.Saturday {
		load /= 4
	}
	claude := ledger.Source{Runtime: "claude-code", Session: fmt.Sprint("session-", number), Project: "~/shop"}
	codex := ledger.Source{Runtime: "codex", Session: fmt.Sprint("thread-", number), Project: "~/shop"}
	unit := ledger.Tokens{Input: 9_000, Output: 14_000, CacheRead: 850_000, CacheWrite: 52_000}
	r.TokenUsage = append(r.TokenUsage,
		ledger.TokenUsage{Source: claude, At: day, Model: "claude-opus-5-6", Responses: 19 * load, Tokens: ledger.Tokens{}.AddScaled(unit, int64(load))},
		ledger.TokenUsage{Source: claude, At: day, Model: "claude-haiku-4-5", Responses: 7 * load, Tokens: ledger.Tokens{}.AddScaled(unit, int64(load/2))},
		ledger.TokenUsage{Source: codex, At: day.Add(5 * time.Hour), Model: "gpt-5.6-terra", Responses: 11 * (number%5 + 1), Tokens: ledger.Tokens{}.AddScaled(unit, int64(number%5+1))})
	for i, tool := range []string{"Bash", "Edit", "Read", "mcp__github__pull_request_read", "mcp__playwright__browser_click", "mcp__postgres__execute_sql", "mcp__figma__get_frame"} {
		r.ToolUsage = append(r.ToolUsage, ledger.ToolUsage{Source: claude, At: day, Tool: tool, Calls: load*8/(i+1)/(i+1) + 1, Failures: load / 4 * (1 - min(i, 1))})
	}
	r.ToolUsage = append(r.ToolUsage, ledger.ToolUsage{Source: codex, At: day.Add(5 * time.Hour), Tool: "exec_command", Calls: 9 * (number%5 + 1)})
	for i, wait := range []struct {
		tool    string
		use     node.ID
		seconds int
	}{
		{"Bash", "act:version-control/push_branch", 75}, {"mcp__postgres__execute_sql", "", 50},
		{"Bash", "act:shell-execution/install_package", 30}, {"mcp__playwright__browser_fill_form", "", 20},
	} {
		for n := range load / (i + 3) {
			r.Waits = append(r.Waits, ledger.Wait{Source: claude, At: day, Tool: wait.tool, Capability: wait.use, Duration: time.Duration(wait.seconds+9*n) * time.Second})
		}
	}
}
