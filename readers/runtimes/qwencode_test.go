package runtimes

import "testing"

func TestOnlyStarAndQuestionMarkAreSpecialInAQwenGlob(t *testing.T) {
	tests := []struct {
		glob, name string
		want       bool
	}{
		{"git*", "github", true},
		{"git", "github", false},
		{"hub", "github", false},
		{"*", "acme/notes", true},
		{"db?", "db1", true},
		{"db?", "db", false},
		{"db[12]", "db1", false},
		{"db[12]", "db[12]", true},
		{"a.b", "a-b", false},
		{`a\*`, `a\b`, true},
	}
	for _, test := range tests {
		if got := matchesQwenGlob([]string{test.glob}, test.name); got != test.want {
			t.Errorf("%q against %q: got %v, want %v", test.glob, test.name, got, test.want)
		}
	}
}
