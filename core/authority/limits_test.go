package authority_test

import (
	"errors"
	"testing"
)

func TestAWildcardThatCannotBeListedIsAQuestion(t *testing.T) {
	runPolicyTests(t, []policyTest{
		{"deny read(secret.md)", sh("cat huge/*.md"), "ask deny read(secret.md)"},
		{"ask read(secret.md)", sh("cat huge/**/*.md"), "ask deny read(secret.md)"},
		{"deny edit(huge/keep/**)", sh("rm huge/*/*.log"), "ask deny edit(huge/keep/**)"},
		// None of these rules could cover a file that was left out.
		{"deny read(secret.md)", sh("cat huge/*.go"), silent},
		{"deny read(.env)", sh("cat huge/*"), silent},
		{"deny read(~/.ssh/**)", sh("cat huge/*"), silent},
		{"deny edit(secret.md)", sh("cat huge/*.md"), silent},
		{"", sh("cat huge/*.md"), silent},
	})
}

func TestAShellThatStaysOpenIsAQuestion(t *testing.T) {
	const rule = "deny sh(git push*)"
	for _, command := range []string{
		"bash", "zsh -il", "cd src && exec sh", "sudo -i", "su ada", "ssh box", "bash -s", "sh /dev/stdin",
		"script out.log", "pwsh -NoLogo", "cmd", "python3", "node -i", "python3 -u", "ssh -T box",
	} {
		runPolicyTests(t, []policyTest{
			{rule, sh(command), "ask deny open-shell"},
			{"grant version-control/push_branch forbidden", sh(command), "ask deny open-shell"},
			{"ask sh(git push*)", sh(command), silent},
		})
	}
	for _, command := range []string{
		"bash -c ls", "bash build.sh", "bash --version", "echo ls | sh", "sh <<E\nls\nE", "ssh box ls",
		"ssh -T git@example.org", "ssh -N -L 80:a:80 box", "python3 --version", "python3 a.py", "pwsh -c ls",
		"su --version", "script -V", "nix-shell --version", "node --test",
	} {
		runPolicyTests(t, []policyTest{{rule, sh(command), silent}})
	}
}

func TestAnUnreadableTaintStoreIsAQuestion(t *testing.T) {
	for setting, want := range map[string]string{
		"":           "ask taint unreadable",
		"taint deny": "ask taint unreadable",
		"taint off":  silent,
	} {
		policy := newPolicy(t, setting)
		policy.FindTainted = func([]uint64) ([]uint64, error) { return nil, errors.New("no access") }
		expectVerdict(t, policy, sh("frob the widget"), want)
	}
}

func TestAnAllowRuleKeepsItsColon(t *testing.T) {
	runRuleTests(t, "allow", []ruleTest{
		{"sh(npm run test:*)", sh("npm run test:unit"), true},
		{"sh(npm run test:*)", sh("npm run test"), false},
		{"mcp(github:*)", mcp("github/get_file"), false},
	})
}
