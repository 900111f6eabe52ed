package curated

import (
	"encoding/json"
	"strings"
	"testing"

	"ambit/core/authority"
	"ambit/core/guard"
	"ambit/core/shell"
)

// The examples are only text for the guard, on a machine with no files.
func TestEachDestructiveCommandMatchesItsExamplesAndNoOthers(t *testing.T) {
	var programs map[string]guard.Program
	decoder := json.NewDecoder(strings.NewReader(destructiveJSON))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&programs); err != nil {
		t.Fatal(err)
	}
	isListed := map[string]bool{}
	for names, program := range programs {
		for name := range strings.FieldsSeq(names) {
			if isListed[name] {
				t.Errorf("%s is listed twice", name)
			}
			isListed[name] = true
		}
		if program.TakesSQL || program.RunsOperand {
			checkExamples(t, names, "", program.Examples)
		}
		for _, command := range program.Commands {
			checkExamples(t, names, command.Stake, command.Examples)
			if command.Kind == "" || !strings.Contains(command.Stake, "; ") {
				t.Errorf("%s: %q lacks a kind, or a safer way after a semicolon", names, command.Stake)
			}
		}
	}
}

func checkExamples(t *testing.T, names, stake string, examples guard.Examples) {
	t.Helper()
	policy := authority.Policy{World: authority.EmptyWorld(shell.Environment{Dir: "/app", Home: "/home/ada",
		RepoRoot: "/app"})}
	policy.FindProgram = DestructiveProgram
	if len(examples.Matches) == 0 || len(examples.Passes) == 0 {
		t.Errorf("%s: %q lacks an example that must match, or one that must pass", names, stake)
	}
	for _, line := range examples.Matches {
		verdict := policy.Decide(authority.Call{Command: line})
		isFromGuard := verdict.Layer == authority.GuardLayer && verdict.Condition == ""
		if !isFromGuard || !strings.Contains(verdict.Reason, stake) {
			t.Errorf("%s: %q must match, and gets: %s", names, line, verdict.Reason)
		}
	}
	for _, line := range examples.Passes {
		if verdict := policy.Decide(authority.Call{Command: line}); verdict.Decision != authority.Silent {
			t.Errorf("%s: %q must pass, and gets: %s", names, line, verdict.Reason)
		}
	}
}
