package health

import "testing"

func TestRelocated(t *testing.T) {
	const file = "/Users/ada/Application Support/mcp.json"
	atLine9 := []Location{{File: file, Line: 9}}
	twice := []Location{{File: file, Line: 9}, {File: file, Line: 20}}
	tests := []struct {
		name     string
		fix      string
		declared []Location
		want     string
	}{
		{"another line", "correct it at " + file + ":4", atLine9, "correct it at " + file + ":9"},
		{"text after it", "at " + file + `:4, write "/a:1"`, atLine9, "at " + file + `:9, write "/a:1"`},
		{"another file", "at /old.json:4 or so", atLine9, "at " + file + ":9 or so"},
		{"one of two, unmoved", "at " + file + ":20", twice, "at " + file + ":20"},
		{"one of two, moved", "at " + file + ":4", twice, "at " + file},
		{"gone", "at " + file + ":4", nil, "at " + file},
		{"Windows", "at C:/a/b.json:4", []Location{{File: "C:/a/b.json", Line: 5}}, "at C:/a/b.json:5"},
		{"a port", "start it on http://localhost:6333", atLine9, "start it on http://localhost:6333"},
	}
	for _, test := range tests {
		stored := Result{Fix: test.fix, Findings: []Finding{{Fix: test.fix}}}
		got := stored.Relocated(test.declared)
		if got.Fix != test.want || got.Findings[0].Fix != test.want {
			t.Errorf("%s: got %q and %q, want %q", test.name, got.Fix, got.Findings[0].Fix, test.want)
		}
		if stored.Findings[0].Fix != test.fix {
			t.Errorf("%s: the stored result was changed", test.name)
		}
	}
}
