package starlark_test

import (
	"slices"
	"testing"

	"ambit/readers/starlark"
)

func TestCallsAreReadWithTheirLinesAndValues(t *testing.T) {
	calls, err := starlark.Parse(`# The tools.
TOOLS = ["make", 'just']

prefix_rule(
    pattern = [TOOLS, "a\"b"],  # either of them
    decision = "prompt",
)
`)
	if err != nil || len(calls) != 1 {
		t.Fatalf("got %v and the error %v", calls, err)
	}
	call := calls[0]
	pattern := call.Arguments[0].Value.Items()
	if call.Function != "prefix_rule" || call.Line != 4 || call.Arguments[1].Value.Text() != "prompt" {
		t.Errorf("got %+v", call)
	}
	if !slices.Equal(pattern[0].Strings(), []string{"make", "just"}) || pattern[1].Text() != `a"b` {
		t.Errorf("the pattern is %q and %q", pattern[0].Strings(), pattern[1].Text())
	}
}

func TestAMistakeIsToldFromAProgram(t *testing.T) {
	tests := []struct {
		text      string
		line      int
		isProgram bool
	}{
		{"\nrule(pattern=[\"a)\n", 2, false},
		{"rule(pattern=[\"a\"]", 1, false},
		{"\n\nfor tool in [\"a\"]:\n    rule(pattern=[tool])\n", 3, true},
	}
	for _, test := range tests {
		_, err := starlark.Parse(test.text)
		if err == nil || err.Line != test.line || err.IsProgram != test.isProgram {
			t.Errorf("%q: got %+v", test.text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("A = ['a', \"\"\"b\"\"\"]\nrule(A, x=[[A]])")
	f.Fuzz(func(t *testing.T, text string) {
		if calls, err := starlark.Parse(text); err != nil && (calls != nil || err.Line < 1) {
			t.Errorf("got %v with the error %+v", calls, err)
		}
	})
}
