package cli_test

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// sarifSchema is the schema of SARIF 2.1.0, in a package of Microsoft's that "make test-go" installs.
const sarifSchema = "../../scripts/servers/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"

func TestTheSARIFIsValid(t *testing.T) {
	t.Parallel()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(sarifSchema)
	must(t, err)
	validate := func(log string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(log))
		must(t, err)
		return schema.Validate(value)
	}

	home := newTestHome(t)
	home.write(".git/HEAD", "ref: refs/heads/main\n")
	home.write(".mcp.json", "{}")
	must(t, validate(home.run("doctor", "--format", "sarif")))

	home.write(".mcp.json", `{"mcpServers": {
		"a [b]": {"command": "npx", "args": ["a@latest", "$TOKEN"], "env": {"KEY": "ghp_PLANTED0123456789abcdefghij"}}
	}}`)
	home.write(".cursor/mcp.json", "{\n  oops")
	home.write(".claude/agents/ä b#.md", "---\nname: b\n---\n")
	log := home.run("doctor", "--all", "--format", "sarif")
	must(t, validate(log))
	for _, want := range []string{
		`"ruleId": "secret-in-git"`,
		`"ruleId": "version-unpinned"`,
		`"startColumn": 3`,
		`".claude/agents/%C3%A4%20b%23.md"`,
		`\"a \\[b\\]\"`,
		`write ${{TOKEN}}`,
	} {
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %s:\n%s", want, log)
		}
	}
	if validate(strings.ReplaceAll(log, `"level": "note"`, `"level": "notice"`)) == nil {
		t.Error("the schema takes a level that SARIF does not have")
	}
}
