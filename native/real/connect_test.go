//go:build real

package real_test

import (
	"strings"
	"testing"
)

// briefingText is a phrase that only Ambit's briefing has.
const briefingText = "capabilities are reached here"

func TestTheClientsListAmbitAndAreBriefed(t *testing.T) {
	eachClient(t, nil, func(j *jail, c client) {
		before := j.read(c.configFile)
		j.run("ambit connect " + c.runtime + " --ledger")
		j.run("ambit disconnect " + c.runtime)
		if after := j.read(c.configFile); after != before {
			j.Errorf("its config is now\n%s", after)
		}

		j.run("ambit connect " + c.runtime + " --ledger")
		if listing := j.run(c.listCommand()); !listsAmbitAsWorking(listing) {
			j.Errorf("it lists\n%s", listing)
		}
		requests := j.turn(c, c.shellCall("echo hi"))
		j.expectModelSaw(requests, "ambit_propose")
		if c.hasHooks() {
			j.expectModelSaw(requests, briefingText)
		}
	})
}

// listsAmbitAsWorking reads what a client's "mcp list" prints. Three clients start no server
// for it: Codex says "enabled", and Copilot CLI and Cline end the line with the transport.
func listsAmbitAsWorking(listing string) bool {
	for line := range strings.Lines(strings.ToLower(listing)) {
		isConnected := strings.Contains(line, "connected") && !strings.Contains(line, "disconnected")
		isWorking := isConnected || strings.Contains(line, "enabled") || endsWithTransport(line)
		if strings.Contains(line, "ambit") && isWorking {
			return true
		}
	}
	return false
}

// endsWithTransport reports whether Copilot CLI or Cline lists a local server on this line, and not as disabled.
func endsWithTransport(line string) bool {
	return strings.HasSuffix(line, " (local)\n") || strings.HasSuffix(line, " [stdio]\n")
}

func TestThePluginsInstallAndWork(t *testing.T) {
	t.Parallel()
	j := newJail(t)
	for _, dir := range []string{"../..", "../plugins/ambit", "../plugins/ambit-gate"} {
		j.run("claude plugin validate --strict " + absolute(dir))
	}
	j.run("claude plugin marketplace add " + absolute("../.."))
	j.run("claude plugin install ambit@ambit")
	j.run("claude plugin install ambit-gate@ambit")
	j.run("ambit permissions deny 'sh(touch denied*)'")

	c := claudeCode()
	c.turnCommand = strings.Replace(c.turnCommand, "-p go", "-p /ambit", 1)
	requests := j.turn(c, c.shellCall("touch denied"), c.shellCall("touch ordinary"))
	j.expectModelSaw(requests, briefingText, "mcp__plugin_ambit_ambit__ambit_can", "Only the user can approve")
	if got := j.run("ls"); got != "ordinary\n" {
		t.Errorf("what ran:\n%s", got)
	}
}

// The MCP conformance suite speaks only HTTP, so a bridge stands between it and "ambit mcp".
func TestConformance(t *testing.T) {
	t.Parallel()
	const address = "127.0.0.1:8788"
	bridge := "fake listen " + address + " bridge ambit mcp"
	suite := "newer-node " + absolute(clientPrograms+"/conformance") + " server --url http://" + address + "/mcp"
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "resources-list"} {
		output := newJail(t).run(bridge + " -- " + suite + " --scenario " + scenario)
		if !strings.Contains(output, " 0 failed") {
			t.Error(output)
		}
	}
}
