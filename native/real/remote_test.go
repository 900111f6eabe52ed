//go:build real

package real_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"ambit/core/api"
	"ambit/core/health"
)

// A check of a server at a URL must fail if, and only if, Claude Code fails to connect to it.
func TestRemoteServersAreJudgedAsInClaudeCode(t *testing.T) {
	const (
		connected = "✔ Connected"
		failed    = "✘ Failed to connect"
		target    = "http://127.0.0.1:7002/mcp"
	)
	tests := []struct {
		name string
		// flags are the fake server's, and fields are further ones of its entry.
		flags, fields string
		inClient      string
		inAmbit       health.Outcome
	}{
		{"sign-in", "-status 403", "", "Needs authentication", health.Skipped},
		{"rate limit", "-status 429", "", failed, health.Failed},
		{"first protocol", "-protocol 2024-10-07", "", connected, health.Passed},
		{"unknown protocol", "-protocol 2024-01-01", "", failed, health.Failed},
		{"no tools", "-no-tools", "", connected, health.Passed},
		{"redirect", "-status 307 -location " + target, "", connected, health.Skipped},
		{"moved", "-status 301 -location " + target, "", failed, health.Failed},
		{"failing helper", "", `, "headersHelper": "exit 3"`, connected, health.Passed},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			j := newJail(t)
			const config = `{"projects": {%q: {"hasTrustDialogAccepted": true}}, "mcpServers": {"probe":
				{"type": "http", "url": "http://127.0.0.1:7001/mcp?project_ref=abcdefghijklmnopqrst"%s}}}`
			j.write(".claude.json", fmt.Sprintf(config, j.project, test.fields))
			const withTarget = "fake listen 127.0.0.1:7002 server -- "
			withServers := withTarget + "fake listen 127.0.0.1:7001 server " + test.flags + " -- "
			listing := j.run(withServers + "claude mcp list")
			if !strings.Contains(listing, test.inClient) {
				t.Errorf("Claude Code does not say %q:\n%s", test.inClient, listing)
			}
			j.run(withServers + "ambit verify --json probe >verification.json")
			var verification api.Verification
			if err := json.Unmarshal([]byte(j.read("app/verification.json")), &verification); err != nil {
				t.Fatal(err)
			}
			check := verification.Checks[0]
			if check.Outcome != test.inAmbit {
				t.Errorf("the check %s, and should have %s: %s", check.Outcome, test.inAmbit, check.Detail)
			}
		})
	}
}
