package authority_test

import (
	"fmt"
	"strings"
	"testing"

	"ambit/core/authority"
	"ambit/core/catalog"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
)

func entry(id string, declaration setup.Declaration) *setup.Entry {
	declaration.Kind = node.ID(id).Kind()
	if declaration.Launch == nil {
		declaration.Launch = &setup.Launch{Transport: setup.Stdio, Command: secret.Hide(node.ID(id).Name())}
	}
	return &setup.Entry{ID: node.ID(id), Declarations: []*setup.Declaration{&declaration}}
}

func TestMatchServer(t *testing.T) {
	const url = "https://docs.example.invalid/mcp"
	remote := &setup.Launch{Transport: setup.HTTP, URL: secret.Hide(url)}
	entries := []*setup.Entry{
		entry("skill:notes", setup.Declaration{Name: "notes", Runtime: "a"}),
		entry("mcp:git", setup.Declaration{Name: "git", Runtime: "a"}),
		entry("mcp:git-hub", setup.Declaration{Name: "Git.Hub", Runtime: "a"}),
		entry("mcp:db-off", setup.Declaration{Name: "db", Runtime: "a", DisabledReason: "disabled"}),
		entry("mcp:db-on", setup.Declaration{Name: "db", Runtime: "b"}),
		entry("mcp:docs", setup.Declaration{Name: "docs", Runtime: "a", Via: "plugin:kit", Launch: remote}),
		entry("mcp:cafe", setup.Declaration{Name: "café", Runtime: "a"}),
	}
	tests := []struct {
		name    string
		runtime setup.RuntimeID
		call    authority.Call
		want    string
	}{
		{"by name", "a", mcp("git/log"), "mcp:git log"},
		{"by mangled name", "a", mcp("git_hub/fork"), "mcp:git-hub fork"},
		{"through a plugin", "a", mcp("plugin_kit_docs/find"), "mcp:docs find"},
		{"the caller's own before one that is on", "a", mcp("db/query"), "mcp:db-off query"},
		{"another caller's own", "b", mcp("db/query"), "mcp:db-on query"},
		{"one that is on before one that is off", "c", mcp("db/query"), "mcp:db-on query"},
		{"by the start of the tool's name", "a", authority.Call{Tool: "git_showLog"}, "mcp:git showLog"},
		{"the longest start", "a", authority.Call{Tool: "git-hub-fork"}, "mcp:git-hub fork"},
		{"a start that is not ASCII", "a", authority.Call{Tool: "café_order"}, "mcp:cafe order"},
		{"by URL", "a", authority.Call{Launch: url, Tool: "find"}, "mcp:docs find"},
		{"by command", "a", authority.Call{Launch: "cafe", Tool: "order"}, "mcp:cafe order"},
		{"part of a word", "a", authority.Call{Tool: "gitlab_fork"}, ""},
		{"not a server", "a", mcp("notes/add"), ""},
	}
	for _, test := range tests {
		found, tool := authority.MatchServer(entries, test.runtime, test.call)
		got := ""
		if found != nil {
			got = string(found.ID) + " " + tool
		}
		expect(t, test.name, got, test.want)
	}
}

func describeServer(server *authority.Server) string {
	var uses []string
	for _, use := range server.Uses {
		uses = append(uses, use.ID().Name())
	}
	text := fmt.Sprintf("%s %s/%s %v %s", server.ID, server.Names[0], server.Tool, uses, server.Failure)
	return strings.TrimSpace(text)
}

func TestFindServer(t *testing.T) {
	call := mcp("store/run_sql", "sql=drop table a")
	passing := authority.FindServer(newSetup(health.Passed), "a", call)
	expect(t, "passing", describeServer(passing), "mcp:store store/run_sql [tool-protocol db/drop]")
	failing := authority.FindServer(newSetup(health.Passed, health.Failed), "a", call)
	expect(t, "failure", failing.Failure, "timeout")
	recovering := authority.FindServer(newSetup(health.Failed, health.Passed), "a", call)
	expect(t, "failure after a pass", recovering.Failure, "")
	expect(t, "undeclared", authority.FindServer(newSetup(), "a", mcp("other/ping")), nil)
}

func TestGuessServer(t *testing.T) {
	config := setup.Config{Provides: []setup.NamedList{{
		Mention: setup.Mention{Text: "mcp:vault"},
		Items:   []setup.Mention{{Text: "db"}},
	}}}
	tests := []struct {
		call authority.Call
		want string
	}{
		{mcp("mail/send"), "mail/send [tool-protocol]"},
		{mcp("vault/drop_table"), "vault/drop_table [tool-protocol db/drop]"},
		{authority.Call{Tool: "my-mail/send_draft"}, "my-mail/send_draft [tool-protocol]"},
		{authority.Call{Tool: "my-mail_send_draft"}, "my-mail/send_draft [tool-protocol]"},
		{authority.Call{Tool: "mail-send"}, "mail/send [tool-protocol]"},
		{authority.Call{Tool: "send"}, "unknown/send [tool-protocol]"},
		{authority.Call{Launch: "npx mail", Tool: "send_draft"}, "unknown/send_draft [tool-protocol]"},
	}
	for _, test := range tests {
		server := authority.GuessServer(config, testTree(), catalog.New(nil, nil, nil), test.call)
		expect(t, test.call.Tool, describeServer(server), test.want)
	}
}
