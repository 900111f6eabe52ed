package authority

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"ambit/core/rule"
	"ambit/core/shell"
)

func policyDenying(t *testing.T, texts []string) *Policy {
	t.Helper()
	policy := &Policy{World: World{
		Environment:  shell.Environment{Dir: "/home/app", Home: "/home"},
		ProjectRoots: []string{"/home/app"},
		Resolve:      path.Clean,
		Glob:         func(string) ([]string, bool) { return nil, true },
		Exists:       func(string) bool { return true },
	}}
	for _, text := range texts {
		parsed, err := rule.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		policy.Rules.Deny = append(policy.Rules.Deny, parsed)
	}
	return policy
}

func TestTheIndexLeavesOutNoRuleThatMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(separator string, choices ...string) string {
		picked := make([]string, 1+random.IntN(3))
		for i := range picked {
			picked[i] = choices[random.IntN(len(choices))]
		}
		return strings.Join(picked, separator)
	}
	arguments := func() string { return pick(" ", "-r", "-f", "-rf", "--force", "push", "| tee", `"notes"`, "notes") }
	file := func() string {
		return pick("/", "docs", "notes.md", "*", "**", "note*", "{docs,keys}", "..", "n?tes.md")
	}

	matches := 0
	for range 300 {
		var rules []string
		for range 10 {
			command := pick("", "git ", "rm ", "*") + arguments() + pick("", "", "*", " *", ":*")
			rules = append(rules, "sh("+command+")", "read("+file()+")", "edit("+file()+")")
		}
		policy := policyDenying(t, rules)
		script := fmt.Sprintf("git %s; rm %s %s; cat %s", arguments(), arguments(), file(), file())
		call := policy.analyzeForRules(Call{Command: script})
		call.denyRules.fileRules()
		for _, part := range call.parts {
			candidates := policy.restrictionsFor(part, call.denyRules)
			for i, prepared := range call.denyRules.rules {
				if policy.matchRestriction(&prepared, &part) != sureMatch {
					continue
				}
				matches++
				if !slices.Contains(candidates, i) {
					t.Fatalf("%s matches %q, and the index leaves it out", prepared.Text, part.text)
				}
			}
		}
	}
	if matches < 1000 {
		t.Errorf("only %d rules matched, which shows little", matches)
	}
}

func TestEachCommandMeetsFewOfManyRules(t *testing.T) {
	var rules, lines []string
	for i := range 1000 {
		rules = append(rules, fmt.Sprintf("sh(git task%d *)", i), fmt.Sprintf("read(data/secret%d.md)", i))
		lines = append(lines, fmt.Sprintf("git show task%d; cat data/notes%d.md", i, i))
	}
	policy := policyDenying(t, rules)
	call := policy.analyzeForRules(Call{Command: strings.Join(lines, "\n")})
	comparisons := 0
	for _, part := range call.parts {
		comparisons += len(policy.restrictionsFor(part, call.denyRules))
	}
	if comparisons > 5*len(call.parts) {
		t.Errorf("%d commands are compared with rules %d times", len(call.parts), comparisons)
	}
}
