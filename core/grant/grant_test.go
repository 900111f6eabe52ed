package grant_test

import (
	"slices"
	"strings"
	"testing"

	"ambit/core/grant"
	"ambit/core/node"
	"ambit/core/tree"
)

// parseGrant is the inverse of Grant.String. It takes "NAME is MODE", and "NAME is MODE in SCOPE".
func parseGrant(text string) grant.Grant {
	name, rest, _ := strings.Cut(text, " is ")
	mode, scope, _ := strings.Cut(rest, " in ")
	kind := node.Capability
	if strings.Contains(name, "/") {
		kind = node.Action
	}
	return grant.Grant{ID: kind.ID(name), Mode: tree.Mode(mode), Scope: scope}
}

// parseBook takes grants with "; " between them.
func parseBook(text string) grant.List {
	var book grant.List
	for one := range strings.SplitSeq(text, "; ") {
		book = append(book, parseGrant(one))
	}
	return book
}

// expectRuling checks the ruling with the grants in both orders, since their order must not matter.
// want is the grant that decides, or "MODE by default".
func expectRuling(t *testing.T, grants string, use grant.Use, targets []string, want string) {
	t.Helper()
	book := parseBook(grants)
	for range 2 {
		ruling := book.Resolve(use, targets...)
		got := string(ruling.Mode) + " by default"
		if ruling.Grant != nil {
			got = ruling.Grant.String()
			if ruling.Mode != ruling.Grant.Mode {
				t.Errorf("%v: the mode is %s, but %s", book, ruling.Mode, got)
			}
		}
		if got != want {
			t.Errorf("%v on %v: got %q, want %q", book, targets, got, want)
		}
		slices.Reverse(book)
	}
}

func TestAGrantOnACapabilityOnlyMakesItsActionsStricter(t *testing.T) {
	tests := []struct {
		actionDefault tree.Mode
		grants        string
		want          string
	}{
		{tree.Autonomous, "db is autonomous", "autonomous by default"},
		{tree.Confirm, "db is autonomous", "confirm by default"},
		{tree.Forbidden, "db is autonomous", "forbidden by default"},
		{tree.Autonomous, "db is confirm", "db is confirm"},
		{tree.Confirm, "db is confirm", "db is confirm"},
		{tree.Forbidden, "db is confirm", "forbidden by default"},
		{tree.Autonomous, "db is forbidden", "db is forbidden"},
		{tree.Confirm, "db is forbidden; db/drop is autonomous", "db is forbidden"},
		{tree.Confirm, "db is confirm; db/drop is autonomous", "db/drop is autonomous"},
		{tree.Autonomous, "db is autonomous; db/drop is forbidden", "db/drop is forbidden"},
		{tree.Forbidden, "db/drop is confirm", "db/drop is confirm"},
		{tree.Autonomous, "db/read is forbidden; mail is forbidden", "autonomous by default"},
		{tree.Autonomous, "db is forbidden in production", "autonomous by default"},
		{tree.Autonomous, "db is forbidden in staging", "db is forbidden in staging"},
	}
	for _, test := range tests {
		use := grant.Use{Capability: "combo:db", Action: "drop", Default: test.actionDefault}
		expectRuling(t, test.grants, use, []string{"staging"}, test.want)
	}
}

func TestWhichOfSeveralGrantsDecides(t *testing.T) {
	tests := []struct{ name, grants, targets, want string }{
		{"no scope needs no target", "db is autonomous", "", "db is autonomous"},
		{"a scope needs a target", "db is autonomous in eu", "", "confirm by default"},
		{"another scope", "db is autonomous in eu", "us", "confirm by default"},
		{"any one target", "db is forbidden in eu", "us eu", "db is forbidden in eu"},
		{"a scope beats none", "db is confirm; db is autonomous in eu", "eu", "db is autonomous in eu"},
		{"longer and looser", "db is confirm in eu; db is autonomous in eu/a", "eu/a", "db is autonomous in eu/a"},
		{"longer and stricter", "db is autonomous in eu; db is confirm in eu/a", "eu/a", "db is confirm in eu/a"},
		{"forbidden beats longer", "db is forbidden; db is autonomous in eu/a", "eu/a", "db is forbidden"},
		{"tie of two targets", "db is autonomous in eu; db is confirm in us", "eu us", "db is confirm in us"},
		{"tie of wildcards", "db is autonomous in e*; db is confirm in *u", "eu", "db is confirm in *u"},
		{"a wildcard adds nothing", "db is autonomous in *; db is confirm", "eu", "db is confirm"},
		{"a slash adds nothing", "db is autonomous in eu/*; db is confirm in eu", "eu/a", "db is confirm in eu"},
	}
	use := grant.Use{Capability: "combo:db", Default: tree.Confirm}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			expectRuling(t, test.grants, use, strings.Fields(test.targets), test.want)
		})
	}
}

func TestCovers(t *testing.T) {
	tests := []struct {
		scope  string
		target string
		want   bool
	}{
		{"", "", true},
		{"", "acme", true},
		{"acme", "acme", true},
		{"acme", "acme/site/docs", true},
		{"acme", "acme:8080", true},
		{"acme/", "acme", true},
		{"repo:", "repo:acme", true},
		{"acme", "acmes", false},
		{"acme", "my/acme", false},
		{"acme/site", "acme", false},
		{"fix-*", "fix-login", true},
		{"fix-*", "hotfix-login", false},
		{"*/site", "acme/site/docs", true},
		{"*", "anything", true},
		{"*", "", false},
	}
	for _, test := range tests {
		got := grant.Grant{Scope: test.scope}.Covers(test.target)
		if got != test.want {
			t.Errorf("scope %q, target %q: got %v", test.scope, test.target, got)
		}
	}
}

func TestRevoke(t *testing.T) {
	tests := []struct{ grant, want string }{
		{"db is confirm", "ambit authority revoke db"},
		{"db/drop is confirm in eu*", "ambit authority revoke db/drop --scope 'eu*'"},
	}
	for _, test := range tests {
		got := parseGrant(test.grant).RevokeCommand()
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.grant, got, test.want)
		}
	}
}

func TestOn(t *testing.T) {
	book := parseBook("db is confirm; db/drop is forbidden; db is autonomous in eu")
	got := book.WithID("combo:db")
	if !slices.Equal(got, parseBook("db is confirm; db is autonomous in eu")) {
		t.Errorf("got %v", got)
	}
	// The list goes into JSON, where it must be [] and not null.
	if book.WithID("combo:mail") == nil {
		t.Error("got nil for an id with no grants")
	}
}
