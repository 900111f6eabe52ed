//go:build real

package real_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ambit/core/api"
	"ambit/core/outcome"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/words"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the generated settings and calls")
	setups = flag.Int("setups", 4, "how many settings to generate for each client")
)

const callsPerSetup = 25

func eachAskingClient(t *testing.T, test func(*testing.T, askingClient)) {
	for _, c := range askingClients() {
		t.Run(c.runtime, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

func (j *jail) predict(c askingClient, call permission.Call) outcome.Outcome {
	j.Helper()
	subject := strings.TrimPrefix(call.Server+"/"+call.Subject, "/")
	var test api.PermissionTest
	j.ask(fmt.Sprintf("permissions test --in %s --kind %s %s", c.runtime, call.Kind, words.SingleQuote(subject)), &test)
	return test.Runtimes[0]
}

func TestPredictionsAgreeWithTheClients(t *testing.T) {
	eachAskingClient(t, func(t *testing.T, c askingClient) {
		agreed := map[permission.Decision]int{}
		for setup := range *setups {
			g := generator{rand.New(rand.NewPCG(*seed, uint64(setup)))}
			files := g.settings(c.runtime)
			j := newAskingJail(t, c, files)
			var calls []permission.Call
			var predicted []outcome.Outcome
			for i := range callsPerSetup {
				calls = append(calls, g.call(c, i))
				predicted = append(predicted, j.predict(c, calls[i]))
			}
			var mistakes []string
			for i, observed := range j.observe(c, "", calls...) {
				if observed == predicted[i].Decision {
					agreed[observed]++
					continue
				}
				mistakes = append(mistakes, fmt.Sprintf("%s was %s, and not %s (%s %s)",
					calls[i], observed, predicted[i].Decision, predicted[i].Reason, predicted[i].Rule))
			}
			if mistakes != nil {
				t.Errorf("setup %d:\n%s\nwith %v", setup, strings.Join(mistakes, "\n"), files)
			}
		}
		t.Logf("of %d calls, these were predicted: %v", *setups*callsPerSetup, agreed)
		if agreed[permission.Allow] == 0 || agreed[permission.Ask] == 0 {
			t.Error("the settings are too much alike to show anything")
		}
	})
}

// promptingSettings make each client ask about an ordinary command and about the tools of "demo".
func promptingSettings(runtime string) map[string]string {
	const servers = `"mcpServers": {"demo": {` + demoEntry + `}}`
	return map[string]map[string]string{
		"claude-code": {".claude.json": "{" + servers + "}", ".claude/settings.json": `{"model": "sonnet"}` + "\n"},
		"codex": {".codex/config.toml": "[mcp_servers.demo]\nrequired = true\ncommand = \"fake\"\n" +
			`args = ["server", "-tools", "` + demoTools + `"]` + "\n"},
		"gemini-cli": {
			".gemini/settings.json":       "{" + servers + "}",
			".gemini/trustedFolders.json": `{"HOME/app": "TRUST_FOLDER"}`,
		},
		"opencode": {".config/opencode/opencode.json": `{"$schema": "https://opencode.ai/config.json",
			"permission": {"bash": "ask", "demo_*": "ask"},
			"mcp": {"demo": {"type": "local", "command": ["fake", "server", "-tools", "` + demoTools + `"]}}}`},
		"qwen-code": {
			".qwen/settings.json": `{"$version": 4, "tools": {"approvalMode": "default"}, ` + servers + "}",
		},
		"copilot-cli": {".copilot/mcp-config.json": "{" + servers + "}"},
	}[runtime]
}

func demoCall(tool string) permission.Call {
	return permission.Call{Kind: rule.Server, Server: "demo", Subject: tool}
}

func (j *jail) expectDecisions(c askingClient, when string, calls []permission.Call, want ...permission.Decision) {
	j.Helper()
	if got := j.observe(c, "", calls...); !slices.Equal(got, want) {
		j.Errorf("%s, %v were %v, want %v", when, calls, got, want)
	}
}

func TestASuggestionStopsAPromptUntilItsRollback(t *testing.T) {
	const allow, ask = permission.Allow, permission.Ask
	eachAskingClient(t, func(t *testing.T, c askingClient) {
		files := promptingSettings(c.runtime)
		j := newAskingJail(t, c, files)
		// Codex asks about a command only if the model wants to leave the sandbox.
		command := func(line string) permission.Call {
			return permission.Call{Kind: rule.Shell, Subject: line, LeavesSandbox: c.runtime == "codex"}
		}
		test, tool, refused := command("npm test"), demoCall("create_issue"), command("cargo build")
		j.observe(c, "-approve", test, test, test, tool, tool, refused, refused)
		// A headless client has nobody to refuse, so there the command stays among the suggestions.
		canRefuse := c.protocol != ""
		if canRefuse {
			j.observe(c, "", refused)
		}

		var suggested api.Suggestions
		j.ask("permissions suggest", &suggested)
		prompts := map[string]int{}
		accept := "ambit permissions accept"
		for _, suggestion := range suggested.Suggestions {
			if canRefuse || suggestion.Subject != refused.Subject {
				prompts[suggestion.Subject] = suggestion.Prompts
				accept += " " + suggestion.ID
			}
		}
		if !maps.Equal(prompts, map[string]int{"npm test": 3, "demo/create_issue": 2}) {
			t.Fatalf("it suggests %+v", suggested)
		}

		calls := []permission.Call{test, tool, refused, demoCall("delete_repo")}
		j.run(accept + "; ambit approve p1; ambit apply p1")
		j.expectDecisions(c, "after apply", calls, allow, allow, ask, ask)
		j.run("ambit rollback p1")
		j.expectDecisions(c, "after rollback", calls, ask, ask, ask, ask)
		for name, text := range files {
			if now := j.read(name); name != ".claude.json" && now != strings.ReplaceAll(text, "HOME", j.home) {
				t.Errorf("%s is now\n%s", name, now)
			}
		}
	})
}

func TestSyncedRulesHoldWithNoHook(t *testing.T) {
	const allow, ask, deny = permission.Allow, permission.Ask, permission.Deny
	eachAskingClient(t, func(t *testing.T, c askingClient) {
		j := newAskingJail(t, c, promptingSettings(c.runtime))
		j.write(".config/ambit/ambit.toml", `[permissions]
			allow = ["sh(npm test *)", "mcp(demo/get_issue)"]
			deny = ["sh(git push*)", "mcp(demo/delete_repo)"]`)
		calls := permission.Calls(rule.Shell, "npm test -- --watch", "git push origin main", "npm run build", "ls")
		calls = append(calls, demoCall("get_issue"), demoCall("delete_repo"), demoCall("create_issue"))
		before := j.observe(c, "", calls...)
		j.run("ambit permissions sync; ambit approve p1; ambit apply p1")
		refusal := deny
		// Copilot CLI's files hold only approvals.
		if c.runtime == "copilot-cli" {
			refusal = ask
		}
		j.expectDecisions(c, "after sync", calls, allow, refusal, before[2], before[3], allow, refusal, ask)
	})
}
