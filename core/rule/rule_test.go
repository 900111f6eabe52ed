package rule_test

import (
	"reflect"
	"strings"
	"testing"

	"ambit/core/rule"
)

func TestParse(t *testing.T) {
	tests := []struct {
		text    string
		kind    rule.Kind
		pattern string
	}{
		{"sh(git push*)", rule.Shell, "git push*"},
		{" sh ( git \t push ) ", rule.Shell, "git push"},
		{"sh(echo $(date))", rule.Shell, "echo $(date)"},
		{"edit(two  spaces/**)", rule.Edit, "two  spaces/**"},
		{"read( .env )", rule.Read, ".env"},
		{"mcp(github/create_*)", rule.Server, "github/create_*"},
	}
	for _, test := range tests {
		want := rule.Rule{Text: strings.TrimSpace(test.text), Kind: test.kind, Pattern: test.pattern}
		got, err := rule.Parse(test.text)
		if err != nil || got != want {
			t.Errorf("%q: got %+v, %v; want %+v", test.text, got, err, want)
		}
	}
}

func TestParseShowsHowToWriteARule(t *testing.T) {
	for _, text := range []string{"", "git push", "sh", "sh(ls", "sh ls)", "sh(ls) x", "sh()", "sh( )", "Bash(ls)"} {
		_, err := rule.Parse(text)
		if err == nil || !strings.Contains(err.Error(), "sh(git push*)") {
			t.Errorf("%q: got the error %v, want one with an example", text, err)
		}
	}
}

func rules(texts ...string) []rule.Rule {
	var list []rule.Rule
	for _, text := range texts {
		list = append(list, rule.Rule{Text: text})
	}
	return list
}

func TestOnlyATrustedProjectLoosensRules(t *testing.T) {
	user := rule.Set{Deny: rules("d1"), Ask: rules("q1"), Allow: rules("a1"), Taint: rule.SetToDeny}
	tests := []struct {
		name         string
		trusted      bool
		projectTaint rule.Setting
		wantAllow    []rule.Rule
		wantTaint    rule.Setting
	}{
		{"untrusted", false, rule.SetOff, rules("a1"), rule.SetToDeny},
		{"trusted", true, rule.SetOff, rules("a1", "a2"), rule.SetOff},
		{"trusted, with no taint setting", true, "", rules("a1", "a2"), rule.SetToDeny},
	}
	for _, test := range tests {
		project := rule.Set{Deny: rules("d2"), Ask: rules("q2"), Allow: rules("a2"), Taint: test.projectTaint}
		want := rule.Set{Deny: rules("d1", "d2"), Ask: rules("q1", "q2"), Allow: test.wantAllow, Taint: test.wantTaint}
		got := user.WithProject(project, test.trusted)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", test.name, got, want)
		}
	}
}
