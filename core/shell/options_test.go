package shell

import (
	"slices"
	"strings"
	"testing"
)

func TestOptionsAndOperands(t *testing.T) {
	const outputOptions = "-o --output"
	for _, test := range []struct {
		args     string
		outputs  []string
		operands []string
	}{
		{args: "a -o x b", outputs: []string{"x"}, operands: []string{"a", "b"}},
		{args: "-vox -vo y", outputs: []string{"x", "y"}},
		{args: "--output=x --output y", outputs: []string{"x", "y"}},
		{args: "--out=x --ou=y", outputs: []string{"x"}},
		{args: "-o", outputs: []string{""}},
		{args: "- -- -o x", operands: []string{"-", "-o", "x"}},
	} {
		options := ParseOptions(strings.Fields(test.args), outputOptions)
		outputs := options.Values(outputOptions)
		if !slices.Equal(outputs, test.outputs) || !slices.Equal(options.Operands, test.operands) {
			t.Errorf("%s: got outputs %q and operands %q", test.args, outputs, options.Operands)
		}
	}
}

func TestOptionsBeforeASubcommandAreDropped(t *testing.T) {
	for line, want := range map[string]string{
		"/usr/bin/git -C app --no-pager push -f": "git push -f",
		"kubectl -n prod delete pod":             "kubectl delete pod",
		"npm -w web publish":                     "npm publish",
		"pnpm -w publish":                        "pnpm publish",
		"/bin/ls -l a":                           "ls -l a",
	} {
		got := showArgv(lastCommand(line).NormalizedArgv())
		if got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
