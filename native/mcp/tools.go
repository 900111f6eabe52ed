package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/history"
	"ambit/core/ledger"
	"ambit/native/live"
)

// actor is who the audit trail says made a call.
const actor = "agent"

// permission is "can" in an agent's words.
type permission struct {
	Answer string `json:"answer"`
	api.Can
}

func always[T any](ask func(*api.Map) T) func(call) (any, error) {
	return func(c call) (any, error) { return ask(c.Map), nil }
}

func agentTools() []tool {
	return []tool{
		{"briefing", "What is proven, failing, waiting for the person, and worth reaching next.", reads, nil, always((*api.Map).Briefing)},
		{"can", "May I do this now? Answers yes, ask or no, why, and what would lift it. A no is filed as a deficit.", records,
			[]string{"capability!: such as payments, or a tool's name", "action: such as issue_refund", "target: what it is done to", "spend#: dollars"}, can},
		{"next", "The best capabilities to add next, ranked.", reads, []string{"limit#"},
			func(c call) (any, error) {
				return c.Next(cmp.Or(int(min(c.number("limit"), 100)), api.DefaultSteps)), nil
			}},
		{"goal", "Find the capabilities that a sentence asks for.", reads, []string{"goal!"}, func(c call) (any, error) { return c.Matches(c.given["goal"]) }},
		{"plan", "The ordered steps to a capability, with its options and what needs a person.", reads, []string{"capability!"},
			func(c call) (any, error) { return c.Goal(c.given["capability"]) }},
		{"impact", "What stops or weakens without a server, capability or credential.", reads, []string{"id!: such as mcp:github"},
			func(c call) (any, error) { return c.Impact(c.given["id"]) }},
		{"verify", "Run the local checks that the person declared or trusted. Never a remote host or a paid call.", starts, []string{"id: all by default"}, verify},
		{"record_failure", "Report a failed tool call. Returns its class and the capability that it counts against.", records,
			[]string{"tool", "message: the error, which is not stored", "capability"}, recordFailure},
		{"propose", "Draft the config change that reaches a capability. A person approves and applies it.", records,
			[]string{"capability!", "option#: from ambit_plan, counted from 1", "purpose: why you need it"},
			func(c call) (any, error) {
				return c.live.Propose(actor, c.given["capability"], int(min(c.number("option"), 100)), c.given["purpose"])
			}},
		{"proposals", "Drafts and their state.", reads, []string{"id"}, func(c call) (any, error) { return c.Proposals(strings.Fields(c.given["id"])...) }},
	}
}

func otherTools() []tool {
	return []tool{
		{"status", "The counts: reached, proven, unproven and failing, by domain, and the sole providers.", reads, nil, always((*api.Map).Status)},
		{"setup", "Every declared server, model and skill, and the problems in the config files.", reads, nil, always((*api.Map).Setup)},
		{"graph", "Every node and edge of the map. It is long.", reads, nil, always((*api.Map).Graph)},
		{"combos", "Composed capabilities, and those that are one or two prerequisites short.", reads, nil, always((*api.Map).Combos)},
		{"fragility", "Sole providers and keystones.", reads, nil, always((*api.Map).Fragility)},
		{"credentials", "What revoking each credential would end. It holds no values.", reads, nil, always((*api.Map).Credentials)},
		{"history", "What was acquired, what emerged and what was lost.", reads, []string{since, "until"}, past},
		{"weigh", "What each server's tool list costs in context.", reads, []string{"server"},
			accounted("", func(c call) (api.Weights, error) { return c.Weigh(c.given["server"]) })},
		{"authority", "The mode of each action, and the person's grants.", reads, []string{"capability"},
			func(c call) (any, error) { return c.Authority(c.given["capability"]) }},
		{"permissions", "The deny, ask and allow rules that hold here.", reads, nil, always((*api.Map).Permissions)},
	}
}

func can(c call) (any, error) {
	use, err := c.Use(strings.TrimSuffix(c.given["capability"]+"/"+c.given["action"], "/"))
	if byTool, known := c.UseOfTool(c.given["capability"], c.given["action"]); err != nil && known {
		use, err = byTool, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%w; ambit_goal finds one from a sentence", err)
	}
	answer := c.Can(authority.Request{Use: use, Target: c.given["target"], Spend: c.number("spend")})
	if c.live != nil {
		answer, err = c.live.Ask(actor, use, c.given["target"], c.number("spend"))
	}
	return permission{map[authority.Decision]string{authority.Allow: "yes", authority.Ask: "ask", authority.Deny: "no"}[answer.Decision], answer}, err
}

// verifying lets one run at a time sweep up after its processes.
var verifying sync.Mutex

func verify(c call) (any, error) {
	verifying.Lock()
	defer verifying.Unlock()
	request := live.Request{Unasked: true}
	if id := c.given["id"]; id != "" {
		request.Names = []string{id}
	}
	return c.live.Verify(c.ctx, request)
}

func recordFailure(c call) (any, error) {
	if len(c.given) == 0 {
		return nil, errors.New("ambit_record_failure takes at least one of tool, message and capability")
	}
	failure, err := c.ToolFailure(c.given["tool"], c.given["message"], c.given["capability"])
	if err == nil && failure.Capability != "" {
		err = c.live.Note(actor, ledger.Deficit, string(failure.Capability), "a tool failed: "+string(failure.Class))
	}
	return failure, err
}

func past(c call) (any, error) {
	from, to, err := history.Window(c.given["since"], c.given["until"], time.Now())
	var line []history.Snapshot
	if err == nil && c.live != nil {
		line, err = c.live.Past()
	}
	return c.History(line, from, to), err
}
