package grant_test

import (
	"strings"
	"testing"

	"ambit/core/grant"
	"ambit/core/node"
	"ambit/core/tree"
)

func action(name string, mode tree.Mode, patterns ...string) tree.Action {
	return tree.Action{Name: name, Mode: mode, ToolPatterns: patterns}
}

func testTree() *tree.Tree {
	return &tree.Tree{Capabilities: []tree.Capability{
		{
			ID:          "combo:issues",
			ExecuteMode: tree.Confirm,
			ReadAction:  "read",
			ToolNouns:   []string{"issue", "label"},
			Actions: []tree.Action{
				action("read", tree.Autonomous),
				action("create", tree.Confirm, "create|open issue|ticket"),
				action("delete", tree.Forbidden, "delete issue"),
			},
		},
		{
			ID:          "combo:payments",
			ObserveMode: tree.Confirm,
			ToolNouns:   []string{"invoice", "status", "address"},
			Actions:     []tree.Action{action("refund", tree.Forbidden, "refund")},
		},
		{
			ID:          "combo:db",
			ExecuteMode: tree.Confirm,
			Actions: []tree.Action{
				action("read", tree.Autonomous, "read row"),
				action("write", tree.Confirm, "write row", "create|alter table"),
				action("drop", tree.Forbidden, "drop table"),
			},
		},
	}}
}

// usesOf describes what a tool uses, when its server provides the space-separated capabilities.
func usesOf(capabilities, tool string, arguments ...string) string {
	var provided []*tree.Capability
	for name := range strings.FieldsSeq(capabilities) {
		provided = append(provided, testTree().Find(node.Capability.ID(name)))
	}
	var uses []string
	for _, use := range grant.UsesOfTool(provided, tool, arguments) {
		uses = append(uses, use.ID().Name()+" "+string(use.Default))
	}
	return strings.Join(uses, ", ")
}

func TestOfTool(t *testing.T) {
	tests := []struct{ provided, tool, want string }{
		{"", "create_issue", ""},
		{"issues", "create_issue", "issues/create confirm"},
		{"issues", "openTicket", "issues/create confirm"},
		{"issues", "issue-delete", "issues/delete forbidden"},
		{"issues", "jira_delete_issues", "issues/delete forbidden"},
		{"issues", "delete_issue_by_id", "issues/delete forbidden"},
		{"issues", "delete_issue_comment", "issues confirm"},
		{"issues", "delete", "issues confirm"},
		{"issues", "list_open_issues", "issues/read autonomous"},
		{"issues", "", "issues confirm"},
		{"payments", "refund_order", "payments/refund forbidden"},
		{"payments", "list_refunds", "payments confirm"},
		{"payments", "pay", "payments autonomous"},

		// With several capabilities, a noun picks among them, and otherwise the first is taken.
		{"issues payments", "send_invoices", "payments autonomous"},
		{"issues payments", "set_status", "payments autonomous"},
		{"issues payments", "set_address", "payments autonomous"},
		{"issues payments", "ping", "issues confirm"},
		{"issues payments", "create_invoice_ticket", "payments autonomous, issues/create confirm"},
	}
	for _, test := range tests {
		got := usesOf(test.provided, test.tool)
		if got != test.want {
			t.Errorf("%q of %q: got %q, want %q", test.tool, test.provided, got, test.want)
		}
	}
}

func TestTheStrictestSQLStatementGivesTheAction(t *testing.T) {
	tests := []struct{ tool, sql, want string }{
		{"run_sql", "SELECT * FROM a", "db/read autonomous"},
		{"run_sql", "delete from a", "db/write confirm"},
		{"run_sql", "ALTER TABLE a ADD b int", "db/write confirm"},
		{"run_sql", "TRUNCATE a", "db/drop forbidden"},
		{"query", "select 1; insert into a values (1); drop table a", "db/drop forbidden"},
		{"run_sql", "select 1; update a set b = 1", "db/write confirm"},
		{"run_sql", "-- tidy up\ndrop/* now */table a", "db/drop forbidden"},
		{"run_sql", "select 'x'; drop table a", "db/drop forbidden"},
		{"run_sql", "select '; drop table a'", "db/read autonomous"},
		{"run_sql", "select 1 -- ; drop table a", "db/read autonomous"},
		{"run_sql", "select 1 /* ; drop table a", "db/read autonomous"},
		{"run_sql", "vacuum;;", "db confirm"},
		{"add_note", "drop table a", "db confirm"},
	}
	for _, test := range tests {
		got := usesOf("db", test.tool, "main", test.sql)
		if got != test.want {
			t.Errorf("%s %q: got %q, want %q", test.tool, test.sql, got, test.want)
		}
	}
}

func TestLooks(t *testing.T) {
	tests := map[string]bool{
		"list_issues":      true,
		"git_status":       true,
		"browserSnapshot":  true,
		"get_workflow_run": true,
		"run_query":        false,
		"delete_list":      false,
		"navigate":         false,
		"":                 false,
	}
	for tool, want := range tests {
		if grant.IsReadOnlyTool(tool) != want {
			t.Errorf("%q: want %v", tool, want)
		}
	}
}
