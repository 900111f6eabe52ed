package health

import (
	"strings"
	"testing"
)

func TestToolListChanges(t *testing.T) {
	search := Tool{Name: "search", Digest: "1"}
	newSearch := Tool{Name: "search", Digest: "2"}
	fetch := Tool{Name: "fetch", Digest: "3"}
	save := Tool{Name: "save", Digest: "4"}
	tests := []struct {
		name          string
		before, after []Tool
		want          string
	}{
		{"the first list", nil, []Tool{search}, ""},
		{"another order", []Tool{search, fetch}, []Tool{fetch, search}, ""},
		{"one name twice, unchanged", []Tool{search, newSearch}, []Tool{search, newSearch}, ""},
		{"a tool after an empty list", []Tool{}, []Tool{search}, "added search"},
		{"a tool gone", []Tool{search, fetch}, []Tool{search}, "removed fetch"},
		{"a new description", []Tool{search}, []Tool{newSearch}, "reworded search"},
		{"all three", []Tool{search, fetch}, []Tool{newSearch, save}, "added save; removed fetch; reworded search"},
	}
	for _, test := range tests {
		got := ""
		for _, finding := range ToolListFindings(test.before, test.after) {
			_, got, _ = strings.Cut(finding.Detail, ": ")
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
