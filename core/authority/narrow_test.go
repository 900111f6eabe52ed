package authority_test

import (
	"strings"
	"testing"

	"ambit/core/authority"
)

func TestAlwaysWritesOnlyExactRules(t *testing.T) {
	tests := []struct {
		settings string
		call     authority.Call
		want     string
	}{
		{"", sh("make test"), "sh(make test)"},
		{"", sh("cd src && go vet ./... | tail -3; go vet ./..."), "sh(go vet ./...)"},
		{"; allow sh(make)", sh("make && npm test"), "sh(npm test)"},
		{"", sh("make > out.log"), "sh(make) edit(~/app/out.log)"},
		{"", edit("src/a.go"), "edit(~/app/src/a.go)"},
		{"", mcp("github/create_issue"), "mcp(github/create_issue)"},
		// No rule would be exact, or it would hold a secret.
		{"", sh("touch '*'"), ""},
		{"", sh("make $TARGET"), ""},
		{"", sh("mysql -phunter2"), ""},
		{"", edit("src/[id].ts"), ""},
		// No allow rule would end the question.
		{"", sh("PATH=. make"), ""},
		{"", sh("git push --force origin topic"), ""},
		{"; ask sh(make*)", sh("make test"), ""},
		{"; result now run make purple walrus lantern", sh("make purple walrus lantern"), ""},
	}
	for _, test := range tests {
		var texts []string
		for _, narrow := range newPolicy(t, "mode default"+test.settings).NarrowRules(test.call) {
			texts = append(texts, narrow.Text)
		}
		if got := strings.Join(texts, " "); got != test.want {
			t.Errorf("%+v%s: got %q, want %q", test.call, test.settings, got, test.want)
		}
	}
}
