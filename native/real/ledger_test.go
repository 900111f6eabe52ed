//go:build real

package real_test

import (
	"slices"
	"strings"
	"testing"

	"ambit/core/api"
	"ambit/core/ledger"
)

func TestUsageIsWhatTheModelReported(t *testing.T) {
	// The fake model reports these tokens for every response.
	perResponse := ledger.Tokens{Input: 100, CacheRead: 300, Output: 50}
	eachClientThat(t, client.hasLogs, nil, func(j *jail, c client) {
		requests := j.turn(c, c.shellCall("echo hi"), c.serverCall("ping"))
		responses := 0
		for line := range strings.Lines(requests) {
			// A client may also probe the address, with no body.
			if strings.Contains(line, " {") {
				responses++
			}
		}
		want := ledger.Tokens{}.AddScaled(perResponse, int64(responses))

		var usage api.Usage
		j.ask("usage --by runtime", &usage)
		if len(usage.Rows) != 1 || usage.Rows[0].Name != c.runtime || usage.Totals.Tokens != want {
			j.Errorf("after %d responses, the usage is %+v", responses, usage.Rows)
		}
	})
}

func TestAFailedCommandIsRecordedAsFailed(t *testing.T) {
	eachClientThat(t, client.hasHooks, nil, func(j *jail, c client) {
		j.run("ambit connect " + c.runtime + " --ledger")
		j.turn(c, c.shellCall("echo fine"), c.shellCall("echo broken; exit 3"))
		var work api.Work
		j.ask("work", &work)
		if work.Calls != 2 || work.Failures != 1 {
			j.Errorf("%d runs are recorded, with %d failures", work.Calls, work.Failures)
		}
	})
}

// refusers returns the runtime that each refusal in the audit trail is filed under.
func (j *jail) refusers() []string {
	var audit api.Audit
	j.ask("audit action:refuse", &audit)
	var runtimes []string
	for _, event := range audit.Events {
		runtimes = append(runtimes, event.Actor)
	}
	return runtimes
}

func TestARefusalIsFiledUnderItsClient(t *testing.T) {
	serverFlags := []string{"-tools", "drop_text", "-log", "calls"}
	eachClientThat(t, client.hasHooks, serverFlags, func(j *jail, c client) {
		j.run("ambit permissions deny 'sh(touch denied*)'; ambit permissions deny 'mcp(my-demo/drop*)'")
		j.run("ambit connect " + c.runtime + " --gate --ledger")
		j.turn(c, c.shellCall("touch denied"), c.serverCall("drop_text"), c.shellCall("touch ordinary"))
		if got := j.run("ls"); got != "ordinary\n" {
			j.Errorf("what ran:\n%s", got)
		}
		if got := j.refusers(); !slices.Equal(got, []string{c.runtime, c.runtime}) {
			j.Errorf("the refusals are filed under %q", got)
		}
	})
}
